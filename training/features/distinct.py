"""Finds the distinct hashes among many millions, in a fraction of `np.unique`'s time and memory."""

from typing import NamedTuple

import numpy as np

from selector.arrays import Hashes, Ints


class Distinct(NamedTuple):
    keys: Hashes  # [distinct]: sorted.
    first: Ints  # [distinct]: where each first occurs.
    entry: Ints  # [hashes]: the place of each in `keys`.


def distinct(hashes: Hashes) -> Distinct:
    # Each hash is sorted together with its place, since sorting is far quicker than argsort.
    pairs = np.empty((len(hashes), 2), "<u4")
    place, key = pairs.T
    place[:], key[:] = np.arange(len(hashes), dtype=np.uint32), hashes
    pairs.view("<u8").ravel().sort()
    is_new = np.ones(len(hashes), bool)
    np.not_equal(key[1:], key[:-1], out=is_new[1:])
    entry = np.empty(len(hashes), np.int32)
    entry[place] = is_new.cumsum(dtype=np.int32) - 1
    return Distinct(key[is_new], place[is_new].astype(np.int32), entry)
