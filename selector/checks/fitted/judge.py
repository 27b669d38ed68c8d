"""How likely each output is to be sound, and which fault it has if it is not."""

from functools import cache
from typing import NamedTuple

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.checks.fitted.contrast import contrast, rivals
from selector.checks.fitted.description import describe
from selector.checks.fitted.vocabulary import FOLDER, NO_DICTIONARY, Vocabulary
from selector.checks.fitted.words import Bags, read_words
from selector.graph import Graph
from selector.text.batch import Batch

NETWORK = FOLDER / "network.onnx"
SOUND = "sound"
CLASSES = (
    *(SOUND, "unrelated", "language", "untranslated", "loop", "omission", "leftover", "chatter"),
    *("negation", "number", "name", "stutter"),
)
_TWO_WORDS = np.log1p(2.1)  # Amounts are given to the network as logarithms.
_OUTAGE = 50  # Odds at which `unrelated` is named in any case: to miss an outage costs most.
_SUREST = 80  # Log odds. Higher ones would overflow.
_LONGEST = 1500  # Letters. The amounts of a longer row are scaled down to those of such a one.


class Evidence(NamedTuple):
    """What the rules have found."""

    is_code: Bools  # [tokens]
    script: Ints  # [words]: the kind of each token's first character.
    unexplained: Floats  # [2, candidates]: the digits that are lost, and those that are added.


class Inputs(NamedTuple):
    values: Floats  # [turns, candidates, names]: an output, one of its rivals and their source.
    names: list[list[str]]  # Those of the output, of the source, and of what all rows share.


def inputs(batch: Batch, evidence: Evidence, known: Vocabulary) -> Inputs:
    words = read_words(batch, evidence.is_code, known)
    bags = Bags(batch.tokens, words)
    described = describe(batch, words, bags, evidence.script, known)
    amounts = described.amounts | dict(
        zip(("lost_digits", "added_digits"), evidence.unexplained, strict=True)
    )
    against = contrast(batch, words, bags, described)
    shared = {
        "has_frequencies": known.frequency is not None,
        "has_source_keywords": known.has_keywords[0],
        "has_target_keywords": known.has_keywords[1],
        "has_dictionary": any(each is not NO_DICTIONARY for each in known.dictionaries),
        "has_english": "en" in known.languages,
        "has_target": bool(known.languages[1]),
    }

    turns, engines = rivals(batch.engines), batch.engines
    source = np.array([*described.source_amounts.values()], np.float32).repeat(engines, axis=1)
    scale = np.minimum(_LONGEST / np.maximum(source[0], 1), 1)
    alone = np.log1p(np.array([*amounts.values()], np.float32) * scale)
    alone = np.concatenate([alone, np.array([*described.levels.values()], np.float32)]).T
    paired = np.log1p(np.array([*against.values()], np.float32) * scale).transpose(1, 2, 0)
    rival = (np.arange(len(batch.rows))[:, None] * engines + turns[:, None]).reshape(len(turns), -1)
    # Anything looks sound beside an empty text, so there an output is compared with itself.
    is_there = batch.lengths.ravel()[rival] > 0

    parts = (
        alone,
        paired * is_there[..., None],
        alone[np.where(is_there, rival, np.arange(len(alone)))],
        paired[::-1][np.arange(len(turns))[:, None], rival] * is_there[..., None],
        np.log1p(source * scale).T,
        np.array([*shared.values()], np.float32),
    )
    values, at = np.empty((*rival.shape, sum(part.shape[-1] for part in parts)), np.float32), 0
    for part in parts:
        values[..., at : (at := at + part.shape[-1])] = part
    names = [[*amounts, *described.levels, *against], [*described.source_amounts], [*shared]]
    return Inputs(values, names)


def input_names(found: Inputs) -> list[str]:
    own, source, shared = found.names
    return [*own, *(f"rival_{name}" for name in own), *(f"source_{n}" for n in source), *shared]


def judge(found: Inputs) -> Floats:
    """[candidates, CLASSES]: the odds of each against a sound output, over all its rivals."""
    turns, candidates, width = found.values.shape
    log_odds = network().apply(found.values.reshape(-1, width)).reshape(turns, candidates, -1)
    return np.exp(np.minimum(np.add.reduce(log_odds) / turns, _SUREST))


def measures(found: Inputs) -> Floats:
    """[candidates, `found.names[0]`]: each output's own, over all its rivals."""
    return np.add.reduce(found.values[..., : len(found.names[0])]) / len(found.values)


def copied_sentences(found: Inputs) -> list[int]:
    """The candidates that hand back a whole sentence which is not in the target language."""
    own = dict(zip(found.names[0], found.values[0].T, strict=False))
    is_copy = (own["copied"] >= own["letters"]) & (own["copied_foreign"] > own["words"])
    is_prose = (own["words"] > _TWO_WORDS) & (own["copied_lower_case"] > 1)
    is_sentence = own["source_ends_with_stop"] + own["source_ends_with_question"] > 0
    return (is_copy & is_prose & is_sentence).nonzero()[0].tolist()


def doubt(odds: Floats) -> Floats:
    """From the odds of the faults [..., CLASSES] to minus the log of the chance of being sound."""
    return np.log1p(np.add.reduce(odds, axis=-1))


def is_faulty(doubts: Floats, odds: Floats) -> Bools:
    """[candidates]. It takes less doubt to name a fault where a sound rival is on offer."""
    alone, contested = (float(network().metadata[name]) for name in ("alone", "contested"))
    limit = np.minimum(doubts.min(axis=1, keepdims=True) + contested, alone)
    return (doubts > limit).ravel() | (odds[:, CLASSES.index("unrelated")] > _OUTAGE)


@cache
def network() -> Graph:
    """Its metadata has its `inputs`, and the thresholds `alone` and `contested` of `is_faulty`."""
    return Graph(NETWORK, small=True)
