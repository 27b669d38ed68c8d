"""The table of `selector.features.lexicon`: IBM model 1 on stems, with a diagonal prior."""

from typing import NamedTuple

import numpy as np

from selector.arrays import Arrays, Floats, Hashes, Ints
from selector.features.lexicon import BACKWARD, FORWARD, RELATIVE, links
from selector.table import Table
from selector.text.traits import END
from training.features.distinct import distinct
from training.features.tokenised import Bundle, TokenisedCorpus

_ROUNDS = 4
_UNALIGNED = 0.08  # The chance that a word translates nothing.
_FITTED_BUNDLES = 10  # More than these are aligned by the model of the first, in one pass.
_NEW_PAIR = 1e-3  # The probability of a pair that those lack.
_LIKELY = 0.15  # The least probability of a link that is counted in that pass.


class _Links(NamedTuple):
    """Each source word that each target word may come from. The arrays are [BAND, words]."""

    pair: Hashes
    source: Hashes
    target: Hashes
    prior: Floats
    unaligned: Floats  # [words]: the weight of coming from no source word.

    def posterior(self, probability: Floats) -> Floats:
        weight = probability.reshape(self.prior.shape) * self.prior
        return weight / (weight.sum(axis=0) + self.unaligned)


def build(corpus: TokenisedCorpus) -> Arrays:
    bundles = [each for each in corpus.bundles if each.has_sources]
    fitted = bundles[:: -(-len(bundles) // _FITTED_BUNDLES)]
    model = _fit(list(map(_links, fitted)))
    if len(fitted) == len(bundles):
        return model
    table = Table.of(model["keys"], model["values"][:, [FORWARD]])
    likely = []
    for each in map(_links, bundles):
        count = each.posterior(table[each.pair] + _NEW_PAIR)
        at = np.divmod(np.flatnonzero(count > _LIKELY), count.shape[1])
        likely.append([column[at] for column in (each.pair, each.source, each.target, count)])
    pair, source, target, count = map(np.concatenate, zip(*likely, strict=True))
    del likely
    keys, entry, sources, targets = _index(pair, source, target)
    return _table(keys, np.bincount(entry, count), sources, targets, fewest=1)


def _links(bundle: Bundle) -> _Links:
    tokens, targets = bundle.unpack()
    sources, pairs, prior = links(tokens, targets, tokens.segment[targets] - bundle.size)
    prior *= 1 - tokens.traits[END, targets]
    stems = tokens.stems[targets]
    stem = distinct(stems).entry
    unaligned = (_UNALIGNED * np.bincount(stem) / len(stems)).astype(np.float32)[stem]
    return _Links(pairs, sources, np.broadcast_to(stems, pairs.shape), prior, unaligned)


def _fit(parts: list[_Links]) -> Arrays:
    hashes = zip(*((part.pair, part.source, part.target) for part in parts), strict=True)
    keys, entry, sources, targets = _index(*(np.concatenate(each, axis=None) for each in hashes))
    entries = np.split(entry, np.cumsum([part.pair.size for part in parts])[:-1])
    forward = np.full(len(keys), 0.01, np.float32)
    for _ in range(_ROUNDS):
        posteriors = [
            part.posterior(forward.take(own)) for part, own in zip(parts, entries, strict=True)
        ]
        counts = np.bincount(entry, np.concatenate(posteriors, axis=None), len(keys))
        forward = _given(sources, counts).astype(np.float32)
    return _table(keys, counts, sources, targets, fewest=0.1)


def _index(pair: Hashes, source: Hashes, target: Hashes) -> tuple[Hashes, Ints, Ints, Ints]:
    """The distinct pairs, each link's pair, and a number for each pair's source and target."""
    keys, first, entry = distinct(pair)
    return keys, entry, distinct(source[first]).entry, distinct(target[first]).entry


def _given(word: Ints, counts: Floats) -> Floats:
    """Each pair's share of its word's count. Adding one keeps a rare word from seeming certain."""
    return counts / (np.bincount(word, counts)[word] + 1)


def _table(keys: Hashes, counts: Floats, sources: Ints, targets: Ints, fewest: float) -> Arrays:
    forward, likeliest = _given(sources, counts), np.full(len(keys), 1e-9)
    np.maximum.at(likeliest, sources, forward)
    (kept,) = ((counts > fewest) & (forward > 0.005)).nonzero()
    values = np.empty((len(kept), 3), np.float16)
    values[:, FORWARD], values[:, BACKWARD] = forward[kept], _given(targets, counts)[kept]
    values[:, RELATIVE] = forward[kept] / likeliest[sources[kept]]
    return {"keys": keys[kept], "values": values}
