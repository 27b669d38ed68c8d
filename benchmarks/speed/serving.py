"""Choosing: through the pipe and from Python."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product, starmap
from pathlib import Path
from statistics import fmean

import polib

from benchmarks import commands
from benchmarks.peers import consensus
from benchmarks.rows import Row, write
from benchmarks.speed.bench import Bench, Line, by_rate, by_time
from benchmarks.speed.meters import (
    command_seconds,
    first_line_seconds,
    in_turns,
    peak_megabytes,
    seconds,
)
from benchmarks.speed.text import LONG_SENTENCES, of_length
from selector import Selector, choose
from selector.syntax import spelling

LENGTHS = ("short", "usual", "long")
SMALL, LARGE = 1000, 20_000  # Sentences.
DOCUMENT_ROWS = 25
CALLS = 300  # In a run.
PARALLEL_ROWS, MEMORY_ROWS = 100_000, 1_000_000


def pipe(bench: Bench) -> Iterator[Line]:
    for length, rows, label in _inputs(bench):
        path = bench.input_file(rows, length)
        yield from against_consensus(bench, label, path, commands.pipe(bench.model))


def real(bench: Bench) -> Iterator[Line]:
    """Both sets as they are, the training rows included, with each row read once."""
    rows, path = _real_rows(bench)
    yield from against_consensus(
        bench, f"{len(rows):,} real rows", path, commands.pipe(bench.model)
    )


def documents(bench: Bench) -> Iterator[Line]:
    """The same with a `document` column, which the peer is spared."""
    rows, path = _real_rows(bench)
    named = (row | {"document": str(at // DOCUMENT_ROWS)} for at, row in enumerate(rows))
    headed = write(bench.scratch / "documents.tsv", named, [*bench.columns, "document"])
    label = f"{len(rows):,} real rows in documents"
    yield from against_consensus(bench, label, path, commands.pipe(bench.model), headed)


def _real_rows(bench: Bench) -> tuple[list[Row], Path]:
    rows = [*bench.training_rows, *bench.unseen_rows]
    rows = rows[-bench.size(len(rows)) :]
    return rows, write(bench.scratch / "real.tsv", rows, bench.columns, header=False)


def against_consensus(
    bench: Bench, label: str, path: Path, selector: commands.Command, headed: Path | None = None
) -> Iterator[Line]:
    """A process's start is taken to be its time for the first row.

    `headed` is the selector's input, if that has a header and more columns.
    """
    with path.open("rb") as file:
        (first := bench.scratch / "first.tsv").write_bytes(file.readline())
        rows = 1 + sum(1 for _ in file)
    in_turn = (
        [*selector, "--header", str(headed)] if headed else [*selector, str(path)],
        commands.python("-m", "benchmarks.peers", path),
        [*selector, str(first)],
        commands.python("-m", "benchmarks.peers", first),
    )
    timers = (partial(command_seconds, command) for command in in_turn)
    ours, theirs, our_start, their_start = in_turns(bench.runs, *timers)
    yield by_rate("Pipe, whole process", label, rows, ours, "fastchrf", theirs)
    ours, theirs = ours - our_start, theirs - their_start
    yield by_rate("Pipe, less its start", label, rows - 1, ours, "fastchrf", theirs)


def catalogues(bench: Bench) -> Iterator[Line]:
    """Whole processes. Each engine's file has a short entry, with its reference, for every row."""
    rows = list(islice(bench.text("short"), bench.size(LARGE)))
    paths = [bench.scratch / f"{engine}.po" for engine in bench.task.engines]
    for path in paths:
        catalogue = polib.POFile()
        for at, row in enumerate(rows):
            notes = {"msgctxt": str(at), "occurrences": [(f"src/view{at // 50}.c", str(at))]}
            catalogue.append(polib.POEntry(msgid=row["source"], msgstr=row[path.stem], **notes))
        catalogue.save(str(path))
    script = "import polib, sys; print(*map(polib.pofile, sys.argv[1:]))"
    both = commands.pipe(bench.model, *paths), commands.python("-c", script, *paths)
    ours, theirs = in_turns(bench.runs, *(partial(command_seconds, each) for each in both))
    yield by_time(
        "PO files", f"{len(rows):,} entries", ours, "polib reading and writing them", theirs
    )


def many(bench: Bench) -> Iterator[Line]:
    def ours(rows: list[list[str]]) -> float:
        spelling._clues.cache_clear()  # With a new `Selector`, no word is known from the last run.
        selector = Selector.load(bench.model)
        return seconds(lambda: list(selector.choose_many(rows)))

    for length, count, label in _inputs(bench):
        rows = bench.fields(islice(bench.text(length), count))
        theirs = partial(seconds, partial(consensus, [row[1:] for row in rows]))
        own, other = in_turns(bench.runs, partial(ours, rows), theirs)
        yield by_rate("`choose_many`", label, count, own, "fastchrf", other)


def one(bench: Bench) -> Iterator[Line]:
    """A process that keeps running: every call has a row that none before it had."""
    choosers = partial(choose, model=bench.model), bench.train_plain_script().choose
    calls, text = bench.size(CALLS), bench.text()

    def timer(call: Callable[..., object], rows: list[list[str]]) -> Callable[[], float]:
        waiting = iter(rows)
        call(*next(waiting))  # Loads the model.
        return lambda: seconds(lambda: list(starmap(call, islice(waiting, calls)))) / calls

    for length in ("usual", "short", "long"):  # The usual ones first, while the text is real.
        rows = bench.fields(islice(of_length(length, text), 1 + calls * bench.runs))
        ours, theirs = in_turns(bench.runs, *(timer(call, rows) for call in choosers))
        yield by_time("One `choose` call", _describe(length, rows), ours, "plain script", theirs)


def start(bench: Bench) -> Iterator[Line]:
    """The peer prints a line, so that neither is charged for its exit."""
    imports = commands.python("-c", "import onnxruntime, sacremoses; print(flush=True)")
    ours, theirs = in_turns(
        3 * bench.runs,
        partial(first_line_seconds, commands.pipe(bench.model), bench.input_file(1).read_bytes()),
        partial(first_line_seconds, imports),
    )
    yield by_time("Start to first answer", "1 row", ours, "import onnxruntime, sacremoses", theirs)


def jobs(bench: Bench) -> Iterator[Line]:
    """By the wall clock, so both cores must be idle."""
    path = bench.input_file(rows := bench.size(PARALLEL_ROWS))
    both = (commands.pipe(bench.model, path, "--jobs", count) for count in (2, 1))
    timers = (partial(command_seconds, command, time.perf_counter) for command in both)
    two, single = in_turns(bench.runs, *timers)
    yield by_rate("`--jobs 2`, whole process", f"{rows:,} rows", rows, two, "one job", single)


def memory(bench: Bench) -> Iterator[Line]:
    rows = bench.size(MEMORY_ROWS)
    tenth, whole = (
        peak_megabytes(commands.pipe(bench.model, bench.input_file(count)))
        for count in (rows // 10, rows)
    )
    figures = f"{whole:,.0f} MB", f"a tenth of the rows: {tenth:,.0f} MB", f"{whole / tenth:.2f}×"
    yield Line("Peak memory of the pipe", f"{rows:,} rows, ever new words", *figures)


def _inputs(bench: Bench) -> Iterator[tuple[str, int, str]]:
    """Each input's length of segment, number of rows and description."""
    for length, sentences in product(LENGTHS, (SMALL, LARGE)):
        rows = bench.size(sentences // LONG_SENTENCES if length == "long" else sentences)
        sample = bench.fields(islice(bench.text(length), rows))
        yield length, rows, f"{rows:,} rows, {_describe(length, sample)}"


def _describe(length: str, rows: list[list[str]]) -> str:
    return f"{length} ({fmean(len(source.split()) for source, *_ in rows):.0f} words)"
