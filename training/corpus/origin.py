"""Which output a post-edit was made from, where nothing says."""

import re
from collections.abc import Sequence

_PIECE = re.compile(r"\w+|\S")


def closest(candidates: Sequence[str], post_edit: str) -> int:
    """The candidate that the post-edit resembles most. An editor changes as little as will do."""
    wanted = _phrases(post_edit)
    return max(range(len(candidates)), key=lambda at: _dice(_phrases(candidates[at]), wanted))


def resemblance(first: str, second: str) -> float:
    """From 0 to 1: the share of words and word pairs in common."""
    return _dice(_phrases(first), _phrases(second))


def _phrases(text: str) -> set[str]:
    words = _PIECE.findall(text.lower())
    return {*words, *map(" ".join, zip(words, words[1:], strict=False))}


def _dice(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / max(1, len(first) + len(second))
