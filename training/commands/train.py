"""`selector-train train`: read, fit, evaluate, gate, publish and report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from training.commands.plan import Plan, first_settings, make_plan
from training.corpus.example import Example
from training.corpus.validation import check_plausibility
from training.deploy import gate
from training.deploy.deployed import Deployed
from training.deploy.package import to_files, with_provenance
from training.deploy.publish import in_place, locked, note_refusal, publish
from training.deploy.swapped import swapped_engines
from training.evaluation.guard import fit_and_evaluate
from training.evaluation.scores import Scores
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


@dataclass(frozen=True)
class Outcome:
    refused: bool
    sentences: list[str]
    scores: Scores | None = None
    published: bool = False


def train(job: Job, given: dict[str, object]) -> Outcome:
    """`given` are the `Settings` that the user named. The deployed model supplies the others."""
    reports = Reports.of(job.folder, job.report)
    first = first_settings(job.logs)
    if not job.folder.exists():
        first.updated(given)  # Bad usage should leave no folder behind.
    with locked(job.folder), reports.following(job.folder):
        # Even a model that no longer loads can say how it was trained.
        current, deployed = in_place(job.folder), Deployed.of(job.folder, job.force)
        inherited = Settings.of(current) if current else first
        if inherited.trial and job.logs:
            inherited = replace(inherited, engines=first.engines)
        named = inherited.updated(given)
        to_match = deployed if deployed and deployed.must_be_matched(named, job.force) else None
        plan = make_plan(named, job.data, job.memory, job.logs)
        corpus = plan.corpus
        if deployed and not job.force and (why := deployed.reason_to_stay(plan.fingerprint)):
            return Outcome(False, [why])
        vouched = corpus.examples if job.force else _validate(plan, to_match)

        data = prepare(corpus, plan.settings, plan.families)
        rates = (
            to_match.selection_rates(corpus)
            if to_match and not data.target.unbiased.all()
            else None
        )
        new = fit_and_evaluate(data, rates)
        accepted, remarks = gate.decide(new, data, corpus, to_match, job.force)
        sentences = (
            [*summarise(new, data), *remarks] if accepted else [*remarks, *summarise(new, data)]
        )

        files = to_files(with_provenance(new, data, corpus, named, plan.fingerprint, vouched))
        facts = gather_facts(new, data, [*sentences, *corpus.notes], accepted)
        # The report is written first: if that fails, the run ends with nothing changed.
        page = reports.write(replace(facts, model=files.manifest.identity))
        if accepted:
            publish(job.folder, files, deployed.model.manifest if deployed else None)
        elif deployed:
            note_refusal(job.folder, deployed.model.manifest, plan.fingerprint)
        sentences += [*list_faults(data), f"The report is {page}."]
        return Outcome(not accepted, sentences, new.scores, accepted)


def _validate(plan: Plan, old: Deployed | None) -> list[Example]:
    """Returns the rows that were spared, since the user has forced a training on them before."""
    examples = plan.corpus.examples
    if old is None:
        check_plausibility(examples, plan.settings)
        return []
    vouched = old.seen.vouches_for(examples)
    others = list(compress(examples, ~vouched))
    check_plausibility(others, plan.settings, swapped_engines(others, old))
    return list(compress(examples, vouched))
