"""Reads decision logs, and finds the decision behind a post-edit."""

import gzip
import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from selector.errors import DataError
from selector.log import FORMAT
from selector.request import Request, from_mapping
from training.corpus.likeness import closest, text_key


@dataclass(frozen=True)
class Decision:
    request: Request
    shown: int
    propensity: float | None
    complete: bool  # Whether every engine was asked, and answered.


class Decisions:
    """The logged decisions about the sources `wanted`, which are `text_key`s."""

    def __init__(self, paths: Sequence[Path], engines: Sequence[str], wanted: Collection[str]):
        self.unreadable = self.other_engines = self.incomplete = 0
        # Only the latest decision to show each text is kept, so boilerplate costs no memory.
        self._by_source: dict[str, dict[str, Decision]] = defaultdict(dict)
        for path in paths:
            for decision in self._read(path, engines):
                if (key := text_key(decision.request.source)) in wanted:
                    self.incomplete += not decision.complete
                    self._by_source[key][decision.request.candidates[decision.shown]] = decision

    def behind(self, source: str, post_edit: str) -> Decision | None:
        if not (by_text := self._by_source.get(text_key(source))):
            return None
        decisions = list(by_text.values())
        if len(decisions) == 1:
            return decisions[0]
        if not post_edit:
            return None  # A score alone does not tell which of several texts it is about.
        # The post-edit shows which of several texts was edited, but its propensity is unknown, so
        # treat it as unexplored.
        return replace(decisions[closest(list(by_text), post_edit)], propensity=None)

    def _read(self, path: Path, engines: Sequence[str]) -> Iterator[Decision]:
        good = bad = 0
        try:
            with _open(path) as file:
                for line in filter(bytes.strip, file):
                    try:
                        decision = _parse(line, path, engines)
                    except (ValueError, KeyError, TypeError, RecursionError):
                        bad += 1  # A killed writer leaves half a line.
                        continue
                    good += 1
                    if decision:
                        yield decision
                    else:
                        self.other_engines += 1
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"cannot read the log {path}: {error}") from error
        if bad > max(1, good):
            raise DataError(
                f"{path} is not a decision log; give a file that `selector --log` wrote"
            )
        self.unreadable += bad


def logged_engines(paths: Sequence[Path]) -> tuple[str, ...]:
    """Those of the first entry. What is wrong with a log is left for `Decisions` to say."""
    for path in filter(Path.is_file, paths):  # A pipe can be read only once.
        with (
            suppress(OSError, EOFError, zlib.error, ValueError, KeyError, TypeError),
            _open(path) as file,
        ):
            return tuple(map(str, _candidates(json.loads(file.readline()))))
    return ()


def _open(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def _candidates(entry: dict[str, Any]) -> dict[str, str]:
    return {**entry["candidates"], **dict.fromkeys(entry.get("not_asked", ()), "")}


def _parse(line: bytes, path: Path, engines: Sequence[str]) -> Decision | None:
    entry = json.loads(line)
    if entry["format"] > FORMAT:
        raise DataError(f"{path} has entries of format {entry['format']}; upgrade mt-selector")
    if not 0 < entry["propensity"] <= 1:
        raise ValueError("not a probability")
    if entry["shown"] not in engines or set(engines) - set(_candidates(entry)):
        return None
    unknowns = {name: entry["unknowns"][name] for name in engines if name in entry["unknowns"]}
    row: dict[str, Any] = {**_candidates(entry), "source": entry["source"], "unknowns": unknowns}
    row |= {"signals": entry.get("signals"), "document": entry.get("document")}
    try:
        request = from_mapping(row, engines)
    except DataError as error:
        raise ValueError(error) from error
    complete = set(engines).isdisjoint([*entry.get("not_asked", ()), *entry.get("failed", ())])
    return Decision(request, engines.index(entry["shown"]), entry["propensity"], complete)
