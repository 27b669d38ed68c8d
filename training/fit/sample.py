"""The rows that the networks and the SVM are fitted to, with their scores and labels."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from selector import rules
from selector.arrays import Bools, Floats, Ints
from training.corpus.example import Example
from training.settings import Settings
from training.targets.labels import Annealed, anneal, ngram_labels, selected
from training.targets.metrics import METRICS, Metric

# A few thousand weights gain nothing from more candidates than this. The tables still use all.
_MOST_CANDIDATES = 40_000


@dataclass(frozen=True)
class Sample:
    examples: np.ndarray  # [rows] of Example
    block: Ints  # [rows]
    weight: Floats  # [rows]: corrects for which engine was shown.
    counts: Floats  # [rows, engines, counts]: the metric's.
    bleu_counts: Floats  # The same for BLEU, where the n-gram heuristic needs them.
    usable: Bools  # [rows, engines]: what the rules leave to choose from.

    def __len__(self) -> int:
        return len(self.block)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def is_open(self) -> Bools:
        """[rows]: where the rules leave a choice."""
        return self.usable.sum(axis=1) > 1

    @property
    def weighted_counts(self) -> Floats:
        return self.counts * self.weight[:, None, None]


@dataclass(frozen=True)
class Labels:
    best: Ints  # [rows]
    sums: Floats  # [counts]: of the best candidates.
    curve: list[float]


def count(examples: list[Example], block: Ints, weight: Floats, settings: Settings) -> Sample:
    """Score every candidate of `examples`."""
    texts = [each.row.candidates for each in examples], [each.reference for each in examples]
    counts = bleu_counts = metric_of(settings).count(*texts)
    if settings.metric != "bleu" and "ngram" in (settings.labels, settings.schedule.start):
        bleu_counts = METRICS["bleu"](settings.target_lang).count(*texts)
    usable = [rules.screen(each.row, each.request.candidates)[0] for each in examples]
    return Sample(np.array(examples), block, weight, counts, bleu_counts, np.array(usable))


def draw(examples: list[Example], block: Ints, weight: Floats, settings: Settings) -> Sample:
    """The rows with any weight; of very many, a random share that favours the weightiest."""
    most = _MOST_CANDIDATES // len(settings.engines)
    chance = (weight > 0).astype(float)
    if chance.sum() > most:
        chance = np.minimum(1, weight * most / weight.sum())
    (rows,) = (np.random.default_rng(settings.seed).random(len(weight)) < chance).nonzero()
    kept = weight[rows] / chance[rows]
    return count([examples[row] for row in rows], block[rows], kept / kept.mean(), settings)


def label(sample: Sample, settings: Settings) -> Labels:
    counts, start = sample.weighted_counts, settings.schedule.start
    if settings.labels == "ngram":
        found = Annealed(ngram_labels(sample.bleu_counts, settings.seed), [])
    else:
        state = None
        if start == "ngram":
            state = ngram_labels(sample.bleu_counts, settings.seed)
        elif start != "random":
            state = np.full(len(sample), settings.engines.index(start))
        found = anneal(counts, metric_of(settings).merit, settings.schedule, settings.seed, state)
    return Labels(found.labels, selected(counts, found.labels).sum(axis=0), found.curve)


def metric_of(settings: Settings) -> Metric:
    return METRICS[settings.metric](settings.target_lang)
