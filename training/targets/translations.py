"""Targets from references and post-edits.

A post-edit stays close to the output that it was made from. That cancels out only if every engine
had a known chance of being shown, its propensity, and each row is weighted by one over it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from selector.arrays import Bools, Floats
from training.corpus.example import Example
from training.targets.metrics import SacreMetric

FEWEST_SHOWN = 15  # Rows in which an engine was the one edited.
_HALVING = 200  # With this many unbiased rows, a plain post-edit counts half.


class Weights(NamedTuple):
    values: Floats  # [rows]: 0 for a row that teaches nothing.
    unbiased: Bools  # [rows]: those that can say that one engine is better.


def weigh(examples: Sequence[Example], engines: int) -> Weights:
    shown = np.array([-1 if each.edited_from is None else each.edited_from for each in examples])
    propensity = np.array([each.propensity or 1.0 for each in examples])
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
    return Weights(weights, independent | explored)


def count(examples: Sequence[Example], metric: SacreMetric) -> tuple[Floats, Bools]:
    """`Target.counts` and `Target.observed`."""
    candidates = [each.row.candidates for each in examples]
    counts = metric.count(candidates, [each.reference or "" for each in examples])
    translated = np.array([each.reference is not None for each in examples])
    return counts, np.broadcast_to(translated[:, None], counts.shape[:2])
