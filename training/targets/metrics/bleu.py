"""BLEU. Its counts: the lengths of output and reference, four of matches, four of n-grams."""

from dataclasses import dataclass

import numpy as np
from sacrebleu import BLEU

from selector.arrays import Floats
from selector.languages import language
from training.targets.metrics.metric import UNSPACED, SacreMetric, signature_of

LENGTH, REFERENCE_LENGTH, MATCHES, TOTALS = 0, 1, slice(2, 6), slice(6, 10)
_TINY = 1e-30
# Characters stand in for words, since sacrebleu's tokeniser for Japanese needs MeCab.
_TOKENISERS = dict.fromkeys(UNSPACED, "char") | {"zh": "zh", "yue": "zh"}


@dataclass(frozen=True)
class Bleu(SacreMetric):
    def gradient(self, sums: Floats, brevity: float = 0.5) -> Floats:
        """`brevity` is how much of the brevity penalty's slope counts.

        That slope is 0 for output that is too long and 1 for output that is too short. Good choices
        end up between the two, as long as the references, so any value there is a valid slope.
        """
        level = np.maximum(sums, 1)
        slope = np.zeros(len(sums))
        slope[LENGTH] = brevity / level[LENGTH]
        slope[MATCHES], slope[TOTALS] = 0.25 / level[MATCHES], -0.25 / level[TOTALS]
        return slope * self.score(level)


def bleu(target_lang: str) -> Bleu:
    counter = BLEU(force=True, tokenize=_TOKENISERS.get(language(target_lang), "13a"))
    return Bleu("BLEU", _formula, signature_of(counter), counter=counter)


def _formula(sums: Floats) -> Floats:
    matches, totals = sums[MATCHES], sums[TOTALS]
    if not (found := matches > 0).all():  # Each order without a match gets half the last's credit.
        matches = np.where(found, matches, 0.5 ** (~found).cumsum(axis=0))
        matches = matches * (totals > 0) * found.any(axis=0)
    precision = np.sqrt(np.sqrt(matches.prod(axis=0) / np.maximum(totals.prod(axis=0), _TINY)))
    shortfall = 1 - sums[REFERENCE_LENGTH] / np.maximum(sums[LENGTH], _TINY)
    return 100 * precision * np.exp(np.minimum(shortfall, 0))
