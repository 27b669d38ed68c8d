"""JSON Lines: an object a line, whose keys are the columns."""

import json
from collections.abc import Iterator
from typing import Any

from selector.errors import DataError
from selector.tables.streams import File, lines
from training.readers import columns
from training.readers.record import Record, Skipped, Wanted

_CONSTANTS = {"Infinity": "inf", "-Infinity": "-inf"}  # NaN is an empty cell.
# Numbers stay as they were written, since a segment may be one.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=_CONSTANTS.get)


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield a record for each object. Objects need not have the same keys."""
    keys, first, usable = None, None, False
    for number, line in enumerate(lines(file), 1):
        if not line.strip():
            continue
        where = f"{file.name}, line {number}"
        row = _parse(line, where)
        if keys != list(row):
            keys = list(row)
            table = columns.layout(keys, where, wanted, partial=True)
            names = {position: name for name, position in table.positions.items()}
            first = first or (keys, where)
            usable = usable or table.has_translations or table.has_scores
        cells = [
            _text(value, names[position], table, where) if position in names else ""
            for position, value in enumerate(row.values())
        ]
        yield columns.record(cells, table, where)
    if first and not usable:
        columns.layout(*first, wanted)  # Raises, with the keys that are missing.


def _parse(line: str, where: str) -> dict[str, Any]:
    advice = 'Write one object a line, such as {"source": "…", "reference": "…"}.'
    try:
        row = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{where}: not JSON at column {error.colno} ({error.msg}). {advice}"
        ) from error
    except RecursionError as error:
        raise DataError(f"{where}: nested too deeply. {advice}") from error
    if not isinstance(row, dict):
        raise DataError(f"{where}: not a JSON object. {advice}")
    return row


def _text(value: object, key: str, table: columns.Layout, where: str) -> str:
    if value is None:
        return ""
    if key in ("score", "shown", *table.marks) or key in table.scores or key in table.signals:
        value = str(value)  # Such as true, for a thumb up.
    elif key.endswith("_unknowns") and isinstance(value, list):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        raise DataError(f"{where}: {key!r} is not text. Give a string or null.")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise DataError(
            f"{where}: {key!r} holds half of a surrogate pair. Remove or complete the \\u escape."
        ) from error
    return value
