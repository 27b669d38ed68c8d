"""When two spellings are the same text, and how much different texts resemble each other."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from selector.text.clean import clean

_TAG = re.compile(r"<[^<>]{1,300}>")
# Thai, Japanese and Chinese have no spaces, so each of their characters stands for a word.
_PIECE = re.compile(r"[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+|\S")


def text_key(text: str) -> str:
    """Translation tools change spacing and drop tags, and pipelines tokenise and change case."""
    text = clean(text)
    return "".join(_TAG.sub("", text).split()).casefold() or text


def closest(candidates: Sequence[str], post_edit: str) -> int:
    """The candidate that the post-edit resembles most. An editor changes as little as will do."""
    found = resemblances(candidates, post_edit)
    return found.index(max(found))


def resemblances(candidates: Sequence[str], text: str) -> list[float]:
    """From 0 to 1: the share of words and word pairs that each has in common with `text`."""
    wanted = phrases(text)
    return [
        2 * len(own & wanted) / (len(own) + len(wanted) or 1) for own in map(phrases, candidates)
    ]


@lru_cache(2048)  # Validation compares each text with those of its neighbours too.
def phrases(text: str) -> frozenset[str]:
    words = _PIECE.findall(text.lower())
    return frozenset([*words, *map(" ".join, pairwise(words))])
