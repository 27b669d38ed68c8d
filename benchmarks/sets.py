"""Finds benchmark sets in a folder that holds `index.json` and one headed TSV file per set."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from selector.errors import DataError, UsageError

INDEX = "index.json"
_REMEDY = "Run `make data`, or name a folder that it has filled."


@dataclass(frozen=True)
class BenchmarkSet:
    """`path` is a headed TSV file; `kind` names the group of sets that test the same thing."""

    name: str
    kind: str
    source_lang: str
    target_lang: str
    engines: tuple[str, ...]
    path: Path


def load(folder: Path, names: Sequence[str]) -> list[BenchmarkSet]:
    """The sets with these names or kinds, each once, in the order asked. No names means all."""
    available = _read_index(folder)
    chosen = [] if names else available
    for name in names:
        matches = [each for each in available if name in (each.name, each.kind)]
        if not matches:
            known = sorted({word for each in available for word in (each.name, each.kind)})
            raise UsageError(f"{folder} has no set or kind {name!r}. Use: {', '.join(known)}.")
        chosen += [each for each in matches if each not in chosen]
    for each in chosen:
        if not each.path.is_file():
            raise DataError(f"{each.path} is missing, though {INDEX} lists it. {_REMEDY}")
    return chosen


def _read_index(folder: Path) -> list[BenchmarkSet]:
    index = folder / INDEX
    sets = []
    try:
        for name, entry in json.loads(index.read_bytes()).items():
            source_lang, target_lang = entry["pair"].split("-")
            engines = tuple(entry["engines"])
            path = folder / f"{entry.get('file', name)}.tsv"
            sets.append(BenchmarkSet(name, entry["kind"], source_lang, target_lang, engines, path))
    except OSError as error:
        raise DataError(f"Cannot read {index}: {error.strerror}. {_REMEDY}") from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise DataError(
            f"{index}: expected JSON that gives each set a kind, a pair such as de-en and "
            f"engines ({error!r}). {_REMEDY}"
        ) from error
    return sets
