"""`selector-train label`: the best engine for each row of some files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from training.commands.plan import read_corpus
from training.settings import Settings
from training.targets import make_target, weigh
from training.targets.labelling import label
from training.targets.translations import Weights


def label_rows(data: Sequence[Path], logs: Sequence[Path], settings: Settings) -> list[str]:
    """An engine's name per row, and an empty one for a row that has nothing to go by."""
    corpus, settings = read_corpus(settings, data, logs=logs)
    weights = weigh(corpus.examples, settings).values
    examples = [each for each, weight in zip(corpus.examples, weights, strict=True) if weight]
    alike = np.ones(len(examples))
    target = make_target(examples, Weights(alike, alike > 0), np.arange(len(examples)), settings)
    names = [""] * corpus.rows_read
    for example, engine in zip(examples, label(target, examples, settings).labels, strict=True):
        names[example.number] = settings.engines[engine]
    return names
