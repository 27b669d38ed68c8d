"""The text of a TMX or XLIFF segment, without its formatting."""

import re
import sys

from training.readers.markup import Element, name

# These hold the original file's markup, or stand for it. Every other tag wraps text.
_CODES = frozenset({"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"})
_VARIABLE = re.compile(r"\$?\{+\w+\}+|%(\d+\$|\(\w+\))?[\d.]*[sdif@]|%\d+")
_BREAK = re.compile(r"(\s|\\[nrt])+|</?(\w+:)?(br|p|tab)\b[^>]*>", re.IGNORECASE)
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
            pieces.append(_stand_in(item))
        elif tag == "cp":
            pieces.append(_character(item.get("hex", "")))
        elif not _is_deleted(item):
            pieces.append(item.text or "")
            waiting.extend(reversed(item))
    return _LAYOUT.sub(" ", "".join(pieces)).strip(" ")


def _stand_in(code: Element) -> str:
    """A variable stays, as it does in engine output, and a break keeps two words apart."""
    original = code.get("equiv-text") or code.get("equiv") or code.text or ""
    if _VARIABLE.fullmatch(original):
        return original
    kinds = (code.get("ctype"), code.get("type"), code.get("subType"))
    return " " if _BREAK.fullmatch(original) or not _BREAK_TYPES.isdisjoint(kinds) else ""


def _character(digits: str) -> str:
    point = int(digits, 16) if re.fullmatch(r"[0-9a-fA-F]{1,8}", digits) else -1
    return chr(point) if 0 <= point <= sys.maxunicode and not 0xD800 <= point < 0xE000 else "\ufffd"


def _is_deleted(marker: Element) -> bool:
    return marker.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted") or (
        marker.get("{MQXliff}tctype") == "del"
    )
