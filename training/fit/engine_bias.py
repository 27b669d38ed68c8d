"""Fits the bias that is added to each engine's score."""

import numpy as np

from selector.arrays import Bools, Floats
from selector.model.ranking import choose
from training.features.training_set import TrainingSet
from training.targets import Target
from training.targets.judge import FEWEST_SHOWN
from training.targets.significance import PROBABLY, paired_test

ALWAYS = 1e6  # A bias that no score outweighs.
_FAR_AHEAD = 3.0  # Standard errors by which an engine must lead to be given a bias.
_BIASES = (ALWAYS, 0.0, 0.25, 0.5, 1.0, 1.5, 2.0)  # In typical margins.
_BEST_OF_FIVE = 2.33  # Standard errors that chance gives one of five biases once in twenty times.
_PRIOR_ROWS = 20  # How many unbiased rows the selection rates that are to be kept count as.
_ROUNDS = 200


def fit_engine_bias(
    data: TrainingSet, target: Target, scores: Floats, rates: Floats | None
) -> Floats:
    """[engines], for held-out `scores`. `rates` are the deployed model's selection rates."""
    bias = np.zeros(scores.shape[1])
    if data.target.mostly_biased:
        # Mostly plain post-edits, which make the engine that was shown look better than it is.
        rows = data.is_open
        wanted = _selection_rates(data, target, scores, rates)
        bias = _match_rates(scores[rows], data.usable[rows], wanted)
    if (rows := data.comparable).any():
        bias += _favour_leader(target[rows], (scores + bias)[rows], data.usable[rows])
    return bias


def _favour_leader(target: Target, scores: Floats, usable: Bools) -> Floats:
    """If one engine is far ahead of the others, or of choosing, bias the scores towards it by the
    amount that gives the highest lower bound on the gain. If none promises any, always take it."""
    leader, runner_up = target.ranking[:2].tolist()
    favour = np.eye(scores.shape[1])[leader]
    rivals = runner_up, choose(scores, usable)
    if not any(paired_test(target, leader, each).exceeds(_FAR_AHEAD) for each in rivals):
        return 0 * favour
    choices = {bias: choose(scores + favour * bias, usable) for bias in _BIASES}
    gains = {bias: paired_test(target, each, choices[ALWAYS]) for bias, each in choices.items()}
    safest = max(gains, key=lambda bias: gains[bias].value - gains[bias].error)
    # A gain that is clear as it stands needs no more safety, unless the bias clearly adds to it.
    adds = paired_test(target, choices[safest], choices[0])
    is_needless = gains[0].exceeds(PROBABLY) and not adds.exceeds(_BEST_OF_FIVE)
    return favour * (0 if is_needless else safest)


def _selection_rates(
    data: TrainingSet, target: Target, scores: Floats, rates: Floats | None
) -> Floats:
    """[engines]: the deployed model's, moved towards how often each engine wins unbiased rows."""
    rows, engines = data.is_open, scores.shape[1]
    if rates is None:
        shown = [each.edited_from for each in data.examples[rows]]
        rates = np.full(engines, 1 / engines)
        # If every engine was edited often, their weights have evened out the advantage.
        if min(map(shown.count, range(engines))) >= max(FEWEST_SHOWN, len(shown) // 20):
            rates = _rates_of(scores[rows], data.usable[rows])
    unbeaten = target.unbeaten[rows & target.unbiased]
    wins = (unbeaten / unbeaten.sum(axis=1, keepdims=True)).sum(axis=0)
    return (wins + _PRIOR_ROWS * rates) / (len(unbeaten) + _PRIOR_ROWS)


def _match_rates(scores: Floats, usable: Bools, wanted: Floats) -> Floats:
    if wanted.max() == 1:
        return ALWAYS * wanted
    bias = np.zeros(len(wanted))
    for step in np.geomspace(8, 0.5, _ROUNDS):
        bias += step * (wanted - _rates_of(scores + bias, usable))
    return bias


def _rates_of(scores: Floats, usable: Bools) -> Floats:
    return np.bincount(choose(scores, usable), minlength=scores.shape[1]) / max(1, len(scores))
