"""Labels: for each row, the engine that the selector should have chosen."""

from collections.abc import Sequence

import numpy as np

from selector.arrays import Bools, Floats, Ints
from training.corpus.example import Example
from training.settings import Settings
from training.targets.anneal import Annealed, anneal
from training.targets.metrics.bleu import MATCHES, Bleu, bleu
from training.targets.target import Target


def label(target: Target, examples: Sequence[Example], settings: Settings) -> Annealed:
    start, state = settings.schedule.start, None
    if "ngram" in (settings.labels, start):
        state = ngram_labels(bleu_counts(target, examples, settings), settings.seed)
        if settings.labels == "ngram":
            return Annealed(state, [])
    elif start != "random":
        state = np.full(len(target), settings.engines.index(start))
    objective = target.metric.objective
    return anneal(target.weighted_counts, objective, settings.schedule, settings.seed, state)


def bleu_counts(target: Target, examples: Sequence[Example], settings: Settings) -> Floats:
    if isinstance(target.metric, Bleu):
        return target.counts
    references = [each.reference or "" for each in examples]
    return bleu(settings.target_lang).count([each.row.candidates for each in examples], references)


def winners(counts: Floats) -> Bools:
    """[rows, engines]: who has most matching 4-grams; among those, most 3-grams, and so on."""
    left = np.ones(counts.shape[:2], bool)
    for matches in counts[..., MATCHES].T[::-1]:
        standing = np.where(left, matches.T, -1)
        left = standing == standing.max(axis=1, keepdims=True)
    return left


def ngram_labels(counts: Floats, seed: int) -> Ints:
    """[rows]: by the heuristic of Zwarts and Dras (2008): a winner, with ties broken at random."""
    tied = winners(counts)
    return (tied + np.random.default_rng(seed).random(tied.shape)).argmax(axis=1)
