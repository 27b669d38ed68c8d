"""Sums over each text's tokens, made for a whole batch at once.

They let a check pass an ordinary candidate without reading it.
"""

import numpy as np

from selector.arrays import Floats
from selector.checks.prose import STOPS
from selector.checks.tongues import commonest
from selector.text.batch import STEM, Batch
from selector.text.tokens import CAPITAL, END, LETTERS, NUMBER, PUNCTUATION, form_hash

_BREAKS = (*STOPS, *":：(（[/|—–-→>", "...")  # These end a sentence, or join a remark to one.
_SIGNS = "<>{}[]%&@$#*_`\\⁇▁\ufffd"  # Markup, addresses and debris each have one of these.
_LONG_TOKEN = 15  # Letters.
_SLOTS = 1 << 14


def kinds(target_lang: str) -> Floats:
    """[3, slots]: by the last bits of a hash, whether it is a break, a sign or a common word."""
    table = np.zeros((3, _SLOTS), np.float32)
    table[0, [form_hash(token) % _SLOTS for token in _BREAKS]] = 1
    table[1, [form_hash(token) % _SLOTS for token in _SIGNS]] = 1
    table[2, commonest(target_lang) % _SLOTS] = 1
    return table


def count(batch: Batch, table: Floats) -> list[list[float]]:
    """[segments, 12]. `table` is from `kinds`, and `Case` says what each sum means."""
    tokens, traits = batch.tokens, batch.tokens.traits
    lower, bigrams = tokens.lower, tokens.grams[1]
    word = 1 - traits[PUNCTUATION] - traits[END]  # [tokens]
    in_source = batch.shares[0, STEM]  # [tokens]
    in_rivals = batch.shares[1:, STEM].sum(axis=0) - 1  # [tokens]

    values = np.zeros((12, len(word)), np.float32)
    breaks_and_signs, common, numbers, repeats = values[:2], *values[2:5]
    letters, agreed, kept, copied, capitals, echoes, long = values[5:]
    table.take(lower & (_SLOTS - 1), axis=1, out=values[:3], mode="wrap")
    breaks_and_signs *= traits[PUNCTUATION]
    common *= word
    numbers[:] = traits[NUMBER]
    np.greater(batch.copies[1], 1, out=repeats)
    np.multiply(traits[LETTERS], word, out=letters)
    np.multiply(letters, in_rivals, out=agreed)
    np.multiply(letters, in_source, out=kept)
    np.multiply(batch.shares[0, 1], word > traits[CAPITAL] + numbers, out=copied)
    np.multiply(traits[CAPITAL], (in_rivals + in_source == 0) & (tokens.position > 0), out=capitals)
    np.greater_equal(traits[LETTERS], _LONG_TOKEN, out=long)
    # The first tokens are a source's, whose echoes no check reads.
    recurs = (lower[3:] == lower[1:-2]) | (bigrams[3:] == bigrams[:-3])
    np.multiply(word[3:], (recurs & (letters[3:] > 3)) | (lower[3:] == lower[2:-1]), out=echoes[3:])
    return np.add.reduceat(values, tokens.starts, axis=1).T.tolist()
