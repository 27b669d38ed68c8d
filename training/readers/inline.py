"""The text of a TMX or XLIFF segment, without its formatting."""

import html
import re
import sys

from selector.text.placeholders import is_placeholder
from training.readers.markup import Element, name

# These hold the original file's markup, or stand for it. Every other tag wraps text.
_CODES = frozenset({"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"})
ORIGINALS = ("equiv-text", "disp", "equiv")  # The attributes that tell what a code stands for.
_BREAK = re.compile(r"\A(\s|\\[nrt])+\Z|</?(\w+:)?(br|cr|lb|p|tab|softbreak)\b", re.IGNORECASE)
_STYLE = re.compile(r"\[[/a-z]|\{\\")  # BBCode and subtitles' codes, which only format the text.
# memoQ wraps a special character in `mq:ch`, and text that a filter made a tag in `mq:rxt`.
_MEMOQ = re.compile(r'<mq:(ch|rxt)\b.*?\sval="([^"]*)"', re.DOTALL)
_BREAK_TYPES = frozenset({"lb", "pb", "xlf:lb", "xlf:pb", "x-tab"})
_LAYOUT = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")


def text(element: Element | None) -> str:
    """Return what a reader would see, on one line, with tracked changes accepted."""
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
            pieces.append(_code(item))
        elif tag == "cp":
            pieces.append(_character(item.get("hex", "")))
        elif not _is_deleted(item):
            pieces.append(item.text or "")
            waiting.extend(reversed(item))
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
