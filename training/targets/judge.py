"""All that depends on whether outputs are judged by translations or by scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from selector.arrays import Bools, Floats, Ints
from training.corpus.blocks import assign_groups
from training.corpus.example import Example
from training.corpus.validation import FEWEST_ROWS
from training.settings import Settings
from training.targets.significance import paired_test
from training.targets.target import Target

FEWEST_SHOWN = 15  # Explored rows count once each engine has been shown in so many.
_FEWEST_FOR_LEADER = 20  # Rows.
_CLEARLY = 2.0  # Standard errors.


def propensities(examples: Sequence[Example]) -> Floats:
    """[rows]: 1 where there is none. The floor keeps one row from outweighing all the others."""
    given = np.array([each.propensity or 1.0 for each in examples])
    return np.maximum(given, min(0.05, 5 / len(examples)))


@dataclass(frozen=True)
class Judge(ABC):
    metric: Any  # A `Metric`, of the kind that `count` needs.
    settings: Settings

    # Whether it counts overlap with a translation, which the n-gram network can predict.
    by_overlap: ClassVar[bool]
    quality_meaning: ClassVar[str]
    quality_range: ClassVar[tuple[float, ...]] = ()  # If it has a scale of its own.

    @abstractmethod
    def check(self, examples: Sequence[Example]) -> None:
        """Raise `DataError` if it cannot learn from these rows with these settings."""

    @abstractmethod
    def weigh(self, examples: Sequence[Example]) -> tuple[Floats, Bools]:
        """`Target.weight` and `Target.unbiased`."""

    @abstractmethod
    def count(self, examples: Sequence[Example]) -> tuple[Floats, Bools]:
        """`Target.counts` and `Target.observed`."""

    @abstractmethod
    def quality(self, examples: Sequence[Example]) -> Floats:
        """[rows, engines]: what `Choice.quality` should say, and NaN where that is not known."""

    def knows_best(self, examples: Sequence[Example]) -> Bools:
        """[rows]: those that show their own best output, and do not only count towards a mean."""
        return np.ones(len(examples), bool)

    def edited(self, examples: Sequence[Example]) -> Bools:
        """[rows]: those whose `quality` is what an editor kept."""
        return np.array([self.by_overlap and each.edited_from is not None for each in examples])

    def target(
        self, examples: Sequence[Example], weight: Floats, unbiased: Bools, group: Ints
    ) -> Target:
        return Target(self.metric, *self.count(examples), weight, group, unbiased)

    def comparable(self, examples: Sequence[Example], weight: Floats, unbiased: Bools) -> Bools:
        """[rows]: the unbiased ones, unless they are few among others and show no clear leader."""
        own = list(compress(examples, unbiased))
        choices = len({each.row.source for each in own if each.is_open})
        if choices >= FEWEST_ROWS or not weight[~unbiased].any():
            return unbiased
        if choices < _FEWEST_FOR_LEADER:
            return np.zeros_like(unbiased)
        target = self.target(own, weight[unbiased], unbiased[unbiased], assign_groups(own))
        return unbiased & paired_test(target, *target.ranking[:2].tolist()).exceeds(_CLEARLY)
