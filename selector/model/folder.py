"""A model's folder: its files are checked against their names, then loaded."""

import hashlib
from collections.abc import Mapping
from io import BufferedIOBase
from pathlib import Path

from selector.errors import ModelError, SelectorError
from selector.features.family import Artifacts
from selector.model.manifest import NAME, Manifest, check_inside, damaged
from selector.model.model import Model


def load_model(folder: Path, manifest: Manifest, others: Artifacts | None = None) -> Model:
    """`others` are artifacts from outside the folder."""
    try:
        return Model(manifest, {**locate(folder, manifest.files), **(others or {})})
    except SelectorError:
        raise
    except OSError as error:
        raise ModelError(
            f"cannot read {error.filename or folder} ({error.strerror or error}); "
            "check its permissions, or copy the model again"
        ) from error
    except Exception as error:  # A foreign folder can fail in any library's own way.
        raise damaged(folder / NAME, f"{type(error).__name__}: {error}") from error


def file_name(artifact: str, content: BufferedIOBase) -> str:
    """The file for an artifact such as `language.npz`. Two models can then share a folder."""
    stem, _, suffix = artifact.rpartition(".")
    return f"{stem}-{_digest(content)}.{suffix}"


def locate(folder: Path, files: Mapping[str, str]) -> dict[str, Path]:
    """The path of each artifact, once it is known to be whole and inside the folder."""
    paths = {artifact: folder / name for artifact, name in files.items()}
    for artifact, path in paths.items():
        if files[artifact] != path.name:
            raise damaged(folder / NAME, f"{files[artifact]!r} is not a file in the model's folder")
        check_inside(path, folder)
        with path.open("rb") as file:
            if not path.stem.endswith(_digest(file)):
                raise damaged(path, "it is cut off or changed")
    return paths


def _digest(content: BufferedIOBase) -> str:
    return hashlib.file_digest(content, "sha256").hexdigest()[:16]
