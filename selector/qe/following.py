"""How the general model follows the signal `qe`. `models/recipes/qe.py` fits the weights.

The signal may come from any estimator, and theirs differ in spread: CometKiwi parts two good
outputs by 0.01, and an LLM by 0.1. So a lead counts by its logarithm, once it is past a small step.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from selector.arrays import Bools, Floats
from selector.model import signals
from selector.model.manifest import QeSpec
from selector.qe import NAME
from selector.text.row import Row

LEADS = "signal_qe", "general_score", "preference"  # As explanations call them.
_STEP = 0.005
_WIDEST = 4.0  # Typical margins of the general model. A wider one says no more.
_SLACK = 0.1  # Estimators overshoot 0 and 1 a little. A value further out is on another scale.
_ROOM = 0.1  # Added at both ends of the scale, so that 0 and 1 have finite log-odds.


class Followed(NamedTuple):
    rows: Bools  # [rows]: where two usable candidates have the signal. Only those are valid below.
    score: Floats  # [rows, engines]: -inf where a candidate is not usable.
    confidence: Floats  # [rows, engines]
    parts: Floats  # [rows, engines, rivals, `LEADS`]: what makes up each lead, in log-odds.


def read(rows: Sequence[Row], engines: int) -> Floats:
    """[rows, engines]: the signal, and NaN where it is missing or the row's is on another scale."""
    values = signals.read(rows, engines, NAME)
    return np.where(off_scale(values), np.nan, values.clip(0, 1))


def off_scale(values: Floats) -> Bools:
    """[rows, 1]"""
    return np.any(np.abs(values - 0.5) > 0.5 + _SLACK, axis=1, keepdims=True)


def follow(spec: QeSpec, qe: Floats, general: Floats, favour: Floats, usable: Bools) -> Followed:
    """The arrays are [rows, engines], but for `favour`, which is 1 for a preferred engine."""
    known = usable & ~np.isnan(qe)
    # A missing value takes the mean of the row's others, so that it favours nobody.
    usual = np.where(known, qe, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
    qe = np.where(known, qe, usual[:, None])
    parts = leads(qe, general, favour) * spec.weights
    lead = parts.sum(axis=3)
    rivals = usable[:, None, :] & ~np.eye(usable.shape[1], dtype=bool)
    odds_against = np.exp(-(confidence_inputs(lead, qe) * spec.confidence).sum(axis=3))
    return Followed(
        known.sum(axis=1) > 1,
        np.where(usable, (lead * rivals).sum(axis=2), -np.inf),
        1 / (1 + (odds_against * rivals).sum(axis=2)),
        parts,
    )


def leads(qe: Floats, general: Floats, favour: Floats) -> Floats:
    """[rows, engines, rivals, `LEADS`]: how far each candidate is ahead of each other."""
    by_qe, by_general, by_favour = (
        each[:, :, None] - each[:, None, :] for each in np.broadcast_arrays(qe, general, favour)
    )
    tamed = np.arcsinh(by_qe / _STEP), _WIDEST * np.tanh(by_general / _WIDEST), by_favour
    return np.stack(tamed, axis=3)


def confidence_inputs(lead: Floats, qe: Floats) -> Floats:
    """[rows, engines, rivals, 4]. Two flawless candidates tie, and then neither is better."""
    both_flawless = np.minimum(qe[:, :, None], qe[:, None, :]) ** 8
    gap = qe[:, :, None] - qe[:, None, :]
    return np.stack([lead, gap, both_flawless, np.ones_like(lead)], axis=3)


def quality(spec: QeSpec, qe: Floats, sources: Sequence[str]) -> Floats:
    """[rows, engines]: the signal, lowered for a long segment. Estimators underrate its risks."""
    excess = np.maximum(log_sizes(sources) - np.log(spec.usual_size), 0)
    odds = np.exp(log_odds(qe) - spec.size_cost * excess[:, None])
    return ((odds * (1 + _ROOM) - _ROOM) / (1 + odds)).clip(0, 1)


def log_odds(qe: Floats) -> Floats:
    return np.log((qe + _ROOM) / (1 - qe + _ROOM))


def log_sizes(sources: Sequence[str]) -> Floats:
    """Sizes are in bytes of UTF-8, which differ less between scripts than characters do."""
    return np.log([len(source.encode(errors="replace")) + 1 for source in sources])
