"""How well each word matches the source, by the word vectors of a multilingual encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from selector.arrays import Floats
from selector.graph import Graph
from selector.pretrained.packing import packs, windows
from selector.pretrained.pieces import Splitter
from selector.pretrained.settings import Settings

# In a long text, each block of words is compared only with the band that lies opposite it.
_BLOCK = 128
BAND = 512


class _Match(NamedTuple):
    """For each word of one text, its nearest word in another."""

    cosine: NDArray[np.float32]
    word: NDArray[np.intp]


class Adequacy:
    """Scores words with an exported encoder. Safe across threads and after `fork`."""

    names: tuple[str, ...] = (
        "source_word_cosine",
        "alignment_margin",
        "rival_word_cosine",
        "source_coverage",
        "margin_over_rivals",
        "own_word_cosine",
    )

    def __init__(self, graph: Path, tokenizer: Path) -> None:
        self._graph = Graph(graph)
        self._split = Splitter(tokenizer)
        self._settings = Settings.of(self._graph, graph, "encoder")

    def score(self, texts: Sequence[str], words: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """Score one row, source first, as [words of all the candidates, names].

        `words[i]` are the tokens of `texts[i]`: substrings of it, in order.
        """
        split = {text: self._split(text, own) for text, own in zip(texts, words, strict=True)}
        states = self.states([pieces.ids for pieces in split.values()])
        vectors = {
            text: _unit(pieces.word_sums(own))
            for (text, pieces), own in zip(split.items(), states, strict=True)
        }
        source, *candidates = (vectors[text] for text in texts)
        # How near each candidate comes to each source word.
        covers = [_nearest(source, own).cosine for own in candidates]
        return np.concatenate(
            [
                _columns(source, own, _without(candidates, at), covers[at], _without(covers, at))
                for at, own in enumerate(candidates)
            ]
        )

    def states(self, texts: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
        """For each text's piece ids, the encoder's vectors: [pieces, width]."""
        opening, closing = self._settings.opening, self._settings.closing
        parts = [
            (text, window)
            for text, ids in enumerate(texts)
            for window in windows(len(ids), self._settings.window)
        ]
        sequences = [[*opening, *texts[text][w.start : w.stop], *closing] for text, w in parts]
        results = [np.empty((len(ids), self._settings.width), np.float32) for ids in texts]
        for pack in packs(sequences, self._settings):
            (states,) = self._graph(**pack.inputs)  # [slots, width]
            for member, slots in zip(pack.members, pack.slots, strict=True):
                text, window = parts[member]
                results[text][window] = states[slots[len(opening) :][: len(window)]]
        return results


def _columns(
    source: Floats, own: Floats, rivals: list[Floats], cover: Floats, rival_covers: list[Floats]
) -> Floats:
    """The columns of one candidate, from unit word vectors [words, width]."""
    columns = np.zeros((len(own), len(Adequacy.names)), np.float32)
    if len(own) and len(source):
        cosine, partner = _nearest(own, source)
        columns[:, 0] = cosine
        columns[:, 1] = cosine - cover[partner]  # 0 if it is mutual.
        columns[:, 3] = cover.mean()
        columns[:, 4] = cosine - np.max([0 * cover, *rival_covers], axis=0)[partner]
    if in_rivals := [_nearest(own, rival).cosine for rival in rivals if len(rival)]:
        columns[:, 2] = np.max(in_rivals, axis=0)
    columns[:, 5] = _nearest(own, own, but_itself=True).cosine
    return columns


def _nearest(words: Floats, among: Floats, but_itself: bool = False) -> _Match:
    match = _Match(np.zeros(len(words), np.float32), np.zeros(len(words), np.intp))
    for start in range(0, len(words) if len(among) else 0, _BLOCK):
        block = slice(start, start + _BLOCK)
        opposite = (start + _BLOCK // 2) * len(among) // len(words)
        band = max(0, min(opposite - BAND // 2, len(among) - BAND))
        # Not `@`, because BLAS would start threads.
        cosines = np.einsum("wd,ad->wa", words[block], among[band : band + BAND])
        if but_itself:
            np.fill_diagonal(cosines[:, start - band :], 0)
        match.cosine[block], match.word[block] = cosines.max(axis=1), band + cosines.argmax(axis=1)
    return match


def _without(items: list[Floats], at: int) -> list[Floats]:
    return items[:at] + items[at + 1 :]


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
