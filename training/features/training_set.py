"""The rows that a model is fitted to, with all that can be worked out once for every fold."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.checks import Checker
from selector.features import FAMILIES
from selector.features.family import Columns
from selector.model.ngrams import Contested, find_contested
from selector.text.batch import Batch
from selector.text.tokens import Tokenizer
from training import targets
from training.corpus.blocks import BLOCKS, assign_blocks, assign_groups
from training.corpus.example import Corpus
from training.features.families import Families
from training.features.tokenised import TokenisedCorpus, batches, tokenise_corpus
from training.parallel import in_parallel
from training.settings import Settings
from training.targets import Target, quality, translations

# A few thousand weights gain nothing from more candidates than this. The tables still use all.
_MOST_CANDIDATES = 40_000


@dataclass(frozen=True)
class TrainingBatch:
    block: int
    batch: Batch
    contested: Contested
    in_reference: Floats  # [n-grams]: how much of each contested one the row's translation has.
    columns: dict[str, Columns]  # Of the families that are not learned.


@dataclass(frozen=True)
class TrainingSet:
    """Rows are in the order of their blocks, which is that of `batches`."""

    settings: Settings
    families: Families
    resources: dict[str, Any]  # Of the families that are not learned.
    corpus: TokenisedCorpus
    batches: list[TrainingBatch]
    target: Target
    examples: Any  # [rows] of Example
    block: Ints  # [rows]
    usable: Bools  # [rows, engines]: what the checks leave to choose from.
    faults: Any  # [rows, engines]: the names of the checks that each candidate fails.
    comparable: Bools  # [rows]: those that can say which engine is better. None if too few can.
    translation_weight: Floats  # [rows]: 0 for a row that has no translation.
    quality: Floats  # [rows, engines]: NaN where it is not known.

    @property
    def blocks(self) -> list[int]:
        return np.unique(self.block).tolist()

    @property
    def is_open(self) -> Bools:
        """[rows]: where the checks leave a choice."""
        return self.usable.sum(axis=1) > 1

    def only(self, blocks: Collection[int]) -> Self:
        """The training set as if the other blocks had never been given."""
        rows = np.isin(self.block, list(blocks))
        by_row = (
            name for name, each in vars(self).items() if isinstance(each, np.ndarray | Target)
        )
        return replace(
            self,
            corpus=self.corpus.only(blocks),
            batches=[each for each in self.batches if each.block in blocks],
            **{name: getattr(self, name)[rows] for name in by_row},
        )


def prepare(
    corpus: Corpus,
    settings: Settings,
    families: Families,
    blocks: int = BLOCKS,
) -> TrainingSet:
    """`settings` must name their metric."""
    examples: Any = np.array(corpus.examples)
    weight, unbiased = targets.weigh(examples, settings)
    translation_weight, _ = translations.weigh(examples, len(settings.engines))
    comparable = targets.comparable(examples, translations.Weights(weight, unbiased), settings)
    block = assign_blocks(examples, comparable | ~comparable.any(), blocks)
    tokenizers = Tokenizer(settings.source_lang), Tokenizer(settings.target_lang)
    tokenised = tokenise_corpus(corpus, block, translation_weight, tokenizers)

    rows, stands_for = _sample(np.maximum(weight, translation_weight), unbiased, settings)
    order = np.argsort(block[rows], kind="stable")
    groups = assign_groups(examples)
    if unbiased.any():  # However few they are, they need enough groups to be resampled.
        groups[unbiased] = len(groups) + assign_groups(examples[unbiased])
    rows, stands_for = rows[order], stands_for[order]
    examples, block, groups = examples[rows], block[rows], groups[rows]
    weights = translations.Weights(weight[rows] * stands_for, unbiased[rows])

    resources = families.load()
    cut = [
        (number, batch, in_reference)
        for number in np.unique(block).tolist()
        for batch, in_reference, _ in batches(examples[block == number], tokenizers)
    ]

    def with_columns(part: tuple[int, Batch, Floats]) -> TrainingBatch:
        number, batch, agreed = part
        contested = find_contested(batch)
        beyond_shared = agreed[contested.order, contested.word] - (1 - contested.share)
        in_reference = np.maximum(beyond_shared, 0) / contested.share
        found = {name: FAMILIES[name].columns(batch, own) for name, own in resources.items()}
        return TrainingBatch(number, batch, contested, in_reference, found)

    return TrainingSet(
        settings,
        families,
        resources,
        tokenised,
        in_parallel(with_columns, cut, "Features"),
        targets.make_target(examples, weights, groups, settings),
        examples,
        block,
        *_screen([batch for _, batch, _ in cut], examples, settings),
        comparable[rows],
        translation_weight[rows] * stands_for,
        quality.observe(examples, settings),
    )


def _sample(weight: Floats, unbiased: Bools, settings: Settings) -> tuple[Ints, Floats]:
    """Every row or, of very many, a draw by weight; and how many rows each drawn one stands for."""
    most, chance = _MOST_CANDIDATES // len(settings.engines), np.ones(len(weight))
    if len(weight) > most:
        # Unbiased rows get half of the sample if they can fill it, however many others there are.
        room = min(unbiased.sum(), max(most // 2, most - (~unbiased).sum()))
        for kind, size in ((unbiased, room), (~unbiased, most - room)):
            if kind.sum() > size:
                own = np.maximum(weight[kind], 1e-6)
                chance[kind] = np.minimum(1, own * size / own.sum())
    (rows,) = (np.random.default_rng(settings.seed).random(len(weight)) < chance).nonzero()
    return rows, len(rows) / len(weight) / chance[rows]


def _screen(parts: list[Batch], examples: Any, settings: Settings) -> tuple[Bools, Any]:
    """`TrainingSet.usable` and `TrainingSet.faults`."""
    checker = Checker(settings.source_lang, settings.target_lang)
    texts = ((each.request.source, *each.request.candidates) for each in examples)
    found = [each for batch in parts for each in checker(batch, [next(texts) for _ in batch.rows])]
    usable = np.array([each.usable for each in found])
    faults = np.fromiter((own for each in found for own in each.faults), object, usable.size)
    return usable, faults.reshape(usable.shape)
