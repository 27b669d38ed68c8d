"""Names for the kinds of array that pass between stages."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[Any]  # numpy's stubs call weighted counts integers.
Hashes: TypeAlias = NDArray[np.uint32]
Ints: TypeAlias = NDArray[np.integer[Any]]
Arrays: TypeAlias = Mapping[str, Any]  # By name, as in an `.npz` file.
