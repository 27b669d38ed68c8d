"""The table of `selector.features.language`: interpolated, modified Kneser-Ney."""

import numpy as np

from selector.arrays import Arrays, Hashes, Ints
from selector.features.language import COUNT, DISCOUNTED, KEPT
from selector.text.tokens import ORDERS
from training.features.distinct import Distinct, distinct
from training.features.tokenised import Bundle, TokenisedCorpus

_DISCOUNTS = np.array([0, 0.8, 1.1, 1.4], np.float32)  # For counts of 0, 1, 2, and 3 or more.


def build(corpus: TokenisedCorpus) -> Arrays:
    by_bundle = list(map(_target_grams, corpus.bundles))
    orders = [distinct(np.concatenate([each[n] for each in by_bundle])) for n in range(ORDERS)]
    del by_bundle
    fewest = [1, 1, 2, 2] if corpus.large else [1] * ORDERS
    parts, kept_by_context = [], np.zeros(len(orders[-1].keys), np.float16)
    longer = None
    while orders:  # From the longest n-grams down, so that each order is soon let go.
        own = orders.pop()
        counts = np.bincount(own.entry).astype(np.int32)
        wanted = (own.keys != 0) & (counts >= fewest[len(orders)])
        values = np.empty((wanted.sum(), 3), np.float16)
        values[:, COUNT], values[:, KEPT] = np.log1p(counts[wanted]), kept_by_context[wanted]

        # A word's context is the shorter n-gram that ends before it. Single words all share one.
        context = orders[-1].entry[own.first - 1] if orders else np.zeros_like(own.first)
        contexts = len(orders[-1].keys) if orders else 1
        adjusted = _adjusted(counts, own, longer)
        discounted = adjusted.astype(np.float32) - _DISCOUNTS[np.minimum(adjusted, 3)]
        total = np.maximum(np.bincount(context, adjusted, contexts), 1)
        values[:, DISCOUNTED] = discounted[wanted] / total[context[wanted]]
        kept_by_context = (np.bincount(context, discounted, contexts) / total).astype(np.float16)
        parts.append((own.keys[wanted], values))
        longer = own.first[own.keys != 0]

    keys, values = map(np.concatenate, zip(*reversed(parts), strict=True))
    merged = distinct(keys)
    return {"keys": merged.keys, "values": values[merged.first]}


def _adjusted(counts: Ints, own: Distinct, longer: Ints | None) -> Ints:
    """Below the top order, an n-gram counts once for each different word that precedes it.

    `longer` has a place for each distinct n-gram of the next order, where that one ends.
    """
    if longer is not None:
        preceding = np.bincount(own.entry[longer], minlength=len(counts)).astype(np.int32)
        counts = np.where(preceding, preceding, counts)
    return counts * (own.keys != 0)


def _target_grams(bundle: Bundle) -> Hashes:
    """[ORDERS, tokens]"""
    tokens, targets = bundle.unpack()
    return tokens.grams[:, targets][:, bundle.new_target[tokens.segment[targets] - bundle.size]]
