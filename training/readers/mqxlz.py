"""memoQ's compressed export: a zip file around one XLIFF document."""

from collections.abc import Iterator
from contextlib import ExitStack
from zipfile import ZipFile

from selector.tables.streams import File, blaming, copied
from training.readers import xliff
from training.readers.record import Record, Skipped, Wanted


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield the segments of the document inside."""
    with ExitStack() as stack:
        with (
            blaming(file.name, "not a readable memoQ export ({}). Export it again."),
            ZipFile(file.path) as archive,
            archive.open("document.mqxliff") as stream,
        ):
            document = stack.enter_context(copied(stream, file.name))
        yield from xliff.read(document, wanted)
