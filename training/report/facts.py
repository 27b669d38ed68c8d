"""What the report says, as plain data."""

from dataclasses import dataclass, field, replace

import numpy as np

from training.corpus.validation import FEWEST_ROWS
from training.deploy.guard import Proposal
from training.evaluation.cross_validation import load
from training.evaluation.scores import Line, score_choices
from training.features.training_set import TrainingSet
from training.report.calibration import Bin, calibration_bins
from training.report.cases import Case, best_and_worst
from training.report.importance import Feature, rank_features
from training.report.summary import count_faults
from training.report.thresholds import Threshold, find_thresholds
from training.targets.anneal import selected
from training.targets.significance import Estimate, paired_test


@dataclass(frozen=True)
class MoreData:
    """Gains on the same held-out rows, after half the training and after all of it."""

    rows: int
    half: Estimate
    all: Estimate
    doubling: Estimate  # From the one to the other.


@dataclass(frozen=True)
class Facts:
    verdict: str
    notes: list[str]
    accepted: bool
    engines: list[str]
    languages: list[str]
    preset: str
    labels: str
    metric: str
    lower_is_better: bool
    signature: str
    rows: int
    fixed_engine: str | None  # The one that the model always takes, if choosing did not pay.
    features: list[Feature]
    kind: str = "trained"  # Or "general", or "one engine".
    by_overlap: bool = True  # With translations, and not by scores.
    decimals: int = 2
    model: str = ""  # Its identity.
    faults: dict[str, dict[str, int]] = field(default_factory=dict)  # By engine and check.
    thresholds: list[Threshold] = field(default_factory=list)
    post_edited: bool = False  # Whether the thresholds were measured on post-edits.
    # The rest is empty if the rows were biased, since it would mislead.
    best_engine: str | None = None
    scores: list[Line] = field(default_factory=list)  # The engines, then the ways of choosing.
    annealing: list[float] = field(default_factory=list)
    more_data: MoreData | None = None
    calibration: list[Bin] = field(default_factory=list)
    best_choices: list[Case] = field(default_factory=list)
    worst_choices: list[Case] = field(default_factory=list)


def gather_facts(new: Proposal, data: TrainingSet, sentences: list[str], accepted: bool) -> Facts:
    """The first of `sentences` is the verdict."""
    settings, metric, manifest = data.settings, data.target.metric, new.package.manifest
    held_out = new.held_out
    # Only post-edits show what an editor changes, so references are left out where there are any.
    edited = data.judge.edited(data.examples)
    enough = FEWEST_ROWS if new.scores else 1
    post_edited = edited[held_out.rows].sum() >= enough
    judged = held_out.only((edited | (not post_edited)) & bool(manifest.quality))
    facts = Facts(
        verdict=sentences[0],
        notes=sentences[1:],
        accepted=accepted,
        engines=list(settings.engines),
        languages=[settings.source_lang, settings.target_lang],
        preset=settings.preset,
        labels=settings.labels,
        metric=metric.name,
        lower_is_better=metric.sign < 0,
        signature=metric.signature,
        rows=len(data.block),
        fixed_engine=None if manifest.ranker else manifest.ranking[0],
        features=rank_features(load(new.package, data), data) if manifest.ranker else [],
        kind=new.kind,
        by_overlap=data.judge.by_overlap,
        faults=count_faults(data),
        thresholds=find_thresholds(judged.quality, data.quality[judged.rows, judged.engine]),
        post_edited=bool(post_edited),
    )
    if new.scores is None:
        return facts
    chosen = held_out.only(data.comparable & data.is_open & data.judge.knows_best(data.examples))
    right = selected(data.target.unbeaten[chosen.rows], chosen.engine)
    best, worst = best_and_worst(chosen, data)
    return replace(
        facts,
        decimals=new.scores.decimals,
        best_engine=new.scores.best_engine,
        scores=[*new.scores.engines, *new.scores.choices],
        annealing=list(new.annealing),
        more_data=_more_data(new, data),
        calibration=calibration_bins(chosen.confidence, right, data.target.weight[chosen.rows]),
        best_choices=best,
        worst_choices=worst,
    )


def _more_data(new: Proposal, data: TrainingSet) -> MoreData | None:
    if not new.with_half:
        return None
    half = new.with_half.only(data.comparable)
    whole = new.held_out.only(np.isin(np.arange(len(data.block)), half.rows))
    target, choices = data.as_given[half.rows], {"half": half.engine, "all": whole.engine}
    gains = (line.gain for line in score_choices(target, data.settings.engines, choices).choices)
    return MoreData(
        len(target), next(gains), next(gains), paired_test(target, whole.engine, half.engine)
    )
