"""chrF. Its counts, for each of six orders: the output's n-grams, the reference's, the matches."""

import numpy as np
from sacrebleu import CHRF

from selector.arrays import Floats
from training.targets.metrics.metric import SacreMetric, signature_of

_TINY = 1e-30
_RECALL_WEIGHT = CHRF.BETA**2


def chrf(target_lang: str) -> SacreMetric:
    counter = CHRF()
    return SacreMetric("chrF", _formula, signature_of(counter), counter=counter)


def _formula(sums: Floats) -> Floats:
    written, wanted, matches = sums[0::3], sums[1::3], sums[2::3]
    orders = np.maximum(((written > 0) & (wanted > 0)).sum(axis=0), 1)
    precision = (matches / np.maximum(written, _TINY)).sum(axis=0) / orders
    recall = (matches / np.maximum(wanted, _TINY)).sum(axis=0) / orders
    mixed = np.maximum(_RECALL_WEIGHT * precision + recall, _TINY)
    return 100 * (1 + _RECALL_WEIGHT) * precision * recall / mixed
