"""Which rows can say that one engine is better, and how much each should count.

A post-edit stays close to the output that it was made from. That cancels out only if every engine
had a known chance of being shown, and each row is weighted by one over that chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats
from training.corpus.checks import FEWEST_ROWS
from training.corpus.example import Example

FEWEST_SHOWN = 15  # Rows in which an engine was the one edited.


@dataclass(frozen=True)
class Weights:
    values: Floats  # [rows]: 0 for a row that serves the tables only.
    unbiased: bool  # If not, the balance between engines cannot be learned, nor any gain measured.


def weigh(examples: Sequence[Example], engines: int) -> Weights:
    shown = np.array([-1 if each.edited_from is None else each.edited_from for each in examples])
    chance = np.array([each.propensity or 1.0 for each in examples])
    weights = (shown < 0).astype(float)

    explored = (shown >= 0) & (chance < 1)
    if np.bincount(shown[explored], minlength=engines).min() >= FEWEST_SHOWN:
        # Scaled so that each engine's post-edits weigh exactly the same, whatever the draw gave.
        inverse = 1 / chance[explored]
        per_engine = np.bincount(shown[explored], inverse)
        weights[explored] = inverse / per_engine[shown[explored]] * explored.sum() / engines
    if (
        weights.all()
        or sum(examples[row].is_open for row in weights.nonzero()[0].tolist()) >= FEWEST_ROWS
    ):
        return Weights(weights, unbiased=True)

    # Plain post-edits: the best guess at an engine's chance is how often it was shown.
    times = np.maximum(np.bincount(shown + 1, minlength=engines + 1), FEWEST_SHOWN)
    weights = 1 / times[shown + 1]
    return Weights(weights / weights.mean(), unbiased=False)
