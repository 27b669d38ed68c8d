"""`selector-train label`: the best engine for each row of some files."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from selector.errors import DataError
from training.commands.plan import read_corpus
from training.settings import Settings
from training.targets import judge_for
from training.targets.labels import label


def label_rows(data: Sequence[Path], logs: Sequence[Path], settings: Settings) -> list[str]:
    """An engine's name per row, and an empty one for a row that has nothing to go by."""
    corpus = read_corpus(settings, data, logs)
    judge = judge_for(corpus.examples, settings)
    known = judge.knows_best(corpus.examples) & (judge.weigh(corpus.examples)[0] > 0)
    if not (examples := list(compress(corpus.examples, known))):
        raise DataError("a row's best engine is known only where two of its outputs have scores")
    alike = np.ones(len(examples))
    target = judge.target(examples, alike, alike > 0, np.arange(len(examples)))
    names = [""] * corpus.rows_read
    for example, engine in zip(examples, label(target, examples, settings).labels, strict=True):
        names[example.number] = settings.engines[engine]
    return names
