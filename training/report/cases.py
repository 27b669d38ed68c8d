"""The held-out choices that gained and lost most, and where their candidates differ."""

import re
import string
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from training.evaluation.cross_validation import Predictions
from training.features.training_set import TrainingSet
from training.targets.anneal import selected

_CASES = 5
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana, Han: compared by character.
_PUNCTUATION = re.escape(string.punctuation) + "\u2010-\u205e\u3001-\u303f"
_PIECE = re.compile(rf"\s*(?:[^\s{_PUNCTUATION}{_UNSPACED}]+|\S)|\s+")

Runs = list[tuple[str, bool]]  # A whole text in parts, each with whether the other text lacks it.


@dataclass(frozen=True)
class Candidate:
    engine: str
    text: str


@dataclass(frozen=True)
class Case:
    source: str
    reference: str | None
    chosen: Candidate
    rival: Candidate  # The best of the others that the checks allowed.
    confidence: float
    margin: float  # In points of the corpus score; positive is better, for TER too.


def best_and_worst(chosen: Predictions, data: TrainingSet) -> tuple[list[Case], list[Case]]:
    engines, examples = data.settings.engines, data.examples[chosen.rows]
    utility = data.target.utility[chosen.rows]
    others = data.usable[chosen.rows] & (np.arange(len(engines)) != chosen.engine[:, None])
    rival = np.where(others, utility, -np.inf).argmax(axis=1)
    margin = (selected(utility, chosen.engine) - selected(utility, rival)) * others.any(axis=1)

    def first_cases(rows: Iterable[int]) -> list[Case]:
        by_source: dict[str, Case] = {}  # Boilerplate would otherwise fill the list.
        for at in rows:
            row, reference = examples[at].row, examples[at].reference
            own, other = (
                Candidate(engines[engine], row.candidates[engine])
                for engine in (chosen.engine[at], rival[at])
            )
            figures = float(chosen.confidence[at]), float(margin[at])
            by_source.setdefault(row.source, Case(row.source, reference, own, other, *figures))
            if len(by_source) == _CASES:
                break
        return list(by_source.values())

    rising = np.argsort(margin, kind="stable")
    return first_cases(rising[margin[rising] > 0][::-1]), first_cases(rising[margin[rising] < 0])


def differences(first: str, second: str) -> tuple[Runs, Runs]:
    """Each text, with the words that are its own set apart."""
    left, right = _PIECE.findall(first), _PIECE.findall(second)
    matcher = SequenceMatcher(None, list(map(str.strip, left)), list(map(str.strip, right)))
    blocks = matcher.get_matching_blocks()
    return (
        _runs(left, {block.a + step for block in blocks for step in range(block.size)}),
        _runs(right, {block.b + step for block in blocks for step in range(block.size)}),
    )


def _runs(pieces: list[str], shared: set[int]) -> Runs:
    runs = []
    for differs, group in groupby(range(len(pieces)), lambda at: at not in shared):
        text = "".join(pieces[at] for at in group)
        words = text.lstrip()
        runs += [(text.removesuffix(words), False), (words, differs)]
    return [run for run in runs if run[0]]
