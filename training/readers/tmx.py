"""TMX translation memories, in either direction and with any number of languages."""

import logging
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from selector import languages
from selector.bilingual.segment import Match, Segment, means_machine
from selector.bilingual.xliff import inline, markup
from selector.bilingual.xliff.markup import XML_LANG, Element
from selector.bilingual.xliff.vendors import TRADOS_CONFIRMED
from selector.errors import DataError
from selector.tables.streams import File
from training.readers.record import Record, Skipped, Wanted
from training.readers.segment import records

logger = logging.getLogger(__name__)

_MACHINE_USER = "MT!"  # The author that tools give to machine output.

Tag = str | None  # None for a language that a unit lacks.


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield a record for each unit. Being in a memory confirms it, unless it says otherwise."""
    markup.root(file, "tmx")
    return records(_segments(file, wanted), file.name, wanted)


def _segments(file: File, wanted: Wanted) -> Iterator[Segment]:
    source_lang, target_lang = wanted.source_lang, wanted.target_lang
    if not source_lang or not target_lang:
        raise DataError(
            f"{file.name}: a TMX file can be read in any direction. "
            "Name the languages with --source-lang and --target-lang."
        )
    seen: set[str] = set()
    used: set[tuple[Tag, Tag]] = set()
    for unit in markup.units(file, "tu"):
        variants: dict[str, Element] = {}
        for variant in unit.iterchildren("{*}tuv"):
            # TMX 1.1 has a plain `lang`.
            variants.setdefault(variant.get(XML_LANG) or variant.get("lang", "unstated"), variant)
        seen.update(variants)
        tags = _pair(tuple(variants), source_lang, target_lang)
        used.add(tags)
        source, target = (variants[tag] if tag else None for tag in tags)
        yield _segment(unit, source, target, f"{file.name}, line {unit.sourceline}")
    found = _pair(tuple(seen), source_lang, target_lang)
    if seen and None in found:
        missing = source_lang if found[0] is None else target_lang
        raise markup.lacking(file.name, f"in {missing}", seen)
    for side in zip(*used, strict=True):
        varieties = sorted(set(filter(None, side)))
        if any(languages.conflict(*pair) for pair in combinations(varieties, 2)):
            mixed = " and ".join(varieties)
            logger.warning(
                "%s: read both %s. To read one, give its tag as the language.", file.name, mixed
            )


@lru_cache(maxsize=256)
def _pair(tags: tuple[str, ...], source_lang: str, target_lang: str) -> tuple[Tag, Tag]:
    source = next(iter(languages.closest(tags, source_lang)), None)
    others = (tag for tag in tags if tag != source)
    return source, next(iter(languages.closest(others, target_lang)), None)


def _segment(unit: Element, source: Element | None, target: Element | None, where: str) -> Segment:
    properties = {prop.get("type"): prop.text or "" for prop in unit.iterchildren("{*}prop")}
    creator, changer = (
        (target is not None and target.get(role)) or unit.get(role, "")
        for role in ("creationid", "changeid")
    )
    confirmed = (changer or creator) != _MACHINE_USER
    if level := properties.get("x-ConfirmationLevel"):
        confirmed = level in TRADOS_CONFIRMED
    machine = _MACHINE_USER in (creator, changer) or means_machine(properties.get("x-Origin", ""))
    return Segment(
        where,
        _text(source),
        _text(target),
        confirmed,
        matches=(Match("", None, machine=True, inserted=True),) if machine else (),
    )


def _text(variant: Element | None) -> str:
    return "" if variant is None else inline.text(next(variant.iterchildren("{*}seg"), None))
