"""Runs the checks, and keeps the candidates whose faults are least grave."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from selector.checks import (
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
from selector.checks.case import Case, Setting, cases
from selector.checks.terms import Glossary
from selector.errors import UsageError
from selector.text.batch import Batch
from selector.text.clean import clean


class Check(NamedTuple):
    name: str
    gravity: int  # The higher, the worse.
    fails: Callable[[Case], bool]


# In the order they run: those that compare candidates follow those that rule out a rival.
CHECKS = (
    Check("empty", 16, empty.fails),
    Check("untranslated", 13, untranslated.fails),
    Check("loop", 12, loop.fails),
    Check("language", 14, language.fails),
    Check("unrelated", 15, unrelated.fails),
    Check("chatter", 9, chatter.fails),
    Check("omission", 11, omission.fails),
    Check("leftover", 10, leftover.fails),
    Check("negation", 8, negation.fails),
    Check("number", 7, number.fails),
    Check("markup", 6, markup.fails),
    Check("address", 5, address.fails),
    Check("debris", 4, debris.fails),
    Check("name", 3, name.fails),
    Check("stutter", 2, stutter.fails),
    Check("glossary", 1, glossary.fails),
)
_GRAVITY = {check.name: check.gravity for check in CHECKS}
NAMES = tuple(sorted(_GRAVITY, key=_GRAVITY.__getitem__, reverse=True))
GRAVE = frozenset({"empty", "unrelated", "language", "untranslated", "loop"})  # Worthless text.
_NO_YARDSTICK = GRAVE | {"chatter"}  # Rivals are not compared with such a text.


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
        self._checks = [(check.name, check.fails) for check in CHECKS if check.name not in skip]
        self._setting = Setting.of(source_lang, target_lang, glossary, resources)

    def __call__(self, batch: Batch, raw: Sequence[Sequence[str]]) -> list[Screening]:
        """`raw[i]` is the source and the candidates of `batch.rows[i]`, as they were given."""
        rows = cases(batch, raw, self._setting)
        open_cases = [case for row in rows for case in row.cases]
        for check, fails in self._checks:
            if failed := [*filter(fails, open_cases)]:
                for case in failed:
                    case.faults += (check,)
                    case.is_yardstick &= check not in _NO_YARDSTICK
                if check in GRAVE:  # Further faults of a worthless text would be noise.
                    open_cases = [case for case in open_cases if check not in case.faults]

        sound = Screening(((),) * batch.engines, (True,) * batch.engines, None)
        screenings = []
        for row in rows:
            distinct = {case.text for case in row.cases if not case.faults}
            screenings.append(sound if len(distinct) == batch.engines else _screen(row.cases))
            row.cases.clear()  # Breaks a cycle, so that the batch is freed at once.
        return screenings


def _screen(row: list[Case]) -> Screening:
    faults = tuple(tuple(sorted(case.faults, key=NAMES.index)) for case in row)
    weights = [[_GRAVITY[fault] for fault in own] for own in faults]
    least, *worse = sorted(weights)
    runner_up = next((weight for weight in worse if weight != least), None)
    rule = "equal"
    if runner_up:
        rule = next(f for f in faults[weights.index(runner_up)] if _GRAVITY[f] not in least)

    # Of equal texts, keep the first that needed no repair. An unknown-word mark tells them apart.
    kept: dict[str, Case] = {}
    for case, weight in zip(row, weights, strict=True):
        if weight == least:
            text = clean(case.raw)
            if text not in kept or case.raw.strip() == text != kept[text].raw.strip():
                kept[text] = case
    usable = tuple(case in kept.values() for case in row)
    return Screening(faults, usable, f"rule:{rule}" if len(kept) == 1 else None)
