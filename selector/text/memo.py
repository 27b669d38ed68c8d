"""A bounded cache of what is computed from a short string."""

from collections.abc import Callable
from typing import TypeVar

_MOST_KEYS = 80_000
_LONGEST_KEY = 60

T = TypeVar("T")


class Memo(dict[str, T]):
    """Quicker than `lru_cache` on a hit, which is where tokenising spends its time."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> T:
        value = self._compute(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= _MOST_KEYS:
                self.clear()
            self[key] = value
        return value
