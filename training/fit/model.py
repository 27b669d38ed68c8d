"""Fits a whole model to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from selector.arrays import Floats, Ints
from selector.errors import DataError
from selector.text.tokens import Tokenizer
from training.commands.plan import Plan
from training.corpus.bias import Weights
from training.corpus.blocks import BLOCKS, assign_blocks
from training.corpus.example import Corpus
from training.features.extract import Tokenizers, Workshop, batches, featurise
from training.features.families import Parts
from training.features.tables import build_tables, record
from training.features.tables.material import gather
from training.features.tables.tally import Tally
from training.fit.cascade import fit_stages, settled
from training.fit.folds import make_folds
from training.fit.pruning import prune
from training.fit.sample import draw
from training.fit.stage import FittedStage, Problem, fit_stage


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
    plan: Plan, weights: Weights, shares: Floats | None = None, folds: int = BLOCKS
) -> Fitted:
    """`shares` is the balance between engines to keep if `weights` are not unbiased."""
    with threadpool_limits(1):  # The matrices are small, so more threads only get in the way.
        problem, workshop = pose(plan, weights, shares, folds)
        stages = fit_stages(problem, prune(problem, list(plan.resources.families)))
        used = tuple(dict.fromkeys(name for stage in stages for name in stage.spec.families))
        parts = {**plan.resources.parts_of(used), **build_tables(workshop.material, used)}
        with_less = _with_less(problem, workshop, stages[-1].spec.families)

    early = settled(stages[0], problem.sample)
    choices = np.where(early, stages[0].choices, stages[-1].choices)
    confidence = np.where(early, stages[0].confidence, stages[-1].confidence)
    return Fitted(problem, stages, parts, choices, confidence, with_less)


def pose(
    plan: Plan, weights: Weights, shares: Floats | None = None, folds: int = BLOCKS
) -> tuple[Problem, Workshop]:
    """Everything that comes before fitting: blocks, counts, features and labels."""
    corpus, settings, resources = plan.corpus, plan.settings, plan.resources
    tokenizers = Tokenizer(settings.source_lang), Tokenizer(settings.target_lang)
    blocks, families = _blocks(corpus, weights, folds), list(resources.families)
    sample = draw(corpus.examples, blocks, weights.values, settings)
    records = _records(corpus, blocks, weights, tokenizers) if "record" in families else {}
    workshop = Workshop(gather(corpus, blocks, tokenizers, records), resources.load(), tokenizers)
    features = featurise(sample, families, workshop)
    labelled = make_folds(sample, features, settings)
    return Problem(sample, features, labelled, settings, weights.unbiased, shares), workshop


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
    problem: Problem, workshop: Workshop, families: Sequence[str]
) -> tuple[Ints, Ints] | None:
    """Cross-validate on three blocks of five, so that each is chosen after half the training."""
    blocks = np.unique(problem.sample.block)
    if len(blocks) != BLOCKS or problem.settings.plain or not problem.unbiased:
        return None
    kept = blocks[::2].tolist()
    (rows,) = np.isin(problem.sample.block, kept).nonzero()
    sample = problem.sample[rows]
    features = featurise(sample, families, replace(workshop, material=workshop.material.only(kept)))
    folds = make_folds(sample, features, problem.settings)
    smaller = replace(problem, sample=sample, features=features, folds=folds)
    return rows, fit_stage(smaller, families).choices
