"""Turns a path into bytes that can be read twice, and bytes into lines, both within limits."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from selector.errors import DataError

MAX_UNPACKED_BYTES = 4 * 2**30
MAX_LINE_CHARACTERS = 1_000_000
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class File:
    """A regular, uncompressed file, and the name by which the user knows it."""

    path: Path
    name: str

    def head(self, size: int) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)


def suffix(path: Path) -> str:
    """Return the extension that tells the format: `tsv` for `Edits.TSV.gz`."""
    _, dot, extension = path.name.lower().removesuffix(".gz").rpartition(".")
    return extension if dot else ""


@contextmanager
def unpacked(path: Path) -> Iterator[File]:
    """Give the content of `path`. Gzip files and pipes go through a temporary file."""
    with path.open("rb") as stream:
        packed = stream.peek(2).startswith(_GZIP_MAGIC)
        if stream.seekable() and not packed:
            yield File(path, str(path))
        else:
            with copied(gzip.GzipFile(fileobj=stream) if packed else stream, str(path)) as file:
                yield file


@contextmanager
def copied(stream: io.BufferedIOBase, name: str) -> Iterator[File]:
    """Give what a pipe or decompressor holds as a temporary file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "unpacked")
        with path.open("wb") as copy:
            try:
                while chunk := stream.read(2**20):
                    copy.write(chunk)
                    check_unpacked_size(copy.tell(), name)
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise DataError(
                    f"{name}: damaged or cut off ({error}). Copy or compress it again."
                ) from error
        yield File(path, name)


@contextmanager
def blaming(file: File, message: str) -> Iterator[None]:
    """Turn any failure into a DataError, with its cause at the `{}` of `message`.

    For zipfile and openpyxl, which pass on whatever a damaged part makes them trip over.
    """
    try:
        yield
    except DataError:
        raise
    except Exception as error:
        raise DataError(f"{file.name}: {message.format(error)}") from error


def check_unpacked_size(size: int, name: str) -> None:
    """Refuse a compressed file that unpacks to `size` bytes, if that is past the limit."""
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"{name}: unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Split it into parts."
        )


def lines(file: File) -> Iterator[str]:
    """Yield the lines of UTF-8 or UTF-16 text without their ends. Only LF or CRLF ends one."""
    with file.path.open(encoding=json.detect_encoding(file.head(4)), newline="\n") as text:
        number = 1
        try:
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise DataError(
                        f"{file.name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} "
                        "characters. Put each segment on a line of its own, ended by LF or CRLF."
                    )
                if number == 1 and not line.endswith("\n") and "\r" in line.strip():
                    raise DataError(
                        f"{file.name}, line 1: the lines end with CR alone. Save the file with "
                        'LF or CRLF line ends ("CSV UTF-8" in Excel).'
                    )
                yield line.removesuffix("\n").removesuffix("\r")
                number += 1
        except UnicodeDecodeError as error:
            # Decoding runs a block ahead of the lines.
            number += error.object[: error.start].decode(error.encoding, "ignore").count("\n")
            raise DataError(
                f"{file.name}, line {number}: not {error.encoding.upper()} text. Save the file as "
                'UTF-8 ("CSV UTF-8" in Excel), or convert it with iconv.'
            ) from error
