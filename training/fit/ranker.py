"""Fits the ranker: chooses the SVM's features and regularisation on the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.pipeline import Pipeline

from selector.arrays import Floats
from selector.model import ranking, sentences, signals
from selector.model.manifest import RankerSpec
from selector.model.ranking import Ranker
from selector.model.sentences import CONSTANT, EXPECTED_UTILITY
from training.features.extract import Features
from training.features.training_set import TrainingSet
from training.fit.svm import Pairs, fit_kernel, fit_linear
from training.settings import SYNTAX
from training.targets import Target
from training.targets.labelling import label
from training.targets.metrics import SacreMetric
from training.targets.significance import paired_test

# What unknown words cost, in typical margins. A reader minds them more than a corpus metric does.
PENALTIES = {"unknown_words": 0.1, "unknown_share": 3.0}
_SCALES = (1 / 100, 1 / 8, 1 / 2)
_CLEARLY = 2.0  # Standard errors by which a freer option must win.


@dataclass(frozen=True)
class FittedRanker:
    families: list[str]  # Those whose features it uses.
    spec: RankerSpec
    svm: Pipeline
    scores: Floats  # [rows, engines]: from SVMs that never saw the row's block.


@dataclass(frozen=True)
class Option:
    families: list[str]
    names: list[str]
    scale: float  # Of every feature but the expected utility and the signals, which have 1.


def fit_ranker(data: TrainingSet, features: Features, target: Target) -> FittedRanker:
    """Takes the first option unless a later one is clearly better."""
    settings, paper = data.settings, data.settings.preset == "paper"
    pairs = Pairs.of(target, label(target, data.examples, settings).labels, data.usable, not paper)

    def fit(option: Option, values: Floats, own: Pairs) -> tuple[RankerSpec, Pipeline]:
        if paper:
            unbiased = [0.0] * len(settings.engines)
            return RankerSpec(option.names, 1.0, unbiased, {}), fit_kernel(
                values, own, settings.seed
            )
        return fit_linear_ranker(option.names, values, own, option.scale)

    def cross_fit(option: Option) -> Floats:
        values, scores = features.values(option.names), np.zeros(data.usable.shape)
        for held_out in (data.block == block for block in data.blocks):
            spec, svm = fit(option, values, pairs.only(~held_out))
            scores[held_out] = Ranker(spec, svm.decision_function).scores(values[held_out])
        return scores

    best, *others = _options(data, features)
    scores = cross_fit(best)
    for option in others if (rows := data.comparable).any() else ():
        own = cross_fit(option)
        new, old = (ranking.choose(each, data.usable)[rows] for each in (own, scores))
        if paired_test(target[rows], new, old).exceeds(_CLEARLY):
            best, scores = option, own
    return FittedRanker(best.families, *fit(best, features.values(best.names), pairs), scores)


def fit_linear_ranker(
    names: Sequence[str], values: Floats, pairs: Pairs, scale: float
) -> tuple[RankerSpec, Pipeline]:
    trusted = [name == EXPECTED_UTILITY or name.startswith(signals.PREFIX) for name in names]
    svm = fit_linear(values, pairs, np.where(trusted, 1, scale))
    best_two = np.sort(ranking.pairwise_scores(values, svm.decision_function))[:, -2:]
    typical_margin = max(float(np.diff(best_two).mean()), 1e-9)
    penalties = {name: cost for name, cost in PENALTIES.items() if name in names}
    return RankerSpec(list(names), typical_margin, [0.0] * values.shape[1], penalties), svm


def _options(data: TrainingSet, features: Features) -> list[Option]:
    """What to try, cheapest and most regularised first."""
    settings, every = data.settings, list(features.layout)

    def option(families: list[str], scale: float) -> Option:
        left_out = {CONSTANT} if "consensus" in families else {CONSTANT, EXPECTED_UTILITY}
        if isinstance(data.target.metric, SacreMetric):  # The network has made the most of these.
            left_out.update(sentences.pooled_names(features.columns(families)))
        names = [name for name in features.names(families) if name not in left_out]
        return Option(families, names, scale)

    if settings.preset == "paper":
        return [option(every, 1)]
    cheap = every if settings.features else [name for name in every if name not in SYNTAX]
    options = [option(cheap, scale) for scale in _SCALES]
    return options if cheap == every else [*options, option(every, _SCALES[1])]
