"""Fits a whole model to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from selector.arrays import Floats, Ints
from selector.errors import DataError
from selector.features.columns import Assets
from selector.model import ranking
from selector.text.tokens import Tokenizer
from training.corpus.bias import Weights
from training.corpus.blocks import BLOCKS, assign_blocks
from training.corpus.example import Corpus
from training.fit.featurise import Features, Tokenizers, batches, featurise
from training.fit.folds import make_folds
from training.fit.sample import Sample, draw
from training.fit.stage import FittedStage, Problem, fit_stage
from training.labels import selected
from training.resources import Parts, Resources
from training.settings import PRETRAINED, Settings
from training.tables import build_tables, record
from training.tables.material import Material, gather

_FEWEST_MATCHED = 0.03  # The share of rows that need a near match for that family to be kept.
_SKIPPING_COST = 0.01  # The share of the costly stage's expected gain that skipping rows may lose.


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
        records = {
            block: record.count(
                (batch, agreed, weights.values[rows])
                for batch, agreed, rows in batches(corpus.examples, own, tokenizers)
            )
            for block in (np.unique(sample.block).tolist() if "record" in families else [])
            if len(own := np.flatnonzero((blocks == block) & (weights.values > 0)))
        }
        material = gather(corpus, blocks, tokenizers, records)

        features = featurise(sample, material, families, assets, tokenizers)
        if "matches" in families and not settings.features and not _has_matches(features):
            families.remove("matches")
        problem = Problem(
            sample,
            features,
            make_folds(sample, features, settings),
            settings,
            weights.unbiased,
            shares,
        )
        stages = _stages(problem, families)
        used = tuple(dict.fromkeys(name for stage in stages for name in stage.spec.families))
        parts = {**resources.parts_of(used), **build_tables(material, used)}
        with_less = _with_less(problem, material, stages[-1].spec.families, assets, tokenizers)

    settled = _lead(stages[0], sample) >= stages[0].spec.settles
    choices = np.where(settled, stages[0].choices, stages[-1].choices)
    confidence = np.where(settled, stages[0].confidence, stages[-1].confidence)
    return Fitted(problem, stages, parts, choices, confidence, with_less)


def _blocks(corpus: Corpus, weights: Weights, folds: int) -> Ints:
    """Blocks that share out the rows with weight evenly, wherever in the history those are."""
    blocks = assign_blocks(corpus.examples, weights.values > 0, folds)
    if len(np.unique(blocks[weights.values > 0])) < 3:
        raise DataError("too little data: the rows repeat so much that none can be held out")
    return blocks


def _has_matches(features: Features) -> bool:
    similarity = features.inputs[
        :, features.input_names([*features.layout]).index("match_similarity")
    ]
    return bool((similarity > 0).mean() >= _FEWEST_MATCHED)


def _stages(problem: Problem, families: Sequence[str]) -> list[FittedStage]:
    """One stage; or, with pretrained models, a cheap one before it for the rows it can settle."""
    full = fit_stage(problem, families)
    cheap_families = [family for family in families if family not in PRETRAINED]
    if len(cheap_families) == len(families) or full.ranker.fixed is not None:
        return [full]
    cheap = fit_stage(problem, cheap_families)
    if cheap.ranker.fixed is not None:
        return [full]
    # What skipping a row costs is judged by the full stage's scores, so no reference is needed.
    lead = _lead(cheap, problem.sample)
    surest_first = np.argsort(-lead)
    regret = np.maximum(
        selected(full.scores, full.choices) - selected(full.scores, cheap.choices), 0
    )
    expected = (selected(full.scores, full.choices) - full.scores.mean(axis=1)).sum()
    skipped = regret[surest_first].cumsum().searchsorted(_SKIPPING_COST * expected)
    settles = min(float(lead[surest_first].take(skipped, mode="clip")), 1e9)
    return [replace(cheap, spec=replace(cheap.spec, settles=settles)), full]


def _lead(stage: FittedStage, sample: Sample) -> Floats:
    return ranking.leads(stage.scores, sample.usable).max(axis=1)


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
