"""N-gram confidence: for each n-gram that only some engines wrote, would a translator write it?

A sentence gives one noisy label, but each contested n-gram gives a clean one. A small network
predicts those, and its probabilities add up to the matches that each candidate can expect.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from selector.arrays import Floats, Ints
from selector.features.family import Columns
from selector.model.manifest import NetworkSpec
from selector.text.batch import Batch
from selector.text.tokens import END, ORDERS, REACH

_AT_ONCE = 2048  # N-grams whose inputs fit in the processor's cache.
# For each order, four words that cover the n-gram and then its two neighbours, from its last word.
_WINDOW = np.array(
    [[0, 0, 0, 0, -1, 1], [0, 0, -1, -1, -2, 1], [0, -1, -1, -2, -3, 1], [0, -1, -2, -3, -4, 1]]
).T
_POOLS = "sum", "least", "around"
_ONE_HOT = np.eye(ORDERS, dtype=np.float32)


@dataclass(frozen=True)
class Contested:
    """The n-grams of a batch that some engine did not write. The rest cannot change the choice."""

    order: Ints  # [n-grams]: 0 for a single word.
    word: Ints  # [n-grams]: where it ends.
    share: Floats  # [n-grams]: below 1 where every engine has some copies of it.
    candidate: Ints  # [n-grams]: its candidate's place in a flattened [rows, engines] array.
    group: Ints  # [n-grams]: the same for the same n-gram, whichever engine wrote it.
    shape: tuple[int, ...]  # Rows and engines.

    def expected_matches(self, probability: Floats) -> Floats:
        """[rows, engines, ORDERS]. An n-gram has one probability, however many engines wrote it."""
        writers = np.bincount(self.group).take(self.group)
        return self.total(np.bincount(self.group, probability).take(self.group) / writers)

    def total(self, values: Floats) -> Floats:
        """Sum a value per n-gram to [rows, engines, ORDERS]."""
        cells = self.shape[0] * self.shape[1] * ORDERS
        sums = np.bincount(self.candidate * ORDERS + self.order, values * self.share, cells)
        return sums.reshape(*self.shape, ORDERS)


@dataclass(frozen=True)
class Network:
    spec: NetworkSpec
    predict: Callable[[Floats], Floats]  # From [n-grams, inputs] to probabilities.

    def inputs(self, columns: Columns, contested: Contested) -> Iterator[Floats]:
        """Of all that the families offer, what this network was trained on."""
        return inputs(columns.only(self.columns), contested)

    def utility(self, batch: Batch, contested: Contested, pieces: Iterable[Floats]) -> Floats:
        """[rows, engines]: `expected_utility`, from the network's inputs."""
        probability = np.concatenate([[], *map(self.predict, pieces)])
        matches = contested.expected_matches(probability)
        return expected_utility(matches, batch.lengths, np.array(self.spec.linear_weights))

    @cached_property
    def columns(self) -> set[str]:
        return {name.removeprefix(f"{_POOLS[0]}_") for name in self.spec.inputs}


def expected_utility(matches: Floats, lengths: Ints, weights: Floats) -> Floats:
    """[rows, engines]: linear BLEU (Tromble et al. 2008), less a constant for each row."""
    return (matches * weights[:ORDERS]).sum(axis=2) + lengths * weights[ORDERS]


def contested_share(batch: Batch) -> Floats:
    """[ORDERS, words]: how much of each n-gram some engine lacks."""
    tokens, first = batch.tokens, batch.first
    whole = (tokens.position[first:] >= REACH) > tokens.traits[END, first:]
    return (1 - batch.shares[1:, :ORDERS, first:].min(axis=0)) * whole


def find_contested(batch: Batch) -> Contested:
    share = contested_share(batch)
    order, word = (share > 0).nonzero()
    candidate, group = batch.candidate.take(word), batch.group[order, word + batch.first]
    return Contested(order, word, share[order, word], candidate, group, batch.lengths.shape)


def input_names(columns: Columns) -> list[str]:
    return [*column_names(columns), *(f"order_{order + 1}" for order in range(ORDERS))]


def column_names(columns: Columns) -> list[str]:
    """The network's inputs that come from `columns`."""
    pooled = (f"{pool}_{name}" for pool in _POOLS for name in columns.word)
    return [*pooled, *columns.place, *columns.phrase]


def inputs(columns: Columns, contested: Contested) -> Iterator[Floats]:
    """The network's input as [n-grams, `input_names`], a piece at a time."""
    word, place, phrase = (
        np.array(list(named.values()), np.float32)
        for named in (columns.word, columns.place, columns.phrase)
    )
    words = word.shape[1]
    # End tokens are blanked, since the one before a candidate may belong to another row.
    word *= columns.word["in_text"]
    # A line per word or n-gram, so that gathering copies whole lines.
    word, place, phrase = word.T.copy(), place.T.copy(), phrase.reshape(len(phrase), -1).T.copy()

    for start in range(0, len(contested.word), _AT_ONCE):
        order, last = (each[start : start + _AT_ONCE] for each in (contested.order, contested.word))
        window = word.take(last + _WINDOW.take(order, axis=1), axis=0)  # [6, n-grams, columns]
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
