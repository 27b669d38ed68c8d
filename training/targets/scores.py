"""Targets from scores that people, or a metric run offline, gave to the outputs."""

from collections.abc import Sequence

import numpy as np

from selector.arrays import Bools, Floats
from selector.errors import DataError
from training.corpus.example import Example
from training.targets.judge import FEWEST_SHOWN, Judge, propensities
from training.targets.metrics import Metric

# Its counts: a score, and how much of a row that stands for.
SCORE = Metric(
    "score", lambda sums: sums[0] / np.maximum(sums[1], 1e-30), "mean of your scores", is_mean=True
)


class ByScores(Judge):
    by_overlap = False
    quality_meaning = "the expected score, on the scale of the training data's"

    def check(self, examples: Sequence[Example]) -> None:
        if self.settings.labels == "ngram":
            raise DataError("--labels ngram cannot learn from scores; leave it out")
        if not self.weigh(examples)[0].any():
            raise DataError(
                "no row can compare the engines' scores; give an ENGINE_score for two of a row, "
                "or a score for outputs that were logged with --explore, at least 15 of each engine"
            )

    def weigh(self, examples: Sequence[Example]) -> tuple[Floats, Bools]:
        """A row compares engines if several are scored, or if chance showed the scored one."""
        scored = ~np.isnan(self.quality(examples))
        propensity = _propensity(examples, scored)
        explored = propensity < 1
        if scored[explored].sum(axis=0).min() < FEWEST_SHOWN:
            explored[:] = False
        unbiased = explored | (scored.sum(axis=1) > 1)
        return unbiased / propensity, unbiased

    def count(self, examples: Sequence[Example]) -> tuple[Floats, Bools]:
        """An output without a score gets the mean of its row's. Where only the shown one has a
        score, the others get the overall mean, and the shown one's difference from that counts by
        one over its propensity. On average that is what scoring every output would give."""
        scores = self.quality(examples)
        scored = ~np.isnan(scores)
        propensity = _propensity(examples, scored)[:, None]
        explored = propensity < 1
        row_mean = np.nansum(scores, axis=1) / np.maximum(scored.sum(axis=1), 1)
        usual = np.nansum(scores / propensity) / max((scored / propensity).sum(), 1)
        filled = np.where(scored, scores, np.where(explored, usual, row_mean[:, None]))
        size = np.broadcast_to(propensity, filled.shape)
        return np.dstack([filled - usual * (1 - size), size]), scored | explored

    def quality(self, examples: Sequence[Example]) -> Floats:
        unscored = [None] * len(self.settings.engines)
        return np.array([each.scores or unscored for each in examples], float)

    def knows_best(self, examples: Sequence[Example]) -> Bools:
        return (~np.isnan(self.quality(examples))).sum(axis=1) > 1


def _propensity(examples: Sequence[Example], scored: Bools) -> Floats:
    """[rows]: below 1 only where one output was scored, and it was shown by chance."""
    return np.where(scored.sum(axis=1) == 1, propensities(examples), 1.0)
