"""The text of a TMX or XLIFF segment, without its formatting or with tags in its place."""

import html
import re
import sys
from collections.abc import Callable

from selector.bilingual.xliff.markup import Element, name
from selector.text.placeholders import is_placeholder

# These hold the original file's markup, or stand for it. Every other tag wraps text.
_CODES = frozenset({"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"})
_PAIRED = ("g", "pc")  # Codes that wrap text.
ORIGINALS = ("equiv-text", "disp", "equiv")  # The attributes that tell what a code stands for.
_BREAK = re.compile(r"\A(\s|\\[nrt])+\Z|</?(\w+:)?(br|cr|lb|p|tab|softbreak)\b", re.IGNORECASE)
_STYLE = re.compile(r"\[[/a-z]|\{\\")  # BBCode and subtitles' codes, which only format the text.
# memoQ wraps a special character in `mq:ch`, and text that a filter made a tag in `mq:rxt`.
_MEMOQ = re.compile(r'<mq:(ch|rxt)\b.*?\sval="([^"]*)"', re.DOTALL)
_BREAK_TYPES = frozenset({"lb", "pb", "xlf:lb", "xlf:pb", "x-tab"})
_LAYOUT = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")


def text(element: Element | None) -> str:
    """Return what a reader would see, on one line, with tracked changes accepted."""
    return _written(element, lambda code: _code(code) if name(code) in _CODES else "")


def tagged(element: Element | None) -> str:
    """The same with each code as a tag that the checks can compare: `<g1>…</g1>` or `<x2/>`."""

    def tag(code: Element) -> str:
        label = name(code) + re.sub(r"\W", "", code.get("id") or code.get("startRef", ""))
        return f"<{label}>" if name(code) in _PAIRED else f"<{label}/>"

    return _written(element, tag)


def markers(element: Element | None) -> dict[str, Element]:
    """The marked segments in an element of XLIFF 1.2, by their ids."""
    found = () if element is None else element.iterfind(".//{*}mrk[@mtype='seg']")
    return {marker.get("mid", ""): marker for marker in found}


def _written(element: Element | None, spell: Callable[[Element], str]) -> str:
    if element is None:
        return ""
    pieces = [element.text or ""]
    waiting = list(reversed(element))  # Elements and tails. Nesting may outgrow Python's stack.
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        waiting.append(item.tail or "")
        tag = name(item)
        if tag in _CODES:
            pieces.append(spell(item))
        elif tag == "cp":
            pieces.append(_character(item.get("hex", "")))
        elif isinstance(item.tag, str) and not _is_deleted(item):  # A comment has no such tag.
            start = spell(item) if tag in _PAIRED else ""
            pieces.append(start + (item.text or ""))
            waiting += [start.replace("<", "</"), *reversed(item)]
    return _LAYOUT.sub(" ", "".join(pieces)).strip(" ")


def stand_in(original: str) -> str:
    """Return the text that takes the place of a code, given the original file's markup for it.

    A variable stays, as it does in engine output, and so does a character such as `&deg;`.
    A break keeps two words apart. Anything else is formatting.
    """
    if memoq := _MEMOQ.match(original):
        original = html.unescape(memoq[2])
        if memoq[1] == "ch":  # The character itself, or the name of a space, such as nbsp.
            return original if len(original) == 1 and original.isprintable() else " "
    unescaped = html.unescape(original)
    if _BREAK.search(unescaped):
        return " "
    is_variable = is_placeholder(unescaped.strip()) and not _STYLE.match(unescaped)
    if len(unescaped) == 1 < len(original) or is_variable:
        return unescaped
    return "-" if re.match(r"<(\w+:)?non?break(ing)?hyphen", original, re.IGNORECASE) else ""


def _code(code: Element) -> str:
    originals = [*filter(None, (code.text, *map(code.get, ORIGINALS)))]
    kinds = (code.get("ctype"), code.get("type"), code.get("subType"))
    fallback = "" if _BREAK_TYPES.isdisjoint(kinds) else " "
    if "xlf:var" in kinds and originals:  # A variable, whatever its syntax.
        fallback = originals[0]
    return next(filter(None, map(stand_in, originals)), fallback)


def _character(digits: str) -> str:
    point = int(digits, 16) if re.fullmatch(r"[0-9a-fA-F]{1,8}", digits) else -1
    return chr(point) if 0 <= point <= sys.maxunicode and not 0xD800 <= point < 0xE000 else "\ufffd"


def _is_deleted(marker: Element) -> bool:
    return marker.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted") or (
        marker.get("{MQXliff}tctype") == "del"
    )
