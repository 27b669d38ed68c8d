"""N-gram evidence: for each n-gram that the engines dispute, would a translator write it?

A sentence gives one noisy label, but each disputed n-gram gives a clean one. A small network
predicts those, and its answers add up to the matches that each candidate can expect.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats, Ints
from selector.features.columns import Columns
from selector.text.batch import Batch
from selector.text.tokens import END, ORDERS, REACH

_AT_ONCE = 2048  # N-grams whose inputs fit in the processor's cache.
# For each order, four words that cover the n-gram and then its two neighbours, from its last word.
_WINDOW = np.array(
    [[0, 0, 0, 0, -1, 1], [0, 0, -1, -1, -2, 1], [0, -1, -1, -2, -3, 1], [0, -1, -2, -3, -4, 1]]
).T
_ONE_HOT = np.eye(ORDERS, dtype=np.float32)


@dataclass(frozen=True)
class Disputes:
    """The n-grams of a batch that some engine did not write. The rest cannot change the choice."""

    order: Ints  # [disputes]: 0 for a single word.
    word: Ints  # [disputes]: where it ends.
    share: Floats  # [disputes]: below 1 where every engine has some copies of it.
    candidate: Ints  # [disputes]
    group: Ints  # [disputes]: the same for the same n-gram, whichever engine wrote it.

    def expected_matches(self, chances: Floats, rows: int, engines: int) -> Floats:
        """[rows, engines, ORDERS]. An n-gram has one chance, however many engines wrote it."""
        writers = np.bincount(self.group).take(self.group)
        shared = np.bincount(self.group, chances).take(self.group) / writers
        return self.total(shared, rows, engines)

    def total(self, values: Floats, rows: int, engines: int) -> Floats:
        """Sum a value per n-gram to [rows, engines, ORDERS]."""
        cell = self.candidate * ORDERS + self.order
        sums = np.bincount(cell, values * self.share, rows * engines * ORDERS)
        return sums.reshape(rows, engines, ORDERS)


def disputed_share(batch: Batch) -> Floats:
    """[ORDERS, words]: how much of each n-gram some engine lacks."""
    tokens, first = batch.tokens, batch.first
    whole = (tokens.position[first:] >= REACH) > tokens.traits[END, first:]
    return (1 - batch.shares[1:, :ORDERS, first:].min(axis=0)) * whole


def find_disputes(batch: Batch) -> Disputes:
    share = disputed_share(batch)
    order, word = (share > 0).nonzero()
    group = batch.group[order, word + batch.first]
    return Disputes(order, word, share[order, word], batch.candidate.take(word), group)


def input_names(columns: Columns) -> list[str]:
    return [*column_names(columns), *(f"order_{order + 1}" for order in range(ORDERS))]


def column_names(columns: Columns) -> list[str]:
    """The network's inputs that come from `columns`."""
    return [
        *(f"{pool}_{name}" for pool in ("sum", "least", "around") for name in columns.word),
        *columns.place,
        *columns.phrase,
    ]


def inputs(columns: Columns, disputes: Disputes) -> Iterator[Floats]:
    """The network's input as [disputes, `input_names`], a piece at a time."""
    word, place, phrase = (
        np.array(list(named.values()), np.float32)
        for named in (columns.word, columns.place, columns.phrase)
    )
    words = word.shape[1]
    # End tokens are blanked, since the one before a candidate may belong to another row.
    word *= columns.word["in_text"]
    # A line per word or n-gram, so that gathering copies whole lines.
    word, place, phrase = word.T.copy(), place.T.copy(), phrase.reshape(len(phrase), -1).T.copy()

    for start in range(0, len(disputes.word), _AT_ONCE):
        order, last = (each[start : start + _AT_ONCE] for each in (disputes.order, disputes.word))
        window = word.take(last + _WINDOW.take(order, axis=1), axis=0)  # [6, disputes, columns]
        yield np.concatenate(
            [
                window[:4].sum(axis=0),
                window[:4].min(axis=0),
                window[4] + window[5],
                place.take(last, axis=0),
                phrase.take(order * words + last, axis=0),
                _ONE_HOT.take(order, axis=0),
            ],
            axis=1,
        )


def expected_gain(matches: Floats, lengths: Ints, worth: Floats) -> Floats:
    """[rows, engines]: what each candidate should add to the corpus score, plus a row constant."""
    return (matches * worth[:ORDERS]).sum(axis=2) + lengths * worth[ORDERS]
