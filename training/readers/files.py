"""Walks files and folders, and hands each file to the reader of its format."""

import logging
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from selector.errors import DataError
from training.readers import aligned, languages
from training.readers.record import Record, Skipped, Wanted
from training.readers.streams import opened, suffix

logger = logging.getLogger(__name__)

# Each module has `read(file, name, wanted)`, and is imported when its format turns up.
FORMATS = {
    "delimited": ("tsv", "tab", "csv"),
    "jsonl": ("jsonl", "ndjson", "json"),
    "xlsx": ("xlsx", "xlsm"),
    "tmx": ("tmx",),
    "xliff": ("xlf", "xliff", "sdlxliff", "mqxliff", "mxliff"),
    "text": ("txt", ""),
}
_MODULES = {ending: module for module, endings in FORMATS.items() for ending in endings}
_ADVICE = "Save it as TSV, CSV, xlsx, JSON Lines, TMX or XLIFF, with that extension."


def read(paths: Sequence[Path], wanted: Wanted) -> Iterator[Record | Skipped]:
    """Yield every segment of `paths` lazily, in file order and folders in sorted order.

    Raises DataError, on reaching it, for a file or row that cannot be used.
    """
    for path in paths:
        try:
            yield from _folder(path, wanted) if path.is_dir() else _file(path, wanted)
        except OSError as error:
            raise DataError(
                f"{error.filename or path}: cannot be read: {error.strerror or error}. "
                "Check the path and its permissions."
            ) from error


def _file(path: Path, wanted: Wanted) -> Iterator[Record | Skipped]:
    with opened(path) as file:
        if not file.peek(1):
            logger.warning("%s is empty.", path)
            return
        module = import_module(f"{__package__}.{_MODULES.get(suffix(path), 'text')}")
        yield from module.read(file, str(path), wanted)


def _folder(folder: Path, wanted: Wanted) -> Iterator[Record | Skipped]:
    entries = sorted(path for path in folder.iterdir() if not _is_clutter(path))
    if not entries:
        logger.warning("%s is empty.", folder)
    texts = [path for path in entries if _is_text(path)]
    if columns := aligned.columns(texts, wanted):
        yield from aligned.read(folder, columns, wanted)
        entries = [path for path in entries if path not in columns]
    for path in entries:
        if path.is_dir():
            if not folder.resolve().is_relative_to(path.resolve()):  # A link back up.
                yield from _folder(path, wanted)
        elif suffix(path) in _MODULES or languages.same(suffix(path), wanted.target_lang):
            yield from _file(path, wanted)
        else:
            logger.warning("%s is left out: its format is not known. %s", path, _ADVICE)


def _is_text(path: Path) -> bool:
    return not path.is_dir() and _MODULES.get(suffix(path), "text") == "text"


def _is_clutter(path: Path) -> bool:
    """Hidden files, Office's lock files, editors' backups and what Windows and macOS leave."""
    name = path.name.lower()
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name in ("thumbs.db", "desktop.ini", "__macosx")
    )
