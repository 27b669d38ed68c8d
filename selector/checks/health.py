"""Watches a stream of rows for an engine that keeps failing, or whose column has slipped."""

import math
from collections import Counter, deque
from collections.abc import Sequence

from selector.checks import surface

_WINDOW = 20  # Rows.
_FAILING = 10  # Faulty rows in the window that earn a warning.
_SUSPECT = 4  # Faulty rows after which the neighbouring lines are looked at.
_SAMPLE = 500  # Characters of each text that are kept.
_SHIFTS = (1, -1, 2, -2)


class Health:
    """Give it consecutive rows in input order. Its memory is bounded."""

    def __init__(self, engines: Sequence[str]) -> None:
        self._engines = tuple(engines)
        self._rows = 0
        self._recent: deque[Sequence[str]] = deque(maxlen=_WINDOW)
        self._totals = [Counter[str]() for _ in engines]
        self._latest = [deque[tuple[int, str]](maxlen=_FAILING) for _ in engines]  # Row and fault.
        self._looked = [0] * len(engines)  # The row at which a slip was last looked for.
        self._slipped: set[int] = set()
        self._failing: set[int] = set()

    def see(
        self, raw: Sequence[Sequence[str]], faults: Sequence[Sequence[Sequence[str]]]
    ) -> list[str]:
        """New warnings. `raw[i]` is a source and its candidates, `faults[i]` each engine's."""
        warnings = []
        for row, found in zip(raw, faults, strict=True):
            self._rows += 1
            self._recent.append(row)
            if any(found):
                for engine, names in enumerate(found):
                    if names and (warning := self._note(engine, names)):
                        warnings.append(warning)
        return warnings

    def summary(self) -> str:
        """The faults so far by engine and kind, or "" if there were none."""
        engines = [
            f"{engine}: {_listed(totals)}"
            for engine, totals in zip(self._engines, self._totals, strict=True)
            if totals
        ]
        rows = f"{self._rows:,} row{'s' * (self._rows != 1)}"
        return f"faults in {rows}: {'; '.join(engines)}" if engines else ""

    def _note(self, engine: int, names: Sequence[str]) -> str | None:
        self._totals[engine].update(names)
        self._latest[engine].append((self._rows, names[0]))
        recent = [(row, name) for row, name in self._latest[engine] if row > self._rows - _WINDOW]
        if len(recent) < _SUSPECT or engine in self._slipped:
            return None
        name, first = self._engines[engine], recent[0][0]
        is_failing = len(recent) == _FAILING and engine not in self._failing
        # Once an engine is known to fail, looking at every fourth row would be too slow.
        pause = 2 * _WINDOW if engine in self._failing else _SUSPECT
        if is_failing or self._rows >= self._looked[engine] + pause:
            self._looked[engine] = self._rows
            if shift := _slip(list(self._recent)[first - self._rows - 1 :], engine):
                self._slipped.add(engine)
                lines = "a line" if abs(shift) == 1 else f"{abs(shift)} lines"
                way, cause = ("late", "an extra") if shift > 0 else ("early", "a missing")
                return (
                    f"{name}'s column has slipped: its translations come {lines} {way}. "
                    f"Look for {cause} line in its output, near row {first:,} or before"
                )
        if not is_failing:
            return None
        self._failing.add(engine)
        kinds = _listed(Counter(fault for _, fault in recent))
        return (
            f"{name} keeps failing: {_FAILING} faulty outputs in rows {first:,} to {self._rows:,} "
            f"({kinds}). Check that engine"
        )


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def _slip(rows: list[Sequence[str]], engine: int) -> int:
    """By how many rows the engine's texts come after their sources, if nearly all of them do."""
    if len(rows) < 8:
        return 0
    own = [_profile(row[engine + 1]) for row in rows]
    sources = [_profile(row[0]) for row in rows]
    for shift in _SHIFTS:
        gains = [
            _likeness(own[at], sources[at - shift]) - _likeness(own[at], sources[at])
            for at in range(max(shift, 0), len(rows) + min(shift, 0))
        ]
        if sum(gain > 0 for gain in gains) >= 0.85 * len(gains) and sum(gains) > 0.25 * len(gains):
            return shift
    return 0


def _profile(text: str) -> tuple[float, set[str]]:
    sample = text[:_SAMPLE]
    size = surface.size(sample) * len(text) / (len(sample) or 1)
    return math.log(size + 5), surface.trigrams(sample)


def _likeness(text: tuple[float, set[str]], source: tuple[float, set[str]]) -> float:
    shared = 2 * len(text[1] & source[1]) / (len(text[1]) + len(source[1]) or 1)
    return 3 * shared - abs(text[0] - source[0])
