"""XLIFF of any version."""

from collections.abc import Iterator

from selector.bilingual.xliff import markup, units
from selector.tables.streams import File
from training.readers.record import Record, Skipped, Wanted
from training.readers.segment import records


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield a record for each segment whose target is a reference."""
    root, languages = markup.root(file, "xliff"), (wanted.source_lang, wanted.target_lang)
    stream = markup.units(file, units.tag(root), "group", "file")
    return records(units.segments(file.name, stream, languages), file.name, wanted)
