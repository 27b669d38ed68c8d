"""A folder of line-aligned files, one for each column."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from selector.errors import DataError
from selector.tables.streams import File, lines, suffix, unpacked
from training.readers.columns import find, layout, record
from training.readers.record import Record, Skipped, Wanted

logger = logging.getLogger(__name__)


def columns(files: Sequence[Path], wanted: Wanted) -> dict[Path, str]:
    """Return the column name of each file if they are aligned files, and otherwise nothing."""
    names = [
        re.sub(r"\.(unknowns|score\b|signal_)", r"_\1", path.name).partition(".")[0]
        for path in files
    ]
    if len(files) > 1 and len(set(names)) == 1:  # Such as corpus.sv and corpus.en.
        names = [suffix(path) for path in files]
    found = find(names, wanted)
    if "source" in found or len(found) >= min(2, len(files)):
        return dict(zip(files, names, strict=True))
    return {}


def read(folder: Path, files: Mapping[Path, str], wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield a record for each line of `files`, as `columns` named them."""
    header = list(files.values())
    positions = layout(header, str(folder), wanted).positions.values()
    used = [path for position, path in enumerate(files) if position in positions]
    at = layout([files[path] for path in used], str(folder), wanted)
    if unused := [path.name for path in files if path not in used]:
        logger.warning("%s: left out, as they name no column: %s.", folder, ", ".join(unused))
    with ExitStack() as stack:
        streams = {path: stack.enter_context(unpacked(path)) for path in used}
        # Counted first, since every row of misaligned files is suspect.
        sizes = {path: _size(file) for path, file in streams.items()}
        if max(filled for _, filled in sizes.values()) > min(n for n, _ in sizes.values()):
            listed = ", ".join(f"{path.name} has {n}" for path, (n, _) in sizes.items())
            raise DataError(
                f"{folder}: the files must have the same number of lines, but {listed}. "
                "Give each segment one line in every file, an empty one if need be."
            )
        texts = [lines(file) for file in streams.values()]
        for number, cells in enumerate(zip(*texts, strict=False), 1):
            if any(map(str.strip, cells)):
                yield record(cells, at, f"{folder}, line {number}")


def _size(file: File) -> tuple[int, int]:
    """Return the number of lines, with and without the empty ones at the end."""
    count = filled = 0
    for count, line in enumerate(lines(file), 1):
        if line.strip():
            filled = count
    return count, filled
