"""Segments as flat arrays of hashed tokens."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from selector.arrays import Floats, Hashes, Ints
from selector.text.memo import Memo
from selector.text.moses import Moses

ORDERS = 4
REACH = np.arange(ORDERS)[:, None]  # How far back an n-gram of each order starts.
TRAITS = ("letters", "capital", "number", "punctuation", "bracket", "end")
LETTERS, CAPITAL, NUMBER, PUNCTUATION, BRACKET, END = range(len(TRAITS))

_END = "\0"  # Closes each segment. Cleaned text has no control characters.
_STEM_LETTERS = 5
_MOST_LETTERS = 30
_RECORD = struct.Struct("=III6B2x")  # form, lower case, stem, traits
_THOUSANDS = re.compile(r"[.,](?=\d{3}(?!\d))")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ALPHANUMERIC = re.compile(r"[^\W_]")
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


class Tokenizer:
    """Moses tokens, with a bounded cache per word. Safe across threads.

    `lang` is a language tag, or "" if the language is not known.
    """

    def __init__(self, lang: str) -> None:
        self._moses = Moses(lang)
        self._split, self._packed = Memo(self._moses.split), Memo(self._pack_word)

    def words(self, text: str) -> list[str]:
        """The tokens of a cleaned segment. Each is a substring of it, in order."""
        return [token for word in text.split() for token in self._split[word]]

    def pack(self, texts: Sequence[str]) -> bytes:
        """Cleaned segments in the form that `unpack` reads. Packs can be concatenated."""
        words = f" {_END} ".join([*texts, ""]).split()
        return b"".join(map(self._packed.__getitem__, words))

    def _pack_word(self, word: str) -> bytes:
        packed = self._packed
        if word.isascii():  # Most new words are plain ones, or known ones with a comma or a stop.
            if word.isalpha():
                return _pack(word)
            bare, last = word[:-1], word[-1]
            if last in ",." and bare.isalpha() and word not in self._moses.abbreviations:
                return packed[bare] + packed[last]
        tokens = self._moses.split(word)
        if len(tokens) == 1:
            return _pack(word)
        # Alone, any other token might be split again.
        return b"".join([packed[t] if t.isalpha() or len(t) == 1 else _pack(t) for t in tokens])


def unpack(packed: bytes) -> Tokens:
    records = np.frombuffer(packed, np.uint8).reshape(-1, _RECORD.size)
    forms, lower, stems = records.view(np.uint32).T[:3].copy()
    traits = records.T[12 : 12 + len(TRAITS)].astype(np.float32, order="C")
    ends = traits[END].nonzero()[0]
    starts = np.zeros(len(ends), np.intp)
    starts[1:] = ends[:-1] + 1
    lengths = ends - starts
    segment = np.arange(len(ends)).repeat(lengths + 1)
    position = np.arange(len(forms)) - starts[segment]
    return Tokens(ngrams(forms, position), lower, stems, traits, segment, position, starts, lengths)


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


_END_HASH = form_hash(_END)


def _pack(token: str) -> bytes:
    lower, size = token.lower(), len(token)
    stem, number, punctuation, bracket = lower[:_STEM_LETTERS], False, False, False
    if not token.isalpha():
        if token == _END:
            return _RECORD.pack(_END_HASH, _END_HASH, _END_HASH ^ _STEM_SEED, 0, 0, 0, 0, 0, 1)
        if digits := _NUMBER.search(token):
            stem, number = _THOUSANDS.sub("", digits[0]).replace(",", ".").lstrip("0"), True
        elif not _ALPHANUMERIC.search(token):
            punctuation, bracket = True, token in "([{)]}"
    form = crc32(token.encode())
    return _RECORD.pack(
        form,
        form if lower == token else crc32(lower.encode()),
        crc32(stem.encode(), _STEM_SEED),
        size if size < _MOST_LETTERS else _MOST_LETTERS,
        token[0].isupper(),
        number,
        punctuation,
        bracket,
        0,
    )
