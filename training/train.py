"""One training run: read, fit, measure, and publish if that is safe."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from selector import Selector, __version__
from selector.arrays import Floats
from selector.errors import ModelError, UsageError
from selector.model.manifest import NAME, Manifest, read_manifest
from selector.model.parts import file_name
from training.corpus.assemble import assemble
from training.corpus.bias import weigh
from training.corpus.checks import check_alignment, check_size
from training.corpus.example import Corpus
from training.evaluate import choices_of
from training.export import package
from training.fit.model import fit_model
from training.fit.sample import label, metric_of
from training.gate import compare_models
from training.publish import PREVIOUS, in_place, locked, publish
from training.report import write_report
from training.report.facts import gather_facts
from training.resources import Resources, find_resources
from training.scores import BEST_POSSIBLE, SELECTOR, Scores, score_choices
from training.seen import forgotten
from training.settings import Settings
from training.verdict import verdict

_BALANCE_ROWS = 5000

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
        current, old = in_place(job.folder), _model_in_place(job)
        settings = (Settings.of(current) if current else Settings()).updated(given)
        rival = _rival(job, old, settings)
        corpus = assemble(job.data, settings.wanted, job.memory, job.logs)
        for note in corpus.notes:
            logger.info(note)
        check_size(corpus)
        check_alignment(corpus)
        resources = find_resources(settings)
        fingerprint = _fingerprint(corpus, settings, resources)
        if old and not job.force and (why := _nothing_to_do(job.folder, old.manifest, fingerprint)):
            return Outcome(True, [why])
        for note in resources.notes:
            logger.info(note)
        # A model that does not load is no use to roll back to.
        previous = current if old else None
        return _fit_and_publish(
            job, corpus, settings, resources, fingerprint, rival, previous, report
        )


def _fit_and_publish(
    job: Job,
    corpus: Corpus,
    settings: Settings,
    resources: Resources,
    fingerprint: str,
    rival: Selector | None,
    previous: Manifest | None,
    report: Path,
) -> Outcome:
    weights = weigh(corpus.examples, len(settings.engines))
    shares = _shares(rival, corpus) if rival and not weights.unbiased else None
    fitted = fit_model(corpus, weights, settings, resources, shares)

    sample, scores = fitted.problem.sample, None
    best = fitted.problem.folds[-1].labels
    if settings.labels != "anneal":
        best = label(sample, replace(settings, labels="anneal"))
    if weights.unbiased:
        choices = {SELECTOR: fitted.choices, BEST_POSSIBLE: best.best}
        scores = score_choices(
            sample.weighted_counts, settings.engines, choices, metric_of(settings)
        )
    sentences = verdict(fitted, scores, corpus, weights)
    comparison = rival and compare_models(fitted, scores, rival, job.folder)
    refused = bool(comparison and comparison.worse and not job.force)
    if comparison:
        sentences.append(comparison.sentence)
    if refused:
        sentences.append("That is worse, so the model in place stays; --force would replace it.")
    if rival and (lost := forgotten(rival, job.folder, corpus)):
        sentences.append(
            f"The earlier model learned from {lost:,} sources that are missing now: "
            "--data and --memory take the whole history, not only what is new."
        )

    # The report comes first: if it cannot be written, the run fails with nothing changed.
    facts = gather_facts(fitted, scores, best.curve, sentences, corpus.notes, not refused)
    page = write_report(facts, report)
    if not refused:
        built = package(fitted, corpus, scores, fingerprint)
        built = replace(built, manifest=replace(built.manifest, notice=job.notice))
        publish(job.folder, built, previous)
    return Outcome(not refused, [*sentences, f"The report is {page}."], scores)


def _model_in_place(job: Job) -> Selector | None:
    if not (job.folder / NAME).exists():
        return None
    try:
        quiet = replace(read_manifest(job.folder / NAME), unknowns={}, notice="")
        return Selector(job.folder, quiet)
    except ModelError as error:
        if job.force:
            return None
        raise ModelError(f"{error}; training replaces it only with --force") from error


def _rival(job: Job, old: Selector | None, settings: Settings) -> Selector | None:
    """The model that the new one must match, if there is one."""
    if old is None:
        return None
    if Settings.of(old.manifest).trial:
        if not settings.trial:
            logger.info(
                "The model in place is a trial, so this one need not beat it. Training from "
                f"{settings.source_lang} to {settings.target_lang}; --source-lang and "
                "--target-lang name other languages."
            )
        return None
    if settings.is_same_task(old.manifest) and not settings.trial:
        return old
    if job.force:
        return None
    what = "is no trial" if settings.trial else "is for other engines or languages"
    raise UsageError(
        f"the model in {job.folder} {what}; name another --model, or replace it with --force"
    )


def _report_folder(job: Job) -> Path:
    folder = job.folder.resolve()
    if job.report and job.report.resolve().is_relative_to(folder):
        raise UsageError("the report quotes sentences, so --report must be outside --model")
    beside = job.folder if job.folder.name not in ("", "..") else folder
    return job.report or beside.with_name(f"{beside.name}-report")


def _nothing_to_do(folder: Path, current: Manifest, fingerprint: str) -> str | None:
    if current.fingerprint == fingerprint:
        return "The data and settings are unchanged, so the model is up to date."
    previous = in_place(folder, PREVIOUS)
    if previous and previous.withdrawn and previous.fingerprint == fingerprint:
        return "The model for this data was rolled back, so it stays so; --force would restore it."
    return None


def _shares(model: Selector, corpus: Corpus) -> Floats:
    """[engines]: how often the model takes each, where the rules leave a choice."""
    examples = [each for each in corpus.examples if each.is_open]
    choices = choices_of(model, examples[:: -(-len(examples) // _BALANCE_ROWS)])
    return np.bincount(choices, minlength=len(model.engines)) / len(choices)


def _fingerprint(corpus: Corpus, settings: Settings, resources: Resources) -> str:
    """Of the content, so that it does not matter how the files are named or saved."""
    digest = hashlib.sha256(json.dumps([__version__, asdict(settings)]).encode())
    for each in corpus.examples:
        facts = each.row, each.reference, each.edited_from, each.propensity, each.document
        digest.update(json.dumps(facts).encode())
    for translation in corpus.memory:
        digest.update(json.dumps(translation).encode())
    for name, part in resources.parts_of(tuple(resources.families)).items():
        if isinstance(part, Path):
            with part.open("rb") as file:
                digest.update(file_name(name, file).encode())
    return digest.hexdigest()
