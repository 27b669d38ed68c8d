"""Turns a path into bytes that can be read twice, and bytes into lines, both within limits."""

import gzip
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from selector.errors import DataError

MAX_UNPACKED_BYTES = 4 * 2**30
MAX_LINE_CHARACTERS = 1_000_000
UNREADABLE = "cannot be read: {}. Check the path, its permissions and the free space in TMPDIR."


@dataclass(frozen=True)
class File:
    """A regular, uncompressed file, and the name by which the user knows it."""

    path: Path
    name: str

    def open(self, errors: str = "strict", newline: str = "\n") -> io.TextIOWrapper:
        """Open as UTF-8 or UTF-16, with or without a byte order mark, and line ends untouched."""
        with self.path.open("rb") as stream:
            encoding = json.detect_encoding(stream.read(4))
        return self.path.open(encoding=encoding, errors=errors, newline=newline)

    def head(self) -> str:
        """The first few thousand characters, for telling the format."""
        with self.open("replace") as text:
            return text.read(4096)


def suffix(path: Path) -> str:
    """Return the extension that tells the format: `tsv` for `Edits.TSV.gz`."""
    _, dot, extension = path.name.lower().removesuffix(".gz").rpartition(".")
    return extension if dot else ""


@contextmanager
def unpacked(path: Path) -> Iterator[File]:
    """Give the content of `path`. Gzip files and pipes go through a temporary file."""
    with blaming(str(path), UNREADABLE, OSError), path.open("rb") as stream:
        packed = stream.peek(2).startswith(b"\x1f\x8b")
        if stream.seekable() and not packed:
            yield File(path, str(path))
        else:
            with copied(gzip.GzipFile(fileobj=stream) if packed else stream, str(path)) as file:
                yield file


@contextmanager
def copied(stream: IO[bytes] | gzip.GzipFile, name: str) -> Iterator[File]:
    """Give what a pipe or decompressor holds as a temporary file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "unpacked")
        with path.open("wb") as copy:
            while True:
                with blaming(name, "damaged or cut off ({}). Copy or compress it again."):
                    chunk = stream.read(2**20)
                if not copy.write(chunk):
                    break
                check_unpacked_size(copy.tell(), name)
        yield File(path, name)


@contextmanager
def blaming(name: str, message: str, kind: type[Exception] = Exception) -> Iterator[None]:
    """Turn a failure into a DataError about the file `name`, with its cause at the `{}`.

    By default any failure, since gzip, zipfile and openpyxl raise all kinds on a damaged file.
    """
    try:
        yield
    except DataError:
        raise
    except kind as error:
        cause = getattr(error, "strerror", None) or error
        path = getattr(error, "filename", None) or name
        raise DataError(f"{path}: {message.format(cause)}") from error


def check_unpacked_size(size: int, name: str) -> None:
    """Refuse a compressed file that unpacks to `size` bytes, if that is past the limit."""
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"{name}: unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Split it into parts."
        )


def lines(file: File) -> Iterator[str]:
    """Yield the lines of UTF-8 or UTF-16 text without their ends.

    LF or CRLF ends a line. CR alone does only in a file without LF, as Excel for Mac saves it.
    """
    with file.open("replace") as text:
        first = text.readline(MAX_LINE_CHARACTERS)
        end = "\r" if "\r" in first and not first.endswith("\n") else "\n"
    with file.open(newline=end) as text:
        number = 1
        try:
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise DataError(
                        f"{file.name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} "
                        "characters. Put each segment on a line of its own, ended by LF or CRLF."
                    )
                yield line.removesuffix("\n").removesuffix("\r")
                number += 1
        except UnicodeDecodeError as error:
            # The fault lies in a block that was decoded ahead of the lines read so far.
            number += error.object[: error.start].decode(error.encoding, "ignore").count(end)
            raise DataError(
                f"{file.name}, line {number}: not {error.encoding.upper()} text. Save the file as "
                'UTF-8 ("CSV UTF-8" in Excel), or convert it with iconv.'
            ) from error
