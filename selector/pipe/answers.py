"""Answers a chunk of lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from selector import log
from selector.api import Selector
from selector.documents import Document
from selector.errors import DataError
from selector.pipe.formats import Format, line_end_hint
from selector.pipe.lines import Chunk


class Answer(NamedTuple):
    output: bytes  # Whole lines. Without `keep_going`, those before the first bad row.
    errors: list[str]
    entries: bytes  # For the log, once `output` is written.
    texts: list[tuple[str, ...]]  # The source and candidates of each row that was answered,
    faults: list[Sequence[tuple[str, ...]]]  # and each candidate's faults.


@dataclass(frozen=True)
class Answerer:
    selector: Selector
    format: Format
    keep_going: bool = False
    logged: bool = False
    document: Document = field(default_factory=Document)

    def __call__(self, chunk: Chunk) -> Answer:
        try:
            form = self.format if chunk.header is None else self.format.headed(chunk.header)
        except DataError as error:
            raise DataError(f"line {chunk.number}: {error}") from None
        rows, errors = {}, {}
        for at, lines in enumerate(zip(*chunk.columns, strict=True)):
            try:
                if row := form.read(lines):
                    rows[at] = row
            except DataError as error:
                errors[at] = f"{error}{line_end_hint(lines[0])}"
                if not self.keep_going:
                    break

        output = [b""] * len(chunk.columns[0])
        choices = self.selector.answer([request for request, _ in rows.values()], self.document)
        written = []
        for (at, (request, fields)), choice in zip(rows.items(), choices, strict=True):
            try:
                output[at] = form.write(choice, request, fields)
                written.append((request, choice))
            except DataError as error:
                errors[at] = str(error)
                if not self.keep_going:
                    break

        bad = sorted(errors)
        if bad and not self.keep_going:
            output, bad = output[: bad[0]], bad[:1]
        messages = [f"line {chunk.number + at}: {errors[at]}" for at in bad]
        if self.keep_going:
            for at, message in zip(bad, messages, strict=True):
                output[at] = form.write_error(message, chunk.columns[0][at])
        model = self.selector.manifest.identity
        entries = log.entries(model, form.engines, written) if self.logged else b""
        texts = [(request.source, *request.candidates) for request, _ in written]
        faults = [choice.candidate_faults for _, choice in written]
        return Answer(b"\n".join([*output, b""]), messages, entries, texts, faults)
