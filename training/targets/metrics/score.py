"""The mean of given scores. Its counts: a score, and how much of a row it stands for."""

import numpy as np

from training.targets.metrics.metric import Metric

SCORE = "score"


def score(target_lang: str) -> Metric:
    return Metric(SCORE, lambda sums: sums[0] / np.maximum(sums[1], 1e-30), "mean of your scores")
