"""Notices an engine that has changed, so that the rows from before can be discounted.

Rows are taken to be in order of time. A jump in one engine's lead over the others is no proof,
since a run of references can favour an engine. Its output must have changed at that point too.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from selector.arrays import Floats
from training.corpus.example import Example
from training.corpus.origin import resemblances
from training.settings import Settings
from training.targets import scores, weigh
from training.targets.metrics import SCORE

_RECENT = 2000  # Rows that are all looked at. Of those before them, up to as many are.
_FEWEST_ROWS = 100  # On each side of a change.
_RUN = 20  # Rows that count as one observation, since neighbours are alike.
# The jump, in standard errors: at a row that was suspected, and at any other.
_SUSPECTED, _ANYWHERE = 4.0, 6.0
_AROUND = 600  # Rows on each side in which the wording is compared.
_SAME_HABITS = 0.5  # A correlation. On WMT, engines stay above it where only the references change.
_FEWEST = 15  # Words, or repeated sources, to go by.
_WORD = re.compile(r"\w+")


def count_outdated(
    examples: Sequence[Example], settings: Settings, suspected: Sequence[int] = ()
) -> int:
    """How many examples are from before the last change. One is likelier at rows `suspected`."""
    (rows,) = weigh(examples, settings).unbiased.nonzero()
    rows = np.r_[rows[: -_RECENT : len(rows) // _RECENT + 1], rows[-_RECENT:]]
    if len(rows) < 2 * _FEWEST_ROWS:
        return 0
    own = [examples[row] for row in rows]
    lead, needed = _leads(own, settings.metric == SCORE), np.full(len(rows) + 1, _ANYWHERE)
    needed[rows.searchsorted(suspected)] = _SUSPECTED
    changed = start = 0
    while jump := _largest_jump(lead[start:], needed[start:]):
        start, engine = start + jump[0], jump[1]
        sides = own[changed:start], own[start:]
        if _retranslated(*sides) or _reworded(*sides, engine):
            changed = start
    return int(rows[changed]) if changed else 0


def _leads(examples: Sequence[Example], by_scores: bool) -> Floats:
    """[rows, engines]: how much further than usual each output is ahead of its row's others."""
    known = np.ma.masked_invalid(
        scores.given(examples, len(examples[0].row.candidates))
        if by_scores
        else [resemblances(each.row.candidates, each.reference or "") for each in examples]
    )
    # A post-edit favours the output that was edited, so what is usual depends on which that was.
    origin = np.array([-1 if each.edited_from is None else each.edited_from for each in examples])
    for rows in (origin == each for each in np.unique(origin)):
        known[rows] -= known[rows].mean(axis=0)
    return known.filled(0) - known.filled(0).mean(axis=1, keepdims=True)


def _largest_jump(lead: Floats, needed: Floats) -> tuple[int, int] | None:
    """The row and the engine at which the mean lead changes most, if by the errors `needed`."""
    cuts = np.arange(_FEWEST_ROWS, len(lead) - _FEWEST_ROWS + 1)
    if not len(cuts):
        return None
    surplus = (lead - lead.mean(axis=0)).cumsum(axis=0)[cuts - 1]  # [cuts, engines]
    size = np.abs(surplus) / (np.sqrt(cuts * (1 - cuts / len(lead))) * needed[cuts])[:, None]
    at, engine = np.unravel_index(size.argmax(), size.shape)
    rest = np.concatenate([side - side.mean() for side in np.split(lead[:, engine], [cuts[at]])])
    by_run = rest[len(rest) % _RUN :].reshape(-1, _RUN).mean(axis=1)
    noise = max(rest.std(), by_run.std(ddof=2) * _RUN**0.5, 1e-9)
    return (int(cuts[at]), int(engine)) if size.max() > noise else None


def _retranslated(before: Sequence[Example], after: Sequence[Example]) -> bool:
    """Whether most of the sources that come again now get other outputs."""
    old, new = ({e.row.source: e.row.candidates for e in side} for side in (before, after))
    repeated = old.keys() & new.keys()
    return sum(old[each] != new[each] for each in repeated) >= max(_FEWEST, len(repeated) / 2)


def _reworded(before: Sequence[Example], after: Sequence[Example], engine: int) -> bool:
    """Whether the words that set the engine apart from each other one are no longer the same."""
    for other in set(range(len(after[0].row.candidates))) - {engine}:
        old, new = (_habits(side, engine, other) for side in (before[-_AROUND:], after[:_AROUND]))
        both = np.array([(old[word], new[word]) for word in sorted(old.keys() & new.keys())])
        if len(both) < _FEWEST or np.cov(both.T)[0, 1] >= _SAME_HABITS * both.std(axis=0).prod():
            return False
    return True


def _habits(examples: Sequence[Example], engine: int, other: int) -> dict[str, float]:
    """For the words that often only one of the two has: how far that tends to be `engine`."""
    ours, theirs = Counter[str](), Counter[str]()
    for row in {each.row.source: each.row for each in examples}.values():
        a, b = (set(_WORD.findall(row.candidates[each])) for each in (engine, other))
        ours.update(a - b)
        theirs.update(b - a)
    return {w: (ours[w] - theirs[w]) / n**0.5 for w, n in (ours + theirs).items() if n >= 4}
