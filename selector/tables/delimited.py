"""The rows of a TSV or CSV file. The content tells the separator, whatever the extension says."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from selector.errors import DataError
from selector.tables.quoting import is_quoted
from selector.tables.streams import File, lines

HEADER_ROWS = 20  # Titles and notes may stand above the header.
# The csv module ends a row at a lone CR, so it sees this instead, which no decoded text holds.
_HIDDEN_CR = "\ud800"

Row = tuple[int, list[str]]  # The line on which it starts, and its cells.


class Dialect(NamedTuple):
    header: str  # Or, in a file without one, the first line that has the separator.
    separator: str
    known: int  # How many known columns the header names.


def find_dialect(file: File, known: Callable[[Sequence[str]], int]) -> Dialect:
    """Take the separator with which a line near the top names the most `known` columns.

    If no line names any, take the one that most lines have.
    """
    filled = (line for line in lines(file) if line.strip('\t,;| "'))
    head = list(islice(filled, HEADER_ROWS))
    # The order decides only for a table of one column.
    separators = ",;\t|" if ".csv" in file.name.lower() else "\t,;|"
    options = (
        Dialect(line, separator, known(line.replace('"', "").split(separator)))
        for line in head
        for separator in sorted(separators, key=line.count, reverse=True)
    )
    best = max(options, key=lambda option: option.known, default=None)
    if best and best.known:
        return best
    # Text has commas more often than semicolons, and those more often than tabs.
    separator = max("\t;,|", key=lambda each: sum(each in line for line in head))
    return Dialect(next((line for line in head if separator in line), ""), separator, 0)


def rows(file: File, dialect: Dialect) -> Iterator[Row]:
    """Yield every row, the header and empty ones too."""
    if dialect.separator == "\t" and not is_quoted(file, dialect.header):
        return enumerate((line.split("\t") for line in lines(file)), 1)
    return _quoted_rows(file, dialect)


def top(rows: Iterable[Row]) -> list[Row]:
    """Consume and return the rows among which the header must be."""
    return list(islice((row for row in rows if any(map(str.strip, row[1]))), HEADER_ROWS))


def _quoted_rows(file: File, dialect: Dialect) -> Iterator[Row]:
    hidden = (line.replace("\r", _HIDDEN_CR) + "\n" for line in lines(file))
    spaced = f"{dialect.separator} " in dialect.header  # As in `source, reference`.
    reader = csv.reader(hidden, delimiter=dialect.separator, skipinitialspace=spaced, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, [cell.replace(_HIDDEN_CR, "\r") for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{file.name}, line {number}: a field is too long or wrongly quoted ({error}). A "
            'field that starts with " must end with one, and each " inside it must be doubled.'
        ) from error
