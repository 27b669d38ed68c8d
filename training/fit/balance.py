"""Sets the balance between engines where the data cannot: on plain post-edits."""

from dataclasses import replace

import numpy as np

from selector.arrays import Bools, Floats
from training.corpus.bias import FEWEST_SHOWN
from training.fit.judge import choose
from training.fit.sample import Sample
from training.fit.tuning import Ranker

_ROUNDS = 200


def balance(ranker: Ranker, sample: Sample, known: Bools, shares: Floats | None) -> Ranker:
    """Give each engine `shares` of the rows that the rules leave open: the model in place's.

    Without those, the fit stands if every engine's output was edited. An engine that never was
    cannot be compared with one that was, so then they all start level.
    """
    rows = known & sample.is_open
    engines = sample.usable.shape[1]
    if shares is None:
        shown = [each.edited_from for each in sample.examples[rows]]
        if min(map(shown.count, range(engines))) >= max(FEWEST_SHOWN, len(shown) // 20):
            return ranker
        shares = np.full(engines, 1 / engines)
    if shares.max() == 1:
        return replace(ranker, fixed=int(shares.argmax()))

    score, usable, offsets = ranker.scores(rows), sample.usable[rows], np.zeros(engines)
    for step in np.geomspace(8, 0.5, _ROUNDS):
        taken = np.bincount(choose(score + offsets, usable), minlength=engines) / len(score)
        offsets += step * (shares - taken)
    return replace(ranker, offsets=offsets)
