"""A pretrained model's word pieces, and which of them spell each Moses token."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from selector.errors import ModelError

# A language model finds " ," improbable, but that is the form of the text and not its quality.
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?%)\]}])|(?<=[(\[{¿¡]) ")
_LOOSE_QUOTES = re.compile(r'" ?([^"]*?) ?"')


@dataclass(frozen=True)
class Pieces:
    """One text in pieces. Word `w` is spelled by `ids[first[w]:stop[w]]`, which may be empty."""

    ids: tuple[int, ...]
    first: NDArray[np.intp]  # [words]
    stop: NDArray[np.intp]  # [words]

    def word_sums(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Add up `values` [pieces, n] by word: [words, n]. A piece may count in two words."""
        sums = np.zeros((len(self.first), values.shape[1]), np.float32)
        counts = self.stop - self.first
        for step in range(counts.max(initial=0)):
            longer = np.flatnonzero(counts > step)
            sums[longer] += values[self.first[longer] + step]
        return sums


class Splitter:
    """Cuts text into pieces with a `tokenizer.json`."""

    def __init__(self, path: Path) -> None:
        self._tokenizer = read_tokenizer(path)

    def __call__(self, text: str, words: Sequence[str]) -> Pieces:
        """Split `text`, whose `words` are substrings of it, in order."""
        text = _LOOSE_QUOTES.sub(r'"\1"', _LOOSE_SPACE.sub("", " ".join(text.split())))
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        piece_start, piece_end = np.array(encoding.offsets, np.intp).reshape(-1, 2).T
        word_ends = [0]
        for word in words:
            start = text.find(word, word_ends[-1])
            word_ends.append(start + len(word) if start >= 0 else word_ends[-1])
        # A piece that is only a space belongs to the word after it.
        first = np.searchsorted(piece_end, word_ends[:-1], side="right")
        stop = np.searchsorted(piece_start, word_ends[1:], side="left")
        return Pieces(tuple(encoding.ids), first, np.maximum(first, stop))


def read_tokenizer(path: Path) -> Any:
    try:
        from tokenizers import Tokenizer
    except ImportError as error:
        raise ModelError(
            "pretrained models need the `best` extra; "
            "in the checkout of mt-selector, run: pip install '.[best]'"
        ) from error
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # tokenizers raises the base class.
        raise ModelError(
            f"{path} is not a usable tokeniser; copy the model again or retrain it ({error})"
        ) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "</s>" in a segment is only text.
    return tokenizer
