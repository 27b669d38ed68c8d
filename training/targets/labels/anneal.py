"""Simulated annealing for the engine per row that gives the best corpus score.

A corpus score is a formula over sums of counts, so a move is scored in constant time. Each step
tries moves on a small share of the rows at once, each against the same sums. Little data leaves
room in the arrays for several independent chains, of which the best is kept.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats, Ints

_STEPS_PER_SWEEP = 32
_CHAIN_ROWS = 2048  # Chains are added until they hold this many rows together,
_MOST_CHAINS = 64
_MOST_MOVES = 4096  # and a step tries no more moves than fit in the processor's cache.
_WORTH_A_PASS = 1e-10  # Merit per row. A pass over the rows that gains less is the last.

Merit = Callable[[Floats], Floats]  # From sums [..., counts] to [...]; more is better.


@dataclass(frozen=True)
class Schedule:
    """Temperatures follow the size of a typical move, so the defaults suit any number of rows."""

    start: str = "random"  # Or "ngram", or an engine's name.
    move_size: int = 1  # Sentences per move.
    cooling: float = 0.8  # The temperature's factor after each sweep over the rows.
    sweeps: int = 40  # Stop after so many,
    patience: int = 3  # or after so many in a row that changed no score.


@dataclass(frozen=True)
class Annealed:
    labels: Ints  # [rows]
    curve: list[float]  # The merit at the start, after each sweep, and at the end.


def anneal(
    counts: Floats, merit: Merit, schedule: Schedule, seed: int, start: Ints | None = None
) -> Annealed:
    """Search `counts` [rows, engines, counts], from `start` [rows] or from a random state."""
    rng = np.random.default_rng(seed)
    rows, engines, _ = counts.shape
    order = rng.permutation(rows)  # Now any run of rows is a random sample, and quick to read.
    counts = counts[order]
    chains = int(np.clip(_CHAIN_ROWS // rows, 1, _MOST_CHAINS))
    labels = rng.integers(engines, size=(chains, rows))
    if start is not None:
        labels[:] = start[order]
    sums = np.array([selected(counts, chain).sum(axis=0) for chain in labels])  # [chains, counts]

    typical = np.abs(_switch_gains(counts[:_MOST_MOVES], labels[0, :_MOST_MOVES], sums[0], merit))
    temperature = typical.sum() / max(1, np.count_nonzero(typical))
    curve, idle = [float(merit(sums).max())], 0
    for _ in range(schedule.sweeps):
        before = sums.copy()
        _sweep(counts, labels, sums, merit, min(schedule.move_size, rows), temperature, rng)
        temperature *= schedule.cooling
        curve.append(float(merit(sums).max()))
        idle = idle + 1 if np.array_equal(sums, before) else 0
        if idle == schedule.patience:
            break

    finished = [_climb(counts, chain, merit) for chain in labels]
    merits = [float(merit(selected(counts, chain).sum(axis=0))) for chain in finished]
    return Annealed(finished[np.argmax(merits)][np.argsort(order)], [*curve, max(merits)])


def selected(values: Floats, labels: Ints) -> Floats:
    """From [rows, engines, ...], each row's value for its label."""
    return values[np.arange(len(labels)), labels]


def _sweep(
    counts: Floats,
    labels: Ints,
    sums: Floats,
    merit: Merit,
    size: int,
    temperature: float,
    rng: np.random.Generator,
) -> None:
    """Offer every row a move in every chain, changing `labels` and `sums` in place."""
    rows, engines, kinds = counts.shape
    lines = counts.reshape(-1, kinds)
    moves = int(np.clip(rows // (_STEPS_PER_SWEEP * size), 1, _MOST_MOVES))
    # The step's other moves shift the sums too, so a move is scored across that spread. Scored on
    # the spot, all would push the same way at the brevity penalty's kink. Alone, it is exact.
    reach = moves**0.5
    for first in rng.permutation(np.arange(0, rows, moves * size)) + rng.integers(rows):
        at = (first + np.arange(moves * size)) % rows
        old = labels[:, at]  # [chains, moves * size]
        new = (old + rng.integers(1, engines, old.shape)) % engines
        change = lines.take(at * engines + new, axis=0) - lines.take(at * engines + old, axis=0)
        if size > 1:
            change = change.reshape(-1, moves, size, kinds).sum(axis=2)  # [chains, moves, counts]
        ahead, behind = sums[:, None] + reach * change, sums[:, None] - (reach - 1) * change
        gain = (merit(ahead) - merit(behind)) / (2 * reach - 1)
        # The Metropolis rule: a loss is accepted with the chance exp(-loss / temperature).
        accepted = gain > -temperature * rng.standard_exponential(gain.shape)
        labels[:, at] = np.where(accepted.repeat(size, axis=1), new, old)
        sums += (accepted[:, None].astype(float) @ change)[:, 0]


def _climb(counts: Floats, labels: Ints, merit: Merit) -> Ints:
    """Go uphill to the top: moves that were tried together may have overshot together."""
    labels = labels.copy()
    while True:
        sums = selected(counts, labels).sum(axis=0)
        gains = _switch_gains(counts, labels, sums, merit)
        best, gain = gains.argmax(axis=1), gains.max(axis=1)
        (rising,) = (gain > 0).nonzero()
        rising = rising[np.argsort(-gain[rising], kind="stable")]
        changes = counts[rising, best[rising]] - counts[rising, labels[rising]]
        merits = merit(np.vstack([sums, sums + changes.cumsum(axis=0)]))
        if merits.max() - merits[0] < _WORTH_A_PASS * len(labels):
            return labels
        taken = rising[: merits.argmax()]
        labels[taken] = best[taken]


def _switch_gains(counts: Floats, labels: Ints, sums: Floats, merit: Merit) -> Floats:
    """[rows, engines]: what switching just that row to that engine would gain."""
    return merit(sums + (counts - selected(counts, labels)[:, None])) - merit(sums)
