"""Answers chunks on several cores, in order.

Workers take turns, and each has a connection of its own. They share no queue or lock, as those of
a process pool do, so one that is killed in the middle of a message can block nobody.

A document may span chunks. So each worker, once it has scored its rows, takes the document from the
worker before it, settles its rows, and hands the document on.
"""

import logging
import multiprocessing
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from threading import Thread

from selector import notices
from selector.documents import Document, Offer, Prices
from selector.errors import SelectorError
from selector.pipe.answers import Answer, Answerer
from selector.pipe.lines import Chunk
from selector.pipe.process import ctrl_c_deferred


def in_parallel(answerer: Answerer, chunks: Iterator[Chunk], jobs: int) -> Iterator[Answer]:
    """A thread reads ahead, so that an answer never waits for the next line of input."""
    forking = multiprocessing.get_context("fork")  # Workers share the loaded model's memory.
    workers, connections = [], []
    try:
        with ctrl_c_deferred():
            try:
                ring = [forking.Pipe(duplex=False) for _ in range(jobs)]
                ring[-1][1].send(answerer.document)
                for at in range(jobs):
                    own = replace(answerer, document=_HandedOn(ring[at - 1][0], ring[at][1]))
                    ours, theirs = forking.Pipe()
                    with theirs:  # Once the worker alone has its end, its death ends our reads.
                        worker = forking.Process(target=_work, args=(own, theirs), daemon=True)
                        worker.start()
                    workers.append(worker)
                    connections.append(ours)
            except OSError as error:
                raise SelectorError(
                    f"cannot start {jobs} workers ({error.strerror}); use fewer --jobs"
                ) from error
            Thread(target=_deal, args=(chunks, connections), daemon=True).start()
        deaths = [worker.sentinel for worker in workers]
        for connection in cycle(connections):
            if (answer := _receive(connection, deaths)) is None:
                return
            yield answer
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()


class _HandedOn(Document):
    def __init__(self, earlier: Connection, later: Connection) -> None:
        self._earlier, self._later = earlier, later

    def settle(self, offers: Iterable[Offer], prices: Prices | None = None) -> list[int]:
        document: Document = self._earlier.recv()
        engines = document.settle(offers, prices)
        # The next worker reads only once it has a chunk, and this answer must not wait for that.
        Thread(target=self._later.send, args=(document,), daemon=True).start()
        return engines


def _deal(chunks: Iterator[Chunk], connections: Sequence[Connection]) -> None:
    """Send the chunks, and then None or the error that ended them, which comes back in its turn."""

    def messages() -> Iterator[Chunk | Exception | None]:
        try:
            yield from chunks
            yield None
        except Exception as error:
            yield error

    with suppress(OSError):  # A worker has died, which the main thread reports.
        for message, connection in zip(messages(), cycle(connections)):
            connection.send(message)


def _receive(connection: Connection, deaths: Sequence[int]) -> Answer | None:
    try:
        if connection not in wait([connection, *deaths]):
            raise EOFError
        reply, messages = connection.recv()
    except (EOFError, OSError) as error:
        raise SelectorError("a worker was killed, perhaps for memory; use fewer --jobs") from error
    for message in messages:
        notices.say_once(message)
    if isinstance(reply, Exception):
        raise reply
    return reply


def _work(answerer: Answerer, connection: Connection) -> None:
    noticed: SimpleQueue[logging.LogRecord] = SimpleQueue()
    notices.logger.propagate = False  # The parent says each notice, once for all the workers.
    notices.logger.addHandler(QueueHandler(noticed))
    Thread(target=_end_with_parent, daemon=True).start()
    while True:
        message = connection.recv()
        try:
            reply = answerer(message) if isinstance(message, Chunk) else message
        except Exception as error:
            reply = error
        connection.send((reply, [noticed.get().getMessage() for _ in range(noticed.qsize())]))


def _end_with_parent() -> None:
    """A worker that outlived a killed parent would keep the pipeline's output open for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
