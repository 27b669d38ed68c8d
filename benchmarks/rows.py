"""Reads and writes the benchmarks' tables: TSV with no quoting, where only `\\n` ends a row."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from selector.errors import DataError

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    try:
        header, *lines = path.read_bytes().decode().removesuffix("\n").split("\n")
        return [dict(zip(header.split("\t"), line.split("\t"), strict=True)) for line in lines]
    except (OSError, ValueError) as error:
        raise DataError(f"{path}: expected TSV in UTF-8 with a header ({error}).") from error


def write(path: Path, rows: Iterable[Row], columns: Sequence[str], header: bool = True) -> Path:
    """Without a header, the file is input for the pipe."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if header:
            file.write("\t".join(columns) + "\n")
        file.writelines("\t".join(row[name] for name in columns) + "\n" for row in rows)
    return path
