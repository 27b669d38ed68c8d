"""The models that `choose` has loaded."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from time import monotonic
from typing import Generic, TypeVar

from selector.errors import SelectorError
from selector.model.manifest import NAME
from selector.notices import logger

MOST_MODELS = 8
RETRY_SECONDS = 60  # The cause of a failed reload, such as an unfinished copy, may pass.

T = TypeVar("T")


@dataclass(slots=True)
class _Entry(Generic[T]):
    model: T
    version: object  # Of the manifest that was last tried.
    used: float
    retry: float = math.inf  # When to try that manifest again, if it failed.


class ModelCache(Generic[T]):
    """Keeps the folders that were used last, and loads one again when its manifest changes."""

    def __init__(self, load: Callable[[str], T]) -> None:
        self._load = load
        self._entries: dict[str, _Entry[T]] = {}
        self._new_lock()
        os.register_at_fork(after_in_child=self._new_lock)  # Its holder is not in the child.

    def _new_lock(self) -> None:
        self._loading = Lock()

    def get(self, folder: str) -> T:
        entry = self._current(folder)
        if entry is None:
            with self._loading:
                entry = self._current(folder) or self._refresh(folder)
        return entry.model

    def _current(self, folder: str) -> _Entry[T] | None:
        if entry := self._entries.get(folder):
            entry.used = monotonic()
            if entry.used < entry.retry and entry.version == _version(folder):
                return entry
        return None

    def _refresh(self, folder: str) -> _Entry[T]:
        version, old = _version(folder), self._entries.get(folder)
        try:
            entry = _Entry(self._load(folder), version, monotonic())
        except SelectorError as error:
            if old is None:
                raise
            if old.version != version:
                logger.warning(f"still using the model that was loaded earlier: {error}")
            entry = _Entry(old.model, version, monotonic(), monotonic() + RETRY_SECONDS)
        self._entries[folder] = entry
        if len(self._entries) > MOST_MODELS:
            del self._entries[min(self._entries, key=lambda key: self._entries[key].used)]
        return entry


def _version(folder: str) -> object:
    try:
        state = os.stat(f"{folder}/{NAME}")  # noqa: PTH116 - pathlib is slower.
    except OSError:
        return None  # Loading will say what is wrong.
    return state.st_ino, state.st_mtime_ns
