"""Tells a translation from an unrelated text, by logistic regression on surface features."""

import json
import math
from collections import Counter
from functools import cache

import numpy as np

from selector.arrays import Floats, Hashes
from selector.bundled import BUNDLED
from selector.checks import langid, surface
from selector.checks.case import Case
from selector.checks.patterns import lazy
from selector.features.lexicon import BACKWARD, FORWARD
from selector.table import Table
from selector.text.tokens import LETTERS, PUNCTUATION, pair_hash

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


def log_odds(case: Case) -> float:
    """The log odds that the text does not translate its source, if half of all texts did not."""
    setting = case.source.setting
    groups = features(case, dictionary(setting.source_lang, setting.target_lang))
    name = next(name for name in reversed(MODELS) if groups.keys() >= set(MODELS[name]))
    values = [value for group in MODELS[name] for value in groups[group]]
    return sum(weight * value for weight, value in zip(_weights()[name], values, strict=True))


def lexicon_support(case: Case) -> float:
    """Evidence for the text from the model's own lexicon. Only its margin over a rival counts."""
    if (lexicon := case.source.setting.resources.get("lexicon")) is None:
        return 0.0
    (theirs, their_weights), (own, own_weights) = _stems(case)
    found = lexicon[pair_hash(theirs[:, None], own[None])]  # [source, own, columns]
    links = np.minimum(3 * np.sqrt(found[..., FORWARD] * found[..., BACKWARD]), 1)
    forward, backward, weight = _coverage(links, their_weights, own_weights)
    return _LEXICON_WEIGHT * (forward + backward) * math.sqrt(weight)


def features(case: Case, words: tuple[Table, bool] | None) -> dict[str, list[float]]:
    """The groups of features that this case allows. `words` is what `dictionary` returns."""
    source = case.source
    kept = min(1, _MOST_CHARACTERS / max(len(source.text), len(case.text), 1))
    theirs, own = (text[: math.ceil(len(text) * kept)] for text in (source.text, case.text))
    groups = {"form": _form(case)}
    their_grams, own_grams = surface.spelling(theirs), surface.spelling(own)
    if their_grams and own_grams:
        shared, weight = len(their_grams & own_grams), math.sqrt(len(their_grams))
        shares = math.sqrt(shared / len(their_grams)), math.sqrt(shared / len(own_grams))
        groups["spelling"] = [sum(shares), sum(shares) * weight / 10, weight / 10]
    if words:
        table, reverse = words
        (first, their_weights), (second, own_weights) = _stems(case)
        first, second = first[:, None], second[None]
        links = table[pair_hash(second, first) if reverse else pair_hash(first, second)][..., 0]
        links = np.maximum(links, first == second)
        forward, backward, weight = _coverage(links, their_weights, own_weights)
        root = math.sqrt(weight)
        groups["dictionary"] = [forward * root, backward * root, root]
    return groups


def _form(case: Case) -> list[float]:
    source = case.source
    theirs, own = source.text, case.text
    ratio = math.log((case.size + 8) / (source.size + 8))
    # Languages differ in length, so a small difference is no evidence.
    longer, shorter = max(ratio - 0.15, 0), max(-ratio - 0.15, 0)
    wanted, found = Counter(_ANCHOR().findall(theirs)), Counter(_ANCHOR().findall(own))
    endings = surface.ending(theirs), surface.ending(own)
    marks = [(sum(map(theirs.count, each)), sum(map(own.count, each))) for each in _MARKS]
    return [
        1.0,  # The intercept. The other values are capped, so that none decides alone.
        min(longer, 1.2),
        min(shorter, 1.2),
        min(abs(ratio), 0.3),
        min((wanted & found).total(), 2),
        min((wanted - found).total(), 2),
        min((found - wanted).total(), 2),
        endings[0] != endings[1],
        (endings[0] == "?") != (endings[1] == "?"),
        endings[0] == endings[1] != ".",
        min(abs(len(surface.sentences(theirs)) - len(surface.sentences(own))), 1),
        *(abs(first - second) / (first + second + 1) for first, second in marks),
        sum(first > 0 and second > 0 for first, second in marks[1:]),
    ]


def _stems(case: Case) -> list[tuple[Hashes, Floats]]:
    """The source's stems and the text's, each with weights: rarer words tell more."""
    source = case.source
    batch, tokens, setting = source.batch, source.batch.tokens, source.setting
    segments = source.row, len(batch.rows) + source.row * batch.engines + case.engine
    kept = min(1, _MOST_TOKENS / max(*tokens.lengths[list(segments)], 1))
    sides = []
    for segment, lang in zip(segments, (setting.source_lang, setting.target_lang), strict=True):
        start = tokens.starts[segment]
        span = slice(start, start + math.ceil(tokens.lengths[segment] * kept))
        if (table := langid.table(lang)) is None:
            weights = np.minimum(tokens.traits[LETTERS, span] / 6, 1)
        else:
            # From 0.1 for function words to 1 for those rarer than one in 10,000.
            weights = np.clip((5.5 - table[tokens.lower[span]][:, 0]) / 2, 0.1, 1)
        sides.append((tokens.stems[span], weights * (1 - tokens.traits[PUNCTUATION, span])))
    return sides


def _coverage(links: Floats, theirs: Floats, own: Floats) -> tuple[float, float, float]:
    """From links [source, own]: the share of each side that is linked, and the source's weight."""
    links = links * (theirs[:, None] > 0) * (own > 0)
    forward = (links.max(axis=1, initial=0) * theirs).sum() / (theirs.sum() + 0.5)
    backward = (links.max(axis=0, initial=0) * own).sum() / (own.sum() + 0.5)
    return float(forward), float(backward), min(float(theirs.sum()), 25)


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
