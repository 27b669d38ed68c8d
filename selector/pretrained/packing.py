"""Several sequences as one input to a transformer, with no padding.

The weights are then read once for a whole row. A mask keeps the sequences from seeing each other,
and under a causal model a shared prefix is computed once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from selector.pretrained.settings import Settings

# Attention over a pack is quadratic, and past this size the matrix products get no faster.
PACK_SIZE = 192


@dataclass(frozen=True)
class Pack:
    inputs: dict[str, NDArray[Any]]  # ids [slots], positions [slots], visible [slots, slots]
    members: range  # Which of the sequences are in it.
    slots: list[NDArray[np.int64]]  # For each member, the slot of each of its pieces.


def windows(length: int, size: int) -> list[range]:
    """Cut `length` pieces into the fewest even runs of at most `size`."""
    count = -(-length // size)
    return [range(length * i // count, length * (i + 1) // count) for i in range(count)]


def packs(sequences: Sequence[Sequence[int]], settings: Settings) -> Iterator[Pack]:
    """Group consecutive sequences into the inputs of as few runs as is worth while."""
    room = PACK_SIZE if settings.packs else 0
    start = size = 0
    for index, sequence in enumerate(sequences):
        if index > start and size + len(sequence) > room:
            yield _pack(sequences, range(start, index), settings)
            start, size = index, 0
        size += len(sequence)
    if sequences:
        yield _pack(sequences, range(start, len(sequences)), settings)


def _pack(sequences: Sequence[Sequence[int]], members: range, settings: Settings) -> Pack:
    causal = settings.kind == "causal"
    trie: dict[tuple[int, int], int] = {}  # (slot of the piece before, piece) -> slot
    slots = []
    for member in members:
        path = [-1 if causal else -1 - member]  # A root of its own shares nothing.
        for piece in sequences[member]:
            path.append(trie.setdefault((path[-1], piece), len(trie)))
        slots.append(np.array(path[1:], np.int64))

    inputs: dict[str, NDArray[Any]] = {"ids": np.array([piece for _, piece in trie], np.int64)}
    if settings.packs:
        positions = np.empty(len(trie), np.int64)
        visible = np.zeros((len(trie), len(trie)), np.bool_)
        for own in slots:
            positions[own] = np.arange(len(own))
            visible[own[:, None], own] = np.tri(len(own), dtype=np.bool_) if causal else True
        inputs |= {"positions": positions, "visible": visible}
    return Pack(inputs, members, slots)
