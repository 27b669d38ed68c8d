"""Numbers that cannot be on the same scale as the others, such as -999 for "not rated"."""

import numpy as np

from selector.arrays import Bools, Floats

_GAP = 4  # Times as far from the median as all the nearer values.
_MOST = 0.2  # A share of the values. More than that are a part of the scale.
_LARGEST = 1e12  # The graphs compute in single precision.


def is_wild(values: Floats) -> Bools:
    """Marks the values beyond a wide gap, and never those of a long tail. NaN is no value."""
    if not (sane := np.abs(values) <= _LARGEST).any():
        return ~np.isnan(values)
    distance = np.abs(values - np.median(values[sane]))
    levels = np.unique(distance[sane & (distance > 0)])
    # In a scale of few values the steps themselves are wide, so only the outer half is examined.
    for at in np.flatnonzero(levels[1:] > _GAP * levels[:-1]):
        beyond = distance > levels[at]
        if 2 * (at + 1) >= len(levels) and beyond.sum() <= _MOST * sane.sum():
            return beyond
    return np.abs(values) > _LARGEST
