"""From a line to a request, and from a choice to a line."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from selector.choice import Choice
from selector.errors import DataError
from selector.pipe.lines import LONGEST_LINE
from selector.qe import NAME as QE
from selector.request import Request, from_fields, from_mapping, row_id
from selector.signals import signal_column

Fields = dict[str, Any]


@dataclass(frozen=True)
class Format:
    engines: tuple[str, ...]
    input: str  # "tsv", "jsonl", or "aligned" for one file per column.
    output: str  # "text", "tsv" or "jsonl".
    explain: bool = False
    listed: tuple[str, ...] = ()  # Engines whose unknown words come as the last inputs.
    header: tuple[str, ...] = ()

    def is_header(self, line: bytes) -> bool:
        """Whether `line` has a field with each of the names that a header needs."""
        if b"source" not in line.lower():
            return False
        given = {name.strip() for name in line.decode(errors="replace").lower().split("\t")}
        return given.issuperset(map(str.lower, ("source", *self.engines)))

    def headed(self, line: bytes) -> Self:
        """This format for the rows under the header `line`."""
        known = ["source", *self.engines, *(f"{engine}_unknowns" for engine in self.engines)]
        spelling = {name.lower(): name for name in known}
        given = _decode(line).split("\t")
        header = tuple(spelling.get(name.strip().lower(), name) for name in given)
        has_rows = b"\r" in line.rstrip()  # They would pass for further columns.
        for name in known:
            is_missing = name not in header and not name.endswith("_unknowns")
            if header.count(name) > 1 or is_missing or has_rows:
                raise DataError(
                    f"expected a header with one {name!r} column, tabs between the names and no "
                    f"quotes; got {given!r:.200}{line_end_hint(line)}"
                )
        for name, count in Counter(header).items():
            if count > 1 and signal_column(name, self.engines):
                raise DataError(f"expected one {name!r} column but got {count}")
            if count > 1 and name and self.output == "jsonl":
                raise DataError(f"JSON has no room for two {name!r} columns; rename one")
        return replace(self, header=header)

    def read(self, lines: Sequence[bytes]) -> tuple[Request, Fields | None] | None:
        """A row from a line of each input, with its fields if they have names. None if blank."""
        texts = list(map(_decode, lines))
        unknowns = dict(zip(self.listed[::-1], texts[::-1], strict=False)) if self.listed else {}
        if self.input == "aligned":
            return from_fields(texts[: len(self.engines) + 1], self.engines, unknowns), None
        if not texts[0].strip(" "):
            return None
        if (fields := self._named(texts[0])) is None:
            return from_fields(texts[0].split("\t"), self.engines, unknowns), None
        return from_mapping(fields, self.engines, unknowns), fields

    def _named(self, text: str) -> Fields | None:
        if self.input == "jsonl":
            return _parse_json(text)
        if not self.header:
            return None
        values = text.split("\t")
        if len(values) != len(self.header):
            raise DataError(
                f"expected {len(self.header)} fields, as in the header, but got {len(values)}; "
                "separate fields with tabs, and keep tabs out of the text"
            )
        return dict(zip(self.header, values, strict=True))

    def write_error(self, message: str, line: bytes) -> bytes:
        """What stands in the output for the bad row `line`."""
        if self.output != "jsonl":
            return b""
        known = None
        with suppress(DataError):
            known = row_id(self._named(_decode(line)) or {})
        return _to_json({"error": message} if known is None else {"id": known, "error": message})

    def write(self, choice: Choice, request: Request, fields: Fields | None) -> bytes:
        if self.output == "jsonl":
            return self._write_json(choice, request, fields)
        if self.input == "jsonl" and "\n" in choice.text:
            raise DataError("the chosen text has a line break; use --output jsonl")
        line = choice.text
        if self.output == "tsv":
            line = f"{choice.engine}\t{choice.confidence:.3f}\t{line}"
        if self.explain:
            weights = (f"{name}={weight:+.3f}" for name, weight in choice.explanation)
            line += "\t" + (" ".join(weights) or choice.reason)
        return line.encode(errors="backslashreplace")

    def _write_json(self, choice: Choice, request: Request, fields: Fields | None) -> bytes:
        if fields is None:
            texts = (request.source, *request.candidates)
            fields = dict(zip(("source", *self.engines), texts, strict=True))
        for at, qe in enumerate(choice.candidate_qe):  # A later run then need not score again.
            if qe is not None and not (request.signals and QE in request.signals[at]):
                fields = {**fields, f"{self.engines[at]}_signal_{QE}": qe}
        answer: Fields = {
            "text": choice.text,
            "engine": choice.engine,
            "confidence": choice.confidence,
            "reason": choice.reason,
            "faults": choice.faults,
            "quality": choice.quality,
        }
        if self.explain:
            answer["explanation"] = dict(choice.explanation)
        for name in sorted(answer.keys() & fields.keys()):  # Nothing of the row's is overwritten.
            kept = name
            while kept in fields:
                kept = f"input_{kept}"
            fields = {**fields, kept: fields[name]}
        return _to_json(fields | answer)


def line_end_hint(line: bytes) -> str:
    """What to add to the error about a line that may be many, ended as on an old Mac."""
    return "; only a line feed ends a row, not a carriage return" if b"\r" in line[:-1] else ""


def _decode(line: bytes) -> str:
    if len(line) > LONGEST_LINE:
        raise DataError(
            f"the line is over the limit of {LONGEST_LINE:,} bytes; "
            "end each row with a line feed, and split long text into sentences"
        )
    try:
        return line.removesuffix(b"\r").decode()
    except UnicodeDecodeError as error:
        raise DataError(
            f"byte {error.start + 1} is not UTF-8; convert the input, for example with iconv"
        ) from None


def _to_json(fields: Fields) -> bytes:
    return json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace")


def _parse_json(text: str) -> Fields:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DataError(f"expected one JSON object a line ({error})") from None
    if not isinstance(fields, dict):
        raise DataError(f"expected a JSON object but got {text:.40}")
    return fields
