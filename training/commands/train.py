"""One training run: read, fit, measure, and publish if that is safe."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from selector.errors import UsageError
from training.commands.plan import make_plan
from training.corpus.bias import weigh
from training.deploy.deployed import Incumbent
from training.deploy.gate import judge
from training.deploy.publish import in_place, locked, publish
from training.evaluation.scores import BEST_POSSIBLE, SELECTOR, Scores, score_choices
from training.fit.export import package
from training.fit.model import Fitted, fit_model
from training.fit.sample import label, metric_of
from training.report import write_report
from training.report.facts import gather_facts
from training.report.summary import verdict
from training.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    data: Sequence[Path]
    folder: Path
    memory: Sequence[Path] = ()
    logs: Sequence[Path] = ()
    report: Path | None = None  # By default beside the model's folder.
    force: bool = False
    notice: str = ""


@dataclass(frozen=True)
class Outcome:
    in_use: bool  # Whether the model in the folder is now the one for this data.
    sentences: list[str]
    scores: Scores | None = None


def train(job: Job, given: dict[str, object]) -> Outcome:
    """`given` are the `Settings` that the user named. The model in place supplies the others."""
    report = _report_folder(job)
    if not job.folder.exists():
        Settings().updated(given)  # Bad usage should leave no folder behind.
    with locked(job.folder):
        # Even a model that no longer loads can say how it was trained.
        current, old = in_place(job.folder), Incumbent.of(job.folder, job.force)
        settings = (Settings.of(current) if current else Settings()).updated(given)
        rival = old if old and old.is_rival(settings, job.force) else None
        plan = make_plan(settings, job.data, job.memory, job.logs)
        if old and not job.force and (why := old.reason_to_stay(plan.fingerprint)):
            return Outcome(True, [why])
        for note in plan.resources.notes:
            logger.info(note)

        weights = weigh(plan.corpus.examples, len(settings.engines))
        shares = rival.shares(plan.corpus) if rival and not weights.unbiased else None
        fitted = fit_model(plan, weights, shares)
        scores, curve = _measure(fitted)
        accepted, remarks = judge(fitted, scores, plan.corpus, rival, job.force)
        sentences = [*verdict(fitted, scores, plan.corpus, weights), *remarks]

        # The report comes first: if it cannot be written, the run fails with nothing changed.
        facts = gather_facts(fitted, scores, curve, sentences, plan.corpus.notes, accepted)
        page = write_report(facts, report)
        if accepted:
            built = package(fitted, plan, scores, job.notice)
            publish(job.folder, built, old.manifest if old else None)
        return Outcome(accepted, [*sentences, f"The report is {page}."], scores)


def _measure(fitted: Fitted) -> tuple[Scores | None, list[float]]:
    """The held-out scores if the rows are unbiased, and the annealing curve."""
    sample, settings = fitted.problem.sample, fitted.problem.settings
    labels = fitted.problem.folds[-1].labels
    if settings.labels != "anneal":
        labels = label(sample, replace(settings, labels="anneal"))
    if not fitted.problem.unbiased:
        return None, labels.curve
    choices = {SELECTOR: fitted.choices, BEST_POSSIBLE: labels.best}
    counts, metric = sample.weighted_counts, metric_of(settings)
    return score_choices(counts, settings.engines, choices, metric), labels.curve


def _report_folder(job: Job) -> Path:
    folder = job.folder.resolve()
    if job.report and job.report.resolve().is_relative_to(folder):
        raise UsageError("the report quotes sentences, so --report must be outside --model")
    beside = job.folder if job.folder.name not in ("", "..") else folder
    return job.report or beside.with_name(f"{beside.name}-report")
