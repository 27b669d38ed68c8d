"""The training rows: what the checks leave of each, how much it counts, and in which block."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.checks import Checker
from selector.text.batch import spans, tokenize
from training.corpus.blocks import assign_blocks, assign_groups
from training.corpus.example import Example
from training.settings import Settings
from training.targets import Judge, Target, translations
from training.targets.anneal import selected

# A few thousand weights gain nothing from more candidates than this. The tables still use all.
_MOST_CANDIDATES = 40_000


@dataclass(frozen=True)
class Rows:
    examples: Any  # [rows] of Example
    usable: Bools  # [rows, engines]: what the checks leave to choose from.
    faults: Any  # [rows, engines]: the names of the checks that each candidate fails.
    set_aside: Bools  # [rows, engines]: those with graver faults than another of their row.
    weight: Floats  # [rows]: as in `Target`, like the next two.
    unbiased: Bools
    group: Ints
    comparable: Bools  # [rows]: those that can say which engine is better. None if too few can.
    block: Ints  # [rows]: for cross-validation.
    translation_weight: Floats  # [rows]: 0 for a row that lacks a translation or rivals.

    @property
    def blocks(self) -> list[int]:
        return np.unique(self.block).tolist()

    @property
    def is_open(self) -> Bools:
        """[rows]: where the checks leave a choice."""
        return self.usable.sum(axis=1) > 1

    @property
    def is_sound(self) -> Bools:
        """[rows]: where they find no fault."""
        return ~self.faults.astype(bool).any(axis=1)

    @property
    def has_rivals(self) -> Bools:
        """[rows]: where at least two outputs are not set aside."""
        return (~self.set_aside).sum(axis=1) > 1

    def __getitem__(self, rows: Any) -> Self:
        by_row = (name for name, v in vars(self).items() if isinstance(v, np.ndarray | Target))
        return replace(self, **{name: getattr(self, name)[rows] for name in by_row})


def weigh_rows(given: Sequence[Example], judge: Judge, blocks: int) -> Rows:
    examples, usable, faults = _screen(given, judge.settings)
    set_aside = faults != selected(faults, usable.argmax(axis=1))[:, None]
    has_rivals = (~set_aside).sum(axis=1) > 1
    weight, unbiased = judge.weigh(examples)
    comparable = judge.comparable(examples, weight, unbiased)
    block = assign_blocks(examples, comparable | ~comparable.any(), blocks, has_rivals)
    group = assign_groups(examples)
    if unbiased.any():  # However few they are, they need enough groups to be resampled.
        group[unbiased] = len(group) + assign_groups(examples[unbiased])
    # Against an error message, every phrase of the other engine would look better than it is.
    translated = translations.weigh(examples, usable.shape[1])[0] * has_rivals
    screened = examples, usable, faults, set_aside
    return Rows(*screened, weight, unbiased, group, comparable, block, translated)


def sample(rows: Rows, seed: int) -> Rows:
    """Every row or, of very many, a draw by weight. They come in the order of their blocks."""
    weight, unbiased = np.maximum(rows.weight, rows.translation_weight), rows.unbiased
    most, chance = _MOST_CANDIDATES // rows.usable.shape[1], np.ones(len(weight))
    if len(weight) > most:
        # Unbiased rows get half of the sample if they can fill it, however many others there are.
        room = min(unbiased.sum(), max(most // 2, most - (~unbiased).sum()))
        for kind, size in ((unbiased, room), (~unbiased, most - room)):
            if kind.sum() > size:
                own = np.maximum(weight[kind], 1e-6)
                chance[kind] = np.minimum(1, own * size / own.sum())
    (drawn,) = (np.random.default_rng(seed).random(len(weight)) < chance).nonzero()
    drawn = drawn[np.argsort(rows.block[drawn], kind="stable")]
    rows, stands_for = rows[drawn], len(drawn) / len(weight) / chance[drawn]
    translated = rows.translation_weight * stands_for
    return replace(rows, weight=rows.weight * stands_for, translation_weight=translated)


def _screen(examples: Sequence[Example], settings: Settings) -> tuple[Any, Bools, Any]:
    """`Rows.examples`, `Rows.usable` and `Rows.faults`, as the pipe's checks give them."""
    rows = [each.row for each in examples]
    parts = (tokenize(rows[span], settings.tokenizers) for span in spans(rows))
    checker = Checker(settings.source_lang, settings.target_lang)
    texts = ((each.request.source, *each.request.candidates) for each in examples)
    checked = [checker(batch, [next(texts) for _ in batch.rows]) for batch in parts]
    found = [each for part in checked for each in part.screenings]
    appraised = zip(examples, (row for part in checked for row in part.rows), strict=True)
    usable = np.array([each.usable for each in found])
    faults = np.fromiter((own for each in found for own in each.faults), object, usable.size)
    kept = np.array([replace(each, row=row) for each, row in appraised])
    return kept, usable, faults.reshape(usable.shape)
