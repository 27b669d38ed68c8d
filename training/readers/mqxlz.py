"""memoQ's compressed export: a zip file around one XLIFF document."""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from typing import cast
from zipfile import BadZipFile, ZipFile

from selector.errors import DataError
from training.readers import xliff
from training.readers.record import Record, Skipped, Wanted
from training.readers.streams import File, copied


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the segments of the document inside."""
    with ExitStack() as stack:
        try:
            with ZipFile(file.path) as archive, archive.open("document.mqxliff") as stream:
                document = stack.enter_context(copied(cast(io.BufferedIOBase, stream), file.name))
        # RuntimeError stands for a password or an unknown compression.
        except (BadZipFile, KeyError, RuntimeError, ValueError) as error:
            raise DataError(
                f"{file.name}: not a readable memoQ export ({error}). Export it again."
            ) from error
        yield from xliff.read(document, wanted)
