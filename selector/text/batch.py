"""Rows tokenised together, with the n-grams that the texts of each row have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from selector.arrays import Floats, Ints, gather
from selector.text.row import Row
from selector.text.tokens import ORDERS, Spans, Tokenizer, Tokens, hash_spans, join

MOST_ROWS = 2048
STEM = ORDERS  # Where `Batch.shares` has the stems, after the n-grams.

# One sort key holds a row, a hash and a place, since sorting is several times quicker than argsort.
_HASH_BITS = 30


@dataclass(frozen=True, eq=False)
class Batch:
    """All the sources, then each row's candidates. Side 0 is the source, side 1 + e engine e.

    Array shapes call the candidates' tokens "words", their end tokens included.
    """

    rows: Sequence[Row]
    engines: int
    tokenizers: tuple[Tokenizer, Tokenizer]
    spans: Spans
    tokens: Tokens
    first: int  # The first candidate token.
    row: Ints  # [tokens]
    side: Ints  # [tokens]
    candidate: Ints  # [words]: the place of its candidate in a flattened [rows, engines] array.
    lengths: Ints  # [rows, engines]: the tokens in each candidate.
    sizes: Floats  # [rows, engines]: the same with the end token, and so never 0.
    starts: Ints  # [rows * engines]: each candidate's first word.
    shares: Floats  # [sides, ORDERS + 1, tokens]: how much of this n-gram or stem that side has.
    votes: Floats  # [ORDERS + 1, tokens]: for a candidate's token, the mean of its rivals' shares.
    copies: Floats  # [ORDERS + 1, tokens]: how often the token's own side has it.
    group: Ints  # [ORDERS + 1, tokens]: the same number for the same text in the same row.

    @cached_property
    def spelled(self) -> list[list[list[str]]]:
        """The tokens as strings, by row and side."""
        source, target = self.tokenizers
        return [[source.words(row.source), *map(target.words, row.candidates)] for row in self.rows]

    def sum_sources(self, values: Floats) -> Floats:
        """Sum [..., source tokens] to [..., rows]."""
        return np.add.reduceat(values, self.tokens.starts[: len(self.rows)], axis=-1)

    def sum_candidates(self, values: Floats) -> Floats:
        """Sum [..., words] to [..., rows, engines]."""
        sums = np.add.reduceat(values, self.starts, axis=-1)
        return sums.reshape(values.shape[:-1] + self.lengths.shape)

    def sum_at_equal_length(self, values: Floats) -> Floats:
        """Sum [..., words] to [..., rows, engines], as if a row's were equally long."""
        return self.sum_candidates(values) / self.sizes * self.mean_of_row(self.sizes)

    def mean_of_row(self, values: Floats) -> Floats:
        """From [..., rows, engines] to [..., rows, 1]. On a row or two, `mean` is far slower."""
        return np.add.reduce(values, axis=-1, keepdims=True) / self.engines


def spans(rows: Sequence[Row], characters: int = 32_000) -> Iterator[slice]:
    """Cut rows into runs of at most so many characters. A longer row is a run of its own."""
    start = size = 0
    for at, row in enumerate(rows):
        own = len(row.source) + sum(map(len, row.candidates))
        if at > start and (size + own > characters or at - start == MOST_ROWS):
            yield slice(start, at)
            start, size = at, 0
        size += own
    if rows:
        yield slice(start, len(rows))


def tokenize(rows: Sequence[Row], tokenizers: tuple[Tokenizer, Tokenizer]) -> Batch:
    """Tokenise between one and `MOST_ROWS` rows with the source's and the target's tokeniser."""
    count, engines = len(rows), len(rows[0].candidates)
    joined = join(
        tokenizers[0].split([row.source for row in rows]),
        tokenizers[1].split([text for row in rows for text in row.candidates]),
    )
    tokens = hash_spans(*joined)
    row, side = gather(_layout(count, engines), tokens.segment, axis=1)
    first, lengths = int(tokens.starts[count]), tokens.lengths[count:].reshape(count, engines)
    candidate, starts = tokens.segment[first:] - count, tokens.starts[count:] - first
    places = first, row, side, candidate, lengths, lengths.astype(np.float32) + 1, starts
    overlap = _overlap(tokens, row, side, engines + 1)
    return Batch(rows, engines, tokenizers, joined, tokens, *places, *overlap)


@cache
def _layout(rows: int, engines: int) -> Ints:
    """[2, segments]: the row and the side of each."""
    row, engine = np.divmod(np.arange(rows * engines), engines)
    return np.array([np.r_[np.arange(rows), row], np.r_[np.zeros(rows, int), engine + 1]])


def _overlap(
    tokens: Tokens, row: Ints, side: Ints, sides: int
) -> tuple[Floats, Floats, Floats, Ints]:
    hashes = np.concatenate([tokens.grams, tokens.stems[None]])  # [ORDERS + 1, tokens]
    place_bits = hashes.size.bit_length()
    keys = (hashes >> (32 - _HASH_BITS)).astype(np.int64)
    keys |= row << _HASH_BITS
    keys <<= place_bits
    keys = keys.ravel()
    keys |= np.arange(keys.size)
    keys.sort()

    same_text = keys >> place_bits
    sorted_group = np.zeros(keys.size, np.intp)
    np.not_equal(same_text[1:], same_text[:-1], out=sorted_group[1:])
    np.add.accumulate(sorted_group, out=sorted_group)
    group = np.empty(hashes.shape, np.intp)
    group.ravel()[keys & ((1 << place_bits) - 1)] = sorted_group

    groups = int(sorted_group[-1]) + 1
    cell = group + side * groups
    counts = np.bincount(cell.ravel(), minlength=sides * groups).astype(np.float32)
    copies = gather(counts, cell)
    # Where a side has "the" twice and this one three times, each of the three is two thirds shared.
    shares = gather(counts.reshape(sides, groups), group, axis=1)
    shares /= copies
    np.minimum(shares, 1, out=shares)
    votes = (np.add.reduce(shares[1:]) - 1) / max(sides - 2, 1)
    return shares, votes, copies, group
