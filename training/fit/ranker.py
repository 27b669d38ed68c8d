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
# What a typical difference in closeness to the source is worth. The network underrates it, since a
# reference often lacks a word that is right, and sentences give the SVM too few labels to make up.
_BONUSES = {"back_translation": 0.2, "total_source_word_cosine": 0.3}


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
    feature_scale: Floats  # [names]: a smaller one regularises that feature more.
    errors: float  # The standard errors by which it must beat the options before it.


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
        return fit_linear_ranker(option.names, values, own, option.feature_scale)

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
        if paired_test(target[rows], new, old).exceeds(option.errors):
            best, scores = option, own
    return FittedRanker(best.families, *fit(best, features.values(best.names), pairs), scores)


def fit_linear_ranker(
    names: Sequence[str], values: Floats, pairs: Pairs, feature_scale: Floats
) -> tuple[RankerSpec, Pipeline]:
    svm = fit_linear(values, pairs, feature_scale)
    best_two = np.sort(ranking.pairwise_scores(values, svm.decision_function))[:, -2:]
    typical_margin = max(float(np.diff(best_two).mean()), 1e-9)
    penalties = {name: cost for name, cost in PENALTIES.items() if name in names}
    for name in (each for each in _BONUSES if each in names):
        typical = np.abs(ranking.differences(values[..., names.index(name)])).mean()
        penalties[name] = -_BONUSES[name] / max(float(typical), 1e-3)
    return RankerSpec(list(names), typical_margin, [0.0] * values.shape[1], penalties), svm


def _options(data: TrainingSet, features: Features) -> list[Option]:
    """What to try, cheapest and most regularised first."""
    settings, every = data.settings, list(features.layout)
    translations = isinstance(data.target.metric, SacreMetric)

    def option(families: list[str], scale: float, errors: float) -> Option:
        left_out = {CONSTANT} if "consensus" in families else {CONSTANT, EXPECTED_UTILITY}
        if translations:  # The network has made the most of these.
            left_out.update(sentences.pooled_names(features.columns(families)))
        names = [name for name in features.names(families) if name not in left_out]
        trusted = (
            name.startswith(signals.PREFIX) or (translations and name == EXPECTED_UTILITY)
            for name in names
        )
        return Option(families, names, np.where(list(trusted), 1, scale), errors)

    if settings.preset == "paper":
        return [option(every, 1, 0)]
    cheap = every if settings.features else [name for name in every if name not in SYNTAX]
    if translations:
        options = [option(cheap, scale, 3) for scale in (0.01, 0.125, 0.5)]
        return options + [option(every, 0.125, 3)] * (cheap != every)
    # Readers notice much that overlap does not, so scores need every feature, unless a signal is
    # better than all of them.
    if features.layout["signals"].candidate:
        return [
            option(cheap, 0.005, 0),
            option(cheap, 0.1, 1.5),
            *[option(every, 0.1, 1.5)] * (cheap != every),
        ]
    return [option(cheap, 0.1, 0), *[option(every, 0.1, 0)] * (cheap != every)]
