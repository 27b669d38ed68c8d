"""Sums by key."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from selector.arrays import Floats, Hashes


class Tally(NamedTuple):
    keys: Hashes  # [entries]: sorted and distinct.
    sums: Floats  # [columns, entries]


def tally(keys: Hashes, columns: Iterable[Floats]) -> Tally:
    distinct, entry = np.unique(keys, return_inverse=True)
    sums = [np.bincount(entry, column, len(distinct)).astype(np.float32) for column in columns]
    return Tally(distinct, np.array(sums))


def merge(tallies: list[Tally]) -> Tally:
    keys, sums = zip(*tallies, strict=True)
    return tally(np.concatenate(keys), np.concatenate(sums, axis=1))
