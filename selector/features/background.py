"""How well each word follows those before it, by a small network distilled from a large one."""

import numpy as np

from selector.features.columns import Assets, Columns
from selector.text.batch import Batch
from selector.text.tokens import CAPITAL, NUMBER

CONTEXT = 3  # Words before the one that is scored.
# The first ids stand for words outside the vocabulary, and for the edge of a segment.
RARE, RARE_NAME, RARE_NUMBER, EDGE = range(4)
_AT_ONCE = 1024  # Words whose vectors fit in the processor's cache.
_BACK = np.arange(CONTEXT + 1)[:, None]


def columns(batch: Batch, assets: Assets) -> Columns:
    tokens, words = batch.tokens, slice(batch.first - 1, None)  # From the last source's end token.
    ids = assets["background-words"][tokens.grams[0, words]][:, 0]
    rare = tokens.traits[CAPITAL, words] * RARE_NAME + tokens.traits[NUMBER, words] * RARE_NUMBER
    ids = np.where(ids, ids, np.minimum(rare, RARE_NUMBER).astype(ids.dtype))
    back = np.minimum(_BACK, tokens.position[batch.first :] + 1)  # [1 + CONTEXT, words]
    windows = ids.take(np.arange(1, len(ids)) - back)
    pieces = (windows[:, at : at + _AT_ONCE] for at in range(0, len(ids) - 1, _AT_ONCE))
    scores = np.concatenate([assets["background"](ids=piece)[0] for piece in pieces], axis=1)
    return Columns(word={"background_log_prob": scores[0], "background_fit": scores[1]})
