"""Simulated annealing for the engine per row that gives the best corpus score.

A corpus score is a formula over sums of counts, so a move is scored in constant time. Each step
tries moves on a small share of the rows at once, each against the same sums. Little data leaves
room in the arrays for several independent chains, of which the best is kept.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats, Ints
from training.settings import Schedule

_STEPS_PER_SWEEP = 32
_CHAIN_ROWS = 2048  # Chains are added until they hold this many rows together,
_MOST_CHAINS = 64
_MOST_MOVES = 4096  # and a step tries no more moves than fit in the processor's cache.
_WORTH_A_PASS = 1e-10  # Objective per row. A pass over the rows that gains less is the last.

Objective = Callable[[Floats], Floats]  # From sums [..., counts] to [...]; more is better.


@dataclass(frozen=True)
class Annealed:
    labels: Ints  # [rows]
    curve: list[float]  # The objective at the start, after each sweep, and at the end.


def anneal(
    counts: Floats, objective: Objective, schedule: Schedule, seed: int, start: Ints | None = None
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

    typical = np.abs(
        _switch_gains(counts[:_MOST_MOVES], labels[0, :_MOST_MOVES], sums[0], objective)
    )
    temperature = typical.sum() / max(1, np.count_nonzero(typical))
    curve, idle = [float(objective(sums).max())], 0
    for _ in range(schedule.sweeps):
        before = sums.copy()
        _sweep(counts, labels, sums, objective, min(schedule.move_size, rows), temperature, rng)
        temperature *= schedule.cooling
        curve.append(float(objective(sums).max()))
        idle = idle + 1 if np.array_equal(sums, before) else 0
        if idle == schedule.patience:
            break

    finished = [_climb(counts, chain, objective) for chain in labels]
    scores = [float(objective(selected(counts, chain).sum(axis=0))) for chain in finished]
    return Annealed(finished[np.argmax(scores)][np.argsort(order)], [*curve, max(scores)])


def selected(values: Floats, labels: Ints | int) -> Floats:
    """From [rows, engines, ...], each row's value for its label."""
    return values[np.arange(len(values)), labels]


def _sweep(
    counts: Floats,
    labels: Ints,
    sums: Floats,
    objective: Objective,
    size: int,
    temperature: float,
    rng: np.random.Generator,
) -> None:
    """Offer every row a move in every chain, changing `labels` and `sums` in place."""
    rows, engines, kinds = counts.shape
    lines = counts.reshape(-1, kinds)
    moves = int(np.clip(rows // (_STEPS_PER_SWEEP * size), 1, _MOST_MOVES))
    # The step's other moves shift the sums too, so a move's gain is the mean slope over the range
    # that they cover. With the slope at one point, all moves would push the length the same way and
    # overshoot the brevity penalty's kink. For a single move this is the exact gain.
    reach = moves**0.5
    for first in rng.permutation(np.arange(0, rows, moves * size)) + rng.integers(rows):
        at = (first + np.arange(moves * size)) % rows
        old = labels[:, at]  # [chains, moves * size]
        new = (old + rng.integers(1, engines, old.shape)) % engines
        change = lines.take(at * engines + new, axis=0) - lines.take(at * engines + old, axis=0)
        if size > 1:
            change = change.reshape(-1, moves, size, kinds).sum(axis=2)  # [chains, moves, counts]
        ahead, behind = sums[:, None] + reach * change, sums[:, None] - (reach - 1) * change
        gain = (objective(ahead) - objective(behind)) / (2 * reach - 1)
        # The Metropolis rule: a loss is accepted with the chance exp(-loss / temperature).
        accepted = gain > -temperature * rng.standard_exponential(gain.shape)
        labels[:, at] = np.where(accepted.repeat(size, axis=1), new, old)
        sums += (accepted[:, None].astype(float) @ change)[:, 0]


def _climb(counts: Floats, labels: Ints, objective: Objective) -> Ints:
    """Go uphill to the top: moves that were tried together may have overshot together."""
    labels = labels.copy()
    while True:
        sums = selected(counts, labels).sum(axis=0)
        gains = _switch_gains(counts, labels, sums, objective)
        best, gain = gains.argmax(axis=1), gains.max(axis=1)
        (rising,) = (gain > 0).nonzero()
        rising = rising[np.argsort(-gain[rising], kind="stable")]
        changes = counts[rising, best[rising]] - counts[rising, labels[rising]]
        scores = objective(np.vstack([sums, sums + changes.cumsum(axis=0)]))
        if scores.max() - scores[0] < _WORTH_A_PASS * len(labels):
            return labels
        taken = rising[: scores.argmax()]
        labels[taken] = best[taken]


def _switch_gains(counts: Floats, labels: Ints, sums: Floats, objective: Objective) -> Floats:
    """[rows, engines]: what switching just that row to that engine would gain."""
    return objective(sums + (counts - selected(counts, labels)[:, None])) - objective(sums)
