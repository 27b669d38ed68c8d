"""Plain text: a table if it has columns, or else a memory with a target sentence a line."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from selector import languages
from selector.errors import DataError
from selector.tables.delimited import HEADER_ROWS
from selector.tables.streams import File, lines, suffix
from training.readers import table
from training.readers.record import Record, Skipped, Wanted


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of a table or, for a memory, each line that is not empty."""
    if not wanted.memory or _has_columns(file, wanted):
        return table.read(file, wanted)
    extension = suffix(Path(file.name))
    is_source = languages.agree(extension, wanted.source_lang)
    if is_source and not languages.agree(extension, wanted.target_lang):
        raise DataError(
            f"{file.name}: named as source text, but a plain memory is target text. "
            "Put it in a folder with its translation, and give the folder."
        )
    numbered = enumerate(lines(file), 1)
    return (Record(f"{file.name}, line {n}", "", line) for n, line in numbered if line.strip())


def _has_columns(file: File, wanted: Wanted) -> bool:
    # Sentence pairs without a header must be refused, not taken for target text.
    head = islice(filter(str.strip, lines(file)), HEADER_ROWS)
    return all("\t" in line.strip() for line in head) or table.dialect(file, wanted).known > 1
