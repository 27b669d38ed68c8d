"""Runs the rules on a batch. One scan of its text finds the items of all of them."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from selector.checks.locales import Locale
from selector.checks.rules import RULES
from selector.checks.rules.rule import Rule, Text
from selector.text.characters import CharacterTable
from selector.text.row import Row

_FIRST = re.compile(r"^(?:\[(?:\\.|[^]\\])+\]|\\.|.)", re.DOTALL)  # A class, or one character.

_Found = dict[Rule, list[re.Match[str]]]


class Scan(NamedTuple):
    """Segments are the sources and then each row's candidates, as in a `Batch`."""

    faults: dict[int, set[str]]  # By candidate, for those that have any.
    unexplained: dict[int, tuple[int, int]]  # By candidate: `Difference.lost` and `added`.
    code: dict[int, list[tuple[int, int]]]  # By segment: spans of its cleaned text.


def scan(
    rows: Sequence[Row],
    raw: Sequence[Sequence[str]],
    locales: tuple[Locale, Locale],
    more: Sequence[Rule] = (),
) -> Scan:
    """`raw[i]` is the source and the candidates of `rows[i]`, as they were given."""
    count, engines = len(rows), len(rows[0].candidates)
    texts = [*(row[0] for row in raw), *chain.from_iterable(row[1:] for row in raw)]
    found = _find(texts, more)
    result, nothing = Scan({}, {}, {}), _Found()
    for row in {at if at < count else (at - count) // engines for at in found}:
        source, theirs = Text(texts[row], rows[row].source, locales[0]), found.get(row, nothing)
        wanted = {rule: [*rule.read(matches, source)] for rule, matches in theirs.items()}
        _note_code(result, row, source, theirs)
        failing = defaultdict(list)
        for engine, clean in enumerate(rows[row].candidates):
            at = row * engines + engine
            text = Text(texts[count + at], clean, locales[1], bool(rows[row].unknowns[engine]))
            own = found.get(count + at, nothing)
            _note_code(result, count + at, text, own)
            for rule in theirs | own:
                items = wanted[rule] if rule in wanted else [*rule.read((), source)]
                given = [*rule.read(own.get(rule, ()), text)]
                is_fault, lost, added = rule.compare(items, given, source, text)
                if is_fault:
                    failing[rule].append(at)
                elif lost or added:
                    result.unexplained[at] = lost, added
        for rule, candidates in failing.items():
            if rule.fault and (len(candidates) < engines or not rule.needs_witness):
                for at in candidates:
                    result.faults.setdefault(at, set()).add(rule.fault)
    return result


def _find(texts: list[str], more: Sequence[Rule]) -> dict[int, _Found]:
    """Each rule's matches, for the texts that have any."""
    found = defaultdict[int, _Found](lambda: defaultdict(list))
    joined = "\0".join(["", *(text.replace("\0", "\1") for text in texts), ""])
    starts = [*accumulate((len(text) + 1 for text in texts), initial=0)]
    (pattern, rules, may_start), end = _joined(), 0
    for at in (np.frombuffer(may_start(joined), np.uint8) > 1).nonzero()[0].tolist():
        if at >= end and (match := pattern.match(joined, at)):
            found[bisect(starts, at) - 1][rules[match.lastgroup]].append(match)
            end = match.end()
    for rule in (*RULES, *more):
        for at, matches in enumerate(map(rule.find, texts) if rule.find else ()):
            if matches:
                found[at][rule] += matches
    return found


@cache
def _joined() -> tuple[re.Pattern[str], dict[str | None, Rule], CharacterTable]:
    """All the rules' patterns as one, and the rule for the empty group that closes each.

    Then a table with 2 for each character that may start a match. Trying only those places is
    much quicker than a search.
    """
    rules, branches, firsts = dict[str | None, Rule](), [], []
    for rule in RULES:
        for pattern in rule.patterns:
            rules[name := f"rule_{len(rules)}"] = rule
            branches.append(f"(?:{pattern})(?P<{name}>)")
            firsts += _FIRST.findall(pattern)
    first = re.compile("|".join(firsts))
    may_start = CharacterTable(lambda char: 2 if first.match(char) else 1)
    return re.compile("|".join(branches)), rules, may_start


def _note_code(result: Scan, segment: int, text: Text, found: _Found) -> None:
    for rule, matches in found.items():
        if rule.is_code:
            result.code.setdefault(segment, []).extend(_spans(rule, matches, text.clean))


def _spans(rule: Rule, matches: Iterable[re.Match[str]], clean: str) -> Iterable[tuple[int, int]]:
    end = 0
    for match in matches:
        written = match[0].lstrip("\0")
        if (start := clean.find(written, end)) < 0:  # Cleaning has changed it.
            return
        end = start + len(written)
        yield max(start - rule.takes_word, 0), end
