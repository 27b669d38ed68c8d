"""A segment, in terms that PO, TMX and every dialect of XLIFF share."""

import re
from dataclasses import dataclass
from typing import Any, Self

from selector.bilingual.stamp import Stamp, checksum

_MACHINE = re.compile(r"(?<![a-z])[ans]?mt(?![a-z])|machine.?trans|auto.?trans", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Match:
    """A suggestion for a segment, from an engine or a memory."""

    origin: str
    text: str | None  # None when the file does not have it for just this segment.
    machine: bool
    inserted: bool = False  # The target started as this,
    edited: bool = False  # and is known to have changed since.
    element: Any = None  # The XML that holds the text.

    @classmethod
    def stamped(cls, stamp: Stamp, target: str) -> Self:
        """Our own choice behind a target that now reads `target`."""
        return cls(stamp.engine, None, True, True, stamp.checksum != checksum(target))


@dataclass(frozen=True, slots=True)
class Segment:
    where: str
    source: str
    target: str
    confirmed: bool | None  # None when the file does not say.
    matches: tuple[Match, ...] = ()
    final: bool = False  # Approved, signed off or locked.
    source_element: Any = None
    target_element: Any = None
    number: int = 0  # As in `Stamp.segment`.
    translatable: bool = True
    in_other_languages: bool = False
    document: str | None = None


def means_machine(label: str) -> bool:
    """Tell whether an origin or state, such as `MT!` or `leveraged-mt`, means machine output."""
    return bool(_MACHINE.search(label))
