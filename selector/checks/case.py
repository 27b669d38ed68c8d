"""What a check reads: one candidate, with its counts, its source and its rivals."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from selector.arrays import Ints
from selector.checks.counts import Counts
from selector.checks.terms import Glossary
from selector.text.batch import Batch

T = TypeVar("T")
_COUNTS = attrgetter(*(each.name for each in fields(Counts)))


class Setting(NamedTuple):
    """What all rows share. Languages have no variety, and are "" if unknown."""

    source_lang: str
    target_lang: str
    glossary: Glossary | None = None
    resources: Mapping[str, Any] = {}  # A loaded model's.


class Coverage(NamedTuple):
    """What a dictionary links, with each word weighted by its rarity."""

    forward: float  # The share of the source.
    backward: float  # The share of the candidate.
    weight: float  # Of all the source's words, up to a limit.


@dataclass(slots=True, eq=False, repr=False, match_args=False)
class Source:
    """A source, and what its candidates share."""

    setting: Setting
    batch: Batch
    row: int  # Its place in the batch.
    text: str  # Cleaned.
    raw: str
    size: float
    cases: list["Case"] = field(default_factory=list)
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def is_cjk(self) -> bool:
        return self.size > len(self.text)

    def once(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(*arguments)`, kept for the row's other candidates."""
        if (key := (compute, arguments)) not in self.memo:
            self.memo[key] = compute(*arguments)
        return self.memo[key]


@dataclass(slots=True, eq=False, repr=False, match_args=False)
class Case(Counts):
    source: Source
    engine: int
    text: str  # Cleaned, and without unknown-word marks.
    raw: str
    faults: tuple[str, ...] = ()
    is_comparable: bool = True  # False once it is too broken to measure a rival by.
    coverage: Coverage | None = None  # By the bundled dictionary, if it was read ahead.

    @property
    def rivals(self) -> list["Case"]:
        return [case for case in self.source.cases if case.is_comparable and case is not self]


def per_text(compute: Callable[[Case], T]) -> Callable[[Case], T]:
    """Compute a costly result only once for each text of a row."""

    def cached(case: Case) -> T:
        memo, key = case.source.memo, (compute, case.text)
        if key not in memo:
            memo[key] = compute(case)
        return memo[key]

    return cached


def cases(
    batch: Batch, raw: Sequence[Sequence[str]], setting: Setting, counts: Counts, rows: Ints
) -> list[Case]:
    """The candidates of the given rows, in order."""
    columns = _COUNTS(counts)
    if len(rows) < len(raw):
        places = (rows[:, None] * batch.engines + np.arange(batch.engines)).ravel()
        columns = tuple(column.take(places) for column in columns)
    values = zip(*map(np.ndarray.tolist, columns), strict=True)
    found = []
    for at in rows.tolist():
        row, given = batch.rows[at], raw[at]
        size = counts.source_size.item(at * batch.engines)
        source = Source(setting, batch, at, row.source, given[0], size)
        for engine, text in enumerate(row.candidates):
            source.cases.append(Case(*next(values), source, engine, text, given[engine + 1]))  # type: ignore[call-arg]
        found += source.cases
    return found
