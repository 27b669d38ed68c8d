"""Runs the checks, and keeps the candidates whose faults are least grave."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from selector.checks.evidence import evidence
from selector.checks.fitted import judge
from selector.checks.fitted.merit import merit
from selector.checks.fitted.vocabulary import vocabulary
from selector.checks.locales import locale
from selector.checks.rules import layout, letters
from selector.checks.rules.placeholders import users_own
from selector.checks.rules.rule import Text
from selector.checks.rules.scanner import Scan, scan
from selector.checks.terms import Glossary
from selector.errors import UsageError
from selector.text.batch import Batch
from selector.text.clean import clean
from selector.text.row import Row

NAMES = (  # Gravest first.
    *("empty", "unrelated", "language", "untranslated", "loop", "omission", "leftover", "chatter"),
    *("negation", "number", "markup", "address", "debris", "name", "stutter", "layout", "glossary"),
)
GRAVE = frozenset(NAMES[: NAMES.index("omission")])  # Worthless text.
_GRAVITY = {name: len(NAMES) - at for at, name in enumerate(NAMES)}
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # Hangul fillers and empty Braille.


class Screening(NamedTuple):
    """What the checks found in one row."""

    faults: tuple[tuple[str, ...], ...]  # By engine, gravest first.
    usable: tuple[bool, ...]  # By engine. At least one is true.
    reason: str | None  # `rule:NAME`, if one candidate is left.


class Checked(NamedTuple):
    screenings: list[Screening]
    rows: list[Row]  # With their `appraisal`, by which the ranking weighs what no check names.


class Checker:
    """Screens rows, each on its own. Safe across threads and after `fork`.

    A language is a normalised tag, or "" if it is unknown. `placeholders` are regular expressions
    for the user's own.
    """

    def __init__(
        self,
        source_lang: str,
        target_lang: str,
        *,
        glossary: Glossary | None = None,
        skip: Collection[str] = (),
        placeholders: Sequence[str] = (),
    ) -> None:
        if unknown := sorted(set(skip) - set(NAMES)):
            raise UsageError(f"there is no check {unknown[0]!r}; the checks are {', '.join(NAMES)}")
        self._skip, self._glossary = frozenset(skip), glossary
        self._own_rules = [users_own(_compile(each)) for each in placeholders]
        self._locales = source, target = locale(source_lang), locale(target_lang)
        self._vocabulary = vocabulary(source.language, target.language)
        self._sought = np.array([name not in (*skip, judge.SOUND) for name in judge.CLASSES])

    def __call__(self, batch: Batch, raw: Sequence[Sequence[str]]) -> Checked:
        """`raw[i]` is the source and the candidates of `batch.rows[i]`, as they were given."""
        scanned = scan(batch.rows, raw, self._locales, self._own_rules)
        found, with_stray_letters = evidence(batch, scanned, self._locales[1])
        inputs = judge.inputs(batch, found, self._vocabulary)
        odds, faults = judge.judge(inputs) * self._sought, scanned.faults
        doubts = judge.doubt(odds).reshape(batch.lengths.shape)
        for at in judge.is_faulty(doubts, odds).nonzero()[0].tolist():
            faults.setdefault(at, set()).add(judge.CLASSES[odds[at].argmax()])
        for at in judge.copied_sentences(inputs):
            faults.setdefault(at, set()).add("untranslated")
        for at in with_stray_letters:
            if fault := letters.fault(*self._prose(batch, scanned, at)):
                faults.setdefault(at, set()).add(fault)
        self._add_empty(batch, faults)
        if self._glossary:
            self._add_glossary(self._glossary, batch, scanned)
        merits = merit(judge.measures(inputs).reshape(*doubts.shape, -1))
        appraisals = zip(batch.rows, doubts.tolist(), merits.tolist(), strict=True)
        rows = [Row._make((*row[:-1], own)) for row, *own in appraisals]
        return Checked(self._screenings(batch, raw, faults), rows)

    def _prose(self, batch: Batch, scanned: Scan, at: int) -> tuple[Text, Text]:
        """A candidate's source, and the candidate without its code."""
        row, engine = batch.rows[at // batch.engines], at % batch.engines
        text = _without(row.candidates[engine], scanned.code.get(len(batch.rows) + at, []))
        source, target = self._locales
        return Text("", row.source, source), Text("", text, target, bool(row.unknowns[engine]))

    def _add_empty(self, batch: Batch, faults: dict[int, set[str]]) -> None:
        texts = (text for row in batch.rows for text in row.candidates)
        for at in [at for at, text in enumerate(texts) if _is_blank(text)]:
            is_right = _is_blank(batch.rows[at // batch.engines].source)
            faults[at] = set() if is_right else faults.get(at, set()) | {"empty"}

    def _add_glossary(self, glossary: Glossary, batch: Batch, scanned: Scan) -> None:
        for at, row in enumerate(batch.rows):
            prose = _without(row.source, scanned.code.get(at, []))
            terms = glossary.find(prose, self._locales[0].language)
            for engine, text in enumerate(row.candidates if terms else (), at * batch.engines):
                if not glossary.is_kept(terms, text):
                    scanned.faults.setdefault(engine, set()).add("glossary")

    def _screenings(
        self, batch: Batch, raw: Sequence[Sequence[str]], faults: dict[int, set[str]]
    ) -> list[Screening]:
        engines = batch.engines
        sound = Screening(((),) * engines, (True,) * engines, None)
        named = {
            row: tuple(self._named(faults.get(row * engines + at, ())) for at in range(engines))
            for row in {at // engines for at in faults}
        }
        return [
            _screen(raw[at], named.get(at, sound.faults))
            if at in named or len(set(row.candidates)) < engines or engines == 1
            else sound
            for at, row in enumerate(batch.rows)
        ]

    def _named(self, faults: Collection[str]) -> tuple[str, ...]:
        """Gravest first. Further faults of a worthless text would be noise."""
        names = tuple(name for name in NAMES if name in faults and name not in self._skip)
        return names[:1] if GRAVE.intersection(names) else names


def _screen(row: Sequence[str], faults: tuple[tuple[str, ...], ...]) -> Screening:
    source, *texts = row
    gravities = [[_GRAVITY[fault] for fault in own] for own in faults]
    least, rule = min(gravities), "equal"
    if runner_up := min((each for each in gravities if each != least), default=None):
        rule = next(f for f in faults[gravities.index(runner_up)] if _GRAVITY[f] not in least)

    def blemishes(engine: int) -> tuple[int, bool]:
        """How its layout differs from the source's, and whether cleaning had to repair it."""
        shapes = zip(layout.shape(source), layout.shape(texts[engine]), strict=True)
        return sum(a != b for a, b in shapes), texts[engine].strip() != clean(texts[engine])

    # Of equal texts, keep the first with the fewest blemishes. Unknown-word marks tell them apart.
    equal: dict[str, list[int]] = {}
    for engine, given in enumerate(texts):
        if gravities[engine] == least:
            equal.setdefault(clean(given), []).append(engine)
    kept = [min(each, key=blemishes) if len(each) > 1 else each[0] for each in equal.values()]
    usable = tuple(engine in kept for engine in range(len(texts)))
    return Screening(faults, usable, f"rule:{rule}" if len(kept) == 1 else None)


def _is_blank(text: str) -> bool:
    return not text[:1].isupper() and all(
        unicodedata.category(char) in ("Cc", "Cf", "Mn") or char.isspace() or char in _BLANK_LETTERS
        for char in text
    )


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, end = [], 0
    for start, stop in sorted(spans):
        pieces.append(text[end:start])
        end = max(end, stop)
    return " ".join([*pieces, text[end:]])


def _compile(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, TypeError) as error:
        raise UsageError(
            f"the placeholder {pattern!r} is no regular expression ({error}); "
            "put a backslash before each sign that stands for itself"
        ) from None
