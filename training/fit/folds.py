"""The training parts of cross-validation, each with labels that were made inside it."""

from dataclasses import dataclass

import numpy as np

from selector.arrays import Bools, Floats, Ints
from training.features.extract import Features
from training.fit.leaning import Leaning, measure_leaning
from training.fit.sample import Labels, Sample, label, metric_of
from training.settings import Settings


@dataclass(frozen=True)
class Fold:
    """Arrays cover all the rows, and are blank outside `known`."""

    known: Bools  # [rows]: the training part. The last fold knows every row.
    labels: Labels
    best: Ints  # [rows]
    gains: Floats  # [rows, engines]: what each candidate adds to the corpus score.
    leaning: Leaning


def make_folds(sample: Sample, features: Features, settings: Settings) -> list[Fold]:
    """One fold for each block left out, and then one with every row."""
    parts = [sample.block != block for block in np.unique(sample.block)]
    return [_fold(sample, features, known, settings) for known in (*parts, sample.block >= 0)]


def _fold(sample: Sample, features: Features, known: Bools, settings: Settings) -> Fold:
    labels = label(sample[known], settings)
    best = np.zeros(len(sample), int)
    best[known] = labels.best
    gains = sample.counts @ metric_of(settings).gradient(labels.sums) * known[:, None]
    return Fold(known, labels, best, gains, measure_leaning(sample, features, known))
