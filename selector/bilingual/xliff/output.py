"""Makes one XLIFF file of the engines' files, or of the matches in one: the first, filled in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from selector.bilingual.choosing import Entry, Verdict, unrelated
from selector.bilingual.segment import Segment
from selector.bilingual.xliff import inline, markup, targets, units
from selector.bilingual.xliff.markup import Element
from selector.engines import engine_named
from selector.errors import DataError
from selector.tables.streams import File

Key = tuple[str, str, int]  # A unit's id, a source, and which occurrence of the two it is.


class Output:
    def __init__(
        self, files: Sequence[File], engines: Sequence[str], languages: units.Languages
    ) -> None:
        self._file, roots = files[0], [markup.tree(each, "xliff") for each in files]
        self._root, self._open, self.entries = roots[0], list[tuple[Segment, list[Element]]](), []
        by_key = [dict(_segments(*each, languages)) for each in zip(files, roots, strict=True)]
        first = by_key[0]
        for file, root, own in zip(files[1:], roots[1:], by_key[1:], strict=True):
            if own and by_key[0] and own.keys().isdisjoint(by_key[0]):
                raise unrelated(file.name, self._file.name)
            if _adopt(root, self._root, file.name):
                first = dict(_segments(self._file, self._root, languages))

        origins, has_files = set[str](), len(files) == len(engines)
        for key, segment in first.items():
            origins.update(each.origin for each in segment.matches if each.text)
            found = [_matched(segment, engine, engines) for engine in engines]
            for at, own in enumerate(by_key if has_files else ()):
                if key in own and own[key].target:
                    found[at] = own[key].target, own[key].target_element
            texts, elements = map(list, zip(*found, strict=True))
            # Beside the matches, a finished target that is none of them is a person's.
            is_taken = not has_files and segment.confirmed and segment.target not in ("", *texts)
            is_open = segment.translatable and not (segment.final or is_taken)
            if is_open and segment.source.strip() and (has_files or any(texts)):
                tagged = [inline.tagged(each) for each in (segment.source_element, *elements)]
                plain = segment.source, *texts
                self.entries.append(Entry(segment.where, key[0], [tagged], plain=plain))
                self._open.append((segment, elements))
        if first and not (has_files or any(engine_named(each, engines) for each in origins)):
            raise DataError(
                f"{self._file.name}: has no match from {' or '.join(engines)}. Its matches' "
                f"origins: {', '.join(map(repr, sorted(origins)[:10])) or 'none'}. "
                "Name those with --engines, or give one file for each engine."
            )

    def write(self, verdicts: Sequence[Verdict]) -> bytes:
        for (segment, elements), verdict in zip(self._open, verdicts, strict=True):
            targets.fill(segment, elements[verdict.engine], verdict.choice.engine, verdict.review)
        return markup.serialise(self._root, self._file)


def _segments(
    file: File, root: Element, languages: units.Languages
) -> Iterator[tuple[Key, Segment]]:
    """Reading changes the XML, so it reads a copy, and then points back at the original."""
    copy, seen = deepcopy(root), Counter[tuple[str, str]]()
    original = dict(zip(copy.iter(), root.iter(), strict=True)).get
    for each in units.segments(file.name, _units(copy), languages):
        if each.source_element is not None:
            seen[name := (units.around(each.source_element).get("id"), each.source)] += 1
            source, target = original(each.source_element), original(each.target_element)
            matches = tuple(replace(m, element=original(m.element)) for m in each.matches)
            own = replace(each, source_element=source, target_element=target, matches=matches)
            yield (*name, seen[name]), own


def _units(root: Element) -> list[Element]:
    return list(root.iter(f"{{*}}{units.tag(root)}"))


def _matched(segment: Segment, engine: str, engines: Sequence[str]) -> tuple[str, Element | None]:
    """An engine's first suggestion is its best."""
    own = (m for m in segment.matches if m.text and engine_named(m.origin, engines) == engine)
    return next(((each.text or "", each.element) for each in own), ("", None))


def _adopt(other: Element, root: Element, name: str) -> bool:
    """Add to `root` the units that only `other` has, and tell whether there were any."""
    if other.tag != root.tag:
        raise DataError(f"{name}: is of another XLIFF version than the first file. Convert it.")
    known = {unit.get("id") for unit in _units(root)}
    missing = [unit for unit in _units(other) if unit.get("id") not in known]
    files = {each.get("original"): each for each in root.iterchildren("{*}file")}
    for unit in missing:
        if (file := files.get(units.inherited(unit, "original") or None)) is None:
            raise DataError(
                f"{name}, line {unit.sourceline}: the first file has no place for the unit "
                f"{unit.get('id')}. Put the complete file first, also in --engines."
            )
        next(file.iterchildren("{*}body"), file).append(deepcopy(unit))
    return bool(missing)
