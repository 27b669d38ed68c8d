"""Reads line-aligned inputs together, taking whatever is waiting and never waiting for more."""

import os
import re
import select
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import IO, NamedTuple

from selector.errors import DataError

LONGEST_LINE = 2_000_000  # Bytes.
_READ = 1 << 17
_BOM = b"\xef\xbb\xbf"
_LEADING_BOMS = re.compile(b"^(?:%s)+" % _BOM)


class Chunk(NamedTuple):
    number: int  # Of its first line, from 1.
    columns: list[list[bytes]]  # For each input, the same number of lines, without their "\n".
    header: bytes | None = None  # The line that names their columns.

    def parts(self, size: int) -> Iterator["Chunk"]:
        for at in range(0, len(self.columns[0]) or 1, size):
            columns = [lines[at : at + size] for lines in self.columns]
            yield Chunk(self.number + at, columns, self.header)


class Input:
    """A file, a FIFO, or standard input as "-"."""

    def __init__(self, path: str) -> None:
        self.name = "standard input" if path == "-" else path
        try:
            # Opening a FIFO would block until its engine starts, which may wait for another one.
            self._descriptor = os.dup(0) if path == "-" else os.open(path, os.O_NONBLOCK)
        except OSError as error:
            raise DataError(f"cannot read {self.name}: {error.strerror}") from error
        self.is_file = stat.S_ISREG(os.fstat(self._descriptor).st_mode)
        self.lines: list[bytes] = []
        self.partial = b""  # What follows the last "\n".
        self.closed = False  # The writer has no more to send.
        self._line_end = b""  # Until it is known.
        self._backlog: IO[bytes] | None = None
        self._backlog_read = 0

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        os.close(self._descriptor)
        if self._backlog:
            self._backlog.close()

    @property
    def ended(self) -> bool:
        return self.closed and self._backlog is None

    def receive(self) -> None:
        """Read once. What is not needed yet goes to a temporary file, to keep memory flat."""
        try:
            data = os.read(self._descriptor, _READ)
        except BlockingIOError:
            return
        except OSError as error:
            raise DataError(f"cannot read {self.name}: {error.strerror}") from error
        self.closed = not data
        if data and (self.lines or self._backlog):
            self._put_aside(data)
        else:
            self._split(data)

    def _put_aside(self, data: bytes) -> None:
        from tempfile import TemporaryFile  # Slow to import, and seldom needed.

        try:
            self._backlog = self._backlog or TemporaryFile(buffering=0)  # noqa: SIM115
            while data:
                data = data[self._backlog.write(data) :]
        except OSError as error:
            raise DataError(
                f"{self.name} is ahead of the other inputs, and its lines cannot be kept in a "
                f"temporary file ({error.strerror}); set TMPDIR to a folder with room"
            ) from error

    def catch_up(self) -> None:
        while self._backlog and not self.lines:
            data = os.pread(self._backlog.fileno(), _READ, self._backlog_read)
            self._backlog_read += len(data)
            self._split(data)
            if not data:
                self._backlog.close()
                self._backlog, self._backlog_read = None, 0

    def _split(self, data: bytes) -> None:
        if not self._line_end:
            # CR is text, unless the input ends or outgrows the limit of a line without any LF.
            is_whole = not data or len(self.partial) + len(data) > LONGEST_LINE
            if b"\n" in data:
                self._line_end = b"\n"
            elif is_whole and b"\r" in self.partial:
                self._line_end, data, self.partial = b"\r", self.partial + data, b""
        if self._line_end == b"\r":
            data = data.replace(b"\r", b"\n")
        first, *rest = data.split(b"\n")
        # A line past the limit is only kept as far as it takes to refuse it.
        pieces = [self.partial + first[: max(0, LONGEST_LINE + 1 - len(self.partial))], *rest]
        if _BOM in data or _BOM in pieces[0]:  # Joined files have one at the start of each part.
            pieces = [_LEADING_BOMS.sub(b"", piece) for piece in pieces]
        self.partial = pieces.pop()
        self.lines += pieces


def chunks(
    paths: Sequence[str], is_header: Callable[[bytes], bool] | None = None, keep_going: bool = False
) -> Iterator[Chunk]:
    """The inputs' lines side by side.

    With `is_header`, the first input starts with a header, and may have more, as joined files do.
    A header gives a chunk without lines, and takes no line of the other inputs.
    """
    with ExitStack() as stack:
        inputs = [stack.enter_context(closing(Input(path))) for path in paths]
        rows, number, header = inputs[0], 1, None
        while True:
            at_header = False
            if is_header:
                _wait_for_a_line([rows], inputs, keep_going)
                at_header = number == 1 or is_header(rows.lines[0] if rows.lines else rows.partial)
            needed = [rows] if at_header else inputs
            _wait_for_a_line(needed, inputs, keep_going)
            _finish_last_lines(needed, inputs, keep_going)
            count = min(len(each.lines) for each in needed)
            if not count:
                break
            if at_header:
                count, header = 1, rows.lines[0]
            elif is_header:
                count = next((at for at in range(count) if is_header(rows.lines[at])), count)
            yield Chunk(
                number, [[] if at_header else each.lines[:count] for each in needed], header
            )
            for each in needed:
                del each.lines[:count]
            number += count
        if longer := [each.name for each in needed if each.lines]:
            shorter = next(each for each in needed if not each.lines)
            how = "breaks off" if shorter.partial else "has ended"
            raise DataError(
                f"line {number}: {shorter.name} {how} but {longer[0]} goes on; "
                "every input needs one line per row, so check that its engine finished"
            )


def _wait_for_a_line(needed: list[Input], inputs: list[Input], keep_going: bool) -> None:
    """Return when each of `needed` has a line or has ended."""
    while True:
        for each in needed:
            each.catch_up()
            if len(each.partial) > LONGEST_LINE and not (each.lines or keep_going):
                each.lines.append(each.partial)  # Refuse it now: it may never end.
        starved = [each for each in needed if not (each.lines or each.ended)]
        if not starved:
            return
        # The other pipes are drained too. Else a `tee` that feeds them could block, and with it
        # the engine that is awaited.
        watched = [each for each in inputs if each in starved or not (each.is_file or each.closed)]
        for each in select.select(watched, [], [])[0]:
            each.receive()


def _finish_last_lines(needed: list[Input], inputs: list[Input], keep_going: bool) -> None:
    """Take a last line that lacks its "\\n", unless it is what a dying engine left unfinished."""
    for each in needed:
        if each.ended and each.partial and not each.lines:
            others = [other for other in needed if other is not each and other.lines]
            if each.is_file or not _go_on(others, inputs, keep_going):
                each.lines, each.partial = [each.partial], b""


def _go_on(others: list[Input], inputs: list[Input], keep_going: bool) -> bool:
    """Whether any of `others` has more after its next line."""
    next_lines = [other.lines.pop(0) for other in others]
    _wait_for_a_line(others, inputs, keep_going)
    more = any(other.lines or other.partial for other in others)
    for other, line in zip(others, next_lines, strict=True):
        other.lines.insert(0, line)
    return more
