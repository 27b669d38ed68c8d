"""The pipe on text of other kinds than news sentences, with the general model."""

import gettext
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks import commands, readers
from benchmarks.speed.bench import Bench, Line
from benchmarks.speed.serving import against_consensus
from selector.model import general

CATALOGUES = Path("/usr/share/locale")

logger = logging.getLogger(__name__)


def paragraphs(bench: Bench) -> Iterator[Line]:
    """WMT24's segments, from two engines."""
    if not bench.readers.is_dir():
        logger.warning("Paragraphs are not timed: name their folder with --readers.")
        return
    for each in readers.load(bench.readers, "fit"):
        if each.name in ("wmt24-en-ja", "wmt24-en-ru"):
            rows, _ = each.pairs([(each.engines[0], each.engines[1])])
            yield from _timed(bench, f"segments of {each.name}", each.languages[1], rows)


def strings(bench: Bench) -> Iterator[Line]:
    """The system's own software, as translated for Portugal and for Brazil."""
    one, other = _translations("pt"), _translations("pt_BR")
    if rows := [(source, text, other[source]) for source, text in one.items() if source in other]:
        yield from _timed(bench, "software strings", "pt", rows)
    else:
        logger.warning("Software strings are not timed: %s has none in Portuguese.", CATALOGUES)


def _translations(lang: str) -> dict[str, str]:
    found: dict[object, str] = {}
    for path in sorted(CATALOGUES.glob(f"{lang}/LC_MESSAGES/*.mo")):
        if not path.name.startswith("iso_"):  # Those are lists of names.
            with path.open("rb") as file:
                found |= vars(gettext.GNUTranslations(file))["_catalog"]
    return {source: text for source, text in found.items() if source and isinstance(source, str)}


def _timed(bench: Bench, what: str, lang: str, rows: list[readers.Texts]) -> Iterator[Line]:
    """As TSV, so a tab or a line break becomes a space."""
    rows, path = rows[: bench.size(len(rows))], bench.scratch / "other.tsv"
    lines = ("\t".join(re.sub(r"[\t\n\r]", " ", text) for text in row) for row in rows)
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    command = commands.pipe(general.FOLDER, "--source-lang", "en", "--target-lang", lang)
    yield from against_consensus(bench, f"{len(rows):,} {what}", path, command)
