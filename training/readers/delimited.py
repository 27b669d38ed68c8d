"""TSV and CSV. The header tells the separator, whatever the extension says."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from selector.errors import DataError
from training.readers import table
from training.readers.quoting import is_quoted
from training.readers.record import Record, Skipped, Wanted
from training.readers.streams import File, lines

# The csv module ends a row at a lone CR. Decoded text never holds a surrogate.
_HIDDEN_CR = "\ud800"


@dataclass(frozen=True)
class Header:
    """The line that looks most like a header."""

    line: str
    separator: str
    known_columns: int


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of a table with a header."""
    header = find_header(file, wanted)
    rows: Iterator[table.Row]
    if header.separator == "\t" and not is_quoted(file, header.line):
        rows = enumerate((line.split("\t") for line in lines(file)), 1)
    else:
        rows = _unquoted(file, header)
    return table.records(rows, f"{file.name}, line", wanted)


def find_header(file: File, wanted: Wanted) -> Header:
    """Return the first of the lines that name the most columns, under any separator."""
    # The order decides only for a table of one column.
    separators = ",;\t|" if ".csv" in file.name.lower() else "\t,;|"
    filled = (line for line in lines(file) if line.strip(separators + ' "'))
    options = (
        Header(line, separator, table.likeness(line.replace('"', "").split(separator), wanted))
        for line in islice(filled, table.HEADER_ROWS)
        for separator in sorted(separators, key=line.count, reverse=True)
    )
    return max(options, key=lambda header: header.known_columns, default=Header("", "\t", 0))


def _unquoted(file: File, header: Header) -> Iterator[table.Row]:
    hidden = (line.replace("\r", _HIDDEN_CR) + "\n" for line in lines(file))
    spaced = f"{header.separator} " in header.line  # As in `source, reference`.
    reader = csv.reader(hidden, delimiter=header.separator, skipinitialspace=spaced, strict=True)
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
