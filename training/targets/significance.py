"""Paired bootstrap tests, which resample whole groups of rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from selector.arrays import Floats, Ints
from training.targets.anneal import selected
from training.targets.target import Target

PROBABLY = 1.645  # Standard errors: chance gives such a difference once in twenty.
_RESAMPLES = 1000


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, resampled: Floats) -> "Estimate":
        """From the figure itself and then its resamples."""
        low, high = np.quantile(resampled[1:], [0.025, 0.975])
        return cls(float(resampled[0]) + 0.0, float(low), float(high))

    @property
    def error(self) -> float:
        """The standard error."""
        return (self.high - self.low) / 3.92

    @property
    def decimals(self) -> int:
        """Two, or more on a scale so fine that two would hide the interval."""
        return 2 + sum(0 < self.high - self.low < width for width in (0.1, 0.01))

    def exceeds(self, errors: float) -> bool:
        """Whether it is above 0 by more than so many standard errors."""
        return self.value > errors * self.error


def paired_test(target: Target, first: Ints | int, second: Ints | int) -> Estimate:
    """How much better the choices `first` are than `second`. A number stands for one engine."""
    score = resample(target, [first, second])
    return Estimate.of(target.metric.sign * (score[:, 0] - score[:, 1]))


def resample(target: Target, systems: Sequence[Ints | int]) -> Floats:
    """[1 + resamples, systems]: the corpus score of each one's choices, and then of resamples."""
    counts = np.stack([selected(target.weighted_counts, each) for each in systems], axis=1)
    _, group = np.unique(target.group, return_inverse=True)
    sums = np.zeros((groups := group.max() + 1, *counts.shape[1:]))
    np.add.at(sums, group, counts)
    drawn = np.random.default_rng(0).integers(groups, size=(_RESAMPLES, groups))
    cells = drawn + np.arange(_RESAMPLES)[:, None] * groups
    times = np.bincount(cells.ravel(), minlength=drawn.size).reshape(drawn.shape)
    return target.metric.score(np.tensordot(np.vstack([np.ones(groups), times]), sums, 1))
