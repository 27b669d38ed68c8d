"""Rows of cells under a header, as TSV, CSV and worksheets have them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from selector.errors import DataError
from selector.tables import delimited
from selector.tables.delimited import Row, top
from selector.tables.streams import File
from training.readers import columns
from training.readers.record import Reason, Record, Skipped, Wanted


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of a TSV or CSV file."""
    return records(delimited.rows(file, dialect(file, wanted)), f"{file.name}, line", wanted)


def dialect(file: File, wanted: Wanted) -> delimited.Dialect:
    return delimited.find_dialect(file, partial(likeness, wanted=wanted))


def likeness(cells: Sequence[str], wanted: Wanted) -> int:
    """Return how much a row looks like the header: the number of known columns that it names."""
    return len(columns.find(cells, wanted))


def records(
    rows: Iterator[Row], place: str, wanted: Wanted, *, ragged: bool = False
) -> Iterator[Record | Skipped]:
    """Find the header and interpret the rows below it.

    `place` is what precedes a row's number in a message. Rows may be `ragged` where a cell
    cannot slip into another column, as in a worksheet.
    """
    head = top(rows)
    if not head:
        return
    start = _header_position([cells for _, cells in head], wanted)
    number, header = head[start]
    layout = columns.layout(header, f"{place} {number}", wanted)
    width = len(header)
    named = 1 + max(position for position, cell in enumerate(header) if cell.strip())
    for number, cells in chain(head[start + 1 :], rows):
        if not any(map(str.strip, cells)):
            continue
        where = f"{place} {number}"
        if len(cells) != width:
            if not ragged and (len(cells) < named or any(map(str.strip, cells[width:]))):
                raise DataError(
                    f"{where}: {len(cells)} fields, but the header has {width}. Look for a "
                    "missing field, or a separator or line break inside one."
                )
            cells += [""] * (width - len(cells))
        # Files that were joined repeat the header, perhaps behind a byte order mark.
        if cells[1:] == header[1:] and likeness(cells, wanted) > 1:
            yield Skipped(where, Reason.REPEATED_HEADER)
        else:
            yield columns.record(cells, layout, where)


def _header_position(head: list[list[str]], wanted: Wanted) -> int:
    found = [columns.find(cells, wanted) for cells in head]
    best = max(found, key=len)
    first = found.index(best)
    # Cells such as `sv` and `en` that recur in other rows are data, not a header.
    if any(
        each == best and cells[1:] != head[first][1:]
        for each, cells in zip(found, head, strict=True)
    ):
        return 0
    return first
