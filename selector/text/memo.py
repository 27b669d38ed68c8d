"""A bounded cache of what is computed from a short string."""

from collections.abc import Callable
from typing import AnyStr, TypeVar

_MOST_KEYS = 20_000
_LONGEST_KEY = 60

T = TypeVar("T")


class Memo(dict[AnyStr, T]):
    """Quicker than `lru_cache` on a hit, and it does not keep long keys."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[AnyStr], T]) -> None:
        self._compute: Callable[[AnyStr], T] = compute

    def __missing__(self, key: AnyStr) -> T:
        value = self._compute(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= _MOST_KEYS:
                self.clear()
            self[key] = value
        return value
