"""Names for the kinds of array that pass between stages, and helpers to make them quickly."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[Any]  # numpy's stubs call weighted counts integers.
Hashes: TypeAlias = NDArray[np.uint32]
Ints: TypeAlias = NDArray[np.integer[Any]]
Arrays: TypeAlias = Mapping[str, Any]  # By name, as in an `.npz` file.


def gather(values: NDArray[Any], at: Ints, axis: int = 0) -> NDArray[Any]:
    """`values.take` for indices that are known to be in range."""
    return values.take(at, axis, None, "wrap")  # Nothing wraps, but this mode is the quickest.


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Ranges laid end to end: which range each place belongs to, and the place."""
    which = np.arange(len(sizes)).repeat(sizes)
    return which, np.arange(len(which)) + (starts + sizes - sizes.cumsum())[which]


def keep_freed_memory() -> None:
    """Stop glibc from handing back each batch's arrays, whose pages the next must fault in anew.

    It keeps up to twice the largest block that was ever freed. This one is never touched.
    """
    np.empty(8 << 20, np.uint8)
