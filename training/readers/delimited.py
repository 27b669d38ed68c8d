"""TSV and CSV. The header tells the separator, whatever the extension says."""

import csv
from collections.abc import Iterator
from itertools import islice

from selector.errors import DataError
from training.readers import table
from training.readers.quoting import is_quoted
from training.readers.record import Record, Skipped, Wanted
from training.readers.streams import File, lines

# The csv module ends a row at a lone CR, so it sees this instead, which no decoded text holds.
_HIDDEN_CR = "\ud800"


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of a table with a header."""
    header, separator, _ = find_header(file, wanted)
    rows: Iterator[table.Row]
    if separator == "\t" and not is_quoted(file, header):
        rows = enumerate((line.split("\t") for line in lines(file)), 1)
    else:
        rows = _quoted_rows(file, header, separator)
    return table.records(rows, f"{file.name}, line", wanted)


def find_header(file: File, wanted: Wanted) -> tuple[str, str, int]:
    """Return the first line that names the most known columns, its separator, and how many."""
    # The order decides only for a table of one column.
    separators = ",;\t|" if ".csv" in file.name.lower() else "\t,;|"
    filled = (line for line in lines(file) if line.strip(separators + ' "'))
    options = (
        (line, separator, table.likeness(line.replace('"', "").split(separator), wanted))
        for line in islice(filled, table.HEADER_ROWS)
        for separator in sorted(separators, key=line.count, reverse=True)
    )
    return max(options, key=lambda option: option[2], default=("", "\t", 0))


def _quoted_rows(file: File, header: str, separator: str) -> Iterator[table.Row]:
    hidden = (line.replace("\r", _HIDDEN_CR) + "\n" for line in lines(file))
    spaced = f"{separator} " in header  # As in `source, reference`.
    reader = csv.reader(hidden, delimiter=separator, skipinitialspace=spaced, strict=True)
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
