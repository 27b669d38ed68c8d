"""Targets from references and post-edits.

A post-edit stays close to the output that it was made from. That cancels out only if every engine
had a known chance of being shown, its propensity, and each row is weighted by one over it.
"""

from collections.abc import Sequence

import numpy as np

from selector.arrays import Bools, Floats
from selector.errors import DataError
from training.corpus.example import Example
from training.targets.edits import count_edits
from training.targets.judge import FEWEST_SHOWN, Judge, propensities
from training.targets.metrics import ter

_HALVING = 200  # With this many unbiased rows, a plain post-edit counts half.


class ByTranslations(Judge):
    by_overlap = True
    quality_meaning = "the share that a translator would keep: 1 − TER, from 0 to 1"
    quality_range = 0.0, 1.0

    def check(self, examples: Sequence[Example]) -> None:
        if not self.weigh(examples)[0].any():
            raise DataError(
                f"--metric {self.settings.metric} needs translations; "
                "for scores, name --metric score"
            )

    def weigh(self, examples: Sequence[Example]) -> tuple[Floats, Bools]:
        return weigh(examples, len(self.settings.engines))

    def count(self, examples: Sequence[Example]) -> tuple[Floats, Bools]:
        candidates = [each.row.candidates for each in examples]
        counts = self.metric.count(candidates, [each.reference or "" for each in examples])
        translated = np.array([each.reference is not None for each in examples])
        return counts, np.broadcast_to(translated[:, None], counts.shape[:2])

    def quality(self, examples: Sequence[Example]) -> Floats:
        """A post-edit tells only how much was kept of the output that it was made from."""
        kept = np.full((len(examples), len(self.settings.engines)), np.nan)
        words = ter(self.settings.target_lang).words
        for row, each in zip(kept, examples, strict=True):
            if each.reference is not None:
                wanted = words(each.reference)
                for engine in range(len(row)) if each.edited_from is None else [each.edited_from]:
                    edits = count_edits(words(each.row.candidates[engine]), wanted)
                    row[engine] = max(0, 1 - edits / max(1, len(wanted)))
        return kept


def weigh(examples: Sequence[Example], engines: int) -> tuple[Floats, Bools]:
    """[rows]: how much each translation counts, and whether it can compare the engines."""
    shown = np.array([-1 if each.edited_from is None else each.edited_from for each in examples])
    propensity = propensities(examples)
    independent = np.array([each.reference is not None for each in examples]) & (shown < 0)
    explored = (shown >= 0) & (propensity < 1)
    if np.bincount(shown[explored], minlength=engines).min() < FEWEST_SHOWN:
        explored[:] = False
    plain = (shown >= 0) & ~explored

    weights = independent.astype(float)
    # Each engine's post-edits weigh the same in all, whatever the draw gave.
    inverse = 1 / propensity[explored]
    per_engine = np.bincount(shown[explored], inverse)
    weights[explored] = inverse / per_engine[shown[explored]] * explored.sum() / engines
    if plain.any():
        # The best guess at their propensity is how often each engine was shown. They count for less
        # as unbiased rows grow, by degrees, so that no single row changes the model much.
        inverse = 1 / np.maximum(np.bincount(shown[plain]), FEWEST_SHOWN)[shown[plain]]
        weights[plain] = inverse / inverse.mean() * _HALVING / (_HALVING + weights.sum())
    return weights, independent | explored
