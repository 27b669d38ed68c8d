"""How much readers prefer an output to its rivals, as far as the measures of `judge.py` can tell.

It is a weighted sum of differences. `models/recipes/general` fits the weights.
"""

from functools import cache

import numpy as np

from selector.arrays import Floats
from selector.checks.fitted.vocabulary import FOLDER
from selector.table import read_arrays

WEIGHTS = FOLDER / "merit.npz"
_REACH = 3  # In typical differences. A wider one says no more.


def merit(measures: Floats) -> Floats:
    """From [rows, engines, measures] to [rows, engines]."""
    usual, typical, weights = _weights()
    own = terms(measures, usual)
    leads = lead(own[:, :, None], own[:, None], typical) * weights
    return np.add.reduce(leads.reshape(*own.shape[:2], -1), axis=2) / own.shape[1]


def terms(measures: Floats, usual: Floats) -> Floats:
    """Each measure, and how unusual it is: a text can be too long as well as too short."""
    return np.concatenate([measures, np.square(measures - usual)], axis=-1)


def lead(own: Floats, rival: Floats, typical: Floats) -> Floats:
    return np.maximum(np.minimum((own - rival) / typical, _REACH), -_REACH)


@cache
def _weights() -> list[Floats]:
    return read_arrays(WEIGHTS, "usual", "typical", "weights")
