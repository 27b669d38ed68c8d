"""Compares ways of choosing, on weighted rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from selector.arrays import Bools, Floats, Ints
from training.fit.sample import Sample
from training.targets.labels import selected
from training.targets.metrics import Metric


class Gain(NamedTuple):
    value: float
    error: float  # Its standard error.

    def is_clear(self, errors: float = 2.0) -> bool:
        return self.value > errors * self.error


@dataclass(frozen=True)
class Judge:
    sample: Sample
    gains: Floats  # [rows, engines]: what each candidate adds to the corpus score.
    weight: Floats  # [rows]
    metric: Metric

    def engine_merits(self, rows: Bools | bool = True) -> Floats:
        """[engines]"""
        return self.metric.merit(np.tensordot(self.weight * rows, self.sample.counts, 1))

    def compare(self, score: Floats, than: Floats) -> Gain:
        """What choosing by `score` gains. A score is [rows, engines], or [engines] for all rows."""
        first, second = (choose(each, self.sample.usable) for each in (score, than))
        sums = [self.weight @ selected(self.sample.counts, each) for each in (first, second)]
        by_row = (selected(self.gains, first) - selected(self.gains, second)) * self.weight
        return Gain(
            float(self.metric.merit(sums[0]) - self.metric.merit(sums[1])),
            float(by_row.std() * len(by_row) ** 0.5),
        )


def choose(score: Floats, usable: Bools) -> Ints:
    return np.where(usable, score, -np.inf).argmax(axis=1)
