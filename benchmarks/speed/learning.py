"""Training, and the annealing within it."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.commands import python
from benchmarks.rows import write
from benchmarks.speed.bench import Bench, Line, by_time
from benchmarks.speed.meters import command_seconds, cpu_clock, in_turns, peak_megabytes, seconds
from benchmarks.speed.text import endless, recombined
from selector.arrays import Floats
from training.settings import Schedule
from training.targets.anneal import anneal
from training.targets.metrics import METRICS

ANNEALED_ROWS = 1_000_000
COUNTED_SHARE = 100  # sacrebleu counts one row in so many. Its time is linear in the rows.
SCALE_ROWS, MEMORY_PER_ROW = 100_000, 5


def annealing(bench: Bench) -> Iterator[Line]:
    """The annealer sees only counts, so its rows are drawn from those that were counted."""
    bleu, text = METRICS["bleu"](bench.task.target_lang), bench.text()
    part = max(1, round(ANNEALED_ROWS * bench.scale) // COUNTED_SHARE)
    rows, counted = part * COUNTED_SHARE, list[Floats]()

    def count() -> float:
        own = list(islice(text, part))
        candidates = [fields[1:] for fields in bench.fields(own)]
        references = [row["reference"] for row in own]
        return COUNTED_SHARE * seconds(lambda: counted.append(bleu.count(candidates, references)))

    def search() -> float:
        counts = np.random.default_rng(0).choice(np.concatenate(counted), rows)
        return seconds(lambda: anneal(counts, bleu.objective, Schedule(), seed=0))

    theirs, ours = in_turns(bench.runs, count, search)
    peer = f"sacrebleu counting them, scaled from {part:,}"
    yield by_time("Annealing", f"{rows:,} rows", ours, peer, theirs)


def training(bench: Bench) -> Iterator[Line]:
    """The script neither tunes nor cross-validates. Both are charged for their imports."""
    imports = python("-c", "import sacrebleu, sacremoses, sklearn.pipeline, sklearn.svm")

    def ours() -> float:
        with TemporaryDirectory() as folder:
            return command_seconds(bench.training(bench.training_rows, Path(folder, "model")))

    script = partial(seconds, bench.train_plain_script), partial(command_seconds, imports)
    own, *theirs = in_turns(bench.runs, ours, *script)
    label = f"{len(bench.training_rows):,} rows"
    yield by_time("Training", label, own, "plain script", sum(theirs))


def scale(bench: Bench) -> Iterator[Line]:
    """One run of each size, since the larger takes long."""

    def train(rows: int) -> tuple[float, float]:
        text = recombined(endless([*bench.training_rows, *bench.unseen_rows]))
        memory = bench.scratch / "memory.tsv"
        command = bench.training(islice(text, rows), bench.scratch / str(rows), "--memory", memory)
        write(memory, islice(text, MEMORY_PER_ROW * rows), ["source", "reference"])
        start = cpu_clock()
        peak = peak_megabytes(command)
        return cpu_clock() - start, peak

    rows = bench.size(SCALE_ROWS)
    (few_seconds, few_peak), (all_seconds, peak) = train(rows // 10), train(rows)
    label = f"{rows:,} rows, {MEMORY_PER_ROW * rows:,} of memory"
    yield by_time("Training at scale", label, all_seconds, "a tenth of both", few_seconds)
    figures = f"{peak:,.0f} MB", f"a tenth of both: {few_peak:,.0f} MB", f"{peak / few_peak:.2f}×"
    yield Line("Its peak memory", label, *figures)
