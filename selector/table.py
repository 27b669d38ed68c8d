"""A read-only map from hashes to rows of numbers, held in plain arrays."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from selector.arrays import Arrays, Hashes, Ints, gather

_LEAST, _GREATEST = np.array([[0], [0xFFFFFFFF]], np.uint32)
_FEW = 40  # Keys. To search for so few is quicker than to step on to the next.


@dataclass(frozen=True)
class Table:
    """Sorted keys with a directory by leading bits, so that most look-ups need no search."""

    # Entry 0 has zeros, for any absent key. The last has the largest hash, which stops every scan.
    keys: Hashes  # [1 + entries + 1]
    values: NDArray[Any]  # [1 + entries + 1, columns], with zeros up to a power of two columns.
    directory: Ints  # [2 ** bits]: where each run of keys with the same leading bits starts.
    shift: Hashes  # []: how many bits of a key are not leading ones.

    @classmethod
    def load(cls, artifact: Path | bytes | Arrays) -> Self:
        return cls.of(*read_arrays(artifact, "keys", "values"))

    @classmethod
    def of(cls, keys: Hashes, values: NDArray[Any]) -> Self:
        """Index `keys`, which must be sorted and distinct."""
        closed = np.concatenate([_LEAST, keys, _GREATEST])
        # Half precision is small on disk, but slow to compute with.
        kind = np.float32 if values.dtype == np.float16 else values.dtype
        columns = values.shape[1]  # numpy copies four numbers far quicker than three.
        padded = np.zeros((len(closed), 1 << (columns - 1).bit_length()), kind)
        padded[1:-1, :columns] = values
        bits = len(keys).bit_length() + 1
        # An empty run starts at the next key that there is, so several may start at one key.
        runs = np.diff(closed[1:] >> (32 - bits), prepend=-1)
        directory = np.arange(1, len(closed), dtype=np.int32).repeat(runs)
        return cls(closed, padded, directory, np.array(32 - bits, np.uint32))

    def __getitem__(self, hashes: Hashes) -> NDArray[Any]:
        """Lines of `values`, as [*hashes.shape, columns]."""
        wanted, keys = hashes.ravel(), self.keys
        at = gather(self.directory, wanted >> self.shift).astype(np.intp)
        at += gather(keys, at) < wanted  # Few runs have more than two keys.
        found = gather(keys, at)
        further = (found < wanted).nonzero()[0]
        if len(further) > _FEW:
            at[further] = stepped = at[further] + 1
            found[further] = keys[stepped]
            further = further[keys[stepped] < wanted[further]]
        if len(further):
            at[further] = searched = keys.searchsorted(wanted[further])
            found[further] = keys[searched]
        at *= found == wanted
        return gather(self.values, at.reshape(hashes.shape))


def read_arrays(artifact: Path | bytes | Arrays, *names: str) -> list[NDArray[Any]]:
    """The named arrays of an `.npz` file, which training may not have written yet."""
    if isinstance(artifact, Path | bytes):
        with np.load(artifact, allow_pickle=False) as arrays:
            return [arrays[name] for name in names]
    return [artifact[name] for name in names]
