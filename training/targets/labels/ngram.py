"""The n-gram heuristic of Zwarts and Dras (2008)."""

import numpy as np

from selector.arrays import Bools, Floats, Ints
from training.targets.metrics.bleu import MATCHES


def winners(bleu_counts: Floats) -> Bools:
    """[rows, engines]: who has most matching 4-grams; among those, most 3-grams, and so on."""
    left = np.ones(bleu_counts.shape[:2], bool)
    for matches in bleu_counts[..., MATCHES].T[::-1]:
        standing = np.where(left, matches.T, -1)
        left = standing == standing.max(axis=1, keepdims=True)
    return left


def ngram_labels(bleu_counts: Floats, seed: int) -> Ints:
    """[rows]: the winner, with ties broken at random."""
    tied = winners(bleu_counts)
    return (tied + np.random.default_rng(seed).random(tied.shape)).argmax(axis=1)
