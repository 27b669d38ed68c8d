"""The segments of an XLIFF 1.2 `trans-unit`."""

from collections import defaultdict
from collections.abc import Iterator

from selector import languages
from training.readers import inline, vendors
from training.readers.markup import XML_LANG, Element
from training.readers.segment import Match, Segment, means_machine
from training.readers.vendors import Status

_OKAPI = "{okapi-framework:xliff-extensions}"


def segments(unit: Element, where: str, target_lang: str) -> Iterator[Segment]:
    """Yield the marked segments of a unit, or the unit as one segment."""
    target = unit.find("{*}target")
    pairs = _pairs(unit, target)
    alternatives = defaultdict(list)
    for alternative in unit.iterchildren("{*}alt-trans"):
        alternatives[alternative.get("mid")].append(alternative)
    by_segment = vendors.trados(unit)
    overall = vendors.memoq(unit) or vendors.phrase(unit) or _status(unit, target)
    if by_segment:
        overall = Status(all(status.confirmed for status in by_segment.values()))
    for key, (source, translation) in pairs.items():
        # Trados escapes the space in the id of a split segment.
        status = by_segment.get(key.replace("_x0020_", " "), overall)
        own = [_match(each, source, target_lang, fits=True) for each in alternatives[key]]
        shared = [
            _match(each, source, target_lang, fits=len(pairs) == 1) for each in alternatives[None]
        ]
        matches = (*status.started_as, *filter(None, own + shared))
        yield Segment(where, source, translation, status.confirmed, matches)


def _pairs(unit: Element, target: Element | None) -> dict[str, tuple[str, str]]:
    """Return the source and target of each segment, by its id."""
    sources, targets = _marked(unit.find("{*}seg-source")), _marked(target)
    if targets and targets.keys() <= sources.keys():
        return {key: (source, targets.get(key, "")) for key, source in sources.items()}
    # Some editors drop or renumber the target's markers, and then only the whole is aligned.
    key = next(iter(sources)) if len(sources) == 1 else ""
    return {key: (inline.text(unit.find("{*}source")), inline.text(target))}


def _marked(element: Element | None) -> dict[str, str]:
    markers = () if element is None else element.iterfind(".//{*}mrk[@mtype='seg']")
    return {marker.get("mid", ""): inline.text(marker) for marker in markers}


def _status(unit: Element, target: Element | None) -> Status:
    attributes = {} if target is None else target.attrib
    state, qualifier = attributes.get("state", ""), attributes.get("state-qualifier", "")
    labels = f"{state} {qualifier} {attributes.get(f'{_OKAPI}matchType', '')}".lower()
    machine = means_machine(labels) or "{http://www.w3.org/2005/11/its}mtConfidence" in attributes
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
        or any(word in labels for word in ("fuzzy", "rejected", "suggestion"))
    )
    return Status(False if unfinished else None, started_as)


def _match(alternative: Element, source: str, target_lang: str, *, fits: bool) -> Match | None:
    """Read an `alt-trans`, which `fits` unless it is for several segments together."""
    target = alternative.find("{*}target")
    text = inline.text(target)
    if target is None or languages.conflict(
        target.get(XML_LANG) or alternative.get(XML_LANG), target_lang
    ):
        return None
    if stated := inline.text(alternative.find("{*}source")):
        if fits and stated != source:  # A translation of some other sentence.
            return None
        fits = stated == source
    origin = alternative.get("origin") or alternative.get("tool-id", "")
    labels = [origin, alternative.get("extype", ""), target.get("state-qualifier", "")]
    labels += (each.get(f"{_OKAPI}matchType", "") for each in (alternative, target))
    return Match(
        origin,
        text if fits else None,
        machine=bool(text) and any(map(means_machine, labels)),
        inserted=alternative.get("alttranstype") == "accepted",
    )
