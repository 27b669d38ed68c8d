"""The analyses of a batch of sentences, as flat arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

# Universal Dependencies v2, without the subtypes that differ between languages.
TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
RELATIONS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "vocative", "xcomp", "root",
)  # fmt: skip
ROOT = RELATIONS.index("root")

Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Parses:
    """One entry per token. Sentence `i` is the slice `offsets[i]:offsets[i + 1]` of each array.

    Every sentence that has tokens is one tree, whose root is its own head.
    """

    offsets: Indices  # [sentences + 1]
    tags: Indices  # Into TAGS.
    heads: Indices  # Into these flat arrays, so that `tags[heads]` is the tag of each head.
    relations: Indices  # Into RELATIONS.
    tag_confidence: NDArray[np.float32]  # The probability that the network gave its answer.
    head_confidence: NDArray[np.float32]
    relation_confidence: NDArray[np.float32]

    @classmethod
    def blank(cls, sentences: int) -> "Parses":
        """The analyses of so many empty sentences."""
        labels, confidences = np.empty((3, 0), np.int64), np.empty((3, 0), np.float32)
        return cls(np.zeros(sentences + 1, np.int64), *labels, *confidences)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Indices:
        """[sentences]: the number of tokens."""
        return np.diff(self.offsets)

    @cached_property
    def sentence(self) -> Indices:
        """[tokens]: the sentence that each belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def depths(self) -> Indices:
        """[tokens]: the number of arcs between each and its root."""
        ancestors = self.heads
        depths = (ancestors != np.arange(len(ancestors))).astype(np.int64)
        while (further := depths[ancestors]).any():  # Each round doubles the distance covered.
            depths += further
            ancestors = ancestors[ancestors]
        return depths
