"""`make quality`: what choosing gains over the best engine, on rows that training never saw.

Each set is cut into five blocks of consecutive rows, so that a document is not on both sides. Each
block is chosen by a model trained on the other four, and all the choices are scored together,
against the engine that was best in hindsight.
"""

import argparse
import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.commands import report
from benchmarks.peers import consensus, most_fluent
from benchmarks.rows import Row, read, write
from benchmarks.sets import BenchmarkSet, load
from selector import Selector
from selector.arrays import Floats, Ints
from selector.choice import BEST_ENGINE, MODEL, Choice
from selector.errors import DataError, UsageError
from training.commands.plan import make_plan
from training.commands.train import Job, train
from training.corpus.bias import weigh
from training.evaluation.scores import SELECTOR, Estimate, score_choices
from training.fit.confidence import unbeaten
from training.fit.model import pose
from training.fit.sample import metric_of
from training.fit.stage import fit_stage
from training.report.calibration import calibration_bins, calibration_error
from training.settings import PAPER, PRESETS, SYNTAX, Settings
from training.targets.labels import Schedule, anneal, selected
from training.targets.metrics import METRICS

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

    def files(self, rows: Sequence[Row], scratch: Path) -> tuple[list[Path], list[Path]]:
        """Writes `rows` and the memory as training takes them."""
        data = write(scratch / "data.tsv", rows, ["source", *self.task.engines, "reference"])
        return [data], [_memory_for(self.task, self.memory, scratch)] if self.memory else []

    def train(self, rows: Sequence[Row], given: Given, scratch: Path) -> None:
        """Trains into `scratch / "model"`."""
        task, (data, memory) = self.task, self.files(rows, scratch)
        languages = {"source_lang": task.source_lang, "target_lang": task.target_lang}
        train(Job(data, scratch / "model", memory), {"engines": task.engines, **languages, **given})


@dataclass(frozen=True)
class Result:
    task: BenchmarkSet
    chooser: str
    best_engine: float  # Its BLEU.
    bleu: Estimate  # The gain, as is the next.
    chrf: float
    calibration_error: float | None


def held_out_choices(trial: Trial, given: Given) -> Iterator[Choice]:
    rows, columns = trial.rows, ["source", *trial.task.engines]
    for start, stop in pairwise(len(rows) * block // BLOCKS for block in range(BLOCKS + 1)):
        with TemporaryDirectory() as scratch:
            trial.train(rows[:start] + rows[stop:], given, Path(scratch))
            block = ([row[name] for name in columns] for row in rows[start:stop])
            yield from Selector.load(Path(scratch, "model")).choose_many(block)


def measure(trial: Trial, choosers: Mapping[str, Given], reranker: str = "") -> Iterator[Result]:
    """A result for each of `choosers`, then for chrF consensus and the model `reranker`."""
    task, engines = trial.task, trial.task.engines
    candidates = [[row[engine] for engine in engines] for row in trial.rows]
    references = [row["reference"] for row in trial.rows]
    bleu, chrf = (METRICS[name](task.target_lang) for name in ("bleu", "chrf"))
    words, characters = (metric.count(candidates, references) for metric in (bleu, chrf))
    oracle = anneal(words, bleu.merit, Schedule(), seed=0).labels
    gains = words @ bleu.gradient(selected(words, oracle).sum(axis=0))  # [rows, engines]

    def result(name: str, picks: Ints, error: float | None = None) -> Result:
        scores = score_choices(words, engines, {SELECTOR: picks}, bleu)
        best = engines.index(scores.best_engine)
        own, rival = chrf.score(np.array([selected(characters, picks), characters[:, best]]).sum(1))
        gain = scores[SELECTOR].gain
        logger.info(f"{task.name}, {name}: {gain.value:+.2f}")
        return Result(task, name, scores.engines[best].score.value, gain, own - rival, error)

    for name, given in choosers.items():
        choices = list(held_out_choices(trial, given))
        picks = np.array([engines.index(choice.engine) for choice in choices])
        yield result(name, picks, _calibration_error(choices, picks, gains))
    yield result(CONSENSUS, np.array(consensus(candidates)))
    if reranker:
        yield result(f"{reranker} alone", np.array(most_fluent(candidates, reranker)))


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
    if strangers := set(without) - (set(PRESETS[preset]) - {"surface"}):
        raise UsageError(f"{min(strangers)!r} is not a family that {preset} can do without.")
    gone = {*without, *(SYNTAX if preset != "paper" else ())}
    if "consensus" in gone:  # It is the n-gram evidence, through which the later families speak.
        gone |= set(PRESETS[preset]) - set(PAPER)
    return tuple(family for family in PRESETS[preset] if family not in gone)


def family_table(trials: Sequence[Trial], preset: str) -> str:
    """What each family adds, by cross-validation on each whole set."""
    usual = families_of(preset)
    variants = {"the usual ones": usual} | {
        family: families_of(preset, [family]) if family in usual else (*usual, family)
        for family in PRESETS[preset]
        if family != "surface"
    }
    base, *others = np.transpose([_variant_gains(each, preset, variants) for each in trials])
    lines: list[list[object]] = [["the usual ones", None, base.mean(), None, None]]
    for family, gains in zip(list(variants)[1:], others, strict=True):
        left_out = family in usual
        adds = base - gains if left_out else gains - base
        name = "all n-gram evidence" if family == "consensus" else family
        helped = f"{(adds > 0).sum()} of {len(trials)}"
        lines.append([name, "left out" if left_out else "added", gains.mean(), adds.mean(), helped])
    header = ["Family", "Change", "Mean BLEU gain", "The family adds", "Sets that it helps"]
    return tabulate(lines, header, "github", floatfmt="+.2f")


def _variant_gains(trial: Trial, preset: str, variants: Mapping[str, Sequence[str]]) -> list[float]:
    """The features are computed once, and each variant is fitted to its own part of them."""
    task = trial.task
    settings = Settings(task.engines, task.source_lang, task.target_lang, preset)
    settings = replace(settings, features=PRESETS[preset])
    with TemporaryDirectory() as scratch:
        plan = make_plan(settings, *trial.files(trial.rows, Path(scratch)))
    problem, _ = pose(plan, weigh(plan.corpus.examples, len(task.engines)))
    counts, metric, order = problem.sample.counts, metric_of(settings), plan.resources.families

    @cache
    def gain(families: tuple[str, ...]) -> float:
        with threadpool_limits(1):
            choices = fit_stage(problem, families).choices
        own = metric.score(selected(counts, choices).sum(axis=0))
        value = float(own - metric.score(counts.sum(axis=0)).max())
        logger.info(f"{task.name}, {','.join(families)}: {value:+.2f}")
        return value

    return [gain(tuple(f for f in order if f in each)) for each in variants.values()]


def _calibration_error(choices: Sequence[Choice], picks: Ints, gains: Floats) -> float:
    """Without the rows that a rule leaves no choice in, whose certainty would flatter it."""
    judged = np.array([choice.reason in (MODEL, BEST_ENGINE) for choice in choices])
    confidence = np.array([choice.confidence for choice in choices])[judged]
    right = selected(unbeaten(gains), picks)[judged]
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
    trials = [
        Trial(task, read(task.path)[: args.rows], args.memory)
        for task in tasks
        if task.kind != "edits"
    ]
    if args.families:
        return family_table(trials, args.presets[0])
    choosers: dict[str, Given] = {
        name: {"preset": name, "features": families_of(name, args.without) if args.without else ()}
        for name in args.presets
    }
    return tables(
        [result for trial in trials for result in measure(trial, choosers, args.reranker)]
    )


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    add, listed = parser.add_argument, lambda text: text.split(",")
    add("sets", nargs="?", type=Path, default="data", help="the folder (default: %(default)s)")
    add("names", nargs="*", help="sets or kinds of set (default: all with references alone)")
    add("--presets", type=listed, default="fast,paper", metavar="A,B", help="default: %(default)s")
    add("--memory", type=Path, metavar="FILE", help="a TSV file with a column per language code")
    add("--reranker", default="", metavar="NAME", help="also a causal model alone; needs torch")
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
