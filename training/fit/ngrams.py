"""Fits n-gram confidence: the network, and the linear weights of what it predicts."""

from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats
from selector.model import general
from selector.model.manifest import NetworkSpec
from selector.model.model import NETWORK
from selector.model.ngrams import expected_utility
from training.features.extract import Features
from training.features.training_set import TrainingSet
from training.fit import graphs
from training.fit.network import Learner, Weights
from training.fit.reference_bias import measure_bias
from training.targets.anneal import selected
from training.targets.metrics.bleu import LENGTH, REFERENCE_LENGTH, Bleu

# The share of the general model that is mixed back into a fitted network. Rows come from a few
# documents, whose quirks fitting takes for rules.
_GENERAL_SHARE = 0.25
_HALVING = 1600  # With so many translated rows, that share is half as large.
_PASSES, _RATE = 2, 3e-3  # From so good a start, more passes do not lower the held-out loss.
# How much of BLEU's brevity penalty may count. At 0 a selector would be rewarded for dropping words
# wherever the engines are wordier than the references.
_BREVITIES = np.arange(0.3, 1.001, 0.05)
_NEARLY = 0.995  # The last words that close the gap cost more in precision than they save.


@dataclass(frozen=True)
class NgramConfidence:
    spec: NetworkSpec
    weights: Weights
    utility: Floats  # [rows, engines]: expected by networks that never saw the row's block.


def fit_ngram_confidence(data: TrainingSet, features: Features) -> NgramConfidence:
    """Starts from the general model, and stays there if no row has a translation."""
    settings, contested, names = data.settings, features.contested, features.input_names()
    stored = general.manifest_for(settings.engines, settings.source_lang, settings.target_lang)
    assert stored.network
    start = graphs.read_network(general.FOLDER / stored.files[NETWORK])
    start = start.for_inputs(stored.network.inputs, names)
    if data.translation_weight.any():
        weights, probability = _fit_by_block(start, data, features)
    else:
        weights, probability = start, start(features.inputs)

    matches, lengths = contested.expected_matches(probability), features.values(["length"])[..., 0]
    linear = np.array(stored.network.linear_weights)
    if data.judge.by_overlap:
        linear = fit_linear_weights(data, features, matches)
    spec = NetworkSpec(names, linear.tolist())
    return NgramConfidence(spec, weights, expected_utility(matches, lengths, linear))


def _fit_by_block(start: Weights, data: TrainingSet, features: Features) -> tuple[Weights, Floats]:
    """The mean of networks that each left out a block, and their probabilities for that block.

    The mean is steadier than one more fit to all the rows.
    """
    contested = features.contested
    row = contested.candidate // len(data.settings.engines)
    nuisance = measure_bias(data).nuisance_inputs.take(contested.candidate, axis=0)
    learner = Learner(features.inputs, nuisance, features.in_reference, passes=_PASSES, rate=_RATE)
    weight = (
        contested.share * data.translation_weight[row] * ~data.set_aside.take(contested.candidate)
    )
    share = _GENERAL_SHARE / (1 + np.count_nonzero(data.translation_weight) / _HALVING)
    networks, probability = [], np.empty(len(row), np.float32)
    for held_out in (data.block[row] == block for block in data.blocks):
        network = start
        if (weight * ~held_out).any():
            fitted = learner.fit(start, weight * ~held_out, data.settings.seed)
            network = Weights.mean([start, fitted], [share, 1 - share])
            networks.append(network)
        probability[held_out] = network(features.inputs[held_out])
    return Weights.mean(networks or [start]), probability


def fit_linear_weights(
    data: TrainingSet, features: Features, matches: Floats, brevities: Floats = _BREVITIES
) -> Floats:
    """`NetworkSpec.linear_weights`, for any metric. `matches` are the expected ones."""
    target, lengths = data.target, features.values(["length"])[..., 0]
    metric, rows = target.metric, target.weight > 0
    x = np.dstack([features.contested.total(features.in_reference), lengths])[rows]
    x = (x - x.mean(axis=1, keepdims=True)).reshape(-1, x.shape[2])
    # What a match of each order, or a word, adds to each of the metric's counts.
    to_counts = np.linalg.lstsq(x, data.as_given.counts[rows].reshape(len(x), -1))[0]
    if not isinstance(metric, Bleu):
        return to_counts @ metric.gradient(target.best_sums)

    # BLEU is highest where the choices are together as long as the references.
    for brevity in brevities:
        linear = to_counts @ metric.gradient(target.best_sums, brevity)
        choices = expected_utility(matches, lengths, linear).argmax(axis=1)
        sums = selected(target.weighted_counts, choices).sum(axis=0)
        if sums[LENGTH] >= _NEARLY * sums[REFERENCE_LENGTH]:
            break
    return linear
