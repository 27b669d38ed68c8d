"""What the network sees of a word: hashes of its form, its affixes and its shape."""

import re
from collections.abc import Iterable
from functools import lru_cache
from struct import Struct
from zlib import crc32

import numpy as np

from selector.syntax.parses import Indices

CLUES = 13  # Per word. The first is the whole word.
LONGEST_WORD = 40  # Characters; a longer word is known by its two ends.

_pack = Struct(f"={CLUES}q").pack
_SEEDS = [crc32(bytes([clue])) for clue in range(CLUES)]  # A prefix differs from an equal suffix.
_DIGIT = re.compile(r"\d")
_PLAIN = str.maketrans(dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’‚`´", "'") | {"—": "–"})


def spell(words: Iterable[str]) -> Indices:
    """The clues of each word, as [words, CLUES]."""
    half = LONGEST_WORD // 2
    packed = [_clues(w if len(w) <= LONGEST_WORD else w[:half] + w[-half:]) for w in words]
    return np.frombuffer(b"".join(packed), np.int64).reshape(-1, CLUES)


@lru_cache(maxsize=1 << 16)
def _clues(word: str) -> bytes:
    form = word.lower()
    shape = "a" if form == word else "A" if word.isupper() else "Aa" if word.istitle() else "aA"
    if not form.isalpha():
        form = _DIGIT.sub("0", form.translate(_PLAIN))
        shape += "".join(mark for mark in "0-.'/@:" if mark in form) + "?"
    prefixes = form[:1], form[:2], form[:3], form[:4], form[:5]
    suffixes = form[-1:], form[-2:], form[-3:], form[-4:], form[-5:]
    clues = form, shape, str(min(len(form), 12)), *prefixes, *suffixes
    return _pack(*map(crc32, [clue.encode(errors="replace") for clue in clues], _SEEDS))
