"""TSV and CSV."""

from collections.abc import Iterator
from functools import partial

from selector.tables.delimited import Dialect, find_dialect, rows
from selector.tables.streams import File
from training.readers import table
from training.readers.record import Record, Skipped, Wanted


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of a table with a header."""
    return table.records(rows(file, dialect(file, wanted)), f"{file.name}, line", wanted)


def dialect(file: File, wanted: Wanted) -> Dialect:
    return find_dialect(file, partial(table.likeness, wanted=wanted))
