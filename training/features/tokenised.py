"""The translations as tokens, by block, so that tables can be built without any of the blocks."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from selector.arrays import Arrays, Bools, Floats, Hashes, Ints
from selector.text.batch import Batch, spans, tokenize
from selector.text.tokens import ORDERS, Tokenizer, Tokens, hash_tokens
from training.corpus.example import Corpus, Example, Translation
from training.features.distinct import distinct

Tokenizers = tuple[Tokenizer, Tokenizer]

_MEMORY = -1  # The block of translations that are never held out.
_AT_ONCE = 2000  # Translations.
_LARGE = 60_000  # Translations. From here on, tables leave out what was seen only once.


@dataclass(frozen=True)
class Bundle:
    """Some translations, tokenised: their sources, then their targets."""

    hashes: Hashes  # [3, distinct tokens]
    traits: Ints  # [TRAITS, distinct tokens]
    text: Ints  # [tokens]: places among the distinct ones, which take far less room than `Tokens`.
    new_target: Bools  # [translations]: false where another source had the same translation.
    has_sources: bool

    @classmethod
    def of(cls, tokens: Tokens, new_target: Bools, has_sources: bool) -> Self:
        _, first, text = distinct(tokens.grams[0])
        hashes = np.array([tokens.grams[0], tokens.lower, tokens.stems]).take(first, axis=1)
        traits = tokens.traits.take(first, axis=1).astype(np.uint8)
        places = text.astype(np.min_scalar_type(len(first)))
        return cls(hashes, traits, places, new_target, has_sources)

    @property
    def size(self) -> int:
        return len(self.new_target)

    def unpack(self) -> tuple[Tokens, slice]:
        """The tokens, and which of them are the targets'."""
        traits = self.traits.take(self.text, axis=1).astype(np.float32)
        tokens = Tokens.of(self.hashes.take(self.text, axis=1), traits)
        return tokens, slice(tokens.starts[self.size], None)


@dataclass(frozen=True, eq=False)
class Block:
    bundles: list[Bundle]
    examples: list[Example]  # Its rows that have both a translation and the engines' outputs.
    weight: Floats  # [examples]


@dataclass(frozen=True)
class TokenisedCorpus:
    blocks: dict[int, Block]
    tokenizers: Tokenizers
    large: bool
    _waiting: dict[object, Arrays] = field(default_factory=dict)  # Shared by all its parts.

    def table(self, build: Callable[[Self], Arrays]) -> Arrays:
        """Cross-validation needs most tables twice, so a small one is kept until then."""
        if (table := self._waiting.pop(key := (build, *self.blocks), None)) is None:
            table = build(self)
            if not self.large:
                self._waiting[key] = table
        return table

    @property
    def bundles(self) -> list[Bundle]:
        return [bundle for block in self.blocks.values() for bundle in block.bundles]

    def only(self, numbers: Collection[int]) -> Self:
        """The memory, and the blocks `numbers`."""
        kept = {n: block for n, block in self.blocks.items() if n == _MEMORY or n in numbers}
        return replace(self, blocks=kept)


def tokenise_corpus(
    corpus: Corpus, block: Ints, weight: Floats, tokenizers: Tokenizers
) -> TokenisedCorpus:
    """`block` and `weight` are those of the corpus's examples."""
    placed = list(zip(corpus.examples, block.tolist(), strict=True))
    block_of = {Translation(e.row.source, e.reference): n for e, n in placed if e.reference}
    # A memory often holds the training rows too. Those must be held out along with their rows.
    by_source = {each.row.source.casefold(): number for each, number in placed}
    by_target = {target: number for (_, target), number in block_of.items()}
    for each in corpus.memory:
        number = by_source.get(each.source.casefold(), by_target.get(each.target, _MEMORY))
        block_of.setdefault(each, number)

    source_of = {target: source for source, target in block_of}
    blocks = {}
    for number in sorted(set(block_of.values())):
        translations, bundles = [each for each, its in block_of.items() if its == number], []
        for start in range(0, len(translations), _AT_ONCE):
            part = translations[start : start + _AT_ONCE]
            sources, targets = zip(*part, strict=True)
            new = np.array([source_of[target] == source for source, target in part])
            tokens = hash_tokens(tokenizers[0].split(sources), tokenizers[1].split(targets))
            bundles.append(Bundle.of(tokens, new, any(sources)))
        (rows,) = ((block == number) & (weight > 0)).nonzero()
        blocks[number] = Block(bundles, [corpus.examples[row] for row in rows], weight[rows])
    return TokenisedCorpus(blocks, tokenizers, len(block_of) >= _LARGE)


def batches(
    examples: Sequence[Example], tokenizers: Tokenizers
) -> Iterator[tuple[Batch, Floats, slice]]:
    """Each batch, how much of each n-gram its reference has as [ORDERS, words], and its rows."""
    rows = [each.row for each in examples]
    for span in spans(rows):
        # With the reference as one more candidate, the runtime's own overlap gives the answers.
        joined = [
            each.row._replace(candidates=(*each.row.candidates, each.reference or ""))
            for each in examples[span]
        ]
        both = tokenize(joined, tokenizers)
        by_engine = (both.side > 0) & (both.side < both.engines)
        yield tokenize(rows[span], tokenizers), both.shares[-1, :ORDERS][:, by_engine], span
