"""Named measures of an output against each of its rivals. An engine alone is its own rival."""

from functools import lru_cache

import numpy as np

from selector.arrays import Ints, gather
from selector.checks.fitted.description import Description, runs, sums
from selector.checks.fitted.words import Bags, Words
from selector.features.family import Named
from selector.text.batch import STEM, Batch
from selector.text.traits import CAPITAL, END


@lru_cache(maxsize=16)
def rivals(engines: int) -> Ints:
    """[turns, engines]: each engine's rival in each turn. The turns in reverse undo them."""
    turns = np.arange(1, max(engines, 2))
    return (np.arange(engines) + turns[:, None]) % engines


def contrast(batch: Batch, words: Words, bags: Bags, described: Description) -> Named:
    """Amounts, as [turns, candidates]."""
    size = described.amounts["size"].reshape(-1, batch.engines)
    theirs = size.T[rivals(batch.engines)].swapaxes(1, 2)  # [turns, rows, engines]
    # In standard deviations, which grow with the root of the length.
    excess = (np.maximum(size - theirs, 0) / np.sqrt(size + 1)).reshape(len(theirs), -1)
    own = _own_words(batch, words, bags, described)
    return own | _source_words(batch, words, described) | {"excess": excess}


def _own_words(batch: Batch, words: Words, bags: Bags, described: Description) -> Named:
    """What the output has that the rival lacks."""
    tokens, own = batch.tokens, slice(batch.first, None)
    rival = gather(rivals(batch.engines), batch.side[own] - 1, axis=1)  # [turns, words]
    cells = (rival + 1) * batch.shares[0].size + np.arange(batch.first, len(batch.side))
    lacks_word, lacks_bigram, lacks_stem = (
        1 - gather(batch.shares.ravel(), cells + order * len(batch.side)) for order in (0, 1, STEM)
    )
    is_shared = bags.have(len(batch.rows) + batch.row[own] * batch.engines + rival, own)
    size, rarity, is_word = words.size[own], words.rarity[own], words.is_word[own]
    counts = sums(
        batch.starts,
        own_words=lacks_word * is_word,
        own_stems=lacks_stem * size,
        own_bigrams=lacks_bigram,
        own_content=rarity * ~is_shared,
        own_linked=rarity * lacks_stem * described.is_linked,
        own_unlinked=rarity * ~(is_shared | described.is_linked),
        own_names=lacks_stem * rarity * tokens.traits[CAPITAL, own] * (tokens.position[own] > 0),
        own_negations=lacks_word * words.keywords[own, 2],
    )
    is_own = lacks_stem > 0
    resets = (~is_own & (rarity > 1 / 2)) | (lacks_bigram == 0) | (tokens.traits[END, own] > 0)
    return counts | runs("own", size * is_own, resets, batch.starts)


def _source_words(batch: Batch, words: Words, described: Description) -> Named:
    """What the rival has of the source, and the output lacks."""
    theirs, turns = slice(batch.first), rivals(batch.engines)
    kept, copied = described.is_kept, batch.shares[1:, STEM, theirs]  # [engines, source tokens]
    is_lost = gather(kept, turns) > kept  # [turns, engines, source tokens]
    lost = is_lost * words.rarity[theirs]
    counts = sums(
        batch.tokens.starts[: len(batch.rows)],
        lost=lost,
        lost_reliably=lost * words.reliability[theirs],
        lost_names=lost * gather(copied, turns) * batch.tokens.traits[CAPITAL, theirs],
    )
    return {name: each.swapaxes(1, 2).reshape(len(turns), -1) for name, each in counts.items()}
