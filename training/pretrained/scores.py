"""Scores kept by content, so that retraining and cross-validation pay only for new rows."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from selector.errors import ModelError
from training.pretrained.cache import cache_folder

Scorer = Callable[[Sequence[str], Sequence[Sequence[str]]], NDArray[np.float32]]

_STORED = np.dtype("<f4")
_LOCK_SECONDS = 120


class CachedScorer:
    """Keeps a scorer's results in SQLite, under a hash of its files. Safe across processes."""

    def __init__(self, files: Sequence[Path], names: Sequence[str], score: Scorer) -> None:
        self.names, self._score = names, score
        identity = hashlib.sha256(json.dumps(self.names).encode())
        for path in files:
            with path.open("rb") as file:
                identity.update(hashlib.file_digest(file, "sha256").digest())
        self._path = cache_folder("scores") / f"{identity.hexdigest()[:32]}.sqlite"
        self._path.touch(mode=0o600)
        self._execute("CREATE TABLE IF NOT EXISTS scores (row BLOB PRIMARY KEY, value BLOB)")

    def score(self, texts: Sequence[str], words: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        row = hashlib.sha256(json.dumps([list(texts), list(map(list, words))]).encode()).digest()
        if found := self._execute("SELECT value FROM scores WHERE row = ?", row):
            return np.frombuffer(found[0], _STORED).astype(np.float32).reshape(-1, len(self.names))
        scores = self._score(texts, words)
        self._execute(
            "INSERT OR IGNORE INTO scores VALUES (?, ?)", row, scores.astype(_STORED).tobytes()
        )
        return scores

    def _execute(self, statement: str, *values: bytes) -> tuple[bytes] | None:
        # A connection may cross neither threads nor forks, and opening one takes microseconds.
        try:
            with closing(sqlite3.connect(self._path, _LOCK_SECONDS, isolation_level=None)) as db:
                db.execute("PRAGMA synchronous = OFF")  # The journal still undoes a killed write.
                return db.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            raise ModelError(
                f"cannot use the score cache {self._path}; check that its disk has room, or "
                f"delete it to score the rows again ({error})"
            ) from error
