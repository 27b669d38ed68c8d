"""What a model remembers of its training rows, as hashes, so that later comparisons are fair."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from selector.arrays import Arrays, Bools, Ints
from selector.model.manifest import Manifest
from selector.table import read_arrays
from training.corpus.example import Corpus, Example
from training.corpus.likeness import text_key

SOURCES, CHOICES = "seen.npy", "held-out.npz"  # The names of its artifacts.
Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class Seen:
    sources: Keys  # Sorted. The memory's count too, since the tables have seen their translations.
    choices: dict[int, int]  # By `_row_keys`: the engine chosen while the row was held out.
    vouched: Keys  # By `_content_keys`: rows that were once trained on with --force.

    @classmethod
    def of(cls, folder: Path, manifest: Manifest) -> Self:
        files = manifest.files
        sources = rows = engines = vouched = _hashes([])
        if SOURCES in files:
            sources = np.load(folder / files[SOURCES])
        if CHOICES in files:
            rows, engines, vouched = read_arrays(
                folder / files[CHOICES], "rows", "engines", "vouched"
            )
        return cls(sources, dict(zip(rows.tolist(), engines.tolist(), strict=True)), vouched)

    def vouches_for(self, examples: Sequence[Example]) -> Bools:
        return np.isin(_content_keys(examples), self.vouched)

    def has_source(self, examples: Sequence[Example]) -> Bools:
        return np.isin(_hashes(each.row.source for each in examples), self.sources)

    def held_out_choices(self, examples: Sequence[Example], order: Sequence[int] = ()) -> Ints:
        """[rows]: -1 for a row that the model has not seen with these outputs, in this `order`."""
        return np.array([self.choices.get(key, -1) for key in _row_keys(examples, order).tolist()])

    def missing_from(self, corpus: Corpus) -> int:
        return len(np.setdiff1d(self.sources, sources_of(corpus), assume_unique=True))


def sources_of(corpus: Corpus) -> Keys:
    own = (each.row.source for each in corpus.examples)
    return np.unique(_hashes([*own, *(each.source for each in corpus.memory if each.source)]))


def choices_of(examples: Sequence[Example], engines: Ints, vouched: Sequence[Example]) -> Arrays:
    """The artifact `CHOICES`."""
    choices = {"rows": _row_keys(examples), "engines": engines.astype(np.uint8)}
    return {**choices, "vouched": _content_keys(vouched)}


def _content_keys(examples: Sequence[Example]) -> Keys:
    return _hashes(
        json.dumps([each.row.source, each.row.candidates, each.reference, each.scores])
        for each in examples
    )


def _row_keys(examples: Sequence[Example], order: Sequence[int] = ()) -> Keys:
    """In `order`, the number after the last engine's stands for the translation."""
    rows = ((each.row, (*each.row.candidates, each.reference or "")) for each in examples)
    return _hashes(
        "¦".join([row.source, *([texts[at] for at in order] or row.candidates)])
        for row, texts in rows
    )


def _hashes(texts: Iterable[str]) -> Keys:
    digests = (hashlib.blake2b(text_key(each).encode(), digest_size=8).digest() for each in texts)
    return np.frombuffer(b"".join(digests), "<u8")
