"""Segments as flat arrays of hashed tokens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from selector.arrays import Floats, Hashes, Ints
from selector.text.characters import code_points
from selector.text.crc import SpanHasher
from selector.text.memo import Memo
from selector.text.moses import Moses, spans
from selector.text.traits import END, END_TOKEN, NUMBER, find_traits

ORDERS = 4
REACH = np.arange(ORDERS)[:, None]  # How far back an n-gram of each order starts.

_STEM_LETTERS = 5
_THOUSANDS = re.compile(r"[.,](?=\d{3}(?!\d))")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_STEM_SEED = 0x85EBCA6B  # Keeps stems apart from words. A small one would only flip a letter.
_MIX = np.array(0x9E3779B1, np.uint32)  # numpy would turn a scalar into an array on every use.


@dataclass(frozen=True)
class Tokens:
    """Segments laid end to end, each closed by an end token."""

    grams: Hashes  # [ORDERS, tokens]: the n-gram that ends here; 0 if it crosses an end token.
    lower: Hashes  # [tokens]: the token in lower case.
    stems: Hashes  # [tokens]: the first letters in lower case, or a number's value.
    traits: Floats  # [TRAITS, tokens]
    segment: Ints  # [tokens]
    position: Ints  # [tokens]: within the segment.
    starts: Ints  # [segments]
    lengths: Ints  # [segments]: without the end token.

    @classmethod
    def of(cls, hashes: Hashes, traits: Floats) -> Self:
        """`hashes` [3, tokens] has each token as it is written, in lower case, and as a stem."""
        ends = traits[END].nonzero()[0]
        starts = np.zeros(len(ends), np.intp)
        starts[1:] = ends[:-1] + 1
        lengths = ends - starts
        segment = np.arange(len(ends)).repeat(lengths + 1)
        position = np.arange(len(segment)) - starts[segment]
        grams = ngrams(hashes[0], position)
        return cls(grams, hashes[1], hashes[2], traits, segment, position, starts, lengths)


class Spans(NamedTuple):
    """Where the tokens are in the segments' joined text."""

    text: str
    starts: Ints  # [tokens]
    stops: Ints  # [tokens]


class Split(NamedTuple):
    """Segments as one text, and how its characters form tokens."""

    text: str
    roles: bytearray


class Tokenizer:
    """Moses tokens of cleaned text. Safe across threads.

    `lang` is a language tag, or "" if the language is not known.
    """

    def __init__(self, lang: str) -> None:
        self._moses = Moses(lang)

    def words(self, text: str) -> list[str]:
        """The tokens of a segment. Each is a substring of it, in order."""
        return _cut_out(text, *spans(self._moses.roles(f"{text} ")))

    def split(self, texts: Sequence[str]) -> Split:
        text = f" {END_TOKEN} ".join([*texts, ""])
        return Split(text, self._moses.roles(text))


def hash_tokens(*splits: Split) -> Tokens:
    """The tokens of one or more segments, which may be in several languages."""
    return hash_spans(*join(*splits))


def join(*splits: Split) -> Spans:
    texts, roles = zip(*splits, strict=True)
    return Spans("".join(texts), *spans(b"".join(roles)))


def hash_spans(text: str, starts: Ints, stops: Ints) -> Tokens:
    hashes, traits = _hashes(text, starts, stops), find_traits(text, starts, stops)
    if len(at := (traits[NUMBER] + traits[END]).nonzero()[0]):
        hashes[2, at] = [*map(_SPECIAL_STEMS.__getitem__, _cut_out(text, starts[at], stops[at]))]
    return Tokens.of(hashes, traits)


def ngrams(forms: Hashes, position: Ints) -> Hashes:
    """`Tokens.grams`, from each token's hash and its position in its segment."""
    # The end token doubles as the next segment's start, so it also stands before the first.
    grams = np.empty((ORDERS, len(forms) + 1), np.uint32)
    grams[:, 0] = _END_HASH
    grams[0, 1:] = forms
    for order in range(1, ORDERS):
        grams[order, 1:] = pair_hash(grams[order - 1, :-1], forms)
    return grams[:, 1:] * (position + 1 >= REACH)


def pair_hash(first: Hashes, second: Hashes) -> Hashes:
    return first * _MIX + second


def form_hash(token: str) -> int:
    return crc32(token.encode())


_END_HASH = form_hash(END_TOKEN)


def _cut_out(text: str, starts: Ints, stops: Ints) -> list[str]:
    return [text[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]


_crcs = SpanHasher([0, 0, _STEM_SEED])


def _hashes(text: str, starts: Ints, stops: Ints) -> Hashes:
    """[3, tokens], as spans of the text and of two copies of it in lower case."""
    lower = text.lower()
    bounds = np.array([[starts] * 3, [stops] * 3])  # [2, 3, tokens]
    if len(lower) > len(text):  # "İ" alone becomes two characters.
        bounds[:, 1:] += (code_points(text) == ord("İ")).nonzero()[0].searchsorted(bounds[:, 1:])
    np.minimum(bounds[1, 2], bounds[0, 2] + _STEM_LETTERS, out=bounds[1, 2])
    bounds += np.array([[0], [len(text)], [len(text) + len(lower)]])
    return _crcs(text.encode() + 2 * lower.encode(), bounds)


def _special_stem(token: str) -> int:
    """Of a number, which is its value however it is written, or of the end token."""
    if not (digits := _NUMBER.search(token)):
        return _END_HASH ^ _STEM_SEED
    value = _THOUSANDS.sub("", digits[0]).replace(",", ".").lstrip("0")
    return crc32(value.encode(), _STEM_SEED)


_SPECIAL_STEMS = Memo(_special_stem)
