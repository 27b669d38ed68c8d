"""Walks files and folders, and hands each file to the reader of its format."""

import logging
import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from selector import languages
from selector.bilingual import KINDS
from selector.errors import DataError
from selector.tables.streams import UNREADABLE, File, blaming, suffix, unpacked
from training.readers import aligned
from training.readers.record import Record, Skipped, Wanted

logger = logging.getLogger(__name__)

# The reader of each extension: a module with `read(file, wanted)`, imported on first use.
_MODULES = {
    **dict.fromkeys(("tsv", "tab", "csv"), "table"),
    **dict.fromkeys(("jsonl", "ndjson", "json"), "jsonl"),
    **dict.fromkeys(("xlsx", "xlsm"), "xlsx"),
    **KINDS,
    "tmx": "tmx",
    "mqxlz": "mqxlz",
}
# What marks a format near the start of a file whose name does not tell, such as a pipe.
_SIGNATURES = {"<tmx": "tmx", "<xliff": "xliff", '{"': "jsonl", "PK\x03\x04": "xlsx"}
_NOT_READ = re.compile("xls|ods|numbers|docx?|pdf|mo|pot|sdltm|tar|zip|xz|bz2")
_UNKNOWN = "this format is not read. Use TSV, CSV, xlsx, JSON Lines, TMX, XLIFF or PO."


def read(paths: Sequence[Path], wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield every segment of `paths` lazily, in file order and folders in sorted order.

    Raises DataError, on reaching it, for a file or row that cannot be used.
    """
    for path in paths:
        with blaming(str(path), UNREADABLE, OSError):
            yield from _folder(path, wanted) if path.is_dir() else _file(path, wanted)


def _file(path: Path, wanted: Wanted) -> Iterator[Record | Skipped]:
    with unpacked(path) as file:
        segments: Iterator[Record | Skipped] = iter(())
        if file.head():
            segments = import_module(f"{__package__}.{_format(file)}").read(file, wanted)
        if first := next(segments, None):
            yield first
            yield from segments
        else:
            logger.warning("%s holds no segments.", path)


def _format(file: File) -> str:
    extension = suffix(Path(file.name))
    if extension in _MODULES:
        return _MODULES[extension]
    head = file.head().lstrip()
    is_xml = head.startswith(("<?xml", "<!"))
    if not _NOT_READ.fullmatch(extension):
        for signature, module in _SIGNATURES.items():
            if head.startswith(signature) or (is_xml and signature in head):
                return module
        if not is_xml:
            return "text"
    raise DataError(f"{file.name}: {_UNKNOWN}")


def _folder(
    folder: Path, wanted: Wanted, above: tuple[Path, ...] = ()
) -> Iterator[Record | Skipped]:
    if folder.resolve() in above:  # A link back up the tree.
        return
    entries = sorted(path for path in folder.iterdir() if not _is_clutter(path))
    if not entries:
        logger.warning("%s holds no files.", folder)
    texts = [path for path in entries if not path.is_dir() and suffix(path) not in _MODULES]
    if columns := aligned.columns(texts, wanted):
        yield from aligned.read(folder, columns, wanted)
    for path in entries:
        if path in columns:
            continue
        if path.is_dir():
            yield from _folder(path, wanted, (*above, folder.resolve()))
        elif _is_data(path, wanted):
            yield from _file(path, wanted)
        else:
            logger.warning("%s is left out: %s", path, _UNKNOWN)


def _is_data(path: Path, wanted: Wanted) -> bool:
    extension = suffix(path)
    if extension in _MODULES or extension in ("txt", "xml"):
        return True
    return wanted.memory and languages.agree(extension, wanted.target_lang)


def _is_clutter(path: Path) -> bool:
    """Hidden files, Office's lock files, editors' backups, and what Windows and macOS leave."""
    name = path.name.lower()
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name in ("thumbs.db", "desktop.ini", "__macosx", "readme.txt", "readme.md")
    )
