"""Writes a model's folder so that a reader sees the whole old model or the whole new one.

Files are named after their content, so the new model's can lie beside the old one's. Replacing
`manifest.json` is then the one step that publishes, and it is atomic. `previous.json` follows it;
after a kill between the two, whoever next takes the lock finishes the job.
"""

import logging
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from selector.errors import ModelError
from selector.model.folder import load_model
from selector.model.manifest import NAME, Manifest, read_manifest
from training.deploy.package import Files

PREVIOUS = "previous.json"
_LOCK, _DRAFT, _REFUSED = ".lock", ".draft", ".refused"
_ARTIFACT = re.compile(r"[a-z0-9-]+-[0-9a-f]{16}\.(onnx|npz|npy|json)")

logger = logging.getLogger(__name__)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the only one to change `folder`. The system frees the lock of a killed process."""
    try:
        folder.mkdir(0o750, parents=True, exist_ok=True)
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


def publish(folder: Path, files: Files, previous: Manifest | None) -> None:
    """Hold the lock. `previous` becomes the model to roll back to; None keeps the one that is."""
    try:
        for name, content in files.contents.items():
            _write(folder / name, content)
        _switch(folder, files.manifest, previous)
        (folder / _REFUSED).unlink(missing_ok=True)
    except OSError as error:
        raise ModelError(
            f"cannot write the model to {folder} ({error.strerror}); "
            "any model in place still works; check the free space, and that you are in its group"
        ) from error
    finally:
        with suppress(OSError, ModelError):
            _finish_switch(folder)
            _sweep(folder)


def note_refusal(folder: Path, deployed: Manifest, fingerprint: str) -> None:
    """Hold the lock. Lets the next run with the same data end at once."""
    _write(folder / _REFUSED, f"{deployed.fingerprint} {fingerprint}".encode())


def was_refused(folder: Path, deployed: Manifest, fingerprint: str) -> bool:
    path = folder / _REFUSED
    return path.exists() and path.read_text() == f"{deployed.fingerprint} {fingerprint}"


def roll_back(folder: Path) -> Manifest:
    """Hold the lock. Swap the model in use with the previous one, and return the one now in use."""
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
    load_model(folder, written)  # It must load and run before anyone depends on it.
    if previous and previous != written:
        _draft(folder / PREVIOUS, previous.to_json().encode())
    draft.replace(folder / NAME)
    _finish_switch(folder)


def _finish_switch(folder: Path) -> None:
    """Complete a switch that has replaced the manifest, and forget one that has not."""
    current, previous = folder / (NAME + _DRAFT), folder / (PREVIOUS + _DRAFT)
    if current.exists():
        previous.unlink(missing_ok=True)  # First, or a kill now would let it take effect.
        current.unlink()
    elif previous.exists():
        previous.replace(folder / PREVIOUS)


def _write(path: Path, content: bytes | Path) -> None:
    _draft(path, content).replace(path)


def _draft(path: Path, content: bytes | Path) -> Path:
    draft = path.with_name(path.name + _DRAFT)
    draft.unlink(missing_ok=True)
    # A model's tables can reveal whole translations, so a first one is closed to others.
    draft.touch(0o660)
    with draft.open("wb") as file:
        with suppress(FileNotFoundError):
            _take_permissions(file.fileno(), (path.parent / NAME).stat())
        if isinstance(content, Path):
            with content.open("rb") as original:
                shutil.copyfileobj(original, file)
        else:
            file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return draft


def _take_permissions(descriptor: int, like: os.stat_result) -> None:
    """Whoever could read the deployed model must be able to read the new one, and nobody else."""
    own = os.fstat(descriptor)
    if own.st_gid != like.st_gid:
        os.fchown(descriptor, -1, like.st_gid)
    os.fchmod(descriptor, stat.S_IMODE(like.st_mode))
    if own.st_uid != like.st_uid:
        with suppress(PermissionError):  # Only root may give a file away.
            os.fchown(descriptor, like.st_uid, -1)


def _sweep(folder: Path) -> None:
    """Remove the artifacts that neither model uses. Any other file is the user's."""
    manifests = (path for path in (folder / NAME, folder / PREVIOUS) if path.exists())
    used = {name for path in manifests for name in read_manifest(path).files.values()}
    for path in folder.iterdir():
        if _ARTIFACT.fullmatch(path.name.removesuffix(_DRAFT)) and path.name not in used:
            path.unlink()
