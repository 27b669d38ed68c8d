"""BLEU. Its counts: the lengths of output and reference, four of matches, four of n-grams."""

from dataclasses import dataclass

import numpy as np
from sacrebleu import BLEU

from selector.arrays import Floats
from training.targets.metrics.metric import Metric

LENGTH, REFERENCE_LENGTH, MATCHES, TOTALS = 0, 1, slice(2, 6), slice(6, 10)
_TINY = 1e-30
# Japanese has no spaces either. Its own tokeniser needs MeCab, so characters stand in for words.
_TOKENISERS = {"zh": "zh", "ja": "char", "th": "char"}


@dataclass(frozen=True)
class Bleu(Metric):
    def gradient(self, sums: Floats, brevity: float = 0.5) -> Floats:
        """The brevity penalty has a kink where good selections end up, so its slope is a choice.

        `brevity` is 0 for the slope of output that is too long, 1 for output that is too short.
        """
        level = np.maximum(sums, 1)
        slope = np.zeros(len(sums))
        slope[LENGTH] = brevity / level[LENGTH]
        slope[MATCHES], slope[TOTALS] = 0.25 / level[MATCHES], -0.25 / level[TOTALS]
        return slope * self.score(level)


def bleu(target_lang: str) -> Metric:
    counter = BLEU(force=True, tokenize=_TOKENISERS.get(target_lang, "13a"))
    return Bleu("BLEU", counter, _formula)


def _formula(sums: Floats) -> Floats:
    matches, totals = sums[MATCHES], sums[TOTALS]
    if not (found := matches > 0).all():  # Each order without a match gets half the last's credit.
        matches = np.where(found, matches, 0.5 ** (~found).cumsum(axis=0))
        matches = matches * (totals > 0) * found.any(axis=0)
    precision = np.sqrt(np.sqrt(matches.prod(axis=0) / np.maximum(totals.prod(axis=0), _TINY)))
    shortfall = 1 - sums[REFERENCE_LENGTH] / np.maximum(sums[LENGTH], _TINY)
    return 100 * precision * np.exp(np.minimum(shortfall, 0))
