"""The comment or note that says where a target came from: `selector: nmt; review: number [1f0c]`.

Its checksum is of the text as it was written, so that training can tell whether it was edited.
"""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

_STAMP = re.compile(r"selector(?:, segment (\d+))?: (.+?)(?:; review: .+?)?(?: \[([0-9a-f]{8})\])?")


class Stamp(NamedTuple):
    segment: int  # From 1 in a unit that has several, and otherwise 0.
    engine: str
    checksum: str | None


def checksum(text: str) -> str:
    return f"{zlib.crc32(''.join(text.split()).encode()):08x}"


def write(engine: str, review: Sequence[str], text: str | None, segment: int = 0) -> str:
    place = f", segment {segment}" if segment else ""
    reasons = f"; review: {', '.join(review)}" if review else ""
    return f"selector{place}: {engine}{reasons}" + ("" if text is None else f" [{checksum(text)}]")


def read(note: str) -> Stamp | None:
    found = _STAMP.fullmatch(" ".join(note.split()))
    return Stamp(int(found[1] or 0), found[2], found[3]) if found else None
