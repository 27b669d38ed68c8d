"""Cross-validation: fit to some blocks, and choose for another through the runtime's own code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.choice import Choice
from selector.chooser import Chooser
from selector.model.model import Model
from training.corpus.blocks import BLOCKS
from training.corpus.example import Example
from training.features.training_set import TrainingSet
from training.fit.model import Package, fit

_PLENTY = 2000  # Rows. A block of this size measures well enough alone.


class Fold(NamedTuple):
    training: list[int]  # Blocks.
    held_out: int


@dataclass(frozen=True)
class Predictions:
    """What a model chose for some rows of a training set. The arrays are all [rows]."""

    rows: Ints
    engine: Ints
    confidence: Floats
    quality: Floats  # NaN from a model that cannot tell.

    @classmethod
    def of(cls, rows: Ints, choices: Sequence[Choice], engines: Sequence[str]) -> Self:
        engine = np.array([engines.index(each.engine) for each in choices], int)
        figures = np.array([(each.confidence, each.quality) for each in choices], float)
        return cls(rows, engine, *figures.reshape(-1, 2).T)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(each).values() for each in parts), strict=True)))

    def only(self, wanted: Bools) -> Self:
        """`wanted` covers all the rows of the training set."""
        return type(self)(*(each[wanted[self.rows]] for each in vars(self).values()))


def folds(data: TrainingSet, every_block: bool = False) -> list[Fold]:
    """One for each block. With plenty of data, one for the last: it is most like what comes."""
    blocks, counted = data.blocks, data.comparable | ~data.comparable.any()
    plenty = (counted & (data.block == blocks[-1])).sum() >= _PLENTY and not every_block
    held_out = blocks[-1:] if plenty else blocks
    return [Fold([other for other in blocks if other != block], block) for block in held_out]


def halved_folds(data: TrainingSet) -> list[Fold]:
    """Folds with half the training, which tell whether more data would help."""
    if len(data.blocks) != BLOCKS or data.settings.preset == "paper" or not data.comparable.any():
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
    own = [examples[row] for row in rows]
    choices = Chooser(model)([each.request for each in own], [each.row for each in own])
    return Predictions.of(rows, choices, model.manifest.engines)
