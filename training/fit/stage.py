"""Fits one stage of a model, and with it the choices of models that never saw each block."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from selector.arrays import Floats, Ints
from selector.model import ranking
from selector.model.manifest import StageSpec
from selector.model.ngrams import expected_gain
from training.features.extract import Features
from training.fit.balance import balance
from training.fit.confidence import fit_calibrator, held_out_confidence, unbeaten
from training.fit.expectation import expect, find_worth
from training.fit.folds import Fold
from training.fit.judge import Judge, choose
from training.fit.network import Network
from training.fit.sample import Sample, metric_of
from training.fit.tuning import Option, Ranker, fit_ranker, tune
from training.settings import SYNTAX, Settings
from training.targets.labels import selected

_FREEDOMS = (1 / 100, 1 / 8, 1 / 2)
_UNEVEN = 0.1  # The share of rows in leaning documents that calls for a second opinion.


@dataclass(frozen=True)
class Problem:
    sample: Sample
    features: Features
    folds: list[Fold]
    settings: Settings
    unbiased: bool
    shares: Floats | None  # [engines]: the balance to keep if the rows are biased.


@dataclass(frozen=True)
class FittedStage:
    spec: StageSpec
    network: Network | None
    ranker: Ranker
    calibrator: LogisticRegression
    scores: Floats  # [rows, engines]: held out, as are the next two.
    choices: Ints  # [rows]
    confidence: Floats  # [rows]


def fit_stage(problem: Problem, families: Sequence[str]) -> FittedStage:
    """Documents that lean to one engine are taken for hidden post-edits of it, unless their text
    gives them away so well that following it costs the other documents nothing."""
    wary = _fit(problem, families, by_document=True)
    sample, last = problem.sample, problem.folds[-1]
    trust = last.leaning.trust
    if problem.settings.plain or not problem.unbiased or (trust < 0.5).mean() < _UNEVEN:
        return wary
    trusting = _fit(problem, families, by_document=False)
    old, new = (np.eye(len(problem.settings.engines))[each.choices] for each in (wary, trusting))
    overall = Judge(sample, last.gains, sample.weight, metric_of(problem.settings))
    elsewhere = replace(overall, weight=sample.weight * trust)
    pays = overall.compare(new, old).is_clear() and not elsewhere.compare(old, new).is_clear()
    return trusting if pays else wary


def _fit(problem: Problem, families: Sequence[str], by_document: bool) -> FittedStage:
    sample, features, settings = problem.sample, problem.features, problem.settings
    expectation = None
    if "consensus" in families:
        expectation = expect(sample, features, problem.folds, families, by_document, settings.seed)

    scores, choices = np.zeros(sample.usable.shape), np.zeros(len(sample), int)
    for fold in problem.folds:
        worth: Floats = np.empty(0)
        gain = None
        if expectation:
            worth = find_worth(sample, features, fold, expectation.matches, settings)
            gain = expected_gain(expectation.matches, features.sentences.candidate["length"], worth)
        ranker = _rank(problem, fold, _options(problem, families, gain), by_document)
        if (held_out := ~fold.known).any():
            scores[held_out] = deciding = ranker.scores(held_out)
            if ranker.fixed is not None:
                deciding = engine_merits(sample, fold, ranker.fixed)
            choices[held_out] = choose(deciding, sample.usable[held_out])

    # The loop ended on the fold that knows every row.
    option, open_rows = ranker.option, sample.is_open
    lead = ranking.leads(scores, sample.usable)
    inputs = selected(ranking.confidence_inputs(lead, option.values, option.names), choices)
    right = selected(unbeaten(fold.gains), choices)
    calibration = inputs[open_rows], right[open_rows], sample.weight[open_rows]
    confidence = np.ones(len(sample))
    confidence[open_rows] = held_out_confidence(*calibration, sample.block[open_rows])
    spec = StageSpec(
        list(option.families),
        option.names,
        features.input_names(families) if expectation else [],
        worth.tolist(),
        ranker.scale,
        ranker.offsets.tolist(),
    )
    network = expectation.network if expectation else None
    calibrator = fit_calibrator(*calibration)
    return FittedStage(spec, network, ranker, calibrator, scores, choices, confidence)


def engine_merits(sample: Sample, fold: Fold, first: int | None = None) -> Floats:
    """[engines]: higher for a better engine, and highest for `first`."""
    merits = sample.weight @ fold.gains
    if first is not None:
        merits[first] = np.inf
    return merits


def _options(problem: Problem, families: Sequence[str], gain: Floats | None) -> list[Option]:
    """What to try, cheapest and most constrained first."""
    settings = problem.settings

    def option(chosen: Sequence[str], freedom: float) -> Option:
        columns = problem.features.columns(chosen)
        if gain is not None:
            columns.candidate[ranking.EXPECTED_GAIN] = gain
        return Option.of(chosen, columns, settings.engines, freedom)

    optional = () if settings.plain or settings.features else SYNTAX
    cheap = [family for family in families if family not in optional]
    first = option(cheap, _FREEDOMS[0])
    options = [replace(first, freedom=freedom) for freedom in _FREEDOMS]
    return options if len(cheap) == len(families) else [*options, option(families, _FREEDOMS[1])]


def _rank(problem: Problem, fold: Fold, options: list[Option], by_document: bool) -> Ranker:
    sample, settings = problem.sample, problem.settings
    weight = sample.weight * (fold.leaning.trust if by_document else 1)
    if problem.unbiased and not settings.plain:
        return tune(options, sample, fold, weight, settings)
    ranker = fit_ranker(options[0], sample, fold, fold.known, weight, settings)
    return ranker if problem.unbiased else balance(ranker, sample, fold.known, problem.shares)
