"""TER. Its counts: the edits, and the reference's length."""

import re
from functools import partial

import numpy as np
from sacrebleu import TER

from selector.arrays import Floats
from selector.languages import language
from training.targets.metrics.metric import UNSPACED, SacreMetric, signature_of

# Thai, Lao, Tibetan, Burmese, Khmer and kana, which sacrebleu would leave as one long word.
_UNSPACED_LETTER = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff]")


def ter(target_lang: str) -> SacreMetric:
    # Unless normalised, TER splits at spaces alone, and so punishes tokenised output.
    counter = TER(normalized=True, asian_support=language(target_lang) in UNSPACED)
    spaced = partial(_UNSPACED_LETTER.sub, r" \g<0> ")
    return SacreMetric("TER", _formula, signature_of(counter), -1, counter=counter, spaced=spaced)


def _formula(sums: Floats) -> Floats:
    edits, length = sums
    return 100 * np.where(length > 0, edits / np.maximum(length, 1e-30), edits > 0)
