"""Writes a model's folder so that a reader sees the whole old model or the whole new one.

Files are named after their content, so the new model's can lie beside the old one's. Replacing
`manifest.json` is then the one step that publishes, and it is atomic.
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
from training.export import Package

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
    except OSError as error:
        raise ModelError(
            f"cannot write to {folder} ({error.strerror}); name another --model"
        ) from error
    try:
        yield
    finally:
        lock.release()


def in_place(folder: Path, name: str = NAME) -> Manifest | None:
    """The manifest of the model in use, or of `PREVIOUS`."""
    if not (folder / name).exists():
        return None
    return read_manifest(folder / name)


def publish(folder: Path, package: Package, previous: Manifest | None) -> None:
    try:
        for part, content in package.contents.items():
            _write(folder / package.manifest.files[part], content)
        Model(folder, package.manifest)  # It must load and run before anyone depends on it.
        _switch(folder, package.manifest, previous)
    except OSError as error:
        raise ModelError(
            f"cannot write the model to {folder} ({error.strerror}); "
            "any model in place still works, so free some space and train again"
        ) from error
    finally:
        with suppress(OSError, ModelError):
            _sweep(folder)


def roll_back(folder: Path) -> Manifest:
    """Swap the model in use with the previous one, and return the one now in use."""
    if not (folder / PREVIOUS).exists():
        raise ModelError(f"{folder} has no previous model to go back to")
    with locked(folder):
        earlier = replace(read_manifest(folder / PREVIOUS), withdrawn=False)
        Model(folder, earlier)
        try:
            withdrawn: Manifest | None = replace(read_manifest(folder / NAME), withdrawn=True)
        except ModelError:
            withdrawn = None  # A damaged manifest is a good reason to roll back.
        try:
            _switch(folder, earlier, withdrawn)
        except OSError as error:
            raise ModelError(f"cannot write to {folder} ({error.strerror})") from error
    return earlier


def _switch(folder: Path, current: Manifest, previous: Manifest | None) -> None:
    # Both are written first, so that a full disk stops neither halfway.
    drafts = {NAME: _draft(folder / NAME, current.to_json().encode())}
    if previous:
        drafts[PREVIOUS] = _draft(folder / PREVIOUS, previous.to_json().encode())
    for name, draft in drafts.items():
        draft.replace(folder / name)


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
    manifests = filter(None, (in_place(folder, name) for name in (NAME, PREVIOUS)))
    used = {name for manifest in manifests for name in manifest.files.values()}
    for path in folder.iterdir():
        name = path.name.removesuffix(_DRAFT)
        ours = _PART.fullmatch(name) or name in (NAME, PREVIOUS)
        if ours and (name != path.name or name not in {*used, NAME, PREVIOUS}):
            path.unlink()
