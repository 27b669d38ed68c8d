"""The segments of an XLIFF 1.2 `trans-unit`."""

from collections import defaultdict
from collections.abc import Iterator

from selector import languages
from selector.bilingual.segment import Match, Segment, means_machine
from selector.bilingual.xliff import inline, vendors
from selector.bilingual.xliff.markup import XML_LANG, Element
from selector.bilingual.xliff.vendors import Status

_OKAPI = "{okapi-framework:xliff-extensions}"


def segments(unit: Element, where: str, target_lang: str) -> Iterator[Segment]:
    """Yield the marked segments of a unit, or the unit as one segment."""
    target = unit.find("{*}target")
    alternatives = defaultdict(list)
    for alternative in unit.iterchildren("{*}alt-trans"):
        alternatives[alternative.get("mid")].append(alternative)
    pairs = _pairs(unit, target, whole=None in alternatives)
    by_segment, by_tool = vendors.trados(unit), vendors.memoq(unit) or vendors.phrase(unit)
    if by_segment:
        statuses = by_segment.values()
        by_tool = Status(all(s.confirmed for s in statuses), locked=any(s.locked for s in statuses))
    standard = _status(unit, target)
    for key, elements in pairs.items():
        source, translation = map(inline.text, elements)
        # Trados escapes the space in the id of a split segment.
        status = by_segment.get(key.replace("_x0020_", " "), by_tool or standard)
        own = [_match(each, source, target_lang, fits=True) for each in alternatives[key]]
        shared = [
            _match(each, source, target_lang, fits=len(pairs) == 1) for each in alternatives[None]
        ]
        matches = (*status.started_as, *filter(None, own + shared))
        locked = standard.locked or status.locked or vendors.is_locked(unit)
        final = locked or bool(by_tool and status.confirmed)
        yield Segment(where, source, translation, status.confirmed, matches, final, *elements)


def _pairs(unit: Element, target: Element, whole: bool) -> dict[str, tuple[Element, Element]]:
    """Return each segment's source and target, by its id. An empty target may be wanted `whole`."""
    sources, targets = inline.markers(unit.find("{*}seg-source")), inline.markers(target)
    is_open = sources and not (targets or inline.text(target) or (whole and len(sources) > 1))
    if is_open or (targets and targets.keys() <= sources.keys()):
        return {key: (source, targets.get(key)) for key, source in sources.items()}
    # Some editors drop or renumber the target's markers, and then only the whole is aligned.
    return {next(iter(sources)) if len(sources) == 1 else "": (unit.find("{*}source"), target)}


def _status(unit: Element, target: Element | None) -> Status:
    attributes = {} if target is None else target.attrib
    state, qualifier = attributes.get("state", ""), attributes.get("state-qualifier", "")
    labels = f"{state} {qualifier} {attributes.get(f'{_OKAPI}matchType', '')}".lower()
    machine = means_machine(labels) or "{http://www.w3.org/2005/11/its}mtConfidence" in attributes
    started_as = vendors.machine_output() if machine else ()
    if qualifier == "x-manual-notrans":  # XTM signs off what it locks, untranslated.
        return Status(False, locked=True)
    if unit.get("approved") == "yes" or state in ("signed-off", "final"):
        return Status(True, started_as, locked=True)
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
    is_marked = len(inline.markers(target)) == 1
    return Match(
        origin,
        text if fits else None,
        machine=bool(text) and any(map(means_machine, labels)),
        inserted=alternative.get("alttranstype") == "accepted",
        element=next(iter(inline.markers(target).values())) if is_marked else target,
    )
