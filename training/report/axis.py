"""A chart's axis. Places are percentages, so a chart fits any width and its text keeps its size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

_NARROWEST = 0.04  # Scores are shown with two decimals.


@dataclass(frozen=True)
class Axis:
    ticks: list[float]  # Round numbers, of which the first and the last are the axis's ends.

    @classmethod
    def over(cls, values: Sequence[float], steps: int = 5, narrowest: float = _NARROWEST) -> Self:
        """An axis that holds all of `values`, in about so many `steps`."""
        low = min(values)
        high = max(*values, low + narrowest)
        rough = (high - low) / steps
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough * 0.999)
        first, last = math.floor(low / step), math.ceil(high / step)
        return cls([round(each * step, 9) for each in range(first, last + 1)])

    def across(self, value: float) -> float:
        """From the left."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)

    def down(self, value: float) -> float:
        """From the top, for an axis that points up."""
        return round(100 - self.across(value), 2)
