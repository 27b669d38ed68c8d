"""TER. Its counts: the edits, and the reference's length."""

import numpy as np
from sacrebleu.metrics import TER

from selector.arrays import Floats
from training.metrics.metric import Metric


def ter(target_lang: str) -> Metric:
    unspaced = target_lang in ("zh", "ja")
    return Metric("TER", TER(normalized=unspaced, asian_support=unspaced), _formula, sign=-1)


def _formula(sums: Floats) -> Floats:
    edits, length = sums
    return 100 * np.where(length > 0, edits / np.maximum(length, 1e-30), edits > 0)
