"""Answers chunks on several cores, in order."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from logging.handlers import QueueHandler
from queue import Queue, SimpleQueue
from threading import Thread

from selector import notices
from selector.errors import SelectorError
from selector.pipe.answers import Answer, Answerer
from selector.pipe.lines import Chunk

_answerer: Answerer  # A worker's own.
_noticed: SimpleQueue[logging.LogRecord] = SimpleQueue()


def in_parallel(answerer: Answerer, chunks: Iterator[Chunk], jobs: int) -> Iterator[Answer]:
    """A thread reads ahead, so that an answer never waits for the next line of input."""
    forking = multiprocessing.get_context("fork")  # Workers share the loaded model's memory.
    pool = ProcessPoolExecutor(jobs, forking, _start_worker, (answerer,))
    pending: Queue[Future[tuple[Answer, list[str]]] | Exception | None] = Queue(2 * jobs)

    def read_ahead() -> None:
        try:
            for chunk in chunks:
                pending.put(pool.submit(_answer, chunk))
            pending.put(None)
        except Exception as error:
            pending.put(error)

    try:
        pool.submit(int).result()  # Forks every worker now, before there is a second thread.
        Thread(target=read_ahead, daemon=True).start()
        while (item := pending.get()) is not None:
            if isinstance(item, Exception):
                raise item
            answer, messages = item.result()
            for message in messages:
                notices.say_once(message)
            yield answer
    except BrokenExecutor as error:
        raise SelectorError("a worker was killed, perhaps for memory; use fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(answerer: Answerer) -> None:
    global _answerer
    _answerer = answerer
    notices.logger.propagate = False  # The parent says each notice, once for all the workers.
    notices.logger.addHandler(QueueHandler(_noticed))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed parent would keep the pipeline's output open for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(chunk: Chunk) -> tuple[Answer, list[str]]:
    answer = _answerer(chunk)
    return answer, [_noticed.get().getMessage() for _ in range(_noticed.qsize())]
