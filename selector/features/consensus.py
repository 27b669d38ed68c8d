"""Which engines wrote an n-gram, and whether it was copied from the source."""

import numpy as np

from selector.features.family import Columns, Family
from selector.text.batch import STEM, Batch
from selector.text.tokens import ORDERS


def columns(batch: Batch, _: None) -> Columns:
    shares, side = batch.shares[:, :, batch.first :], batch.side[batch.first :]
    votes = batch.votes[:, batch.first :]
    copies = np.log(batch.copies[:, batch.first :])
    sides = range(1, batch.engines + 1)
    return Columns(
        word={
            "word_votes": votes[0],
            "bigram_votes": votes[1],
            "stem_votes": votes[STEM],
            "word_in_source": shares[0, 0],
            "stem_in_source": shares[0, STEM],
            "stem_copies": copies[STEM],
        },
        place={f"is_engine_{each}": side == each for each in sides},
        phrase={
            **{f"written_by_engine_{each}": shares[each, :ORDERS] for each in sides},
            "votes": votes[:ORDERS],
            "in_source": shares[0, :ORDERS],
            "copies": copies[:ORDERS],
        },
    )


FAMILY = Family("which engines wrote a phrase", columns)
