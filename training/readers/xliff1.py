"""The segments of an XLIFF 1.2 `trans-unit`."""

from collections import defaultdict
from collections.abc import Iterator

from training.readers import inline, languages, vendors
from training.readers.markup import XML_LANG, Element
from training.readers.segment import Match, Segment, means_machine
from training.readers.vendors import Status


def segments(unit: Element, where: str, target_lang: str) -> Iterator[Segment]:
    """Yield the marked segments of a unit, or the unit as one segment."""
    target = unit.find("{*}target")
    sources, targets = _marked(unit.find("{*}seg-source")), _marked(target)
    if not sources or (not targets and inline.text(target)):
        only = next(iter(sources)) if len(sources) == 1 else ""
        sources, targets = {only: unit.find("{*}source")}, {only: target}
    alternatives = defaultdict(list)
    for alternative in unit.iterchildren("{*}alt-trans"):
        alternatives[alternative.get("mid")].append(alternative)
    by_segment = vendors.trados(unit)
    overall = vendors.memoq(unit) or vendors.phrase(unit) or _status(unit, target)
    for key, element in sources.items():
        source = inline.text(element)
        # Trados escapes the space in the id of a split segment.
        status = by_segment.get(key.replace("_x0020_", " "), overall)
        own = [_match(each, source, target_lang, fits=True) for each in alternatives[key]]
        shared = [
            _match(each, source, target_lang, fits=len(sources) == 1) for each in alternatives[None]
        ]
        matches = (*status.started_as, *filter(None, own + shared))
        yield Segment(where, source, inline.text(targets.get(key)), status.confirmed, matches)


def _marked(element: Element | None) -> dict[str, Element]:
    markers = () if element is None else element.iter("{*}mrk")
    return {marker.get("mid", ""): marker for marker in markers if marker.get("mtype") == "seg"}


def _status(unit: Element, target: Element | None) -> Status:
    attributes = {} if target is None else target.attrib
    state, qualifier = attributes.get("state", ""), attributes.get("state-qualifier", "")
    machine = (
        means_machine(f"{state} {qualifier}")
        or "{http://www.w3.org/2005/11/its}mtConfidence" in attributes
    )
    started_as = vendors.machine_output() if machine else ()
    if qualifier == "x-manual-notrans":  # XTM signs off what it locks, untranslated.
        return Status(False)
    if unit.get("approved") == "yes" or state in ("signed-off", "final"):
        return Status(True, started_as)
    if state == "translated":  # Tools that pre-translate set this state too.
        return Status(None if machine else True, started_as)
    unfinished = (
        machine
        or unit.get("approved") == "no"
        or state.startswith(("new", "needs-"))
        or any(word in f"{state} {qualifier}" for word in ("fuzzy", "rejected", "suggestion"))
    )
    return Status(False if unfinished else None, started_as)


def _match(alternative: Element, source: str, target_lang: str, *, fits: bool) -> Match | None:
    """Read an `alt-trans`, which `fits` unless it is for several segments together."""
    target = alternative.find("{*}target")
    text = inline.text(target)
    if target is None or languages.differ(
        target.get(XML_LANG) or alternative.get(XML_LANG), target_lang
    ):
        return None
    if stated := inline.text(alternative.find("{*}source")):
        if fits and stated != source:  # A translation of some other sentence.
            return None
        fits = stated == source
    origin = alternative.get("origin") or alternative.get("tool-id", "")
    labels = (origin, alternative.get("extype", ""), target.get("state-qualifier", ""))
    return Match(
        origin,
        text if fits else None,
        machine=bool(text) and any(map(means_machine, labels)),
        inserted=alternative.get("alttranstype") == "accepted",
    )
