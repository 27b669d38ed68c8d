"""Tells a TSV that a spreadsheet quoted from one whose quotation marks are text.

Sentences often start and end with a quotation mark, so a field that looks quoted proves nothing.
A file counts as quoted when every mark in it obeys the rules of quoting, and some field had a
reason to be quoted.
"""

import re
from collections.abc import Iterable, Iterator

from selector.tables.streams import MAX_LINE_CHARACTERS, File, lines

_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_FIELD = rf'(?:{_QUOTED.pattern}|[^"\t\n]*+)'
_ROW = re.compile(rf"{_FIELD}(?:\t{_FIELD})*+")


def is_quoted(file: File, header: str) -> bool:
    """Decide for the whole file, in a pass that ends at the first mark that is plainly text."""
    if header.startswith('"') and _ROW.fullmatch(header):
        return True
    tabs = header.count("\t")
    # Excel quotes for a comma too, and ends its lines with CRLF.
    from_excel = "\r\n" in file.head()
    reasons, needless = 0, False
    for row in _rows_with_marks(lines(file)):
        if not _ROW.fullmatch(row):
            return False
        fields = _QUOTED.findall(row)
        fits_unquoted = all(line.count("\t") == tabs for line in row.split("\n"))
        if fits_unquoted and any("\t" in field for field in fields):
            return False  # One sentence opens a quotation and a later one closes it.
        reasons += not fits_unquoted or any(
            '"' in field or (from_excel and ("," in field or ";" in field)) for field in fields
        )
        needless |= any(re.fullmatch(r'[^",;\t\r\n]+', field) for field in fields)
    # A spreadsheet never quotes without a reason, so after such a field one reason is too few.
    return reasons > needless


def _rows_with_marks(text: Iterable[str]) -> Iterator[str]:
    """Yield the lines that have quotation marks, joined for as long as a mark is open."""
    held: list[str] = []
    size = marks = 0
    for line in text:
        if held or '"' in line:
            held.append(line)
            size += len(line) + 1
            marks += line.count('"')
            if marks % 2 == 0 or size > MAX_LINE_CHARACTERS:
                yield "\n".join(held)
                held, size, marks = [], 0, 0
    if held:
        yield "\n".join(held)
