"""Cross-validation: fit to some blocks, and choose for another through the runtime's own code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.choice import DOCUMENT
from selector.chooser import Chooser
from selector.model.model import Model
from training.corpus.blocks import BLOCKS
from training.corpus.example import Example
from training.features.training_set import TrainingSet
from training.fit.model import Package, fit
from training.parallel import in_parallel

_PLENTY = 2000  # Rows. A block of this size measures well enough alone.


class Fold(NamedTuple):
    training: list[int]  # Blocks.
    held_out: int


@dataclass(frozen=True)
class Predictions:
    """What a model chose for some rows of a training set. The arrays are all [rows]."""

    rows: Ints
    engine: Ints
    row_by_row: Ints  # The engine if the row had no `document` to stay consistent with.
    confidence: Floats
    quality: Floats  # NaN from a model that cannot tell.

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(each).values() for each in parts), strict=True)))

    def only(self, wanted: Bools) -> Self:
        """`wanted` covers all the rows of the training set."""
        return type(self)(*(each[wanted[self.rows]] for each in vars(self).values()))


@dataclass(frozen=True)
class Fitted:
    package: Package  # Fitted to all the rows.
    held_out: Predictions  # Each by a model that was fitted in the same way to the other blocks.
    with_half: Predictions | None  # The same after half the training.


def fit_with_folds(data: TrainingSet, rates: Floats | None) -> Fitted:
    """Fit to all the rows and, at the same time, to those of each fold. `rates` are for `fit`."""
    whole, halved = folds(data), _halved_folds(data)
    jobs: list[Callable[[], Any]] = [partial(fit, data, rates)]
    jobs += (partial(run_fold, data, fold, rates) for fold in (*whole, *halved))
    # Each job builds tables of its own, which from a large memory take gigabytes.
    package, *parts = in_parallel(lambda job: job(), jobs, "Fitting", alone=data.corpus.large)
    with_half = Predictions.join(parts[len(whole) :]) if halved else None
    return Fitted(package, Predictions.join(parts[: len(whole)]), with_half)


def folds(data: TrainingSet, every_block: bool = False) -> list[Fold]:
    """One for each block. With plenty of data, one for the last: it is most like what comes."""
    blocks, counted = data.blocks, (data.comparable | ~data.comparable.any()) & data.has_rivals
    plenty = (counted & (data.block == blocks[-1])).sum() >= _PLENTY and not every_block
    held_out = blocks[-1:] if plenty else blocks
    return [Fold([other for other in blocks if other != block], block) for block in held_out]


def _halved_folds(data: TrainingSet) -> list[Fold]:
    """Folds with half the training, which tell whether more data would help."""
    if len(data.blocks) != BLOCKS or not data.settings.tuned or not data.comparable.any():
        return []
    kept = data.blocks[::2]
    held_out = (fold.held_out for fold in folds(data) if fold.held_out in kept)
    return [Fold([other for other in kept if other != block], block) for block in held_out]


def run_fold(data: TrainingSet, fold: Fold, rates: Floats | None = None) -> Predictions:
    (rows,) = (data.block == fold.held_out).nonzero()
    return predict(load(fit(data.only(fold.training), rates), data), data.examples, rows)


def load(package: Package, data: TrainingSet) -> Model:
    return Model(package.manifest, package.artifacts, data.resources)


def predict(model: Model, examples: Sequence[Example], rows: Ints) -> Predictions:
    own, chooser = [examples[row] for row in rows], Chooser(model)
    choices = chooser([each.request for each in own], [each.row for each in own])
    engine = np.array([model.manifest.engines.index(each.engine) for each in choices], int)
    row_by_row, swayed = engine.copy(), [at for at, c in enumerate(choices) if c.reason == DOCUMENT]
    verdicts = chooser.verdicts([own[at].request for at in swayed], [own[at].row for at in swayed])
    row_by_row[swayed] = [each.offer.best for each in verdicts]
    figures = np.array([(each.confidence, each.quality) for each in choices], float)
    return Predictions(rows, engine, row_by_row, *figures.reshape(-1, 2).T)
