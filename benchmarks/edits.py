"""Whether retraining on post-edits escapes from a model that favours the weaker engine.

Each round chooses for new rows, looks up the post-edit of whichever output was shown, and retrains,
all through the real commands. Every model is scored on the set's last fifth, against independent
references that no training sees.
"""

import argparse
import logging
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tabulate import tabulate

from benchmarks.commands import pipe, report, run, training
from benchmarks.rows import Row, read, write
from benchmarks.sets import BenchmarkSet, load
from benchmarks.targets import target_of
from selector.errors import DataError
from training.commands.cli import WORSE
from training.evaluation.scores import SELECTOR, score_choices
from training.targets.significance import Estimate

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Round:
    post_edits: int  # In the whole history.
    published: bool
    stronger: str
    share: float  # Of the scored rows, for which the stronger engine was chosen.
    gain: Estimate  # In BLEU, over the stronger engine.


def find_set(folder: Path) -> BenchmarkSet:
    for task in load(folder, []):
        if task.kind == "edits":
            return task
    raise DataError(
        f"{folder} has no set of kind `edits`, such as qt21-en-de, and `make data` fetches none. "
        "List one in its index.json, with the columns source, reference, ENGINE and ENGINE_edited."
    )


def play(
    task: BenchmarkSet, rows: Sequence[Row], rounds: int, explore: float, scratch: Path
) -> Iterator[Round]:
    """The starting model, then the one in use after each round."""
    engines, columns = task.engines, ["source", *task.engines]
    model, log, cut = scratch / "model", scratch / "log.jsonl", len(rows) * 4 // 5
    edges = (cut * part // (rounds + 1) for part in range(rounds + 2))
    first, *later = (rows[start:stop] for start, stop in pairwise(edges))
    target = target_of(task, scored := rows[cut:])
    stronger, *_, weaker = (engines[engine] for engine in target.ranking)

    def shown(part: Sequence[Row], *options: object) -> list[str]:
        path = write(scratch / "rows.tsv", part, columns, header=False)
        lines = run(pipe(model, path, "--output", "tsv", *options)).stdout.split(b"\n")[:-1]
        return [line.partition(b"\t")[0].decode() for line in lines]

    def train(post_edits: int, *options: object) -> Round:
        status = run(training(task, model, *options), accept=(0, WORSE)).returncode
        names = shown(scored)
        picks = np.array([engines.index(name) for name in names])
        gain = score_choices(target, engines, {SELECTOR: picks})[SELECTOR].gain
        logger.info(f"{post_edits:,} post-edits, exploring {explore:g}: {gain.value:+.2f}")
        return Round(post_edits, not status, stronger, names.count(stronger) / len(names), gain)

    # The mistake that starts it: post-edits of the weaker engine are passed off as references.
    mistaken = [{**row, "reference": row[f"{weaker}_edited"]} for row in first]
    done = len(first)
    data = write(scratch / "first.tsv", mistaken, [*columns, "reference"])
    yield train(done, "--data", data, "--force")  # Training might notice, and refuse them.

    owned = ({**row, "post_edit": row["reference"], "edited_from": weaker} for row in mistaken)
    history = [write(scratch / "0.tsv", owned, [*columns, "post_edit", "edited_from"])]
    for number, part in enumerate(later, 1):
        edited = zip(part, shown(part, "--log", log, "--explore", explore), strict=True)
        # As a translation tool exports them: without the candidates, which only the log has.
        export = ({**row, "post_edit": row[f"{engine}_edited"]} for row, engine in edited)
        history.append(write(scratch / f"{number}.tsv", export, ["source", "post_edit"]))
        done += len(part)
        yield train(done, "--data", *history, "--log", log)


def table(rounds: Sequence[Round]) -> str:
    lines = [
        [
            number or "start",
            f"{each.post_edits:,}",
            "published" if each.published else "refused",
            f"{each.share:.0%}",
            "{:+.2f} ({:+.2f} to {:+.2f})".format(*each.gain),
        ]
        for number, each in enumerate(rounds)
    ]
    name = rounds[0].stronger
    header = ["Round", "Post-edits", "New model", f"Takes {name}", f"BLEU gain over {name} (95%)"]
    return tabulate(lines, header, "github", disable_numparse=True)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.edits", description=__doc__)
    add = parser.add_argument
    add("sets", nargs="?", type=Path, default="data", help="the folder (default: %(default)s)")
    add("--explore", type=float, nargs="+", default=[0.1], metavar="RATE", help="default: 0.1")
    add("--rounds", type=int, default=5, metavar="N", help="default: %(default)s")
    add("--rows", type=int, metavar="N", help="only the set's first rows, for a trial run")
    args = parser.parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logger.setLevel(logging.INFO)
    return report(_tables(args))


def _tables(args: argparse.Namespace) -> Iterator[str]:
    task = find_set(args.sets)
    rows = read(task.path)[: args.rows]
    for rate in args.explore:
        with TemporaryDirectory() as scratch:
            rounds = list(play(task, rows, args.rounds, rate, Path(scratch)))
        yield f"{task.path.stem}, --explore {rate:g}\n\n{table(rounds)}\n"


if __name__ == "__main__":
    sys.exit(main())
