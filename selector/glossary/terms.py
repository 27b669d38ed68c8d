"""The pairs of a term and its translation in a TSV or CSV file."""

import logging
import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile
from pathlib import Path

from selector.errors import DataError
from selector.glossary.header import Columns, Header
from selector.tables import delimited
from selector.tables.delimited import Row
from selector.tables.streams import unpacked

logger = logging.getLogger(__name__)

_FORM = "a source term and its translation, separated by a tab, a comma or a semicolon"
_ADVICE = "Name the columns in a first line, such as source,target or en,de."


def read_terms(path: Path, source_lang: str = "", target_lang: str = "") -> list[tuple[str, str]]:
    """Read the columns that the header names or, without one, the first two."""
    heading = partial(Header, source_lang=source_lang, target_lang=target_lang)
    with unpacked(path) as file:
        dialect = delimited.find_dialect(file, lambda cells: 2 * heading(cells).is_certain)
        rows = _tidy(list(delimited.rows(file, dialect)))
    rows = list(dropwhile(lambda row: _filled(row[1]) < 2, rows))  # Titles.
    # Below the first row, only a header that cannot be a pair of terms counts as one.
    start = next((at for at, row in enumerate(rows) if heading(row[1]).is_certain), 0)
    _pass_over(rows[:start], rows[start:], path)
    columns, pairs = None, list[tuple[str, str]]()
    for at, (line, cells) in enumerate(rows[start:]):
        where, header = f"{path}, line {line}", heading(cells)
        if header.is_certain or (at == 0 and header.is_likely):  # Joined files have several.
            columns = header.columns(where)
            continue
        # A further column may hold notes, but a further comma may be part of a term.
        if dialect.separator == "," and any(cells[columns.width if columns else 2 :]):
            raise DataError(
                f"{where}: more fields than expected: {cells}. Put a term that has a comma in "
                f"quotes. {'' if columns else _ADVICE}".strip()
            )
        pairs += _pairs(cells, columns or Columns(0, (1,), 2), where)
    if not pairs:
        raise DataError(f"{path} has no terms: each line needs {_FORM}")
    if not columns and _are_numbered(pairs):
        raise DataError(f"{path}: the first column holds numbers, not terms. {_ADVICE}")
    return pairs


def _tidy(rows: list[Row]) -> list[Row]:
    """Drop comments, empty rows, empty columns, and the spaces and quotes around a cell."""
    rows = [(line, [_bare(cell) for cell in cells]) for line, cells in rows]
    rows = [row for row in rows if any(row[1]) and not _is_comment(row[1])]
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    return [(line, [cells[at] if at < len(cells) else "" for at in used]) for line, cells in rows]


def _bare(cell: str) -> str:
    return re.sub(r'^"([^"]*)"$', r"\1", cell.lstrip("\ufeff").strip())


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "sep="))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _pass_over(above: list[Row], below: list[Row], path: Path) -> None:
    """Rows above the header are a title if there is only one, or an empty line follows them."""
    lines = [line for line, cells in above if _filled(cells) > 1]
    if len(lines) > 1 and above[-1][0] + 1 == below[0][0]:
        raise DataError(
            f"{path}, line {below[0][0]}: a header with terms above it. Move it to the top."
        )
    if lines:
        logger.warning("%s: what is above the header in line %d is left out.", path, below[0][0])


def _pairs(cells: list[str], columns: Columns, where: str) -> Iterator[tuple[str, str]]:
    term = cells[columns.source]
    translations = [cells[at] for at in columns.targets if cells[at]]
    # A table of several languages has gaps. One of two columns has none but by mistake.
    if not (term and translations) and columns.width == 2:
        raise DataError(f"{where}: expected {_FORM}; got {cells}")
    return ((term, translation) for translation in translations if term)


def _are_numbered(pairs: list[tuple[str, str]]) -> bool:
    """Whether most terms are numbers or keys such as `T-001`, which no translation repeats."""
    keys = (re.fullmatch(r"[^\W\d]{0,5}[-_#]?(\d+)", term) for term, _ in pairs)
    count = sum(bool(key and key[1] not in pair[1]) for key, pair in zip(keys, pairs, strict=True))
    return 2 * count >= len(pairs)
