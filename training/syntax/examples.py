"""Turns annotated sentences into batches for the network."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from selector.syntax import RELATIONS, TAGS
from selector.syntax.parses import ROOT, Indices
from selector.syntax.spelling import spell
from selector.text.tokens import Tokenizer
from training.syntax.retokenise import retokenise
from training.syntax.treebank import Sentence, Word

MOST_CLUES = 36_000  # Keeps an annotator under 5 MB.
MOST_PROPERTIES = 100
BATCH_WORDS = 800
LOWER_CASED = 0.15  # The share of sentences that are shown without capitals.
MOSES = 0.7  # The share shown in Moses tokens; the rest keep the treebank's.
FORGETTING = 8.0  # A clue seen n times is hidden with probability FORGETTING / (FORGETTING + n).
IGNORED = -100  # A target that torch's losses skip.


class Batch(NamedTuple):
    """Arrays that begin with [sentences, words], or with [words] for one sentence."""

    rows: Indices  # […, CLUES] into the network's vectors; 0 for an unknown clue.
    tags: Indices
    heads: Indices
    relations: Indices
    morphology: NDArray[np.bool_]  # […, properties]


class Examples:
    """Each sentence in two tokenisations, with and without its capitals."""

    def __init__(self, sentences: Sequence[Sentence], lang: str) -> None:
        tokenizer = Tokenizer(lang)
        pairs = [(retokenise(sentence, tokenizer), sentence) for sentence in sentences]

        forms = Counter[str]()
        for moses, original in pairs:
            forms.update(Counter(moses.forms) | Counter(original.forms))
        clues, which = np.unique(spell(forms), return_inverse=True)  # which: [forms, CLUES]
        weights = np.broadcast_to(np.array([*forms.values()])[:, None], which.shape)
        counts = np.bincount(which.ravel(), weights.ravel())
        kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_CLUES])
        self.clues: Indices = clues[kept]  # Sorted; clue i has row i + 1.
        self._hidden = FORGETTING / (FORGETTING + np.append(0, counts[kept]))  # [rows]

        common = Counter(p for s in sentences for word in s.words for p in _properties(word))
        self.properties = {p: i for i, (p, _) in enumerate(common.most_common(MOST_PROPERTIES))}
        self._views = [
            (views := self._encode(moses)) + (views if moses is same else self._encode(same))
            for moses, same in pairs
        ]

    def rows(self, forms: Sequence[str]) -> Indices:
        """[words, CLUES]: the row of each clue among the network's vectors."""
        clues = spell(forms)
        place = np.searchsorted(self.clues, clues) % len(self.clues)
        return np.where(self.clues[place] == clues, place + 1, 0)

    def epoch(self, random: np.random.Generator) -> Iterator[Batch]:
        """Every sentence once, in shuffled batches of nearly equal length."""
        chances = np.outer([MOSES, 1 - MOSES], [1 - LOWER_CASED, LOWER_CASED]).ravel()
        drawn = random.choice(len(chances), len(self._views), p=chances)
        shown = [views[view] for views, view in zip(self._views, drawn, strict=True)]
        lengths = np.array([len(sentence.tags) for sentence in shown])
        order = np.argsort(lengths + random.uniform(0, 3, len(shown)))
        cuts = np.flatnonzero(np.diff(lengths[order].cumsum() // BATCH_WORDS)) + 1
        groups = np.split(order, cuts)
        for group in random.permutation(len(groups)):
            batch = _stack([shown[index] for index in groups[group]])
            batch.rows[random.random(batch.rows.shape) < self._hidden[batch.rows]] = 0
            yield batch

    def _encode(self, sentence: Sentence) -> tuple[Batch, Batch]:
        words = sentence.words
        relations = np.array([RELATIONS.index(word.universal_relation) for word in words])
        morphology = np.zeros((len(words), len(self.properties)), bool)
        for row, word in zip(morphology, words, strict=True):
            row[[self.properties[p] for p in _properties(word) if p in self.properties]] = True
        cased = Batch(
            rows=self.rows(sentence.forms),
            tags=np.array([TAGS.index(word.tag) for word in words]),
            heads=np.array([word.head for word in words]),
            relations=np.where(relations == ROOT, IGNORED, relations),
            morphology=morphology,
        )
        return cased, cased._replace(rows=self.rows([form.lower() for form in sentence.forms]))


def _properties(word: Word) -> list[str]:
    return [word.tag, *word.morphology.split("|")]


def _stack(sentences: Sequence[Batch]) -> Batch:
    lengths = np.array([len(sentence.tags) for sentence in sentences])
    present = np.arange(lengths.max()) < lengths[:, None]  # [sentences, words]
    fields = []
    fillers = Batch(0, IGNORED, IGNORED, IGNORED, False)  # type: ignore[arg-type]
    for filler, *arrays in zip(fillers, *sentences, strict=True):
        flat = np.concatenate(arrays)
        fields.append(np.full(present.shape + flat.shape[1:], filler, flat.dtype))
        fields[-1][present] = flat
    return Batch(*fields)
