"""Which output a post-edit was made from, where nothing says."""

import re
from collections.abc import Sequence
from itertools import pairwise

# Thai, Japanese and Chinese have no spaces, so each of their characters stands for a word.
_PIECE = re.compile(r"[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+|\S")


def closest(candidates: Sequence[str], post_edit: str) -> int:
    """The candidate that the post-edit resembles most. An editor changes as little as will do."""
    wanted = _phrases(post_edit)
    return max(range(len(candidates)), key=lambda at: _dice(_phrases(candidates[at]), wanted))


def resemblance(first: str, second: str) -> float:
    """From 0 to 1: the share of words and word pairs in common."""
    return _dice(_phrases(first), _phrases(second))


def _phrases(text: str) -> set[str]:
    words = _PIECE.findall(text.lower())
    return {*words, *map(" ".join, pairwise(words))}


def _dice(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / max(1, len(first) + len(second))
