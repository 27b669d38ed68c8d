"""The segments of an XLIFF 2 `unit`."""

from collections import defaultdict
from collections.abc import Iterator

from selector import languages
from training.readers import inline, vendors
from training.readers.markup import XML_LANG, Element
from training.readers.segment import Match, Segment, means_machine

_CONFIRMED = {"initial": False, "translated": True, "reviewed": True, "final": True}


def segments(unit: Element, where: str, target_lang: str) -> Iterator[Segment]:
    """Yield each segment with the matches that translate exactly its source."""
    matches = _matches(unit, target_lang)
    for segment in unit.iterchildren("{*}segment"):
        source = inline.text(segment.find("{*}source"))
        # The standard's default is "initial", but many tools leave the state out of finished work.
        state = segment.get("state")
        confirmed = _CONFIRMED.get(state)
        machine = means_machine(segment.get("subState", ""))
        if machine and state == "translated":  # Tools that pre-translate set this state too.
            confirmed = None
        started_as = vendors.machine_output() if machine else ()
        target = inline.text(segment.find("{*}target"))
        yield Segment(where, source, target, confirmed, (*started_as, *matches.get(source, ())))


def _matches(unit: Element, target_lang: str) -> dict[str, list[Match]]:
    """Group by source text: a match's `ref` may point at a mere part of a segment."""
    matches = defaultdict(list)
    for match in unit.iterfind("{*}matches/{*}match"):
        target = match.find("{*}target")
        if target is not None and not languages.conflict(target.get(XML_LANG), target_lang):
            matches[inline.text(match.find("{*}source"))].append(
                Match(match.get("origin", ""), inline.text(target), match.get("type") == "mt")
            )
    return matches
