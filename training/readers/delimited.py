"""TSV and CSV. The header tells the separator, whatever the extension says."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selector.errors import DataError
from training.readers import table
from training.readers.record import Record, Skipped, Wanted
from training.readers.streams import File, lines

_SEPARATORS = "\t,;|"
# The csv module ends a row at a lone CR. Decoded text never holds a surrogate.
_HIDDEN_CR = "\ud800"
_QUOTED = r'"(?:[^"]|"")*+"'
_FIELD = rf'(?:{_QUOTED}|[^"\t\n]*+)'
_WELL_QUOTED_ROW = re.compile(rf"{_FIELD}(?:\t{_FIELD})*+")


def read(file: File, name: str, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of a table with a header."""
    _, separator, header = find_header(file, name, wanted)
    rows: Iterator[table.Row]
    if separator == "\t" and not _is_quoted(lines(file, name), header, wanted):
        rows = enumerate((line.split("\t") for line in lines(file, name)), 1)
    else:
        rows = _unquote(lines(file, name), separator, name)
    return table.records(rows, f"{name}, line", wanted)


def find_header(file: File, name: str, wanted: Wanted) -> tuple[int, str, str]:
    """Return the likeliest header's number of known columns, its separator and its line."""
    head = islice(filter(str.strip, lines(file, name)), table.HEADER_ROWS)
    options = [
        (table.likeness(line.replace('"', "").split(separator), wanted), separator, line)
        for line in head
        for separator in _SEPARATORS
    ]
    return max(options, key=lambda option: option[0], default=(0, "\t", ""))


def _is_quoted(text: Iterable[str], header: str, wanted: Wanted) -> bool:
    """Tell a spreadsheet's TSV from one in which quotation marks are text."""
    if header.startswith('"'):
        return True
    needed = False
    pending: list[str] = []
    for line in text:
        if not pending and '"' not in line:
            continue
        pending.append(line)
        if (line.count('"') % 2 == 1) == (len(pending) == 1):
            if len(pending) > 1000:
                return False
            continue
        row = "\n".join(pending)
        if not _WELL_QUOTED_ROW.fullmatch(row):
            return False
        needed |= '""' in row or any(part.count("\t") != header.count("\t") for part in pending)
        pending.clear()
    return needed and not pending


def _unquote(text: Iterable[str], separator: str, name: str) -> Iterator[table.Row]:
    hidden = (line.replace("\r", _HIDDEN_CR) + "\n" for line in text)
    reader = csv.reader(hidden, delimiter=separator, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, [cell.replace(_HIDDEN_CR, "\r") for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{name}, line {number}: a field is too long or wrongly quoted ({error}). A field "
            'that starts with " must end with one, and each " inside it must be doubled.'
        ) from error
