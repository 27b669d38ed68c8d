"""Tells a translation from an unrelated text, by logistic regression on surface features."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import mul
from typing import NamedTuple

import numpy as np

from selector.arrays import Floats, Hashes
from selector.bundled import BUNDLED
from selector.checks import coverage, surface
from selector.checks.case import Case
from selector.checks.patterns import lazy
from selector.features.lexicon import BACKWARD, FORWARD
from selector.table import Table
from selector.text.tokens import pair_hash

FOLDER = BUNDLED / "checks"
# Each kind of evidence has a group of features. A model is fitted for each case that arises.
MODELS = {
    "form": ("form",),
    "spelling": ("form", "spelling"),
    "dictionary": ("form", "spelling", "dictionary"),
}
_MOST_CHARACTERS = 700  # Of a long text only the start is compared.
_SHORT = 150  # Characters.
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


@dataclass(frozen=True)
class Dictionary:
    """Links between two languages' stems."""

    table: Table
    is_reversed: bool  # Whether the target's stem comes first in a key.

    def __call__(self, source: Hashes, target: Hashes) -> Floats:
        keys = pair_hash(target, source) if self.is_reversed else pair_hash(source, target)
        return np.maximum(self.table[keys][:, 0], source == target, dtype=np.float32)


def read_ahead(cases: Sequence[Case]) -> None:
    """Look up the words of short texts together, which is far quicker than one text at a time."""
    if short := [case for case in cases if max(case.size, case.source_size) < _SHORT]:
        setting = short[0].source.setting
        if words := dictionary(setting.source_lang, setting.target_lang):
            for case, found in zip(short, coverage.measure(short, words), strict=True):
                case.coverage = found


def log_odds(case: Case) -> float:
    """The log odds that the text does not translate its source, if half of all texts did not."""
    setting = case.source.setting
    groups = features(case, dictionary(setting.source_lang, setting.target_lang))
    name = next(name for name in reversed(MODELS) if groups.keys() >= set(MODELS[name]))
    values = [value for group in MODELS[name] for value in groups[group]]
    return sum(map(mul, _weights()[name], values))


def lexicon_margin(case: Case, rival: Case) -> float:
    """By how much the model's own lexicon supports the text better than the rival."""
    if (lexicon := case.source.setting.resources.get("lexicon")) is None:
        return 0.0

    def links(source: Hashes, target: Hashes) -> Floats:
        found = lexicon[pair_hash(source, target)]
        return np.minimum(3 * np.sqrt(found[:, FORWARD] * found[:, BACKWARD]), 1)

    own, theirs = (
        (forward + backward) * math.sqrt(weight)
        for forward, backward, weight in coverage.measure([case, rival], links)
    )
    return _LEXICON_WEIGHT * (own - theirs)


def features(case: Case, words: Dictionary | None) -> dict[str, list[float]]:
    """The groups of features that this case allows."""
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
        forward, backward, weight = case.coverage or coverage.measure([case], words)[0]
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


@cache
def dictionary(source_lang: str, target_lang: str) -> Dictionary | None:
    """The bundled one, if there is one for these languages."""
    for pair, reverse in ((source_lang, target_lang), False), ((target_lang, source_lang), True):
        if (path := FOLDER / f"{'-'.join(pair)}.npz").is_file():
            return Dictionary(Table.load(path), reverse)
    return None


@cache
def _weights() -> dict[str, list[float]]:
    return json.loads((FOLDER / "weights.json").read_bytes())
