"""Each candidate's expected matches, from networks that never saw its block, and their worth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from selector.arrays import Floats
from selector.model.ngrams import expected_gain
from training.features.extract import Features
from training.fit.folds import Fold
from training.fit.network import Network, fit_network
from training.fit.sample import Sample, metric_of
from training.settings import Settings
from training.targets.labels import selected
from training.targets.metrics.bleu import LENGTH, REFERENCE_LENGTH, Bleu

_BREVITY_STEP = 0.05


@dataclass(frozen=True)
class Expectation:
    network: Network  # Fitted to every row.
    matches: Floats  # [rows, engines, ORDERS]


def expect(
    sample: Sample,
    features: Features,
    folds: Sequence[Fold],
    families: Sequence[str],
    by_document: bool,
    seed: int,
) -> Expectation:
    """`by_document` puts a document's leaning down to its reference instead of its text."""
    rows, engines = sample.usable.shape
    inputs, disputes = features.inputs_of(families), features.disputes
    row = disputes.candidate // engines
    chances = np.zeros(len(inputs))
    for fold in tqdm(folds, "N-gram evidence", disable=None, leave=False):
        network = fit_fold(sample, features, inputs, fold, by_document, seed)
        held_out = ~fold.known[row]
        chances[held_out] = network(inputs[held_out])
    return Expectation(network, disputes.expected_matches(chances, rows, engines))


def fit_fold(
    sample: Sample, features: Features, inputs: Floats, fold: Fold, by_document: bool, seed: int
) -> Network:
    candidate, engines = features.disputes.candidate, sample.usable.shape[1]
    hindsight = fold.leaning.inputs(by_document).take(candidate, axis=0)
    weight = features.disputes.share * (sample.weight * fold.known)[candidate // engines]
    return fit_network(inputs, hindsight, features.agreed, weight, seed)


def find_worth(
    sample: Sample, features: Features, fold: Fold, matches: Floats, settings: Settings
) -> Floats:
    """What a match of each order gains and a word costs: `StageSpec.worth`, for any metric."""
    metric, lengths = metric_of(settings), features.sentences.candidate["length"]
    real = features.disputes.total(features.agreed, *lengths.shape)
    x = np.dstack([real, lengths])[fold.known]
    x = (x - x.mean(axis=1, keepdims=True)).reshape(-1, x.shape[2])
    # What each of those adds to each of the metric's counts.
    to_counts = np.linalg.lstsq(x, sample.counts[fold.known].reshape(len(x), -1))[0]
    if not isinstance(metric, Bleu):
        return to_counts @ metric.gradient(fold.labels.sums)

    # BLEU is best where the choices are together as long as the references.
    for brevity in np.arange(settings.least_brevity, 1.001, _BREVITY_STEP):
        worth = to_counts @ metric.gradient(fold.labels.sums, brevity)
        choices = expected_gain(matches, lengths, worth).argmax(axis=1)
        sums = selected(sample.weighted_counts, choices)[fold.known].sum(axis=0)
        if sums[LENGTH] >= sums[REFERENCE_LENGTH]:
            break
    return worth
