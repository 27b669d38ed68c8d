"""Tags and parses tokenised sentences."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from selector.errors import ModelError
from selector.syntax.parses import RELATIONS, ROOT, Indices, Parses
from selector.syntax.spelling import spell
from selector.syntax.trees import break_cycles, summits

FILE = "annotator.onnx"  # Its name in an annotator's folder.
FORMAT = "1"  # Covers the clues, the label sets, and the graph's inputs and outputs.
LONGEST_PIECE = 128  # Tokens parsed at once; the cost is quadratic in this.

_BREAKS = dict.fromkeys(".!?。！？", 2) | dict.fromkeys(";:,；：，", 1)
_PARATAXIS = RELATIONS.index("parataxis")


class Annotator:
    """The tagger and parser of one language. Safe to share between threads."""

    def __init__(self, path: Path | str) -> None:
        from selector.graph import Graph  # The features need only `Parses`, not onnxruntime.

        self._graph = Graph(Path(path))
        if self._graph.metadata.get("annotator_format") != FORMAT:
            raise ModelError(
                f"{path} is not an annotator of format {FORMAT}; "
                "make it again with `selector-train syntax`"
            )
        self.lang = self._graph.metadata["lang"]

    def annotate(self, sentences: Sequence[Sequence[str]]) -> Parses:
        """Analyse sentences of Moses tokens. No analysis depends on the rest of the batch.

        A sentence of over LONGEST_PIECE tokens is parsed in pieces, and the root of each later
        piece hangs from the first one's as `parataxis`.
        """
        offsets = np.cumsum([0, *map(len, sentences)])
        if not offsets[-1]:
            return Parses.blank(len(sentences))
        clues = spell(chain.from_iterable(sentences))
        cuts = np.cumsum([0, *chain.from_iterable(map(_piece_lengths, sentences))])

        # One run per piece: the graph scales its 8-bit numbers to the input, so sentences that
        # shared a run would change each other's analyses.
        runs = [self._graph(clues=clues[start:end]) for start, end in pairwise(cuts.tolist())]
        labels, scores, arcs = zip(*runs, strict=True)
        tags, heads, relations = np.concatenate(labels, axis=1)  # Each [tokens].
        tag_score, head_score, relation_score = np.concatenate(scores, axis=1)

        piece = np.repeat(np.arange(len(runs)), np.diff(cuts))  # [tokens]
        heads += cuts[piece]
        summit = summits(heads, LONGEST_PIECE)
        for index in set(piece[heads[summit] != summit].tolist()):
            start, end = cuts[index : index + 2]
            tree = break_cycles(labels[index][1], arcs[index])
            heads[start:end] = start + tree
            head_score[start:end] = arcs[index][np.arange(end - start), tree]

        _join_pieces(heads, relations, offsets)
        confidences = np.exp([tag_score, head_score, relation_score])
        return Parses(offsets, tags, heads, relations, *confidences)


def _piece_lengths(words: Sequence[str]) -> Iterator[int]:
    """Cut at the last of the strongest punctuation marks that leave a piece of fair size."""
    start = 0
    while len(words) - start > LONGEST_PIECE:
        ends = range(start + LONGEST_PIECE, start + LONGEST_PIECE // 4, -1)
        end = max(ends, key=lambda end: _BREAKS.get(words[end - 1], 0))
        yield end - start
        start = end
    if words:
        yield len(words) - start


def _join_pieces(heads: Indices, relations: Indices, offsets: Indices) -> None:
    """Leave each sentence its first root, in place."""
    roots = np.flatnonzero(heads == np.arange(len(heads)))  # [pieces]
    sentence = np.searchsorted(offsets, roots, side="right")
    heads[roots] = roots[np.searchsorted(sentence, sentence)]
    relations[roots] = np.where(heads[roots] == roots, ROOT, _PARATAXIS)
