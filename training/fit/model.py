"""Fits a whole model to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from selector.arrays import Floats, Ints
from selector.errors import DataError
from selector.features.columns import Assets
from selector.text.tokens import Tokenizer
from training.corpus.bias import Weights
from training.corpus.blocks import BLOCKS, assign_blocks
from training.corpus.example import Corpus
from training.fit.cascade import fit_stages, settled
from training.fit.featurise import Tokenizers, batches, featurise
from training.fit.folds import make_folds
from training.fit.pruning import prune
from training.fit.sample import draw
from training.fit.stage import FittedStage, Problem, fit_stage
from training.resources import Parts, Resources
from training.settings import Settings
from training.tables import build_tables, record
from training.tables.material import Material, gather
from training.tables.tally import Tally


@dataclass(frozen=True)
class Fitted:
    problem: Problem
    stages: list[FittedStage]
    parts: Parts  # The tables and the resources that the stages need.
    choices: Ints  # [rows]: held out, as are the next two.
    confidence: Floats  # [rows]
    with_less: tuple[Ints, Ints] | None  # Some rows, and their choices after half the training.

    @property
    def fixed(self) -> int | None:
        return self.stages[-1].ranker.fixed


def fit_model(
    corpus: Corpus,
    weights: Weights,
    settings: Settings,
    resources: Resources,
    shares: Floats | None = None,
    folds: int = BLOCKS,
) -> Fitted:
    """`shares` is the balance between engines to keep if `weights` are not unbiased."""
    with threadpool_limits(1):  # The matrices are small, and a seed then gives one model anywhere.
        tokenizers = Tokenizer(settings.source_lang), Tokenizer(settings.target_lang)
        blocks = _blocks(corpus, weights, folds)
        sample = draw(corpus.examples, blocks, weights.values, settings)
        families, assets = list(resources.families), resources.load()
        records = _records(corpus, blocks, weights, tokenizers) if "record" in families else {}
        material = gather(corpus, blocks, tokenizers, records)

        features = featurise(sample, material, families, assets, tokenizers)
        training_parts = make_folds(sample, features, settings)
        problem = Problem(sample, features, training_parts, settings, weights.unbiased, shares)
        stages = fit_stages(problem, prune(problem, families))
        used = tuple(dict.fromkeys(name for stage in stages for name in stage.spec.families))
        parts = {**resources.parts_of(used), **build_tables(material, used)}
        with_less = _with_less(problem, material, stages[-1].spec.families, assets, tokenizers)

    early = settled(stages[0], sample)
    choices = np.where(early, stages[0].choices, stages[-1].choices)
    confidence = np.where(early, stages[0].confidence, stages[-1].confidence)
    return Fitted(problem, stages, parts, choices, confidence, with_less)


def _blocks(corpus: Corpus, weights: Weights, folds: int) -> Ints:
    """Blocks that share out the rows with weight evenly, wherever in the history those are."""
    blocks = assign_blocks(corpus.examples, weights.values > 0, folds)
    if len(np.unique(blocks[weights.values > 0])) < 3:
        raise DataError("too little data: the rows repeat so much that none can be held out")
    return blocks


def _records(
    corpus: Corpus, blocks: Ints, weights: Weights, tokenizers: Tokenizers
) -> dict[int, Tally]:
    """The engines' records by block, from the rows that can compare them."""
    records = {}
    for block in np.unique(blocks[weights.values > 0]).tolist():
        (own,) = ((blocks == block) & (weights.values > 0)).nonzero()
        found = batches(corpus.examples, own, tokenizers)
        records[block] = record.count(
            (each, agreed, weights.values[at]) for each, agreed, at in found
        )
    return records


def _with_less(
    problem: Problem,
    material: Material,
    families: Sequence[str],
    assets: Assets,
    tokenizers: Tokenizers,
) -> tuple[Ints, Ints] | None:
    """Cross-validate on three blocks of five, so that each is chosen after half the training."""
    blocks = np.unique(problem.sample.block)
    if len(blocks) != BLOCKS or problem.settings.plain or not problem.unbiased:
        return None
    kept = blocks[::2].tolist()
    (rows,) = np.isin(problem.sample.block, kept).nonzero()
    sample = problem.sample[rows]
    features = featurise(sample, material.only(kept), families, assets, tokenizers)
    folds = make_folds(sample, features, problem.settings)
    smaller = replace(problem, sample=sample, features=features, folds=folds)
    return rows, fit_stage(smaller, families).choices
