"""`make quality`: what choosing gains over the best engine, on rows that training never saw.

Each set is cut into five blocks of consecutive rows, so that a document is not on both sides. Each
block is chosen by a model trained on the other four, and all the choices are scored together,
against the engine that was best in hindsight. Intervals resample runs of rows, as training's do.
"""

import argparse
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from tabulate import tabulate

from benchmarks.commands import report
from benchmarks.peers import consensus, most_fluent, most_similar
from benchmarks.rows import Row, read, write
from benchmarks.sets import BenchmarkSet, load
from benchmarks.targets import target_of
from selector import Selector
from selector.arrays import Ints
from selector.choice import BEST_ENGINE, MODEL, Choice
from selector.errors import DataError, UsageError
from selector.features import FAMILIES
from selector.model import general
from training.commands.plan import make_plan
from training.commands.train import Job, train
from training.evaluation import cross_validation as cv
from training.evaluation.scores import SELECTOR, score_choices
from training.features.training_set import prepare
from training.parallel import in_parallel
from training.report.calibration import calibration_bins, calibration_error
from training.settings import PRESETS, Settings
from training.targets import Target
from training.targets.anneal import selected
from training.targets.significance import Estimate, paired_test

BLOCKS = 5
CONSENSUS = "chrF consensus"

Given = dict[str, object]  # Settings for training.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trial:
    """A set as it is measured."""

    task: BenchmarkSet
    rows: list[Row]
    memory: Path | None = None  # Earlier translations, in columns named by language code.

    @cached_property
    def target(self) -> Target:
        return target_of(self.task, self.rows)

    def files(self, rows: Sequence[Row], scratch: Path) -> tuple[list[Path], list[Path]]:
        """Writes `rows` and the memory as training takes them."""
        data = write(scratch / "data.tsv", rows, ["source", *self.task.engines, "reference"])
        return [data], [_memory_for(self.task, self.memory, scratch)] if self.memory else []

    def train(self, rows: Sequence[Row], given: Given, scratch: Path) -> None:
        """Trains into `scratch / "model"`."""
        task, (data, memory) = self.task, self.files(rows, scratch)
        languages = {"source_lang": task.source_lang, "target_lang": task.target_lang}
        train(Job(data, scratch / "model", memory), {"engines": task.engines, **languages, **given})


Chooser = Callable[[Trial], Iterable[Choice]]
Peer = Callable[[list[list[str]]], list[int]]  # From sources with their candidates, to an index.


@dataclass(frozen=True)
class Result:
    task: BenchmarkSet
    chooser: str
    best_engine: float  # Its BLEU.
    bleu: Estimate  # The gain, as is the next.
    chrf: float
    calibration_error: float | None


def held_out_choices(trial: Trial, given: Given, most: int | None = None) -> Iterator[Choice]:
    """Each model is trained on the other blocks, or on only the `most` rows after its own."""
    rows = trial.rows
    for start, stop in pairwise(len(rows) * block // BLOCKS for block in range(BLOCKS + 1)):
        with TemporaryDirectory() as scratch:
            others = (rows[stop:] + rows[:start])[:most] if most else rows[:start] + rows[stop:]
            trial.train(others, given, Path(scratch))
            yield from Selector.load(Path(scratch, "model")).choose_many(rows[start:stop])


def untrained_choices(trial: Trial, prefer: bool = False) -> Iterator[Choice]:
    """The general model's. With `prefer` it is told the best engine."""
    task = trial.task
    return Selector.load(
        general.FOLDER,
        engines=task.engines,
        source_lang=task.source_lang,
        target_lang=task.target_lang,
        prefer=task.engines[trial.target.ranking[0]] if prefer else None,
    ).choose_many(trial.rows)


def measure(
    trial: Trial, choosers: Mapping[str, Chooser], peers: Mapping[str, Peer] = {}
) -> Iterator[Result]:
    """A result for each of `choosers` and `peers`, and among three or more for chrF consensus."""
    task, engines, target = trial.task, trial.task.engines, trial.target
    chrf, best = target_of(task, trial.rows, "chrf"), int(target.ranking[0])

    def result(name: str, picks: Ints, error: float | None = None) -> Result:
        scores = score_choices(target, engines, {SELECTOR: picks})
        gain, in_chrf = scores[SELECTOR].gain, paired_test(chrf, picks, best).value
        logger.info(f"{task.name}, {name}: {gain.value:+.2f}")
        return Result(task, name, scores.engines[best].score.value, gain, in_chrf, error)

    for name, chooser in choosers.items():
        choices = list(chooser(trial))
        picks = np.array([engines.index(choice.engine) for choice in choices])
        yield result(name, picks, _calibration_error(choices, picks, target))
    texts = [[row[name] for name in ("source", *engines)] for row in trial.rows]
    if len(engines) > 2:
        yield result(CONSENSUS, np.array(consensus([row[1:] for row in texts])))
    for name, peer in peers.items():
        yield result(name, np.array(peer(texts)))


def tables(results: Sequence[Result]) -> str:
    """One line for each set and chooser; then the means for each kind of set."""
    lines, groups = [], dict[tuple[str, str], list[Result]]()
    for each in results:
        gain = "{:+.2f} ({:+.2f} to {:+.2f})".format(*each.bleu)
        figures = each.best_engine, each.chooser, gain, each.chrf, each.calibration_error
        lines.append([each.task.name, *figures])
        groups.setdefault((each.task.kind, each.chooser), []).append(each)
    means = []
    for (kind, chooser), group in groups.items():
        bleu, chrf = [each.bleu.value for each in group], [each.chrf for each in group]
        errors = [each.calibration_error for each in group if each.calibration_error is not None]
        error = fmean(errors) if errors else None
        means.append([kind, len(group), chooser, fmean(bleu), min(bleu), fmean(chrf), error])
    last, formats = ["chrF gain", "Calibration error"], ["+.2f", ".3f"]
    by_set = ["Set", "Best engine", "Chooser", "BLEU gain (95%)", *last]
    by_kind = ["Kind", "Sets", "Chooser", "Mean BLEU gain", "Worst", *last]
    return "\n\n".join(
        [
            tabulate(lines, by_set, "github", floatfmt=["", ".2f", "", "", *formats]),
            tabulate(means, by_kind, "github", floatfmt=["", "", "", "+.2f", "+.2f", *formats]),
        ]
    )


def families_of(preset: str, without: Sequence[str] = ()) -> tuple[str, ...]:
    """A preset's usual families for `--features`, which would keep syntax even where it loses."""
    if strangers := set(without) - (set(PRESETS[preset].families) - {"surface"}):
        raise UsageError(f"{min(strangers)!r} is not a family that {preset} can do without.")
    gone = {
        *without,
        *(name for name, each in FAMILIES.items() if each.optional and PRESETS[preset].tuned),
    }
    if "consensus" in gone:  # It is the n-gram confidence, through which the later families speak.
        gone |= set(PRESETS[preset].families) - set(PRESETS["paper"].families)
    return tuple(family for family in PRESETS[preset].families if family not in gone)


def family_table(trials: Sequence[Trial], preset: str) -> str:
    """What each family adds, by cross-validation on each whole set."""
    usual = families_of(preset)
    variants = {"the usual ones": usual} | {
        family: families_of(preset, [family]) if family in usual else (*usual, family)
        for family in PRESETS[preset].families
        if family != "surface"
    }
    base, *others = np.transpose([_variant_gains(each, preset, variants) for each in trials])
    lines: list[list[object]] = [["the usual ones", None, base.mean(), None, None]]
    for family, gains in zip(list(variants)[1:], others, strict=True):
        left_out = family in usual
        adds = base - gains if left_out else gains - base
        name = "all n-gram confidence" if family == "consensus" else family
        helped = f"{(adds > 0).sum()} of {len(trials)}"
        lines.append([name, "left out" if left_out else "added", gains.mean(), adds.mean(), helped])
    header = ["Family", "Change", "Mean BLEU gain", "The family adds", "Sets that it helps"]
    return tabulate(lines, header, "github", floatfmt="+.2f")


def _variant_gains(trial: Trial, preset: str, variants: Mapping[str, Sequence[str]]) -> list[float]:
    """The rows are prepared once, and each variant is cross-validated with its own families."""
    task = trial.task
    settings = Settings(task.engines, task.source_lang, task.target_lang, preset)
    settings = replace(settings, features=PRESETS[preset].families)
    with TemporaryDirectory() as scratch:
        plan = make_plan(settings, *trial.files(trial.rows, Path(scratch)))
    data, every = prepare(plan.corpus, plan.settings, plan.families), plan.families

    @cache
    def gain(names: tuple[str, ...]) -> float:
        own = replace(data, families=replace(every, names=list(names)))
        parts = in_parallel(partial(cv.run_fold, own), cv.folds(own, every_block=True), "Folds")
        found = cv.Predictions.join(parts)
        target = data.as_given[found.rows]
        value = paired_test(target, found.engine, int(target.ranking[0])).value
        logger.info(f"{task.name}, {','.join(names)}: {value:+.2f}")
        return value

    return [gain(tuple(f for f in every.names if f in each)) for each in variants.values()]


def _calibration_error(choices: Sequence[Choice], picks: Ints, target: Target) -> float:
    """Without the rows that a rule leaves no choice in, whose certainty would flatter it."""
    is_open = np.array([choice.reason in (MODEL, BEST_ENGINE) for choice in choices])
    confidence = np.array([choice.confidence for choice in choices])[is_open]
    right = selected(target.unbeaten, picks)[is_open]
    return calibration_error(calibration_bins(confidence, right, np.ones(len(right))))


def _memory_for(task: BenchmarkSet, path: Path, scratch: Path) -> Path:
    rows = read(path)
    sides = {"source": task.source_lang, "reference": task.target_lang}
    columns = {name: lang for name, lang in sides.items() if rows and lang in rows[0]}
    if "reference" not in columns:
        raise DataError(f"{path} needs a column called {task.target_lang} for {task.name}.")
    renamed = ({name: row[lang] for name, lang in columns.items()} for row in rows)
    return write(scratch / "memory.tsv", renamed, list(columns))


def _run(args: argparse.Namespace) -> str:
    if strangers := set(args.presets) - PRESETS.keys():
        raise UsageError(f"There is no preset {min(strangers)!r}. Use: {', '.join(PRESETS)}.")
    tasks = load(args.sets, args.names)
    if args.names and any(task.kind == "edits" for task in tasks):
        raise UsageError("Post-edits are measured by `python -m benchmarks.edits`.")
    # The general model was fitted to the pool, so those sets are measured only on request.
    tasks = [task for task in tasks if args.names or task.kind not in ("edits", "pool")]
    trials = [Trial(task, read(task.path)[: args.rows], args.memory) for task in tasks]
    if args.families:
        return family_table(trials, args.presets[0])
    peers: dict[str, Peer] = {}
    if name := args.reranker:
        peers[f"{name} alone"] = lambda rows: most_fluent([row[1:] for row in rows], name)
    if args.encoder:
        peers[f"{args.encoder} alone"] = partial(most_similar, name=args.encoder)
    choosers = _choosers(args)
    return tables([result for trial in trials for result in measure(trial, choosers, peers)])


def _choosers(args: argparse.Namespace) -> dict[str, Chooser]:
    choosers: dict[str, Chooser] = {}
    if args.untrained or args.curve:
        choosers["general"] = untrained_choices
    if args.prefer:
        choosers["general, --prefer"] = partial(untrained_choices, prefer=True)
    for preset in args.presets if args.curve or not choosers else ():
        features = families_of(preset, args.without) if args.without else ()
        trained = partial(held_out_choices, given={"preset": preset, "features": features})
        choosers |= {f"{preset}, {most:,} rows": partial(trained, most=most) for most in args.curve}
        choosers[preset] = trained
    return choosers


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    add, listed = parser.add_argument, lambda text: text.split(",")
    add("sets", nargs="?", type=Path, default="data", help="the folder (default: data)")
    add("names", nargs="*", help="sets or kinds of set (default: all but edits and pool)")
    add("--presets", type=listed, default="fast,paper", metavar="A,B", help="default: %(default)s")
    add("--memory", type=Path, metavar="FILE", help="a TSV file with a column per language code")
    add("--reranker", default="", metavar="NAME", help="also a causal model alone; needs torch")
    add("--encoder", default="", metavar="NAME", help="also LaBSE's or such a cosine; needs torch")
    add("--untrained", action="store_true", help="the general model instead of the presets")
    add("--prefer", action="store_true", help="likewise, told to prefer each set's best engine")
    add("--curve", type=int, nargs="+", default=[], metavar="N", help="also train on 0 and N rows")
    add("--rows", type=int, metavar="N", help="only each set's first rows, for a trial run")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--without", type=listed, default=[], metavar="FAMILY,…", help="leave out these and syntax")
    add("--families", action="store_true", help="instead, what each adds to the first preset")
    args = parser.parse_intermixed_args(argv)
    logging.basicConfig(format="%(message)s")
    logger.setLevel(logging.INFO)
    return report(map(_run, [args]))


if __name__ == "__main__":
    sys.exit(main())
