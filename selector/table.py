"""A read-only map from hashes to rows of numbers, held in plain arrays."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from selector.arrays import Arrays, Hashes, Ints

_LAST = np.uint32(0xFFFFFFFF)


@dataclass(frozen=True)
class Table:
    """Sorted keys with a directory by leading bits, so that most look-ups need no search."""

    keys: Hashes  # [entries + 1]: closed by the largest hash, which stops every scan.
    values: NDArray[Any]  # [1 + entries + 1, columns]: zeros first, for an absent key, and last.
    directory: Ints  # [2 ** bits]: where each run of keys with the same leading bits starts.

    @classmethod
    def load(cls, artifact: Path | bytes | Arrays) -> Self:
        return cls.of(*read_arrays(artifact, "keys", "values"))

    @classmethod
    def of(cls, keys: Hashes, values: NDArray[Any]) -> Self:
        """Index `keys`, which must be sorted and distinct."""
        if values.dtype == np.float16:  # Small on disk, but slow to compute with.
            values = values.astype(np.float32)
        bits = len(keys).bit_length() + 1
        sizes = np.bincount(keys >> (32 - bits), minlength=1 << bits)
        return cls(
            np.append(keys, _LAST),
            np.pad(values, ((1, 1), (0, 0))),
            (sizes.cumsum() - sizes).astype(np.int32),
        )

    def __getitem__(self, hashes: Hashes) -> NDArray[Any]:
        """Values as [*hashes.shape, columns]."""
        wanted = hashes.ravel()
        bucket = np.right_shift(wanted, 33 - len(self.directory).bit_length(), dtype=np.intp)
        at = self.directory.take(bucket).astype(np.intp)
        at += self.keys.take(at) < wanted
        further = (self.keys.take(at) < wanted).nonzero()[0]
        at[further] = self.keys.searchsorted(wanted[further])
        row = (at + 1) * (self.keys.take(at) == wanted)
        return self.values.take(row, axis=0).reshape(*hashes.shape, self.values.shape[1])


def read_arrays(artifact: Path | bytes | Arrays, *names: str) -> list[NDArray[Any]]:
    """The named arrays of an `.npz` file, which training may not have written yet."""
    if isinstance(artifact, Path | bytes):
        with np.load(artifact, allow_pickle=False) as arrays:
            return [arrays[name] for name in names]
    return [artifact[name] for name in names]
