"""What the tables are counted from, by block, so that they can be built without any one block."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from selector.arrays import Bools, Ints
from selector.text.tokens import Tokenizer, Tokens, unpack
from training.corpus.example import Corpus, Translation
from training.features.tables.tally import Tally

MEMORY = -1  # The block of translations that are never held out.
_AT_ONCE = 2000  # Translations.
_LARGE = 60_000  # Translations. From here on, tables leave out what was seen only once.


@dataclass(frozen=True)
class Bundle:
    """Some translations of one block, tokenised: their sources, then their targets."""

    block: int
    packed: bytes
    new_target: Bools  # [translations]: false where another source had the same translation.
    has_sources: bool

    @property
    def size(self) -> int:
        return len(self.new_target)

    def unpack(self) -> tuple[Tokens, slice]:
        """The tokens, and which of them are the targets'."""
        tokens = unpack(self.packed)
        return tokens, slice(tokens.starts[self.size], None)


@dataclass(frozen=True)
class Material:
    bundles: list[Bundle]
    records: dict[int, Tally]  # By block.
    large: bool

    def only(self, blocks: Collection[int]) -> Self:
        """The memory and `blocks`."""
        bundles = [each for each in self.bundles if each.block == MEMORY or each.block in blocks]
        records = {block: each for block, each in self.records.items() if block in blocks}
        return type(self)(bundles, records, self.large)


def gather(
    corpus: Corpus, blocks: Ints, tokenizers: tuple[Tokenizer, Tokenizer], records: dict[int, Tally]
) -> Material:
    bundles = list(_bundles(corpus, blocks, tokenizers))
    return Material(bundles, records, sum(each.size for each in bundles) >= _LARGE)


def _bundles(
    corpus: Corpus, blocks: Ints, tokenizers: tuple[Tokenizer, Tokenizer]
) -> Iterator[Bundle]:
    own = [Translation(each.row.source, each.reference) for each in corpus.examples]
    block_of = dict(zip(own, blocks.tolist(), strict=True))
    # A memory often holds the training rows too. Those must be held out along with their rows.
    by_source = {source.casefold(): block for (source, _), block in block_of.items()}
    by_target = {target: block for (_, target), block in block_of.items()}
    for each in corpus.memory:
        block = by_source.get(each.source.casefold(), by_target.get(each.target, MEMORY))
        block_of.setdefault(each, block)

    source_of = {target: source for source, target in block_of}
    for block in sorted(set(block_of.values())):
        translations = [each for each, its in block_of.items() if its == block]
        for start in range(0, len(translations), _AT_ONCE):
            part = translations[start : start + _AT_ONCE]
            sources, targets = zip(*part, strict=True)
            new = np.array([source_of[target] == source for source, target in part])
            packed = tokenizers[0].pack(sources) + tokenizers[1].pack(targets)
            yield Bundle(block, packed, new, any(sources))
