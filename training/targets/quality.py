"""What `quality` is fitted to: scores, or the share of each output that a translator kept."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from selector.arrays import Floats
from training.corpus.example import Example
from training.settings import Settings
from training.targets import scores
from training.targets.metrics import SCORE, ter

_LONGEST_SEARCH = 200  # Words. In longer texts, shifts are not looked for.


def meaning(settings: Settings) -> str:
    if settings.metric == SCORE:
        return "the expected score, on the scale of the training data's"
    return "the share that a translator would keep: 1 − TER, from 0 to 1"


def observe(examples: Sequence[Example], settings: Settings) -> Floats:
    """[rows, engines], with NaN where it is not known. A post-edit speaks only of its origin."""
    if settings.metric == SCORE:
        return scores.given(examples, len(settings.engines))
    kept = np.full((len(examples), len(settings.engines)), np.nan)
    words = ter(settings.target_lang).words
    for row, each in zip(kept, examples, strict=True):
        if each.reference is not None:
            wanted = words(each.reference)
            for engine in range(len(row)) if each.edited_from is None else [each.edited_from]:
                edits = count_edits(words(each.row.candidates[engine]), wanted)
                row[engine] = max(0, 1 - edits / max(1, len(wanted)))
    return kept


def count_edits(output: list[str], wanted: list[str]) -> int:
    """TER's edits, by a greedy search that is far quicker than sacrebleu's and rarely differs.

    A shift moves a run of wrong words to where the translation has them, and counts as one edit.
    """
    shifts, distance = 0, Levenshtein.distance(output, wanted)
    while distance > 1 and len(output) <= _LONGEST_SEARCH:
        tried = [(Levenshtein.distance(each, wanted), each) for each in _shifted(output, wanted)]
        if not tried or min(tried)[0] >= distance:
            break
        (distance, output), shifts = min(tried), shifts + 1
    return shifts + distance


def _shifted(output: list[str], wanted: list[str]) -> list[list[str]]:
    wrong: list[int] = []  # Places in `output`.
    missing: dict[str, list[tuple[int, int]]] = {}  # By word: its places in `wanted` and `output`.
    for edit in Levenshtein.editops(output, wanted):
        tag, here, there = edit.tag, edit.src_pos, edit.dest_pos
        if tag != "insert":
            wrong.append(here)
        if tag != "delete":
            missing.setdefault(wanted[there], []).append((there, here))
    found = []
    for start in wrong:
        for there, to in missing.get(output[start], ()):
            size = 1
            while output[start + size :][:1] == wanted[there + size :][:1] != []:
                size += 1
            rest = output[:start] + output[start + size :]
            to -= min(size, max(0, to - start))
            found.append(rest[:to] + output[start : start + size] + rest[to:])
    return found
