"""Brings the codes that XLIFF keeps outside a segment into it, where `inline.text` reads them."""

import re
from collections.abc import Mapping

from selector.bilingual.xliff import inline
from selector.bilingual.xliff.markup import Element
from selector.bilingual.xliff.vendors import PHRASE, TRADOS

# Phrase writes codes in the text: {1} alone, {1>paired<1}, {b>bold<b}, and {j} at a join.
_PHRASE_CODE = re.compile(r"\{(\d+|j)\}|\{[\w^]{1,4}>|<[\w^]{1,4}\}")


def trados_definitions(file: Element) -> dict[str, str]:
    """Return the original markup of each placeholder in the header of a `file`, by its id."""
    tags = file.iterfind(f"{{*}}header/{TRADOS}tag-defs/{TRADOS}tag")
    return {tag.get("id"): tag.findtext(f"{TRADOS}ph", "") for tag in tags}


def resolve(unit: Element, trados: Mapping[str, str]) -> None:
    """Change `unit` in place. `trados` holds the definitions of its file."""
    described, bare = dict[tuple[Element, str], Element](), []
    for code in unit.iter("{*}x", "{*}ph"):
        if reference := code.get("dataRef"):
            code.text = _original_data(code, reference)
        elif not code.text:
            code.text = trados.get(code.get("id"))
        if code.text or any(map(code.get, inline.ORIGINALS)):
            described.setdefault((_owner(code), code.get("id")), code)
        else:
            bare.append(code)
    for code in bare:  # A copy, or a target's code, may only point at the one that it repeats.
        original = described.get((_owner(code), code.get("copyOf") or code.get("id")))
        if original is not None:
            code.text = original.text
            code.attrib.update(original.attrib)
    if unit.get(f"{PHRASE}confirmed") is not None:
        marks = {
            m.get("id"): m.findtext(f"{PHRASE}content", "") for m in unit.iter(f"{PHRASE}mark")
        }
        for side in unit.iter("{*}source", "{*}target"):
            side.text = _PHRASE_CODE.sub(lambda code: _phrase(code, marks), side.text or "")


def _owner(code: Element) -> Element:
    """In XLIFF 2 a unit has its own codes and `originalData`, and so has each match in it."""
    return next(code.iterancestors("{*}match", "{*}unit", "{*}trans-unit"))


def _original_data(code: Element, reference: str) -> str:
    for data in _owner(code).iterfind("{*}originalData/{*}data"):
        if data.get("id") == reference:
            return inline.text(data) or data.text or ""  # The latter if it is only white space.
    return ""


def _phrase(code: re.Match[str], marks: Mapping[str, str]) -> str:
    if code[1] in marks:
        return inline.stand_in(marks[code[1]])
    if code[1] == "j":
        return " "
    return code[0] if code[1] else ""  # A {0} that is not defined is the document's own text.
