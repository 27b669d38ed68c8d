"""Files whose name does not tell their format: a table, JSON Lines or a sentence a line."""

from collections.abc import Iterator

from training.readers import delimited
from training.readers.record import Record, Skipped, Wanted
from training.readers.streams import File, lines


def read(file: File, name: str, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the rows of a table or, for a memory, each line as target text."""
    if not wanted.memory or delimited.find_header(file, name, wanted)[0] > 1:
        return delimited.read(file, name, wanted)
    numbered = enumerate(lines(file, name), 1)
    return (Record(f"{name}, line {n}", "", line) for n, line in numbered if line.strip())
