"""Answers a chunk of lines."""

from dataclasses import dataclass
from typing import NamedTuple

from selector.api import Selector
from selector.errors import DataError
from selector.pipe.formats import Format
from selector.pipe.lines import Chunk


class Answer(NamedTuple):
    output: bytes  # Whole lines. Without `keep_going`, those before the first bad row.
    errors: list[str]


@dataclass(frozen=True)
class Answerer:
    selector: Selector
    format: Format
    keep_going: bool = False

    def __call__(self, chunk: Chunk) -> Answer:
        rows, errors = {}, {}
        for at, lines in enumerate(zip(*chunk.columns, strict=True)):
            try:
                if row := self.format.read(lines):
                    rows[at] = row
            except DataError as error:
                errors[at] = error
                if not self.keep_going:
                    break

        output = [b""] * len(chunk.columns[0])
        choices = self.selector.answer([request for request, _ in rows.values()])
        for (at, row), choice in zip(rows.items(), choices, strict=True):
            try:
                output[at] = self.format.write(choice, *row)
            except DataError as error:
                errors[at] = error

        bad = sorted(errors)
        if bad and not self.keep_going:
            output, bad = output[: bad[0]], bad[:1]
        messages = [f"line {chunk.number + at}: {errors[at]}" for at in bad]
        return Answer(b"\n".join([*output, b""]), messages)
