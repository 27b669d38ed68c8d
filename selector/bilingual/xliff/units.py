"""Finds the segments of an XLIFF file of any version that are in the wanted languages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from selector.bilingual import stamp
from selector.bilingual.segment import Match, Segment
from selector.bilingual.xliff import codes, inline, markup, version1, version2
from selector.bilingual.xliff.markup import XML_LANG, Element
from selector.languages import conflict

Languages = tuple[str | None, str | None]  # Source and target.


def tag(root: Element) -> str:
    """That of the file's units."""
    is_2 = root.get("version", "").startswith("2") or "document:2" in root.tag
    return "unit" if is_2 else "trans-unit"


def around(element: Element) -> Element:
    return next(element.iterancestors("{*}unit", "{*}trans-unit"))


def segments(name: str, units: Iterable[Element], wanted: Languages) -> Iterator[Segment]:
    """The codes of the `units` are changed in place."""
    directions, any_wanted = set[str](), False
    definitions = lru_cache(1)(codes.trados_definitions)
    for unit in units:
        # Trados writes a whole file on one line, so the line alone would not help.
        where = f"{name}, line {unit.sourceline}, unit {unit.get('id')}"
        source_lang = _language(unit, "source", "source-language", "srcLang")
        target_lang = _language(unit, "target", "target-language", "trgLang")
        directions.add(f"{source_lang or 'unstated'} to {target_lang or 'unstated'}")
        if conflict(source_lang, wanted[0]) or conflict(target_lang, wanted[1]):
            yield Segment(where, "", "", None, in_other_languages=True)
            continue
        any_wanted = True
        codes.resolve(unit, definitions(next(unit.iterancestors("{*}file"), unit)))
        version = version2 if markup.name(unit) == "unit" else version1
        yield from _described(unit, list(version.segments(unit, where, target_lang)))
    if directions and not any_wanted:
        direction = f"from {wanted[0] or 'any'} to {wanted[1] or 'any'}"
        raise markup.lacking(name, direction, directions)


def _described(unit: Element, own: list[Segment]) -> Iterator[Segment]:
    """Add what both versions say in the same way."""
    notes = (stamp.read(note.text or "") for note in unit.iter("{*}note"))
    stamps = {each.segment: each for each in notes if each}
    # In XLIFF 2 a marker with translate="yes" overrides its unit.
    is_barred = inherited(unit, "translate") == "no" and unit.find(".//*[@translate='yes']") is None
    document = inherited(unit, "original") or None
    for number, segment in enumerate(own, len(own) > 1):
        matches = segment.matches
        if found := stamps.get(number):
            matches = (Match.stamped(found, inline.tagged(segment.target_element)), *matches)
        yield replace(
            segment, matches=matches, number=number, translatable=not is_barred, document=document
        )


def _language(unit: Element, side: str, version_1: str, version_2: str) -> str:
    if language := inherited(unit, version_1) or inherited(unit, version_2):
        return language
    element = unit.find(f"{{*}}{side}")
    return "" if element is None else element.get(XML_LANG, "")


def inherited(element: Element, attribute: str) -> str:
    while element is not None and element.get(attribute) is None:
        element = element.getparent()
    return "" if element is None else element.get(attribute)
