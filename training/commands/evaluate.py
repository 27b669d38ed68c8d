"""Measures a published model through the runtime, so that it measures what ships."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from selector import Selector
from selector.arrays import Ints
from selector.errors import DataError
from selector.text.batch import MOST_ROWS
from training.corpus.assemble import assemble
from training.corpus.bias import weigh
from training.corpus.checks import check_alignment
from training.corpus.example import Example
from training.deploy.seen import was_trained_on
from training.evaluation.scores import BEST_POSSIBLE, SELECTOR, Scores, score_choices
from training.fit.sample import count, label, metric_of
from training.settings import Settings

logger = logging.getLogger(__name__)


def evaluate(
    data: Sequence[Path], folder: Path, metric: str | None, logs: Sequence[Path]
) -> Scores:
    selector = Selector.load(folder)
    settings = Settings.of(selector.manifest)
    settings = replace(settings, labels="anneal", metric=metric or settings.metric)
    corpus = assemble(data, settings.wanted, logs=logs)
    if not corpus.examples:
        raise DataError(f"{data[0]} has no rows to evaluate on")
    for note in corpus.notes:
        logger.info(note)
    check_alignment(corpus)

    weights = weigh(corpus.examples, len(settings.engines))
    if not weights.unbiased:
        logger.warning("These are post-edits, so the scores favour the output that was edited.")
    (rows,) = weights.values.nonzero()
    examples = [corpus.examples[row] for row in rows]
    if plain := len(corpus.examples) - len(examples):
        logger.info(f"Left out {plain:,} post-edits with too little exploration behind them.")
    if seen := int(was_trained_on(selector, folder, examples).sum()):
        logger.warning(f"The model was trained on {seen:,} of these rows, so its gain is inflated.")
    weight = weights.values[rows] if weights.unbiased else np.ones(len(rows))
    sample = count(examples, np.zeros(len(rows), int), weight, settings)
    choices = {
        SELECTOR: choices_of(selector, examples),
        BEST_POSSIBLE: label(sample, settings).best,
    }
    return score_choices(sample.weighted_counts, settings.engines, choices, metric_of(settings))


def choices_of(selector: Selector, examples: Sequence[Example]) -> Ints:
    requests = [each.request for each in examples]
    return np.array(
        [
            selector.engines.index(choice.engine)
            for start in range(0, len(requests), MOST_ROWS)
            for choice in selector.answer(requests[start : start + MOST_ROWS])
        ],
        int,
    )
