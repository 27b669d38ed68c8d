"""`selector-train label`: the best engine for each row of some files."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from selector.errors import DataError
from training.corpus.assemble import assemble
from training.corpus.checks import check_alignment
from training.fit.sample import count, label
from training.settings import Settings

logger = logging.getLogger(__name__)


def label_rows(data: Sequence[Path], logs: Sequence[Path], settings: Settings) -> list[str]:
    """An engine's name per row, and an empty one for a row that has no translation to go by."""
    corpus = assemble(data, settings.wanted, logs=logs)
    for note in corpus.notes:
        logger.info(note)
    if not (rows := len(corpus.examples)):
        raise DataError(f"{data[0]} has no rows to label")
    check_alignment(corpus)
    sample = count(corpus.examples, np.zeros(rows, int), np.ones(rows), settings)
    names = [""] * corpus.rows_read
    for example, engine in zip(corpus.examples, label(sample, settings).best, strict=True):
        names[example.number] = settings.engines[engine]
    return names
