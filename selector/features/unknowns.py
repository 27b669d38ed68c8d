"""Words that an engine could not translate."""

import numpy as np

from selector.features.family import Columns, Family
from selector.text.batch import Batch
from selector.text.tokens import form_hash
from selector.text.traits import CAPITAL, LETTERS, NUMBER, PUNCTUATION

_SHORTEST_COPY = 4  # Letters. Shorter words are often the same in both languages by chance.
_LONGEST_NAME = 10  # A longer word with a capital is more often a compound than a name.


def columns(batch: Batch, _: None) -> Columns:
    """An engine's own list or marks count where it gave any; elsewhere, the words it copied."""
    tokens, first = batch.tokens, batch.first
    traits = tokens.traits
    fewest_letters = _SHORTEST_COPY + traits[CAPITAL, first:] * (_LONGEST_NAME + 1 - _SHORTEST_COPY)
    ordinary = (traits[LETTERS, first:] >= fewest_letters) > traits[NUMBER, first:]
    unknown = batch.shares[0, 0, first:] * ordinary  # [words]
    copied = batch.sum_candidates(unknown)
    count = copied.copy()

    for index, row in enumerate(batch.rows):
        for engine, words in enumerate(row.unknowns):
            if words is not None:
                segment = len(batch.rows) + index * batch.engines + engine
                span = slice(start := tokens.starts[segment], start + tokens.lengths[segment])
                listed = [form_hash(word.lower()) for word in words]
                found = np.isin(tokens.lower[span], listed) > traits[PUNCTUATION, span]
                unknown[span.start - first : span.stop - first] = found
                count[index, engine] = len(words)  # An engine may drop what it does not know.

    source_size = tokens.lengths[: len(batch.rows)] + 1
    return Columns(
        word={"unknown": unknown},
        candidate={
            "unknown_words": count,
            "unknown_share": count / batch.sizes,
            "copied_words": copied,
        },
        source={"unknown_share": count.max(axis=1) / source_size},
    )


FAMILY = Family("words left untranslated", columns, preset="paper", local=True)
