"""The table of `selector.features.language`: interpolated, modified Kneser-Ney."""

import numpy as np

from selector.arrays import Arrays, Hashes
from selector.features.language import COUNT, DISCOUNTED, KEPT
from selector.text.tokens import ORDERS
from training.features.tokenised import Bundle, TokenisedCorpus

_DISCOUNTS = np.array([0, 0.8, 1.1, 1.4], np.float32)  # For counts of 0, 1, 2, and 3 or more.


def build(corpus: TokenisedCorpus) -> Arrays:
    grams = np.concatenate(list(map(_target_grams, corpus.bundles)), axis=1)  # [ORDERS, tokens]
    keys, example, entry, counts = zip(*map(_distinct, grams), strict=True)
    values = [np.zeros((len(each), 3), np.float32) for each in keys]

    for order in range(ORDERS):
        values[order][:, COUNT] = np.log1p(counts[order])
        # Below the top order, an n-gram counts once for each different word that precedes it.
        adjusted = counts[order]
        if order + 1 < ORDERS:
            longer = example[order + 1][keys[order + 1] != 0]
            contexts = np.bincount(entry[order][longer], minlength=len(adjusted))
            adjusted = np.where(contexts, contexts, adjusted)
        adjusted = adjusted * (keys[order] != 0)
        discounted = adjusted - _DISCOUNTS[np.minimum(adjusted, 3)]
        if order == 0:
            values[0][:, DISCOUNTED] = discounted / adjusted.sum()
            continue
        context = entry[order - 1][example[order] - 1]
        total = np.maximum(np.bincount(context, adjusted, len(keys[order - 1])), 1)
        values[order][:, DISCOUNTED] = discounted / total[context]
        values[order - 1][:, KEPT] = np.bincount(context, discounted, len(total)) / total

    fewest = [1, 1, 2, 2] if corpus.large else [1] * ORDERS
    kept = [(keys[n] != 0) & (counts[n] >= fewest[n]) for n in range(ORDERS)]
    merged, at = np.unique(np.concatenate([k[m] for k, m in zip(keys, kept, strict=True)]), True)
    rows = np.concatenate([v[m] for v, m in zip(values, kept, strict=True)])
    return {"keys": merged, "values": rows[at].astype(np.float16)}


def _target_grams(bundle: Bundle) -> Hashes:
    tokens, targets = bundle.unpack()
    return tokens.grams[:, targets][:, bundle.new_target[tokens.segment[targets] - bundle.size]]


def _distinct(grams: Hashes) -> tuple[np.ndarray, ...]:
    """The distinct n-grams, a place where each occurs, each token's entry, and their counts."""
    keys, entry, counts = np.unique(grams, return_inverse=True, return_counts=True)
    example = np.empty(len(keys), np.int32)
    example[entry] = np.arange(len(grams))
    return keys, example, entry.astype(np.int32), counts.astype(np.int32)
