"""Runs the product's commands and the peers' as a user would: each in a process of its own."""

import shlex
import subprocess
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from benchmarks.sets import BenchmarkSet
from selector.errors import SelectorError

Command = list[str]


def python(*words: object) -> Command:
    return [sys.executable, *map(str, words)]


def pipe(model: Path, *options: object) -> Command:
    return python("-m", "selector", "--model", model, *options)


def training(task: BenchmarkSet, model: Path, *options: object) -> Command:
    languages = "--source-lang", task.source_lang, "--target-lang", task.target_lang
    engines = "--engines", ",".join(task.engines)
    return python("-m", "training", "train", "--model", model, *languages, *engines, *options)


def report(tables: Iterable[str]) -> int:
    """Prints each table as it is finished, or the error that stops them. Gives the exit status."""
    try:
        for table in tables:
            print(table, flush=True)
    except SelectorError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def run(command: Command, accept: Collection[int] = (0,)) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode not in accept:
        message = done.stderr.decode(errors="replace")
        raise SelectorError(f"{shlex.join(command)} ended with {done.returncode}:\n{message}")
    return done
