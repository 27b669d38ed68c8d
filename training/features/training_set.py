"""The rows that a model is fitted to, with all that can be worked out once for every fold."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from selector.arrays import Floats
from selector.features import FAMILIES
from selector.features.family import Columns
from selector.model.ngrams import Contested, find_contested
from selector.text.batch import Batch
from training.corpus.blocks import BLOCKS
from training.corpus.example import Corpus
from training.features.families import Families
from training.features.tokenised import TokenisedCorpus, batches, tokenise_corpus
from training.parallel import in_parallel
from training.settings import Settings
from training.targets import Judge, Target, judge_for
from training.targets.rows import Rows, sample, weigh_rows


@dataclass(frozen=True)
class TrainingBatch:
    block: int
    batch: Batch
    contested: Contested
    in_reference: Floats  # [n-grams]: how much of each contested one the row's translation has.
    columns: dict[str, Columns]  # Of the families that are not learned.


@dataclass(frozen=True)
class TrainingSet(Rows):
    """Rows are in the order of their blocks, which is that of `batches`."""

    settings: Settings
    judge: Judge
    as_given: Target  # What is measured and reported.
    # What is learned. An output that the checks set aside is never chosen, so in this one it counts
    # neither for nor against its engine.
    target: Target
    quality: Floats  # [rows, engines]: NaN where it is not known.
    families: Families
    resources: dict[str, Any]  # Of the families that are not learned.
    corpus: TokenisedCorpus
    batches: list[TrainingBatch]

    def only(self, blocks: Collection[int]) -> Self:
        """The training set as if the other blocks had never been given."""
        kept = [each for each in self.batches if each.block in blocks]
        rows = self[np.isin(self.block, list(blocks))]
        return replace(rows, corpus=self.corpus.only(blocks), batches=kept)


def prepare(
    corpus: Corpus, settings: Settings, families: Families, blocks: int = BLOCKS
) -> TrainingSet:
    judge, resources = judge_for(corpus.examples, settings), families.load()
    every = weigh_rows(corpus.examples, judge, blocks)
    rows = sample(every, settings.seed)
    as_given = judge.target(rows.examples, rows.weight, rows.unbiased, rows.group)
    parts = [
        (block, batch, agreed)
        for block in rows.blocks
        for batch, agreed, _ in batches(rows.examples[rows.block == block], settings.tokenizers)
    ]
    return TrainingSet(
        **vars(rows),
        settings=settings,
        judge=judge,
        as_given=as_given,
        target=as_given.without(rows.set_aside),
        quality=judge.quality(rows.examples),
        families=families,
        resources=resources,
        corpus=tokenise_corpus(corpus, every.block, every.translation_weight, settings.tokenizers),
        batches=in_parallel(partial(_with_columns, resources), parts, "Features"),
    )


def _with_columns(resources: dict[str, Any], part: tuple[int, Batch, Floats]) -> TrainingBatch:
    block, batch, agreed = part
    contested = find_contested(batch)
    beyond_shared = agreed[contested.order, contested.word] - (1 - contested.share)
    in_reference = np.maximum(beyond_shared, 0) / contested.share
    found = {name: FAMILIES[name].columns(batch, own) for name, own in resources.items()}
    return TrainingBatch(block, batch, contested, in_reference, found)
