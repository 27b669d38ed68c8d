"""A byte for each character of a text, looked up for the whole text at once."""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from selector.arrays import gather


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32", "surrogatepass"), np.uint32)[1:]  # Less its BOM.


class CharacterTable:
    """Asks `describe` once about each character that turns up. It must answer from 1 to 255."""

    def __init__(self, describe: Callable[[str], int]) -> None:
        self._describe = describe
        self._known = np.zeros(sys.maxunicode + 1, np.uint8)

    def __call__(self, text: str) -> bytes:
        codes = code_points(text)
        found = gather(self._known, codes)
        if 0 in (described := found.tobytes()):
            for code in set(codes[found == 0].tolist()):
                self._known[code] = self._describe(chr(code))
            return self(text)
        return described
