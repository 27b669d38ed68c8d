"""The rows that training learns from."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from selector.request import Request
from selector.text.row import Row


@dataclass(frozen=True, slots=True)
class Example:
    """A row with every engine's output, and a person's translation, scores or both."""

    number: int  # Among the rows that were read, from 0.
    request: Request  # As the runtime would get it.
    row: Row  # Cleaned.
    reference: str | None  # The translation, cleaned.
    edited_from: int | None = None  # The engine behind a post-edit; None for a reference.
    propensity: float | None = None  # The chance that the edited or scored output had.
    document: str | None = None
    scores: tuple[float | None, ...] = ()  # By engine.
    where: str = ""  # Such as "edits.csv, line 12".

    @property
    def is_open(self) -> bool:
        """Whether two outputs differ in more than spacing, and are neither empty nor the source."""
        source, *texts = ("".join(each.split()) for each in (self.row.source, *self.row.candidates))
        return len(set(texts) - {"", source}) > 1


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
    left_out: int = 0  # Rows with outputs that were taken out of `examples`.

    def pruned(self, examples: list[Example], note: str) -> Self:
        """With only these `examples`, and a `note` that says why."""
        left_out = self.left_out + len(self.examples) - len(examples)
        return replace(self, examples=examples, notes=[*self.notes, note], left_out=left_out)
