"""What teaches, in one form, whether it came from references, post-edits or scores."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.model.ranking import choose
from training.targets.anneal import selected
from training.targets.metrics import Metric


@dataclass(frozen=True)
class Target:
    metric: Metric
    counts: Floats  # [rows, engines, counts]: their weighted sums give the corpus score.
    observed: Bools  # [rows, engines]: false where nothing says how good that candidate is.
    weight: Floats  # [rows]: corrects for which engine was shown.
    group: Ints  # [rows]: rows of one group are resampled together.
    unbiased: Bools  # [rows]: false where the shown engine has an unknown advantage.

    def __len__(self) -> int:
        return len(self.weight)

    def __getitem__(self, rows: Any) -> Self:
        arrays = (each.name for each in fields(self) if each.name != "metric")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def without(self, outputs: Bools) -> Self:
        """With each of `outputs` [rows, engines] replaced by the best remaining engine's."""
        stand_in = selected(self.counts, choose(-np.argsort(self.ranking), ~outputs))
        return replace(self, counts=np.where(outputs[..., None], stand_in[:, None], self.counts))

    @cached_property
    def weighted_counts(self) -> Floats:
        return self.counts * self.weight[:, None, None]

    @cached_property
    def best_sums(self) -> Floats:
        """[counts]: near the sums of the best choices, where the metric is linearised."""
        sums = self.weighted_counts.mean(axis=1).sum(axis=0)
        best = (self.counts @ self.metric.gradient(sums)).argmax(axis=1)
        return selected(self.weighted_counts, best).sum(axis=0)

    @cached_property
    def utility(self) -> Floats:
        """[rows, engines]: what each candidate adds to the corpus score, plus a row's constant."""
        return self.counts @ self.metric.gradient(self.best_sums)

    @property
    def unbeaten(self) -> Bools:
        """[rows, engines]: whether no other candidate is better."""
        return self.utility >= self.utility.max(axis=1, keepdims=True) - 1e-12

    @property
    def mostly_biased(self) -> bool:
        return bool(self.weight @ ~self.unbiased > self.weight @ self.unbiased)

    @property
    def ranking(self) -> Ints:
        """[engines], best first."""
        return np.argsort(-self.metric.objective(self.weighted_counts.sum(axis=0)), kind="stable")
