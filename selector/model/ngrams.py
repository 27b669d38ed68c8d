"""N-gram confidence: for each n-gram that only some engines wrote, would a translator write it?

A sentence gives one noisy label, but each contested n-gram gives a clean one. A small network
predicts those, and its probabilities add up to the matches that each candidate can expect.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from selector.arrays import Floats, Ints, gather
from selector.features.family import Columns
from selector.model.manifest import NetworkSpec
from selector.text.batch import Batch
from selector.text.tokens import ORDERS, REACH
from selector.text.traits import END

_AT_ONCE = 1024  # N-grams whose inputs fit in the processor's cache.
# For each order, four words that cover the n-gram and then its two neighbours, from its last word.
_WINDOW = np.array(
    [[0, 0, 0, 0, -1, 1], [0, 0, -1, -1, -2, 1], [0, -1, -1, -2, -3, 1], [0, -1, -2, -3, -4, 1]]
).T
_SHORT = 4  # Words that are added to every row, so that one word does not count for too much.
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
        sums, writers = np.bincount(self.group, probability), np.bincount(self.group)
        return self.total(gather(sums, self.group) / gather(writers, self.group))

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
        return inputs(columns, contested, self.columns)

    def utility(self, batch: Batch, contested: Contested, pieces: Iterable[Floats]) -> Floats:
        """[rows, engines]: `expected_utility`, from the network's inputs."""
        probability = np.concatenate([*map(self.predict, pieces)] or [np.zeros(0)])
        matches = contested.expected_matches(probability)
        utility = expected_utility(matches, batch.lengths, self._weights)
        return per_word(utility, batch.lengths) if self.spec.per_word else utility

    @cached_property
    def _weights(self) -> Floats:
        return np.array(self.spec.linear_weights)

    @cached_property
    def columns(self) -> set[str]:
        return {name.removeprefix(f"{_POOLS[0]}_") for name in self.spec.inputs}


def expected_utility(matches: Floats, lengths: Ints, weights: Floats) -> Floats:
    """[rows, engines]: linear BLEU (Tromble et al. 2008), less a constant for each row."""
    return (matches * weights[:ORDERS]).sum(axis=2) + lengths * weights[ORDERS]


def per_word(utility: Floats, lengths: Ints) -> Floats:
    """So that it does not drown, in a long row, the features that do not grow with the text."""
    return utility / (np.add.reduce(lengths, axis=1, keepdims=True) / lengths.shape[1] + _SHORT)


def contested_share(batch: Batch) -> Floats:
    """[ORDERS, words]: how much of each n-gram some engine lacks."""
    tokens, first = batch.tokens, batch.first
    whole = (tokens.position[first:] >= REACH) > tokens.traits[END, first:]
    return (1 - batch.shares[1:, :ORDERS, first:].min(axis=0)) * whole


def find_contested(batch: Batch) -> Contested:
    share = contested_share(batch)
    at = (share > 0).ravel().nonzero()[0]  # Much quicker than in two dimensions.
    order = at // share.shape[1]
    word = at - order * share.shape[1]
    candidate, group = gather(batch.candidate, word), batch.group[:, batch.first :].take(at)
    return Contested(order, word, share.take(at), candidate, group, batch.lengths.shape)


def input_names(columns: Columns) -> list[str]:
    return [*column_names(columns), *(f"order_{order + 1}" for order in range(ORDERS))]


def column_names(columns: Columns) -> list[str]:
    """The network's inputs that come from `columns`."""
    pooled = (f"{pool}_{name}" for pool in _POOLS for name in columns.word)
    return [*pooled, *columns.place, *columns.phrase]


def inputs(columns: Columns, contested: Contested, only: Collection[str] = ()) -> Iterator[Floats]:
    """The network's input as [n-grams, `input_names`], a piece at a time.

    `only` names the columns to use, if not all.
    """
    word, place, phrase = (
        np.array([each for name, each in named.items() if not only or name in only], np.float32)
        for named in (columns.word, columns.place, columns.phrase)
    )
    # End tokens are blanked, since the one before a candidate may belong to another row.
    word *= columns.word["in_text"]
    word, place = word.T.copy(), place.T.copy()  # A line per word, which gathering copies whole.
    windows = contested.word + gather(_WINDOW, contested.order, axis=1)  # [6, n-grams]
    cells = contested.order * len(word) + contested.word
    phrase = gather(phrase.reshape(len(phrase), -1), cells, axis=1)  # [columns, n-grams]

    for start in range(0, len(contested.word), _AT_ONCE):
        piece = slice(start, start + _AT_ONCE)
        window = gather(word, windows[:, piece])  # [6, n-grams, columns]
        own = window[:4]
        parts = (
            np.add.reduce(own),
            np.minimum.reduce(own),
            window[4] + window[5],
            gather(place, contested.word[piece]),
            phrase[:, piece].T,
            gather(_ONE_HOT, contested.order[piece]),
        )
        yield np.concatenate(parts, axis=1)
