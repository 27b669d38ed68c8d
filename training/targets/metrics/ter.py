"""TER. Its counts: the edits, and the reference's length."""

import numpy as np
from sacrebleu import TER

from selector.arrays import Floats
from training.targets.metrics.metric import Metric


def ter(target_lang: str) -> Metric:
    # Unless normalised, TER splits at spaces alone, and so punishes tokenised output.
    counter = TER(normalized=True, asian_support=target_lang in ("zh", "ja"))
    return Metric("TER", counter, _formula, sign=-1)


def _formula(sums: Floats) -> Floats:
    edits, length = sums
    return 100 * np.where(length > 0, edits / np.maximum(length, 1e-30), edits > 0)
