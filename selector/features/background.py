"""How well each word follows those before it, by a small network distilled from a large one."""

from pathlib import Path

import numpy as np

from selector.features.family import Columns, Family
from selector.graph import Graph
from selector.table import Table
from selector.text.batch import Batch
from selector.text.traits import CAPITAL, NUMBER

CONTEXT = 3  # Words before the one that is scored.
# The first ids stand for words outside the vocabulary, and for the edge of a segment.
RARE, RARE_NAME, RARE_NUMBER, EDGE = range(4)
_AT_ONCE = 1024  # Words whose vectors fit in the processor's cache.
_BACK = np.arange(CONTEXT + 1)[:, None]


def load(network: Path, vocabulary: Path) -> tuple[Graph, Table]:
    return Graph(network, small=True), Table.load(vocabulary)


def columns(batch: Batch, resource: tuple[Graph, Table]) -> Columns:
    network, vocabulary = resource
    tokens, words = batch.tokens, slice(batch.first - 1, None)  # From the last source's end token.
    ids = vocabulary[tokens.grams[0, words]][:, 0]
    rare = tokens.traits[CAPITAL, words] * RARE_NAME + tokens.traits[NUMBER, words] * RARE_NUMBER
    ids = np.where(ids, ids, np.minimum(rare, RARE_NUMBER).astype(ids.dtype))
    back = np.minimum(_BACK, tokens.position[batch.first :] + 1)  # [1 + CONTEXT, words]
    windows = ids.take(np.arange(1, len(ids)) - back)
    pieces = (windows[:, at : at + _AT_ONCE] for at in range(0, len(ids) - 1, _AT_ONCE))
    scores = np.concatenate([network(ids=piece)[0] for piece in pieces], axis=1)
    return Columns(word={"background_log_prob": scores[0], "background_fit": scores[1]})


_FILES = "background.onnx", "background-words.npz"
FAMILY = Family("a small general language model", columns, _FILES, load, local=True)
