"""Line breaks, and white space at the ends."""

import re
from collections.abc import Iterator
from itertools import pairwise

from selector.checks import surface
from selector.checks.rules.rule import Item, Matches, Rule, Text

_SPACE = re.compile(r"\s")
_FULL_LINE = 50  # In Latin letters. A longer line may have been wrapped, and be wrapped anew.
_PARAGRAPH = 200  # Characters. Prose with a longer line may be divided anew, but for empty lines.
_HANGING = " " * 4  # A line that is indented so far continues the one before it.
_FULL_WIDTH = "\u3000"  # Characters from here on are written without spaces.


def shape(text: str) -> tuple[str, int, str]:
    """The white space at the start, the line breaks within, and the white space at the end."""
    inner = text.strip()
    return text[: len(text) - len(text.lstrip())], inner.count("\n"), text[len(text.rstrip()) :]


def _read(_: Matches, text: Text) -> Iterator[Item]:
    if not (inner := text.raw.strip()):
        return
    start, _breaks, end = shape(text.raw)
    yield from [Item("break at the start")] * start.count("\n")
    yield from [Item("break at the end")] * end.count("\n")
    if start.rpartition("\n")[2]:
        yield Item("space at the start")
    # Moses ends each line with a space, and so do people after a sentence. One may be added.
    is_needed = not (surface.ends_sentence(inner) or text.is_tokenised)
    if end.rpartition("\n")[2].strip("\r"):
        yield Item("space at the end", "", is_needed, False)
    elif inner[-1] >= _FULL_WIDTH:
        yield Item("space at the end", "", False, False)
    lines = inner.split("\n")
    is_prose = max(map(len, lines)) > _PARAGRAPH
    for line, following in pairwise(lines):
        is_meant = surface.size(line) < _FULL_LINE or surface.ends_sentence(line.rstrip())
        is_meant &= not (following.startswith(_HANGING) or (is_prose and line))
        yield Item("break", "", is_meant, is_meant)


def _find(text: str) -> Matches:
    """A match only says that there is layout to read. Most texts have none."""
    match = ("\n" in text or text != text.strip()) and _SPACE.search(text)
    return [match] if match else []


RULE = Rule("layout", (), _read, is_code=False, find=_find)
