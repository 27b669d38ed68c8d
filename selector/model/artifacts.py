"""A model's files: checked against their names, then loaded."""

import hashlib
from collections.abc import Mapping
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import numpy as np

from selector.features.matches import Memory
from selector.graph import Graph
from selector.model.manifest import NAME, check_inside, damaged
from selector.syntax import Annotator
from selector.table import Table

Arrays = Mapping[str, Any]


def file_name(part: str, content: BufferedIOBase) -> str:
    """The file for a part such as `language.npz`. Two models can then share a folder."""
    stem, _, suffix = part.rpartition(".")
    return f"{stem}-{hashlib.file_digest(content, 'sha256').hexdigest()[:16]}.{suffix}"


def locate(folder: Path, files: Mapping[str, str]) -> dict[str, Path]:
    """The path of each part, once it is known to be whole and inside the folder."""
    paths = {part: folder / name for part, name in files.items()}
    for part, path in paths.items():
        if files[part] != path.name:
            raise damaged(folder / NAME, f"{files[part]!r} is not a file in the model's folder")
        check_inside(path, folder)
        with path.open("rb") as file:
            if file_name(part, file) != path.name:
                raise damaged(path, "it is cut off or changed")
    return paths


def load(parts: Mapping[str, Path | Arrays]) -> dict[str, Any]:
    """Load each part, given as a file or as its arrays, under its name without the suffix."""
    loaded = {}
    for part, source in sorted(parts.items()):
        name, _, suffix = part.rpartition(".")
        if suffix == "npz":
            loaded[name] = _load_arrays(name, source)
        elif suffix == "onnx" and isinstance(source, Path):
            loaded[name] = _load_graph(name, source, parts.get(f"{name}-tokenizer.json"))
    return loaded


def _load_arrays(name: str, source: Path | Arrays) -> Table | Memory:
    if isinstance(source, Path):
        with np.load(source, allow_pickle=False) as arrays:
            return _load_arrays(name, arrays)
    return Memory.of(**source) if name == "matches" else Table.of(**source)


def _load_graph(name: str, path: Path, tokenizer: Any) -> Any:
    if name in ("fluency", "adequacy"):
        from selector.pretrained import Adequacy, Fluency

        return (Fluency if name == "fluency" else Adequacy)(path, tokenizer)
    return Annotator(path) if name.endswith("annotator") else Graph(path)
