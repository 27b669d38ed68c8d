"""How well each word fits its sentence, by a causal or a masked language model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from selector.arrays import Bools, Ints
from selector.graph import Graph
from selector.pretrained.masking import masks
from selector.pretrained.packing import packs, windows
from selector.pretrained.pieces import Pieces, Splitter
from selector.pretrained.settings import Settings

CONTEXT = 16  # Pieces of the window before that a causal model reads again.
_LEAST_DOUBT = 1e-4  # A log-probability nearer 0 than this is rounding.


@dataclass(frozen=True)
class _Question:
    """One sequence for the model to read, and the pieces to predict from it."""

    text: int
    ids: list[int]
    asked: Ints  # Where in `ids` the model predicts,
    pieces: Ints  # and which pieces of the text are the right answers.


class Fluency:
    """Scores words with an exported language model. Safe across threads and after `fork`."""

    names: tuple[str, ...] = (
        "word_log_prob",
        "first_piece_log_prob",
        "likeliest_piece_log_prob",
        "word_pieces",
        "sentence_log_prob",
        "hidden_pieces",
        "log_doubt",
    )

    def __init__(self, graph: Path, tokenizer: Path) -> None:
        self._graph = Graph(graph)
        self._split = Splitter(tokenizer)
        self._settings = Settings.of(self._graph, graph, "causal", "masked")

    def score(self, texts: Sequence[str], words: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """Score one row, source first, as [words of all the candidates, names].

        `words[i]` are the tokens of `texts[i]`: substrings of it, in order.
        """
        distinct = dict(zip(texts[1:], words[1:], strict=True))
        split = [self._split(text, own) for text, own in distinct.items()]
        predicted = self.log_probs([pieces.ids for pieces in split])
        columns = dict(zip(distinct, map(_columns, split, predicted), strict=True))
        return np.concatenate([columns[text] for text in texts[1:]])

    def log_probs(self, texts: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
        """For each candidate's piece ids, [pieces, 3]: the log-probability of the piece, that of
        the likeliest one there, and whether it was masked. All are 0 where nothing was asked."""
        results = [np.zeros((len(ids), 3), np.float32) for ids in texts]
        questions: list[_Question] = []
        if self._settings.kind == "causal":
            for text, ids in enumerate(texts):
                questions += self._causal(text, ids)
        else:
            for text, own in enumerate(masks(texts, self._settings)):
                results[text][:, 2] = own.any(axis=0)
                for hidden in own:
                    questions += self._masked(text, texts[text], hidden)
        for pack in packs([question.ids for question in questions], self._settings):
            packed = [questions[member] for member in pack.members]
            asked = [own[each.asked] for each, own in zip(packed, pack.slots, strict=True)]
            answers = [texts[each.text][piece] for each in packed for piece in each.pieces]
            at, row = np.unique(np.concatenate(asked), return_inverse=True)
            wanted, column = np.unique(np.array(answers, np.int64), return_inverse=True)
            # [at, wanted] and [at]
            table, likeliest = self._graph(**pack.inputs, at=at, wanted=wanted)
            found = np.column_stack([table[row, column], likeliest[row]])
            for each in packed:
                results[each.text][each.pieces, :2], found = np.split(found, [len(each.pieces)])
        return results

    def _causal(self, text: int, ids: Sequence[int]) -> Iterator[_Question]:
        for window in windows(len(ids), self._settings.window - CONTEXT):
            read = [*self._settings.opening, *ids[max(0, window.start - CONTEXT) : window.stop - 1]]
            pieces = np.array(window)
            yield _Question(text, read, pieces + len(read) - window.stop, pieces)

    def _masked(self, text: int, ids: Sequence[int], hidden: Bools) -> Iterator[_Question]:
        opening, closing, mask = self._settings.opening, self._settings.closing, self._settings.mask
        assert mask is not None
        for window in windows(len(ids), self._settings.window):
            if len(asked := np.flatnonzero(hidden[window])):
                read = [mask if hidden[piece] else ids[piece] for piece in window]
                framed = [*opening, *read, *closing]
                yield _Question(text, framed, asked + len(opening), asked + window.start)


def _columns(pieces: Pieces, log_probs: NDArray[np.float32]) -> NDArray[np.float32]:
    counts = pieces.stop - pieces.first
    spelled = counts > 0  # A tokeniser may drop a word, such as a lone zero-width space.
    columns = np.zeros((len(counts), len(Fluency.names)), np.float32)
    columns[:, :1] = pieces.word_sums(log_probs[:, :1])
    columns[spelled, 1:3] = log_probs[pieces.first[spelled], :2]
    columns[:, 3] = counts
    columns[:, 4] = log_probs[:, 0].sum() / max(1, len(log_probs))
    columns[:, 5:6] = pieces.word_sums(log_probs[:, 2:])
    # Among likely pieces, what tells is how near 1 the probability is.
    columns[:, 6:] = pieces.word_sums(np.log1p(np.abs(log_probs[:, :1]) / _LEAST_DOUBT))
    return columns
