"""Fits the ranker: chooses the SVM's features and regularisation on the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from training.targets.metrics import SCORE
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
    syntax: bool  # Whether it has the syntax families, which are slow to serve.
    feature_scale: float  # Of the features that are not trusted. A smaller one regularises more.
    errors: float  # The standard errors by which it must beat the options before it.


# Translations: the expected utility does the work, and more freedom rarely pays.
_FOR_TRANSLATIONS = (
    Option(False, 0.01, 0),
    Option(False, 0.125, 3),
    Option(False, 0.5, 3),
    Option(True, 0.125, 3),
)
# Scores: readers notice much that overlap does not, so every feature is needed,
_FOR_SCORES = Option(False, 0.1, 0), Option(True, 0.1, 0)
# unless a signal is better than all of them together.
_FOR_SCORES_AND_SIGNALS = Option(False, 0.005, 0), Option(False, 0.1, 1.5), Option(True, 0.1, 1.5)


def fit_ranker(data: TrainingSet, features: Features, target: Target) -> FittedRanker:
    """Takes the first option unless a later one is better on the blocks that its SVMs left out."""
    settings, rows = data.settings, data.comparable
    labels = label(target, data.examples, settings).labels
    pairs = Pairs.of(target, labels, data.usable, weighted=settings.preset != "paper")
    first, *others = _options(data, features)
    best = _fit_option(first, data, features, pairs)
    for option in others if rows.any() else ():
        fitted = _fit_option(option, data, features, pairs)
        new, old = (ranking.choose(each.scores, data.usable)[rows] for each in (fitted, best))
        if paired_test(target[rows], new, old).exceeds(option.errors):
            best = fitted
    return best


def fit_linear_ranker(
    names: Sequence[str], values: Floats, pairs: Pairs, feature_scale: Floats
) -> tuple[RankerSpec, Pipeline]:
    # The expected utility, unless it is held back like any other feature.
    more_is_better = (np.array(names) == EXPECTED_UTILITY) & (feature_scale == 1)
    svm = fit_linear(values, pairs, feature_scale, more_is_better)
    best_two = np.sort(ranking.pairwise_scores(values, svm.decision_function))[:, -2:]
    typical_margin = max(float(np.diff(best_two).mean()), 1e-9)
    penalties = {name: cost for name, cost in PENALTIES.items() if name in names}
    for name in (each for each in _BONUSES if each in names):
        typical = np.abs(ranking.differences(values[..., names.index(name)])).mean()
        penalties[name] = -_BONUSES[name] / max(float(typical), 1e-3)
    return RankerSpec(list(names), typical_margin, [0.0] * values.shape[1], penalties), svm


def _options(data: TrainingSet, features: Features) -> list[Option]:
    """Cheapest and most regularised first."""
    options: Sequence[Option] = _FOR_TRANSLATIONS
    if data.settings.metric == SCORE:
        options = _FOR_SCORES_AND_SIGNALS if features.layout["signals"].candidate else _FOR_SCORES
    without_syntax = [each for each in options if not each.syntax]
    if data.settings.preset == "paper":
        return [Option(True, 1, 0)]
    if data.settings.features or features.layout.keys().isdisjoint(SYNTAX):
        return [replace(each, syntax=True) for each in without_syntax]  # Nothing is optional.
    return list(options)


def _fit_option(
    option: Option, data: TrainingSet, features: Features, pairs: Pairs
) -> FittedRanker:
    settings, translations = data.settings, data.settings.metric != SCORE
    families = [name for name in features.layout if option.syntax or name not in SYNTAX]
    left_out = {CONSTANT} if "consensus" in families else {CONSTANT, EXPECTED_UTILITY}
    if translations:  # The network has made the most of these.
        left_out.update(sentences.pooled_names(features.columns(families)))
    names = [name for name in features.names(families) if name not in left_out]
    trusted = [
        name.startswith(signals.PREFIX) or (translations and name == EXPECTED_UTILITY)
        for name in names
    ]
    values, scores = features.values(names), np.zeros(data.usable.shape)

    def fit(own: Pairs) -> tuple[RankerSpec, Pipeline]:
        if settings.preset == "paper":
            spec = RankerSpec(names, 1.0, [0.0] * len(settings.engines), penalties={})
            return spec, fit_kernel(values, own, settings.seed)
        return fit_linear_ranker(names, values, own, np.where(trusted, 1, option.feature_scale))

    for held_out in (data.block == block for block in data.blocks):
        spec, svm = fit(pairs.only(~held_out))
        scores[held_out] = Ranker(spec, svm.decision_function).scores(values[held_out])
    return FittedRanker(families, *fit(pairs), scores)
