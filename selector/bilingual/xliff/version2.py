"""The segments of an XLIFF 2 `unit`."""

from collections import defaultdict
from collections.abc import Iterator

from selector import languages
from selector.bilingual.segment import Match, Segment, means_machine
from selector.bilingual.xliff import inline, vendors
from selector.bilingual.xliff.markup import XML_LANG, Element

_CONFIRMED = {"initial": False, "translated": True, "reviewed": True, "final": True}


def segments(unit: Element, where: str, target_lang: str) -> Iterator[Segment]:
    """Yield each segment with the matches that translate exactly its source."""
    matches = _matches(unit, target_lang)
    for segment in unit.iterchildren("{*}segment"):
        elements = segment.find("{*}source"), segment.find("{*}target")
        source, target = map(inline.text, elements)
        # The standard's default is "initial", but many tools leave the state out of finished work.
        state = segment.get("state")
        confirmed = _CONFIRMED.get(state)
        machine = means_machine(segment.get("subState", ""))
        if machine and state == "translated":  # Tools that pre-translate set this state too.
            confirmed = None
        own = (*(vendors.machine_output() if machine else ()), *matches.get(source, ()))
        final = state in ("reviewed", "final") or any(map(vendors.is_locked, (unit, segment)))
        yield Segment(where, source, target, confirmed, own, final, *elements)


def _matches(unit: Element, target_lang: str) -> dict[str, list[Match]]:
    """Group by source text: a match's `ref` may point at a mere part of a segment."""
    matches = defaultdict(list)
    for match in unit.iterfind("{*}matches/{*}match"):
        target = match.find("{*}target")
        if target is not None and not languages.conflict(target.get(XML_LANG), target_lang):
            origin, machine = match.get("origin", ""), match.get("type") == "mt"
            found = Match(origin, inline.text(target), machine, element=target)
            matches[inline.text(match.find("{*}source"))].append(found)
    return matches
