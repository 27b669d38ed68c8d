"""Each word's fluency and adequacy, by pretrained models."""

from typing import Any

import numpy as np

from selector.features.columns import Assets, Columns
from selector.text.batch import Batch
from selector.text.tokens import END


def fluency(batch: Batch, assets: Assets) -> Columns:
    return _columns(batch, assets["fluency"])


def adequacy(batch: Batch, assets: Assets) -> Columns:
    return _columns(batch, assets["adequacy"])


def _columns(batch: Batch, scorer: Any) -> Columns:
    is_word = batch.tokens.traits[END, batch.first :] == 0
    scores = np.zeros((len(is_word), len(scorer.names)), np.float32)
    scores[is_word] = np.concatenate(
        [
            scorer.score([row.source, *row.candidates], words)
            for row, words in zip(batch.rows, batch.spelled, strict=True)
        ]
    )
    means = batch.sum_candidates(scores.T) / np.maximum(batch.lengths, 1)  # [names, rows, engines]
    against_rivals = means - means.mean(axis=2, keepdims=True)
    of_word = against_rivals.reshape(len(scorer.names), -1).take(batch.candidate, axis=1)
    return Columns(
        word=dict(zip(scorer.names, scores.T, strict=True)),
        place={f"{name}_against_rivals": of_word[i] for i, name in enumerate(scorer.names)},
        candidate=dict(zip(scorer.names, means, strict=True)),
    )
