"""`selector-train train`: read, fit, evaluate, decide, publish and report."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path

from training.commands import Refusal
from training.commands.plan import Plan, first_settings, make_plan
from training.corpus.example import Example
from training.corpus.validation import check_plausibility
from training.deploy import gate
from training.deploy.deployed import Deployed, Rival
from training.deploy.guard import never_worse
from training.deploy.package import to_files, with_provenance
from training.deploy.publish import in_place, locked, note_refusal, publish
from training.deploy.swapped import swapped_columns
from training.evaluation.cross_validation import fit_with_folds
from training.evaluation.measure import evaluate
from training.features.training_set import prepare
from training.report.facts import gather_facts
from training.report.files import Reports
from training.report.summary import list_faults, summarise
from training.settings import Settings


@dataclass(frozen=True)
class Job:
    data: Sequence[Path]
    folder: Path
    memory: Sequence[Path] = ()
    logs: Sequence[Path] = ()
    report: Path | None = None  # By default beside the model's folder.
    force: bool = False


def run(args: Namespace) -> str:
    return train(
        Job(args.data, args.model, args.memory, args.log, args.report, args.force), vars(args)
    )


def train(job: Job, given: dict[str, object]) -> str:
    """`given` are the `Settings` that the user named. The deployed model supplies the others."""
    reports = Reports.of(job.folder, job.report)
    if not job.folder.exists():
        _settings(job, given)  # Bad usage should leave no folder behind.
    with locked(job.folder), reports.following(job.folder):
        settings = _settings(job, given)
        deployed = Deployed.of(job.folder, settings, job.force)
        plan = make_plan(settings, job.data, job.memory, job.logs)
        if not job.force and (why := deployed.reason_to_stay(plan.fingerprint)):
            return why
        vouched = plan.corpus.examples if job.force else _validate(plan, deployed.rival)

        data = prepare(plan.corpus, settings, plan.families)
        fitted = fit_with_folds(data, deployed.selection_rates(data))
        new = never_worse(evaluate(fitted, data), data)
        decision = gate.decide(new, data, plan.corpus, deployed.rival, job.force)

        files = to_files(with_provenance(new, data, plan.corpus, plan.fingerprint, vouched))
        sentences = summarise(new, data, decision)
        facts = gather_facts(new, data, [*sentences, *plan.corpus.notes], decision.accepted)
        # The report is written first: if that fails, the run ends with nothing changed.
        page = reports.write(replace(facts, model=files.manifest.identity))
        if decision.accepted:
            publish(job.folder, files, deployed.manifest)
        elif deployed.manifest:
            note_refusal(job.folder, deployed.manifest, plan.fingerprint)
    table = f"{new.scores.table()}\n\n{new.scores.metric.signature}\n\n" if new.scores else ""
    text = table + "\n".join([*sentences, *list_faults(data), f"The report is {page}."])
    return text + _how_to_use(job.folder, settings) if decision.accepted else Refusal(text)


def _settings(job: Job, given: dict[str, object]) -> Settings:
    """Even a model that no longer loads can say how it was trained."""
    first, current = first_settings(job.logs), in_place(job.folder)
    inherited = Settings.of(current) if current else first
    if inherited.trial and job.logs:
        inherited = replace(inherited, engines=first.engines)
    return inherited.updated(given)


def _validate(plan: Plan, old: Rival | None) -> list[Example]:
    """Returns the rows that were spared, since the user has forced a training on them before."""
    examples = plan.corpus.examples
    if old is None:
        check_plausibility(examples, plan.settings)
        return []
    vouched = old.seen.vouches_for(examples)
    others = list(compress(examples, ~vouched))
    check_plausibility(others, plan.settings, partial(swapped_columns, old=old))
    return list(compress(examples, vouched))


def _how_to_use(folder: Path, settings: Settings) -> str:
    columns, qe = ["source", *settings.engines], settings.qe
    words = ["--model", str(folder), *(["--qe", qe] if qe else []), *(f"{n}.txt" for n in columns)]
    call = f"choose({', '.join(columns)}, model={str(folder)!r})  # from selector import choose"
    if qe:
        call = f"Selector.load({str(folder)!r}, qe={qe!r}).choose({', '.join(columns)})"
    command = Path(sys.executable).with_name("selector")
    if command.is_relative_to(Path.cwd()):
        command = command.relative_to(Path.cwd())
    return f"\n\nTo use the model:\n  {shlex.join([str(command), *words])}\n  {call}"
