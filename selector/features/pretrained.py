"""Each word's fluency and adequacy, by pretrained models."""

from pathlib import Path
from typing import Any

import numpy as np

from selector.features.family import Columns, Family
from selector.text.batch import Batch
from selector.text.traits import END


def _family(name: str, about: str) -> Family:
    def load(graph: Path, tokenizer: Path) -> Any:
        from selector.pretrained import Adequacy, Fluency  # Only the `best` preset needs these.

        return (Fluency if name == "fluency" else Adequacy)(graph, tokenizer)

    return Family(about, _columns, (f"{name}.onnx", f"{name}-tokenizer.json"), load, "best")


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
    against_rivals = means - batch.mean_of_row(means)
    of_word = against_rivals.reshape(len(scorer.names), -1).take(batch.candidate, axis=1)
    sums = (f"total_{name}" for name in scorer.names)
    return Columns(
        word=dict(zip(scorer.names, scores.T, strict=True)),
        place={f"{name}_against_rivals": of_word[i] for i, name in enumerate(scorer.names)},
        candidate=dict(zip(scorer.names, means, strict=True))
        | dict(zip(sums, batch.sum_at_equal_length(scores.T), strict=True)),
    )


FLUENCY = _family("fluency", "a pretrained language model")
ADEQUACY = _family("adequacy", "a pretrained encoder’s match to the source")
