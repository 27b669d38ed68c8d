"""Trados, memoQ and Phrase keep a segment's status and origin in XLIFF 1.2 extensions.

A function finds no status in the files of another tool.
"""

from dataclasses import dataclass

from selector.bilingual.segment import Match, means_machine
from selector.bilingual.xliff import inline
from selector.bilingual.xliff.markup import Element

TRADOS_CONFIRMED = frozenset({"Translated", "ApprovedTranslation", "ApprovedSignOff"})
_MEMOQ_CONFIRMED = frozenset(
    {"ManuallyConfirmed", "Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"}
)
TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_MEMOQ = "{MQXliff}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"


@dataclass(frozen=True)
class Status:
    """Whether a translator confirmed a target, and the machine output that it started as."""

    confirmed: bool | None
    started_as: tuple[Match, ...] = ()
    locked: bool = False


def machine_output(origin: str = "", element: Element = None) -> tuple[Match]:
    """Return what a target started as. memoQ writes `MT / ` before the name of an engine."""
    origin, text = origin.removeprefix("MT / "), inline.text(element) or None
    return (Match(origin, text, machine=True, inserted=True, element=element),)


def is_locked(element: Element) -> bool:
    """Each of the tools has an attribute `locked` in its own namespace."""
    values = (value for name, value in element.items() if name.rpartition("}")[2] == "locked")
    return any(value.lower() not in ("false", "0", "no", "") for value in values)


def trados(unit: Element) -> dict[str, Status]:
    """Return the status of each segment of a unit, by its id."""
    statuses = {}
    for segment in unit.iterfind(f"{TRADOS}seg-defs/{TRADOS}seg"):
        # Editing sets the origin to "interactive" and keeps the earlier one in `prev-origin`.
        history = segment.iter(f"{TRADOS}seg", f"{TRADOS}prev-origin")
        start = next((step for step in history if step.get("origin") != "interactive"), segment)
        statuses[segment.get("id")] = Status(
            segment.get("conf") in TRADOS_CONFIRMED,
            machine_output(start.get("origin-system", ""))
            if means_machine(start.get("origin", ""))
            else (),
            is_locked(segment),
        )
    return statuses


def memoq(unit: Element) -> Status | None:
    status = unit.get(f"{_MEMOQ}status")
    if status is None:
        return None
    confirmed = status in _MEMOQ_CONFIRMED
    for match in unit.iterchildren(f"{_MEMOQ}insertedmatch"):
        if match.get("matchtype") == "1":  # 0 is a memory.
            return Status(
                confirmed, machine_output(match.get("source", ""), match.find("{*}target"))
            )
    return Status(confirmed, machine_output() if status == "MachineTranslated" else ())


def phrase(unit: Element) -> Status | None:
    confirmed = unit.get(f"{PHRASE}confirmed")
    if confirmed is None:
        return None
    machine = means_machine(unit.get(f"{PHRASE}trans-origin", ""))
    return Status(confirmed not in ("0", "false"), machine_output() if machine else ())
