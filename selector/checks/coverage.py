"""How much of a source and of a candidate a dictionary links to each other."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from selector.arrays import Floats, Hashes, Ints, ranges
from selector.checks import langid
from selector.checks.case import Case, Coverage
from selector.text.tokens import Tokens
from selector.text.traits import LETTERS, PUNCTUATION

Links = Callable[[Hashes, Hashes], Floats]  # From source and target stems to a strength up to 1.

_MOST_TOKENS = 120  # Of a long text only the start is compared.
_MOST_WEIGHT = 25


class _Words(NamedTuple):
    """Those of one side of several cases, end to end."""

    case: Ints
    stems: Hashes
    weights: Floats  # Rarer words tell more.


def measure(cases: Sequence[Case], links: Links) -> list[Coverage]:
    """For one or more cases of the same batch."""
    batch, setting = cases[0].source.batch, cases[0].source.setting
    rows, engines = np.array([(case.source.row, case.engine) for case in cases]).T
    segments = np.array([rows, len(batch.rows) + rows * batch.engines + engines])  # [2, cases]
    lengths = batch.tokens.lengths[segments]
    kept = np.ceil(lengths * (_MOST_TOKENS / lengths.max(axis=0, initial=_MOST_TOKENS))).astype(int)
    theirs = _words(batch.tokens, segments[0], kept[0], setting.source_lang)
    own = _words(batch.tokens, segments[1], kept[1], setting.target_lang)

    # Each source word is paired with each word of its candidate.
    counts = np.bincount(own.case, minlength=len(cases))
    pairs = ranges((counts.cumsum() - counts)[theirs.case], counts[theirs.case])
    strength = links(theirs.stems[pairs[0]], own.stems[pairs[1]])

    shares, totals = [], []
    for side, word in zip((theirs, own), pairs, strict=True):
        strongest = np.zeros(len(side.case), strength.dtype)
        np.maximum.at(strongest, word, strength)
        totals.append(np.bincount(side.case, side.weights, len(cases)))
        linked = np.bincount(side.case, strongest * side.weights, len(cases))
        shares.append(linked / (totals[-1] + 0.5))
    return [*map(Coverage, *np.array([*shares, np.minimum(totals[0], _MOST_WEIGHT)]).tolist())]


def _words(tokens: Tokens, segments: Ints, kept: Ints, lang: str) -> _Words:
    case, at = ranges(tokens.starts[segments], kept)
    is_word = tokens.traits[PUNCTUATION, at] == 0
    case, at = case[is_word], at[is_word]
    if len(frequencies := langid.look_up(tokens.lower[at], lang)):
        # From 0.1 for function words to 1 for those rarer than one in 10,000.
        weights = ((5.5 - frequencies.astype(float)) / 2).clip(0.1, 1)
    else:
        weights = np.minimum(tokens.traits[LETTERS, at] / 6, 1)
    return _Words(case, tokens.stems[at], weights)
