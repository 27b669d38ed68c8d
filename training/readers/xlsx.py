"""Excel workbooks. Every visible sheet that has known columns is a table."""

import datetime
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any
from zipfile import ZipFile

import openpyxl

from selector.tables.delimited import Row, top
from selector.tables.streams import File, blaming, check_unpacked_size
from training.readers import table
from training.readers.record import Record, Skipped, Wanted

logger = logging.getLogger(__name__)

_DAMAGED = "not a readable Excel workbook ({}). Save it again as .xlsx, without a password."
_LAST_ROW = 2**20  # Excel's own limit.
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of the sheets in order. A formula counts as the value saved with it."""
    with file.path.open("rb") as stream:
        # openpyxl warns of styling that it does not know.
        with blaming(file.name, _DAMAGED), warnings.catch_warnings(action="ignore"):
            check_unpacked_size(sum(part.file_size for part in ZipFile(stream).filelist), file.name)
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheets = [sheet for sheet in book.worksheets if top(_rows(sheet, file))]
            visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
            # If no sheet is a table, read the first, whose error names the missing columns.
            tables = [sheet for sheet in visible if _is_table(sheet, file, wanted)] or visible[:1]
            for sheet in sheets:
                place = f"{file.name}, sheet {sheet.title!r}"
                if sheet in tables:
                    rows = _rows(sheet, file)
                    yield from table.records(rows, f"{place}, row", wanted, ragged=True)
                else:
                    logger.warning("%s is left out: it is hidden or has no known columns.", place)


def _is_table(sheet: Any, file: File, wanted: Wanted) -> bool:
    enough = 1 if wanted.memory else 2
    return any(table.likeness(cells, wanted) >= enough for _, cells in top(_rows(sheet, file)))


def _rows(sheet: Any, file: File) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state too few rows or columns.
    with blaming(file.name, _DAMAGED):
        for number, values in enumerate(sheet.iter_rows(max_row=_LAST_ROW, values_only=True), 1):
            yield number, [_text(value) for value in values]


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    text = _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), str(value))
    return text.replace("\r\n", "\n")
