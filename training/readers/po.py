"""PO catalogues. An entry is confirmed unless it is fuzzy, or is our own output as we wrote it."""

from collections.abc import Iterator
from contextlib import suppress

from selector import languages
from selector.bilingual import po
from selector.bilingual.segment import Match, Segment
from selector.bilingual.xliff.markup import lacking
from selector.errors import UsageError
from selector.tables.streams import File
from training.readers.record import Record, Skipped, Wanted
from training.readers.segment import records


def read(file: File, wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield a record for each entry, and for a plural one for each of its two sources."""
    catalogue = po.read(file)
    with suppress(UsageError):  # Old catalogues have a name there, or nothing.
        stated = languages.normalise(catalogue.metadata.get("Language", "").partition("@")[0])
        if languages.conflict(stated, wanted.target_lang):
            raise lacking(file.name, f"in {wanted.target_lang}", [stated])
    return records(_segments(catalogue), file.name, wanted)


def _segments(catalogue: po.Catalogue) -> Iterator[Segment]:
    for message in (each for each in catalogue.messages if not each.entry.obsolete):
        forms, stamp = message.forms, message.stamp
        confirmed = False if message.is_fuzzy else None if stamp and stamp.checksum else True
        matches = (Match.stamped(stamp, "".join(forms)),) if stamp else ()
        by_source = dict(zip(catalogue.sources(message, len(forms)), forms, strict=False))
        for source, target in by_source.items():
            yield Segment(catalogue.where(message), source, target, confirmed, matches)
