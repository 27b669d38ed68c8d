"""Which sources a model has learned from, so that it is never measured on those unawares."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from selector import Selector
from selector.arrays import Bools
from training.corpus.example import Corpus, Example
from training.corpus.keys import text_key

SEEN = "seen.npy"  # The model's part that holds `sources_of` its corpus.


def sources_of(corpus: Corpus) -> NDArray[np.uint64]:
    """Sorted hashes. The memory's count too, since the tables have seen their translations."""
    own = (each.row.source for each in corpus.examples)
    return np.unique(_hashes([*own, *(each.source for each in corpus.memory if each.source)]))


def was_trained_on(model: Selector, folder: Path, examples: Sequence[Example]) -> Bools:
    return np.isin(_hashes(each.row.source for each in examples), _seen(model, folder))


def forgotten(model: Selector, folder: Path, corpus: Corpus) -> int:
    """How many of the model's sources `corpus` lacks."""
    return len(np.setdiff1d(_seen(model, folder), sources_of(corpus), assume_unique=True))


def _seen(model: Selector, folder: Path) -> NDArray[np.uint64]:
    return np.load(folder / model.manifest.files[SEEN])


def _hashes(sources: Iterable[str]) -> NDArray[np.uint64]:
    digests = (hashlib.blake2b(text_key(each).encode(), digest_size=8).digest() for each in sources)
    return np.frombuffer(b"".join(digests), "<u8")
