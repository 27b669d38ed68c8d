"""Opens a file as bytes that can be read twice, and bytes as lines, both within limits."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from selector.errors import DataError

MAX_UNPACKED_BYTES = 4 * 2**30
MAX_LINE_CHARACTERS = 1_000_000
_GZIP_MAGIC = b"\x1f\x8b"

File = io.BufferedReader | io.BufferedRandom


def suffix(path: Path) -> str:
    """Return the extension that tells the format: `tsv` for `Edits.TSV.gz`."""
    return Path("_" + path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


@contextmanager
def opened(path: Path) -> Iterator[File]:
    """Open `path` so that it can seek. Gzip files and pipes go through a temporary file."""
    with path.open("rb") as file:
        packed = file.peek(2).startswith(_GZIP_MAGIC)
        if file.seekable() and not packed:
            yield file
            return
        with TemporaryFile() as copy:
            _copy(gzip.GzipFile(fileobj=file) if packed else file, copy, path)
            yield copy


def _copy(stream: io.BufferedIOBase, copy: File, path: Path) -> None:
    try:
        while chunk := stream.read(2**20):
            copy.write(chunk)
            check_unpacked_size(copy.tell(), str(path))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise DataError(
            f"{path}: the gzip file is damaged or cut off ({error}). Copy or compress it again."
        ) from error
    copy.seek(0)


def check_unpacked_size(size: int, name: str) -> None:
    """Refuse a compressed file that unpacks to `size` bytes, if that is past the limit."""
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"{name}: unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Split it into parts."
        )


def lines(file: File, name: str) -> Iterator[str]:
    """Yield the lines of `file` from its start, without their ends. Only LF or CRLF ends one.

    The file stays open, so a caller can start again once it is done with this iterator.
    """
    file.seek(0)
    encoding = json.detect_encoding(file.peek(4))
    # On a descriptor of its own making, a wrapper that is dropped does not close `file`.
    with open(file.fileno(), encoding=encoding, newline="\n", closefd=False) as text:
        text.seek(0)
        number = 1
        try:
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise DataError(
                        f"{name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters. "
                        "Put each segment on a line of its own, ended by LF or CRLF."
                    )
                yield line.removesuffix("\n").removesuffix("\r")
                number += 1
        except UnicodeDecodeError as error:
            # Decoding runs a block ahead of the lines.
            number += error.object[: error.start].decode(error.encoding, "ignore").count("\n")
            raise DataError(
                f"{name}, line {number}: not {error.encoding.upper()} text. Save the file as "
                'UTF-8 ("CSV UTF-8" in Excel), or convert it: iconv -f WINDOWS-1252 -t UTF-8'
            ) from error
