"""What a pipeline would get by sending only segments of low `quality` to a person."""

from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats

_PASSING = (1.0, 0.75, 0.5, 0.25, 0.1)  # Shares of the segments, for which thresholds are found.
_FEWEST_ROWS = 20


@dataclass(frozen=True)
class Threshold:
    quality: float
    passing: float  # The share of the segments at or above it.
    true_quality: float  # Their mean.
    true_quality_below: float | None  # That of the others.


def find_thresholds(estimated: Floats, true: Floats) -> list[Threshold]:
    """Both are [rows], for held-out choices, with NaN where not known."""
    known = ~np.isnan(estimated + true)
    if known.sum() < _FEWEST_ROWS:
        return []
    estimated, true = estimated[known], true[known]
    levels = np.floor(100 * np.quantile(estimated, 1 - np.array(_PASSING))) / 100
    return [
        Threshold(
            level,
            float(passing.mean()),
            float(true[passing].mean()),
            None if passing.all() else float(true[~passing].mean()),
        )
        for level in np.unique(levels).tolist()
        for passing in [estimated >= level - 1e-9]
    ]
