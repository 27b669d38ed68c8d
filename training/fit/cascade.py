"""Puts a cheap stage before a costly one, for the rows that it can settle alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from selector.arrays import Bools, Floats
from selector.model import ranking
from training.fit.sample import Sample
from training.fit.stage import FittedStage, Problem, fit_stage
from training.settings import PRETRAINED
from training.targets.labels import selected

_SKIPPING_COST = 0.01  # The share of the costly stage's expected gain that skipping rows may lose.
_NEVER = 1e9


def fit_stages(problem: Problem, families: Sequence[str]) -> list[FittedStage]:
    full = fit_stage(problem, families)
    cheap_families = [family for family in families if family not in PRETRAINED]
    if len(cheap_families) == len(families) or full.ranker.fixed is not None:
        return [full]
    cheap = fit_stage(problem, cheap_families)
    if cheap.ranker.fixed is not None:
        return [full]

    # What skipping a row costs is judged by the full stage's scores, so no reference is needed.
    best = selected(full.scores, full.choices)
    regret = np.maximum(best - selected(full.scores, cheap.choices), 0)
    allowed = _SKIPPING_COST * (best - full.scores.mean(axis=1)).sum()
    lead = _lead(cheap, problem.sample)
    surest_first = np.argsort(-lead)
    skipped = regret[surest_first].cumsum().searchsorted(allowed)
    settles = min(float(lead[surest_first].take(skipped, mode="clip")), _NEVER)
    return [replace(cheap, spec=replace(cheap.spec, settles=settles)), full]


def settled(stage: FittedStage, sample: Sample) -> Bools:
    """[rows]: where no later stage is asked."""
    return _lead(stage, sample) >= stage.spec.settles


def _lead(stage: FittedStage, sample: Sample) -> Floats:
    return ranking.leads(stage.scores, sample.usable).max(axis=1)
