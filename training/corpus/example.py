"""The rows that training learns from."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from selector import rules
from selector.request import Request
from selector.text.row import Row


@dataclass(frozen=True, slots=True)
class Example:
    """A row with every engine's output and a person's translation."""

    number: int  # Among the rows that were read, from 0.
    request: Request  # As the runtime would get it.
    row: Row  # Cleaned.
    reference: str  # Cleaned.
    edited_from: int | None = None  # The engine behind a post-edit; None for a reference.
    propensity: float | None = None
    document: str | None = None

    @property
    def is_open(self) -> bool:
        """Whether the rules leave a choice between outputs that differ in more than spacing."""
        usable, _ = rules.screen(self.row, self.request.candidates)
        return len({"".join(text.split()) for text in compress(self.row.candidates, usable)}) > 1


class Translation(NamedTuple):
    """An earlier translation without engine outputs. Both sides are cleaned."""

    source: str  # Empty for target text alone.
    target: str


@dataclass(frozen=True)
class Corpus:
    engines: tuple[str, ...]
    examples: list[Example]
    memory: list[Translation]
    rows_read: int  # Of the data, whether usable or not.
    notes: list[str]  # What reading found that the user should know.
