"""Targets from scores that people, or a metric run offline, gave to the outputs."""

from collections.abc import Sequence

import numpy as np

from selector.arrays import Bools, Floats
from training.corpus.example import Example
from training.targets.translations import FEWEST_SHOWN, Weights


def given(examples: Sequence[Example], engines: int) -> Floats:
    """[rows, engines], with NaN for an output that has no score."""
    return np.array([each.scores or [None] * engines for each in examples], float)


def weigh(examples: Sequence[Example], engines: int) -> Weights:
    """A row compares engines if several are scored, or if the scored one was shown by chance."""
    scored = ~np.isnan(given(examples, engines))
    propensity = _propensity(examples, scored)
    explored = propensity < 1
    if scored[explored].sum(axis=0).min() < FEWEST_SHOWN:
        explored[:] = False
    unbiased = explored | (scored.sum(axis=1) > 1)
    return Weights(unbiased / propensity, unbiased)


def count(examples: Sequence[Example], engines: int) -> tuple[Floats, Bools]:
    """`Target.counts`, as a score and a size, and `Target.observed`.

    An output without a score gets the mean of its row's. Where only the shown one has a score, the
    others get the overall mean, and the shown one's difference from that counts by one over its
    propensity. On average that is what scoring every output would give.
    """
    scores = given(examples, engines)
    scored = ~np.isnan(scores)
    propensity = _propensity(examples, scored)[:, None]
    explored = propensity < 1
    row_mean = np.nansum(scores, axis=1) / np.maximum(scored.sum(axis=1), 1)
    usual = np.nansum(scores / propensity) / max((scored / propensity).sum(), 1)
    filled = np.where(scored, scores, np.where(explored, usual, row_mean[:, None]))
    size = np.broadcast_to(propensity, filled.shape)
    return np.dstack([filled - usual * (1 - size), size]), scored | explored


def _propensity(examples: Sequence[Example], scored: Bools) -> Floats:
    """[rows]: below 1 only where one output was scored, and it was shown by chance."""
    return np.where(scored.sum(axis=1) == 1, [each.propensity or 1.0 for each in examples], 1.0)
