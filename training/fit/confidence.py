"""Turns a lead into the probability that no other candidate is better."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from selector.arrays import Floats, Ints


def fit_calibrator(inputs: Floats, right: np.ndarray, weight: Floats) -> LogisticRegression:
    """From `selector.model.ranking.confidence_inputs` of held-out choices, as [rows, 3]."""
    # One imagined row each way keeps a small or one-sided sample from claiming certainty.
    x = np.vstack([inputs, np.zeros((2, inputs.shape[1]))])
    return LogisticRegression().fit(x, np.r_[right, True, False], np.r_[weight, 1, 1])


def held_out_confidence(inputs: Floats, right: np.ndarray, weight: Floats, block: Ints) -> Floats:
    """[rows]: each block's, by a calibrator fitted to the others."""
    confidence = np.zeros(len(block))
    for own in (block == each for each in np.unique(block)):
        calibrator = fit_calibrator(inputs[~own], right[~own], weight[~own])
        confidence[own] = calibrator.predict_proba(inputs[own])[:, 1]
    return confidence


def unbeaten(gains: Floats) -> np.ndarray:
    """[rows, engines]: whether no other candidate is better."""
    return gains >= gains.max(axis=1, keepdims=True) - 1e-12
