"""Keeps a document consistent: a candidate pays for going against the document's habits.

A habit is a word's stem or a punctuation mark that the chosen texts have had and their rivals have
lacked, or the reverse. So it needs no knowledge of any language: if one engine writes „ and the
other ", the first row with a quotation makes two habits. The engine itself is a habit too, which
covers what never recurs letter for letter, such as "du" in one row and "dein" in the next.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress, pairwise
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from selector.bundled import BUNDLED
from selector.engines import MOST_ENGINES
from selector.text.batch import Batch
from selector.text.tokens import pair_hash
from selector.text.traits import LETTERS, PUNCTUATION

PRICES = BUNDLED / "documents" / "prices.json"
# What a habit counts. Words differ by chance far more often than marks do, so their sum is divided
# by the root of their number.
_MARK, _ENGINE = 0.75, 1 / 6
_FEW_WORDS = 4  # Added to that number, so that one word of a short row does not count in full.
_MOST_HABITS = 2  # Going against more costs no more, so a clearly better candidate still wins.
_REMEMBERED = 40_000  # Keys, in each of a document's two counts.


class Prices(NamedTuple):
    """Of going against one habit, in the log-odds of `confidence`. See `models/documents`."""

    plain: float
    with_signals: float  # Lower: with a signal, choosing row by row has more to lose.


class Offer(NamedTuple):
    """A row as the checks and the model leave it. The sequences are by engine."""

    document: str | None
    best: int
    usable: Sequence[bool]
    confidence: Sequence[float]
    keys: Sequence[list[int]]  # Empty if the document cannot change the choice, or learn from it.
    with_signals: bool


class Document:
    """What a document has said so far. Pass the same one to each `choose` call, in order.

    `name` goes into the log. It pickles, and is for one thread at a time.
    """

    def __init__(self, name: object = None) -> None:
        self._begin(os.urandom(6).hex() if name in (None, "") else str(name))

    def _begin(self, name: str | None) -> None:
        self.name = name
        self._chosen: Counter[int] = Counter()  # In how many rows the chosen text had each key,
        self._rivals: Counter[int] = Counter()  # and in how many a rival had it.

    def settle(self, offers: Iterable[Offer], prices: Prices | None = None) -> list[int]:
        """The engine for each row. A row with another name starts a new document."""
        engines = []
        for offer in offers:
            if offer.document != self.name:
                self._begin(offer.document)
            engine = offer.best
            if offer.keys:
                keys = [*map(set, offer.keys)]
                if self._chosen and sum(offer.usable) > 1:
                    engine = self._choose(offer, keys, (prices or _fitted())[offer.with_signals])
                self._remember(keys.pop(engine), set().union(*keys))
            engines.append(engine)
        return engines

    def _choose(self, offer: Offer, keys: Sequence[set[int]], price: float) -> int:
        shared = set.intersection(*keys)
        own = {at: keys[at] - shared for at in compress(range(len(keys)), offer.usable)}
        word = 1 / sqrt(sum(map(len, own.values())) + _FEW_WORDS)
        kept = {engine: self._habits_kept(each, word) for engine, each in own.items()}
        most = max(kept.values())

        def worth(engine: int) -> tuple[float, bool]:
            sure = offer.confidence[engine]
            cost = price * min(most - kept[engine], _MOST_HABITS)
            return log((sure + 1e-3) / (1 - sure + 1e-3)) - cost, engine == offer.best

        return offer.best if kept[offer.best] == most else max(kept, key=worth)

    def _habits_kept(self, keys: set[int], word: float) -> float:
        """A key counts for if only chosen texts had it, against if only rivals did."""
        total, chosen, rivals = 0.0, self._chosen.get, self._rivals.get
        for key in keys:
            if (ours := chosen(key, 0)) != (theirs := rivals(key, 0)):
                lean = (ours - theirs) / (ours + theirs)  # Little if both have had it.
                weight = word if key >= MOST_ENGINES else _MARK if key < 0 else _ENGINE
                total += lean * abs(lean) * weight
        return total

    def _remember(self, chosen: set[int], rivals: set[int]) -> None:
        self._chosen.update(chosen)
        self._rivals.update(rivals)
        if max(len(self._chosen), len(self._rivals)) > _REMEMBERED:  # Forget the rarest.
            kept = [key for key, _ in (self._chosen + self._rivals).most_common(_REMEMBERED // 2)]
            self._chosen, self._rivals = (
                Counter({key: counts[key] for key in kept if key in counts})
                for counts in (self._chosen, self._rivals)
            )


def habit_keys(batch: Batch) -> list[list[list[int]]]:
    """By row and engine: the stems' hashes, negated for marks, and last the engine's number."""
    words = slice(batch.first, None)
    stems, traits = batch.tokens.stems[words], batch.tokens.traits[:, words]
    starts, stops = batch.spans.starts[words], batch.spans.stops[words]
    keys, is_mark = stems.astype(np.int64), traits[PUNCTUATION] > 0
    # Without spaces a token is one character, which says too little. So it takes the next along.
    (at,) = ((stops[:-1] == starts[1:]) & (traits[LETTERS, :-1] == 1) & ~is_mark[:-1]).nonzero()
    keys[at] = pair_hash(stems[at], stems[at + 1])
    keys[is_mark] *= -1
    bounds = np.append(batch.starts, len(keys))
    keys[bounds[1:] - 1] = np.arange(len(batch.starts)) % batch.engines  # For the end token.
    flat = keys.tolist()
    texts = [flat[start:stop] for start, stop in pairwise(bounds.tolist())]
    return [texts[at : at + batch.engines] for at in range(0, len(texts), batch.engines)]


@cache
def _fitted() -> Prices:
    return Prices(**json.loads(PRICES.read_bytes()))
