"""Times the selector beside its peers, on text that the model has not seen and no repeated row.

Times are CPU time on one core, but by the wall clock for `start` and `jobs`. Each is the median of
several runs, taken in turns with the peer's; `memory` and `scale` run once at each size.
"""

import argparse
import logging
import os
import platform
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from benchmarks.commands import report
from benchmarks.rows import read
from benchmarks.sets import load
from benchmarks.speed import learning, other_text, serving
from benchmarks.speed.bench import Bench, Line
from benchmarks.speed.meters import one_core
from selector import Selector
from selector.errors import UsageError
from training.settings import PRESETS

MEASURES: dict[str, Callable[[Bench], Iterator[Line]]] = {
    "pipe": serving.pipe,
    "real": serving.real,
    "documents": serving.documents,
    "paragraphs": other_text.paragraphs,
    "strings": other_text.strings,
    "many": serving.many,
    "po": serving.catalogues,
    "choose": serving.one,
    "start": serving.start,
    "jobs": serving.jobs,
    "memory": serving.memory,
    "anneal": learning.annealing,
    "train": learning.training,
    "scale": learning.scale,
}
_ONCE = "anneal", "paragraphs", "strings"  # They are the same for every preset.

logger = logging.getLogger(__name__)


def table(bench: Bench, measures: Sequence[str]) -> str:
    lines = []
    for name in measures:
        with nullcontext() if name == "jobs" else one_core():
            for line in MEASURES[name](bench):
                logger.info(" | ".join(line))
                lines.append(line)
    title = f"Preset `{bench.preset}`"
    if (folder := bench.scratch / "model").exists():
        model = Selector.load(folder).manifest
        title += f", with {', '.join(model.families)}" + ("" if model.ranker else ", on one engine")
    return f"{title}\n\n{tabulate(lines, list(map(str.title, Line._fields)), 'github')}\n"


def _tables(args: argparse.Namespace) -> Iterator[str]:
    task, unseen = (load(args.sets, [name])[0] for name in (args.train_on, args.time_on))
    if (task.engines, task.target_lang) != (unseen.engines, unseen.target_lang):
        raise UsageError(f"{unseen.name} needs the engines and target language of {task.name}.")
    training_rows = read(task.path)[: args.rows]
    seen = {row["reference"] for row in training_rows}
    if not (rows := [row for row in read(unseen.path) if row["reference"] not in seen]):
        raise UsageError(f"{unseen.name} has only the text of {task.name}. Name another.")
    yield (
        f"Trained on {task.name}, timed on {unseen.name}; median of {args.runs}; "
        f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores.\n"
    )
    for preset in args.presets:
        measures = [each for each in args.only if each not in _ONCE or preset == args.presets[0]]
        if preset == "best" and not find_spec("torch"):
            yield "Preset `best` is not timed: training it needs the `train-best` extra.\n"
        elif measures:
            with TemporaryDirectory() as scratch:
                options = args.runs, args.scale, args.readers or args.sets / "readers"
                bench = Bench(task, training_rows, rows, preset, Path(scratch), *options)
                yield table(bench, measures)


def _among(known: Sequence[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        if set(listed := text.split(",")) - set(known):
            raise argparse.ArgumentTypeError(f"expected some of {','.join(known)}")
        return listed

    return names


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add, usual = parser.add_argument, [name for name in MEASURES if name != "scale"]
    add("sets", nargs="?", type=Path, default="data", help="the folder (default: %(default)s)")
    add("--readers", type=Path, metavar="DIR", help="the judged sets (default: SETS/readers)")
    add("--presets", type=_among([*PRESETS]), default="fast,paper,best", help="default: all")
    add("--only", type=_among([*MEASURES]), default=usual, help=f"scale, or {','.join(usual)}")
    add("--train-on", default="wmt08-de-en", metavar="SET", help="default: %(default)s")
    add("--time-on", default="wmt11-de-en", metavar="SET", help="default: %(default)s")
    add("--runs", type=int, default=3, metavar="N", help="default: %(default)s")
    add("--scale", type=float, default=1, metavar="F", help="shrink every input, for a trial run")
    add("--rows", type=int, metavar="N", help="train on only the first rows, likewise")
    args = parser.parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logger.setLevel(logging.INFO)
    os.environ["RAYON_NUM_THREADS"] = "1"  # For fastchrf.
    return report(_tables(args))


if __name__ == "__main__":
    sys.exit(main())
