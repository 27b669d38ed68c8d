"""Writes a model's folder so that a reader sees the whole old model or the whole new one.

Files are named after their content, so the new model's can lie beside the old one's. Replacing
`manifest.json` is then the one step that publishes, and it is atomic. `previous.json` follows it;
after a kill between the two, whoever next takes the lock finishes the job.
"""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from selector.errors import ModelError
from selector.model.manifest import NAME, Manifest, read_manifest
from selector.model.model import Model
from training.fit.export import Package

PREVIOUS = "previous.json"
_LOCK, _DRAFT = ".lock", ".draft"
_PART = re.compile(r"[a-z0-9-]+-[0-9a-f]{16}\.(onnx|npz|npy|json)")

logger = logging.getLogger(__name__)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the only one to change `folder`. The system frees the lock of a killed process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            logger.warning("Waiting for another training of %s to finish.", folder)
            lock.acquire()
        _finish_switch(folder)
    except OSError as error:
        raise ModelError(
            f"cannot write to {folder} ({error.strerror}); name another --model"
        ) from error
    try:
        yield
    finally:
        lock.release()


def in_place(folder: Path, name: str = NAME) -> Manifest | None:
    """The manifest of the model in use, or of `PREVIOUS`; None if it is missing or damaged."""
    try:
        return read_manifest(folder / name)
    except ModelError:
        return None


def publish(folder: Path, package: Package, previous: Manifest | None) -> None:
    """Hold the lock. `previous` becomes the model to roll back to; None keeps the one that is."""
    try:
        for part, content in package.contents.items():
            _write(folder / package.manifest.files[part], content)
        _switch(folder, package.manifest, previous)
    except OSError as error:
        raise ModelError(
            f"cannot write the model to {folder} ({error.strerror}); "
            "any model in place still works, so free some space and train again"
        ) from error
    finally:
        with suppress(OSError, ModelError):
            _finish_switch(folder)
            _sweep(folder)


def roll_back(folder: Path) -> Manifest:
    """Swap the model in use with the previous one, and return the one now in use."""
    if not folder.is_dir():
        raise ModelError(f"{folder} is not a folder; name the model's folder with --model")
    with locked(folder):
        if not (folder / PREVIOUS).exists():
            raise ModelError(f"{folder} has no previous model to go back to")
        earlier = replace(read_manifest(folder / PREVIOUS), withdrawn=False)
        current = in_place(folder)  # A damaged manifest is a good reason to roll back.
        try:
            _switch(folder, earlier, replace(current, withdrawn=True) if current else None)
        except OSError as error:
            raise ModelError(f"cannot write to {folder} ({error.strerror})") from error
    return earlier


def _switch(folder: Path, current: Manifest, previous: Manifest | None) -> None:
    # Both are written before either is replaced, so that a full disk stops neither halfway.
    draft = _draft(folder / NAME, current.to_json().encode())
    written = read_manifest(draft)
    Model(folder, written)  # It must load and run before anyone depends on it.
    if previous and previous != written:
        _draft(folder / PREVIOUS, previous.to_json().encode())
    draft.replace(folder / NAME)
    _finish_switch(folder)


def _finish_switch(folder: Path) -> None:
    """Complete a switch that has replaced the manifest, and forget one that has not."""
    current, previous = folder / (NAME + _DRAFT), folder / (PREVIOUS + _DRAFT)
    if current.exists():
        previous.unlink(missing_ok=True)  # First: left alone, it would be taken for due.
        current.unlink()
    elif previous.exists():
        previous.replace(folder / PREVIOUS)


def _write(path: Path, content: bytes | Path) -> None:
    _draft(path, content).replace(path)


def _draft(path: Path, content: bytes | Path) -> Path:
    draft = path.with_name(path.name + _DRAFT)
    with draft.open("wb") as file:
        if isinstance(content, Path):
            with content.open("rb") as original:
                shutil.copyfileobj(original, file)
        else:
            file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return draft


def _sweep(folder: Path) -> None:
    """Remove the parts that neither model uses. Any other file is the user's."""
    manifests = (path for path in (folder / NAME, folder / PREVIOUS) if path.exists())
    used = {name for path in manifests for name in read_manifest(path).files.values()}
    for path in folder.iterdir():
        if _PART.fullmatch(path.name.removesuffix(_DRAFT)) and path.name not in used:
            path.unlink()
