"""Runs the checks, and keeps the candidates whose faults are least grave."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from selector import languages
from selector.checks.case import Case, Setting, cases
from selector.checks.counts import tally
from selector.checks.faults import (
    address,
    chatter,
    debris,
    empty,
    glossary,
    language,
    leftover,
    loop,
    markup,
    name,
    negation,
    number,
    omission,
    stutter,
    unrelated,
    untranslated,
)
from selector.checks.terms import Glossary
from selector.errors import UsageError
from selector.text.batch import Batch
from selector.text.clean import clean

# Each check with its gravity, in the order they run: those that compare candidates come after
# those that rule out a rival.
_CHECKS = {
    empty: 16,
    untranslated: 13,
    loop: 12,
    language: 14,
    unrelated: 15,
    chatter: 9,
    omission: 11,
    leftover: 10,
    negation: 8,
    number: 7,
    markup: 6,
    address: 5,
    debris: 4,
    name: 3,
    stutter: 2,
    glossary: 1,
}
_BY_NAME = {check.__name__.rpartition(".")[2]: check for check in _CHECKS}
_GRAVITY = dict(zip(_BY_NAME, _CHECKS.values(), strict=True))
NAMES = tuple(sorted(_GRAVITY, key=_GRAVITY.__getitem__, reverse=True))
GRAVE = frozenset({"empty", "unrelated", "language", "untranslated", "loop"})  # Worthless text.
_NOT_COMPARABLE = GRAVE | {"chatter", "leftover"}
_FEW = 16  # Candidates. For so few, the gates are quicker on plain numbers than on arrays.


class Screening(NamedTuple):
    """What the checks found in one row."""

    faults: tuple[tuple[str, ...], ...]  # By engine, gravest first.
    usable: tuple[bool, ...]  # By engine. At least one is true.
    reason: str | None  # `rule:NAME`, if one candidate is left.


class Checker:
    """Screens rows, each on its own. Safe across threads and after `fork`.

    A language is a normalised tag, or "" if it is unknown. `resources` are a loaded model's, of
    which `lexicon` and `adequacy` are used if they are there.
    """

    def __init__(
        self,
        source_lang: str,
        target_lang: str,
        *,
        glossary: Glossary | None = None,
        skip: Collection[str] = (),
        resources: Mapping[str, Any] = {},
    ) -> None:
        if unknown := sorted(set(skip) - set(NAMES)):
            raise UsageError(f"there is no check {unknown[0]!r}; the checks are {', '.join(NAMES)}")
        skip = {*skip, "glossary"} if glossary is None else skip
        self._names = [name for name in _BY_NAME if name not in skip]
        self._gates = [_BY_NAME[name].suspect for name in self._names]
        source_lang, target_lang = map(languages.language, (source_lang, target_lang))
        self._setting = Setting(source_lang, target_lang, glossary, resources)
        self._count = tally(target_lang)

    def __call__(self, batch: Batch, raw: Sequence[Sequence[str]]) -> list[Screening]:
        """`raw[i]` is the source and the candidates of `batch.rows[i]`, as they were given."""
        read, suspects = self._suspects(batch, raw)
        for fault, own in compress(zip(self._names, suspects, strict=True), suspects):
            # Further faults of a worthless text would be noise.
            check, own = _BY_NAME[fault], [case for case in own if GRAVE.isdisjoint(case.faults)]
            if hasattr(check, "read_ahead"):
                check.read_ahead(own)
            for case in [*filter(check.fails, own)]:
                case.faults += (fault,)
                case.is_comparable &= fault not in _NOT_COMPARABLE

        sound = Screening(((),) * batch.engines, (True,) * batch.engines, None)
        faults = {
            source.row: tuple(tuple(sorted(each.faults, key=NAMES.index)) for each in source.cases)
            for source in {case.source for case in read if case.faults}
        }
        for case in read[:: batch.engines]:
            case.source.cases.clear()  # Breaks a cycle, so that the batch is freed at once.
        return [
            _screen(raw[at][1:], faults.get(at, sound.faults))
            if at in faults or len(set(row.candidates)) < batch.engines
            else sound
            for at, row in enumerate(batch.rows)
        ]

    def _suspects(
        self, batch: Batch, raw: Sequence[Sequence[str]]
    ) -> tuple[list[Case], list[list[Case]]]:
        """The cases of the rows that must be read, and for each check those that it suspects."""
        counts, rows = self._count(batch, raw), len(batch.rows)
        if rows * batch.engines <= _FEW:
            read = cases(batch, raw, self._setting, counts, np.arange(rows))
            return read, [[*filter(gate, read)] for gate in self._gates]
        masks = np.array([gate(counts) for gate in self._gates], bool).reshape(
            -1, rows, batch.engines
        )
        suspect_rows = np.flatnonzero(masks.any(axis=(0, 2)))
        read = cases(batch, raw, self._setting, counts, suspect_rows)
        return read, [[*compress(read, mask[suspect_rows].tobytes())] for mask in masks]


def _screen(texts: Sequence[str], faults: tuple[tuple[str, ...], ...]) -> Screening:
    gravities = [[_GRAVITY[fault] for fault in own] for own in faults]
    least, rule = min(gravities), "equal"
    if runner_up := min((each for each in gravities if each != least), default=None):
        rule = next(f for f in faults[gravities.index(runner_up)] if _GRAVITY[f] not in least)

    # Of equal texts, keep the first that needed no repair. An unknown-word mark tells them apart.
    kept: dict[str, int] = {}
    for engine, given in enumerate(texts):
        if gravities[engine] == least:
            text = clean(given)
            if text not in kept or given.strip() == text != texts[kept[text]].strip():
                kept[text] = engine
    usable = tuple(engine in kept.values() for engine in range(len(texts)))
    return Screening(faults, usable, f"rule:{rule}" if len(kept) == 1 else None)
