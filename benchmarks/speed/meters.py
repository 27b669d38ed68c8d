"""Clocks and gauges."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

from threadpoolctl import threadpool_limits

from benchmarks.commands import Command, python, run
from selector.errors import SelectorError

# A process inherits its parent's peak of memory, so a small parent stands in between.
_PEAK = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and its children. Only Linux can pin them; elsewhere, CPU time must do."""
    with threadpool_limits(1):
        if sys.platform != "linux":
            yield
            return
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(cores)})
        try:
            yield
        finally:
            os.sched_setaffinity(0, cores)


def in_turns(runs: int, *timers: Callable[[], float]) -> list[float]:
    """Each timer's median. Taking turns spreads the machine's changes of pace over all of them."""
    laps = [[timer() for timer in timers] for _ in range(runs)]
    return [median(own) for own in zip(*laps, strict=True)]


def cpu_clock() -> float:
    """Seconds used by this process and by its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work: Callable[[], object], clock: Callable[[], float] = cpu_clock) -> float:
    start = clock()
    work()
    return clock() - start


def command_seconds(command: Command, clock: Callable[[], float] = cpu_clock) -> float:
    return seconds(lambda: run(command), clock)


def first_line_seconds(command: Command, line: bytes = b"") -> float:
    """By the wall clock, from starting `command` to its first line of output. Input stays open."""
    start = time.perf_counter()
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(line)
        if not process.stdout.readline():
            raise SelectorError(f"{' '.join(command)} ended without an answer.")
        return time.perf_counter() - start


def peak_megabytes(command: Command) -> float:
    peak = int(run(python("-S", "-c", _PEAK, *command)).stdout)
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
