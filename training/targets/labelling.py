"""A label for each row: the engine that should have been chosen."""

from collections.abc import Sequence

import numpy as np

from training.corpus.example import Example
from training.settings import Settings
from training.targets import translations
from training.targets.labels import Annealed, anneal, ngram_labels
from training.targets.metrics import Bleu, bleu
from training.targets.target import Target


def label(target: Target, examples: Sequence[Example], settings: Settings) -> Annealed:
    start, state = settings.schedule.start, None
    if "ngram" in (settings.labels, start):
        counts = target.counts
        if not isinstance(target.metric, Bleu):
            counts, _ = translations.count(examples, bleu(settings.target_lang))
        state = ngram_labels(counts, settings.seed)
        if settings.labels == "ngram":
            return Annealed(state, [])
    elif start != "random":
        state = np.full(len(target), settings.engines.index(start))
    objective = target.metric.objective
    return anneal(target.weighted_counts, objective, settings.schedule, settings.seed, state)
