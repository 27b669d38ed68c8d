"""XLIFF of any version: finds the units in the wanted languages."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from selector import languages
from selector.tables.streams import File
from training.readers import codes, markup, xliff1, xliff2
from training.readers.markup import XML_LANG, Element
from training.readers.record import OTHER_LANGUAGES, Record, Skipped, Wanted
from training.readers.segment import Segment, records


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield a record for each segment whose target is a reference."""
    return records(_segments(file, wanted), file.name, wanted)


def _segments(file: File, wanted: Wanted) -> Iterator[Segment | Skipped]:
    root = markup.root(file, "xliff")
    is_2 = root.get("version", "").startswith("2") or "document:2" in root.tag
    tag, split = ("unit", xliff2.segments) if is_2 else ("trans-unit", xliff1.segments)
    directions: set[str] = set()
    any_wanted = False
    definitions = lru_cache(1)(codes.trados_definitions)
    for unit in markup.units(file, tag, "group", "file"):
        # Trados writes a whole file on one line, so the line alone would not help.
        where = f"{file.name}, line {unit.sourceline}, unit {unit.get('id')}"
        source_lang = _language(unit, "source", "source-language", "srcLang")
        target_lang = _language(unit, "target", "target-language", "trgLang")
        directions.add(f"{source_lang or 'unstated'} to {target_lang or 'unstated'}")
        if languages.conflict(source_lang, wanted.source_lang) or languages.conflict(
            target_lang, wanted.target_lang
        ):
            yield Skipped(where, OTHER_LANGUAGES)
            continue
        any_wanted = True
        codes.resolve(unit, definitions(next(unit.iterancestors("{*}file"), root)))
        translatable = _is_translatable(unit)
        document = _inherited(unit, "original") or None
        for segment in split(unit, where, target_lang):
            yield replace(segment, translatable=translatable, document=document)
    if directions and not any_wanted:
        direction = f"from {wanted.source_lang or 'any'} to {wanted.target_lang or 'any'}"
        raise markup.lacking(file.name, direction, directions)


def _language(unit: Element, side: str, version_1: str, version_2: str) -> str:
    if language := _inherited(unit, version_1) or _inherited(unit, version_2):
        return language
    element = unit.find(f"{{*}}{side}")
    return "" if element is None else element.get(XML_LANG, "")


def _is_translatable(unit: Element) -> bool:
    # In XLIFF 2 a marker with translate="yes" overrides its unit.
    return _inherited(unit, "translate") != "no" or unit.find(".//*[@translate='yes']") is not None


def _inherited(element: Element, attribute: str) -> str:
    while element is not None and element.get(attribute) is None:
        element = element.getparent()
    return "" if element is None else element.get(attribute)
