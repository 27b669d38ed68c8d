"""The command's standard streams and Ctrl-C, in whatever state its caller left them."""

import os
import select
import signal
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from io import StringIO


def write(data: bytes, descriptor: int = 1) -> None:
    """Unbuffered, so that a caller who waits gets its answer and nothing is left to flush."""
    view = memoryview(data)
    while view:
        try:
            view = view[os.write(descriptor, view) :]
        except BlockingIOError:  # Node and ssh can leave a pipe non-blocking.
            select.select([], [descriptor], [])


class _Messages(StringIO):
    def write(self, text: str) -> int:
        with suppress(OSError):
            write(text.encode(errors="backslashreplace"), 2)
        return len(text)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A message that standard error cannot take is dropped, and never lands in another file."""
    # The next file to be opened would get a closed stream's number. A placeholder takes it first,
    # opened the wrong way round so that using it still fails.
    for descriptor, mode in enumerate((os.O_WRONLY, os.O_RDONLY, os.O_RDONLY)):
        try:
            os.fstat(descriptor)
        except OSError:
            os.open(os.devnull, mode)
    with redirect_stderr(_Messages()):
        yield


@contextmanager
def ctrl_c_deferred() -> Iterator[None]:
    """Ctrl-C waits for the block's end. Threads and processes that start in it never get it."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
