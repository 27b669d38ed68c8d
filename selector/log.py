"""The decision log: one JSON object a line, which any number of processes may append to."""

import json
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from selector.choice import Choice
from selector.errors import DataError
from selector.model.manifest import Manifest
from selector.request import Request

FORMAT = 1


def entries(manifest: Manifest, decisions: Iterable[tuple[Request, Choice]]) -> bytes:
    """A line for each decision."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    records = (
        {
            "format": FORMAT,
            "time": now,
            "model": manifest.identity,
            "source": request.source,
            "candidates": dict(zip(manifest.engines, request.candidates, strict=True)),
            "unknowns": {
                engine: words
                for engine, words in zip(manifest.engines, request.unknowns or (), strict=False)
                if words is not None
            },
            "shown": choice.engine,
            "propensity": choice.propensity,
            "reason": choice.reason,
        }
        for request, choice in decisions
    )
    text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return text.encode(errors="backslashreplace")


def append(path: Path, data: bytes = b"") -> None:
    """Append in one write, which the system keeps whole. Reopening lets a log be rotated.

    With no data, it only makes sure that the log can be written.
    """
    try:
        with open(path, "a+b", buffering=0, opener=_private) as file:
            if file.tell() and data:
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # A killed writer left half a line.
                    data = b"\n" + data
            while data:
                data = data[file.write(data) :]
    except OSError as error:
        raise DataError(
            f"cannot append to the log {path} ({error.strerror}); "
            "name a plain file in a folder that exists and has room"
        ) from error


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)  # It holds the users' text.
