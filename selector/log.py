"""The decision log: one JSON object a line, which any number of processes may append to."""

import errno
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path
from typing import Any

from selector.choice import Choice
from selector.errors import DataError
from selector.notices import say_once
from selector.qe import NAME as QE
from selector.request import Request

FORMAT = 1


def _plain(value: Any) -> object:
    """An id that JSON has no type for, such as numpy's integer or a UUID."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_plain)


def entries(
    model: str, engines: Sequence[str], decisions: Iterable[tuple[Request, Choice]]
) -> bytes:
    """A line for each decision."""
    now = datetime.now(UTC).isoformat(timespec="seconds")

    def named(by_engine: Sequence[Any] | None) -> Iterable[tuple[str, Any]]:
        return zip(engines, by_engine or (), strict=False)

    records = (
        {
            "format": FORMAT,
            "time": now,
            "model": model,
            **({} if request.id is None else {"id": request.id}),
            **({"document": request.document} if request.document else {}),
            "source": request.source,
            "candidates": {
                e: text for e, text in named(request.candidates) if e not in request.not_asked
            },
            **({"not_asked": [*request.not_asked]} if request.not_asked else {}),
            **({"failed": request.failed} if request.failed else {}),
            "unknowns": {e: own for e, own in named(request.unknowns) if own is not None},
            "signals": {engine: own for engine, own in named(_signals(request, choice)) if own},
            "faults": {engine: own for engine, own in named(choice.candidate_faults) if own},
            "shown": choice.engine,
            "confidence": choice.confidence,
            "quality": choice.quality,
            "propensity": choice.propensity,
            "reason": choice.reason,
        }
        for request, choice in decisions
    )
    text = "".join(_ENCODER.encode(record) + "\n" for record in records)
    return text.encode(errors="backslashreplace")


def _signals(request: Request, choice: Choice) -> Sequence[Mapping[str, float]]:
    """Those of the row, and what a quality model added."""
    given = request.signals or repeat(dict[str, float]())
    both = zip(given, choice.candidate_qe, strict=False)
    return [own if qe is None else {**own, QE: qe} for own, qe in both]


class Log:
    """A wrong path is refused at once. No later failure, and no full disk, stops the choosing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.incomplete = False  # Whether any entry was lost.
        try:
            self._write(b"")
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise DataError(
                    f"cannot append to the log {path} ({error.strerror}); "
                    "name a plain file in a folder that exists"
                ) from error

    def append(self, data: bytes) -> None:
        try:
            self._write(data)
        except OSError as error:
            self.incomplete = True
            say_once(
                f"cannot append to the log {self.path} ({error.strerror}); "
                "rows are still answered, but not logged until that is mended"
            )

    def _write(self, data: bytes) -> None:
        """Append in one write, which the system keeps whole. Reopening lets a log be rotated."""
        with open(self.path, "a+b", buffering=0, opener=_private) as file:
            if file.tell() and data:
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # A killed writer or a full disk left half a line.
                    data = b"\n" + data
            while data:
                data = data[file.write(data) :]


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)  # It holds the users' text.
