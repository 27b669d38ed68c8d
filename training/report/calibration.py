"""Whether a confidence comes true as often as it says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from selector.arrays import Bools, Floats

_BINS = 8


@dataclass(frozen=True)
class Bin:
    rows: int
    confidence: float  # The mean.
    right: float  # The share of choices that no other candidate beat.


def calibration_bins(confidence: Floats, right: Bools, weight: Floats) -> list[Bin]:
    """Choices in bins of equal size and rising confidence. All three arrays are [rows]."""
    return [
        Bin(
            len(own),
            float(np.average(confidence[own], weights=weight[own])),
            float(np.average(right[own], weights=weight[own])),
        )
        for own in np.array_split(np.argsort(confidence, kind="stable"), _BINS)
        if len(own)
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The mean distance between what was claimed and what came true."""
    gaps = [abs(each.confidence - each.right) for each in bins]
    return float(np.average(gaps, weights=[each.rows for each in bins]))
