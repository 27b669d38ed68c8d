"""Tells a translation from an unrelated text, by logistic regression on surface features."""

import json
import math
from collections import Counter
from functools import cache
from operator import mul
from typing import NamedTuple

import numpy as np

from selector.arrays import Floats, Hashes
from selector.bundled import BUNDLED
from selector.checks import langid, surface
from selector.checks.case import Case
from selector.checks.patterns import lazy
from selector.features.lexicon import BACKWARD, FORWARD
from selector.table import Table
from selector.text.batch import Batch
from selector.text.tokens import pair_hash
from selector.text.traits import LETTERS, PUNCTUATION

FOLDER = BUNDLED / "checks"
# Each kind of evidence has a group of features. A model is fitted for each case that arises.
MODELS = {
    "form": ("form",),
    "spelling": ("form", "spelling"),
    "dictionary": ("form", "spelling", "dictionary"),
}
_MOST_TOKENS = 120  # Of a long text only the start is compared.
_MOST_CHARACTERS = 700
_LEXICON_WEIGHT = 2.0  # Of the evidence of a model's own lexicon, whose quality is unknown.
_ANCHOR = lazy(r"\d+|[%{<@#$€£]")
_MARKS = (",，、،", ":：;；", '"“”„«»「」', "(（")
_KIND_OF_MARK = {mark: kind for kind, marks in enumerate(_MARKS) for mark in marks}
_MARK = lazy(f"[{''.join(_MARKS)}]")


class _Outline(NamedTuple):
    """What a translation keeps of a text in any language."""

    anchors: list[str]  # Numbers and signs.
    marks: list[int]  # How many it has of each kind in `_MARKS`.
    ending: str
    sentences: int


class _Stems(NamedTuple):
    hashes: Hashes
    weights: list[float]
    total: float  # Of the weights.


def log_odds(case: Case) -> float:
    """The log odds that the text does not translate its source, if half of all texts did not."""
    setting = case.source.setting
    groups = features(case, dictionary(setting.source_lang, setting.target_lang))
    name = next(name for name in reversed(MODELS) if groups.keys() >= set(MODELS[name]))
    values = [value for group in MODELS[name] for value in groups[group]]
    return sum(map(mul, _weights()[name], values))


def lexicon_support(case: Case) -> float:
    """Evidence for the text from the model's own lexicon. Only its margin over a rival counts."""
    if (lexicon := case.source.setting.resources.get("lexicon")) is None:
        return 0.0
    theirs, own = _stems(case)
    found = lexicon[pair_hash(theirs.hashes[:, None], own.hashes)]  # [source, own, columns]
    links = np.minimum(3 * np.sqrt(found[..., FORWARD] * found[..., BACKWARD]), 1)
    forward, backward, weight = _coverage(links, theirs, own)
    return _LEXICON_WEIGHT * (forward + backward) * math.sqrt(weight)


def features(case: Case, words: tuple[Table, bool] | None) -> dict[str, list[float]]:
    """The groups of features that this case allows. `words` is what `dictionary` returns."""
    source = case.source
    kept = min(1, _MOST_CHARACTERS / max(len(source.text), len(case.text), 1))
    theirs, own = (text[: math.ceil(len(text) * kept)] for text in (source.text, case.text))
    groups = {"form": _form(case)}
    their_grams, own_grams = source.once(surface.spelling, theirs), surface.spelling(own)
    if their_grams and own_grams:
        shared, weight = len(their_grams & own_grams), math.sqrt(len(their_grams))
        shares = math.sqrt(shared / len(their_grams)), math.sqrt(shared / len(own_grams))
        groups["spelling"] = [sum(shares), sum(shares) * weight / 10, weight / 10]
    if words:
        table, reverse = words
        sides = _stems(case)
        first, second = sides[0].hashes[:, None], sides[1].hashes
        links = table[pair_hash(second, first) if reverse else pair_hash(first, second)][..., 0]
        links = np.maximum(links, first == second)
        forward, backward, weight = _coverage(links, *sides)
        root = math.sqrt(weight)
        groups["dictionary"] = [forward * root, backward * root, root]
    return groups


def _form(case: Case) -> list[float]:
    source = case.source
    theirs, own = source.once(_outline, source.text), _outline(case.text)
    ratio = math.log((case.size + 8) / (source.size + 8))
    # Languages differ in length, so a small difference is no evidence.
    longer, shorter = max(ratio - 0.15, 0), max(-ratio - 0.15, 0)
    kept = (Counter(theirs.anchors) & Counter(own.anchors)).total() if own.anchors else 0
    marks = list(zip(theirs.marks, own.marks, strict=True))
    return [
        1.0,  # The intercept. The other values are capped, so that none decides alone.
        min(longer, 1.2),
        min(shorter, 1.2),
        min(abs(ratio), 0.3),
        min(kept, 2),
        min(len(theirs.anchors) - kept, 2),
        min(len(own.anchors) - kept, 2),
        theirs.ending != own.ending,
        (theirs.ending == "?") != (own.ending == "?"),
        theirs.ending == own.ending != ".",
        theirs.sentences != own.sentences,
        *[abs(first - second) / (first + second + 1) for first, second in marks],
        sum(map(all, marks[1:])),
    ]


def _outline(text: str) -> _Outline:
    marks = [0] * len(_MARKS)
    for mark in _MARK().findall(text):
        marks[_KIND_OF_MARK[mark]] += 1
    return _Outline(
        _ANCHOR().findall(text), marks, surface.ending(text), len(surface.sentences(text))
    )


def _stems(case: Case) -> tuple[_Stems, _Stems]:
    """The source's and the text's."""
    source, setting = case.source, case.source.setting
    batch = source.batch
    kept = min(1, _MOST_TOKENS / max(batch.tokens.lengths.item(source.row), case.tokens, 1))
    segment = len(batch.rows) + source.row * batch.engines + case.engine
    return (
        source.once(_weighted_stems, batch, source.row, setting.source_lang, kept),
        source.once(_weighted_stems, batch, segment, setting.target_lang, kept),
    )


def _weighted_stems(batch: Batch, segment: int, lang: str, kept: float) -> _Stems:
    """Of the words in the first share `kept` of a segment. Rarer words tell more."""
    tokens, start = batch.tokens, batch.tokens.starts.item(segment)
    span = slice(start, start + math.ceil(tokens.lengths.item(segment) * kept))
    is_word = tokens.traits[PUNCTUATION, span] == 0
    if frequencies := langid.look_up(tokens.lower[span][is_word], lang):
        # From 0.1 for function words to 1 for those rarer than one in 10,000.
        weights = [0.1 if f > 5.3 else 1 if f < 3.5 else (5.5 - f) / 2 for f in frequencies]
    else:
        weights = [min(n / 6, 1) for n in tokens.traits[LETTERS, span][is_word].tolist()]
    return _Stems(tokens.stems[span][is_word], weights, sum(weights))


def _coverage(links: Floats, theirs: _Stems, own: _Stems) -> tuple[float, float, float]:
    """From links [source, own]: the share of each side that is linked, and the source's weight."""
    forward, backward = (
        sum(map(mul, links.max(axis, initial=0).tolist(), side.weights)) / (side.total + 0.5)
        for axis, side in ((1, theirs), (0, own))
    )
    return forward, backward, min(theirs.total, 25)


@cache
def dictionary(source_lang: str, target_lang: str) -> tuple[Table, bool] | None:
    """The bundled links between two languages' stems, and whether the target's come first."""
    for pair, reverse in ((source_lang, target_lang), False), ((target_lang, source_lang), True):
        if (path := FOLDER / f"{'-'.join(pair)}.npz").is_file():
            with np.load(path) as arrays:
                return Table.of(arrays["keys"], arrays["values"]), reverse
    return None


@cache
def _weights() -> dict[str, list[float]]:
    return json.loads((FOLDER / "weights.json").read_bytes())
