"""Fits the ranker: chooses the SVM's features and regularisation on the training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.pipeline import Pipeline

from selector.arrays import Floats
from selector.features import FAMILIES
from selector.features.appraisal import DOUBT, MERIT
from selector.model import ranking, sentences
from selector.model.manifest import RankerSpec
from selector.model.ranking import Ranker
from selector.model.sentences import CONSTANT, EXPECTED_UTILITY
from training.features.extract import Features
from training.features.training_set import TrainingSet
from training.fit.engine_bias import fit_engine_bias
from training.fit.reference_bias import trust_in_rows
from training.fit.svm import Pairs, fit_kernel, fit_linear
from training.targets import Target
from training.targets.labels import label
from training.targets.significance import paired_test

# Costs, in typical margins. A reader minds unknown words more than a corpus metric does. And no
# reference shows what an omission costs, so the checks' network, which has seen them, has a say.
PENALTIES = {"unknown_words": 0.1, "unknown_share": 3.0, DOUBT: 1.5}
# What a typical difference in closeness to the source is worth. The network underrates it, since a
# reference often lacks a word that is right, and sentences give the SVM too few labels to make up.
# Nor do references show what readers prefer, which is `merit`.
_BONUSES = {"back_translation": 0.2, "total_source_word_cosine": 0.3, MERIT: 0.15}


@dataclass(frozen=True)
class FittedRanker:
    families: list[str]  # Those whose features it uses.
    spec: RankerSpec
    svm: Pipeline
    scores: Floats  # [rows, engines]: from SVMs that never saw the row's block.
    target: Target  # With the weights that it was fitted by.

    def with_engine_bias(self, data: TrainingSet, rates: Floats | None) -> "FittedRanker":
        bias = fit_engine_bias(data, self.target, self.scores, rates)
        spec = replace(self.spec, engine_bias=bias.tolist())
        return replace(self, spec=spec, scores=self.scores + bias)


@dataclass(frozen=True)
class Option:
    optional: bool  # Whether it has the optional families: those of syntax.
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


def fit_papers_ranker(data: TrainingSet, features: Features, rates: Floats | None) -> FittedRanker:
    """A kernel SVM on every feature, with nothing tuned or added. `rates` are as for `fit`."""
    settings, families = data.settings, list(features.layout)
    target = data.as_given
    labels = label(target, data.examples, settings).labels
    pairs = Pairs.of(target, labels, data.usable, weighted=False)

    def fit(names: list[str], values: Floats, pairs: Pairs) -> tuple[RankerSpec, Pipeline]:
        spec = RankerSpec(names, 1.0, [0.0] * len(settings.engines), penalties={})
        return spec, fit_kernel(values, pairs, settings.seed)

    ranker = _fit_by_block(fit, families, data, features, pairs, target)
    return ranker if data.comparable.any() else ranker.with_engine_bias(data, rates)


def fit_tuned_ranker(data: TrainingSet, features: Features, rates: Floats | None) -> FittedRanker:
    """Takes the first option unless a later one is better on the blocks that its SVMs left out."""
    target, rows = data.target, data.comparable
    if features.has_ngrams:
        target = replace(target, weight=target.weight * trust_in_rows(data))
    pairs = Pairs.of(target, label(target, data.examples, data.settings).labels, data.usable)
    options, trusted = _options(data, features)
    required = [name for name in features.layout if not _is_optional(name)]

    def fit_option(option: Option) -> FittedRanker:
        def fit(names: list[str], values: Floats, pairs: Pairs) -> tuple[RankerSpec, Pipeline]:
            scale = np.where([name in trusted for name in names], 1, option.feature_scale)
            return fit_linear_ranker(names, values, pairs, scale)

        families = list(features.layout) if option.optional else required
        return _fit_by_block(fit, families, data, features, pairs, target)

    best = fit_option(options[0])
    for option in options[1:] if rows.any() else ():
        fitted = fit_option(option)
        new, old = (ranking.choose(each.scores, data.usable)[rows] for each in (fitted, best))
        if paired_test(target[rows], new, old).exceeds(option.errors):
            best = fitted
    return best.with_engine_bias(data, rates)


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


def _options(data: TrainingSet, features: Features) -> tuple[Sequence[Option], set[str]]:
    """The options, cheapest and most regularised first, and the features that they all trust."""
    trusted = set(features.layout["signals"].candidate)
    options: Sequence[Option] = _FOR_SCORES_AND_SIGNALS if trusted else _FOR_SCORES
    if data.judge.by_overlap:
        options, trusted = _FOR_TRANSLATIONS, {*trusted, EXPECTED_UTILITY}
    if data.settings.features or not any(map(_is_optional, features.layout)):
        options = [replace(each, optional=True) for each in options if not each.optional]
    return options, trusted


def _is_optional(family: str) -> bool:
    return family in FAMILIES and FAMILIES[family].optional


def _fit_by_block(
    fit: Callable[[list[str], Floats, Pairs], tuple[RankerSpec, Pipeline]],
    families: list[str],
    data: TrainingSet,
    features: Features,
    pairs: Pairs,
    target: Target,
) -> FittedRanker:
    """`fit` is called without each block, for that block's scores, and then with all of them."""
    left_out = {CONSTANT} if features.has_ngrams else {CONSTANT, EXPECTED_UTILITY}
    if data.judge.by_overlap:  # The network has made the most of these.
        left_out.update(sentences.pooled_names(features.columns(families)))
    names = [name for name in features.names(families) if name not in left_out]
    values, scores = features.values(names), np.zeros(data.usable.shape)
    for held_out in (data.block == block for block in data.blocks):
        spec, svm = fit(names, values, pairs.only(~held_out))
        scores[held_out] = Ranker(spec, svm.decision_function).scores(values[held_out])
    return FittedRanker(families, *fit(names, values, pairs), scores, target)
