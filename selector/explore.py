"""Showing another engine's output now and then, so that post-edits can compare the engines."""

from collections.abc import Sequence
from hashlib import blake2b


def draw(source: str, best: int, usable: Sequence[bool], rate: float) -> tuple[int, float]:
    """The engine to show and the chance that it had.

    The draw depends on the source alone, so it is the same in every process, batch and run.
    """
    others = [engine for engine, ok in enumerate(usable) if ok and engine != best]
    digest = blake2b(source.encode(errors="replace"), digest_size=6).digest()
    chance = int.from_bytes(digest) / 2**48
    if chance >= rate:
        return best, 1 - rate
    return others[int(chance / rate * len(others))], rate / len(others)
