"""Cuts a source and its translation in two, so that the halves still translate each other."""

import re

# Where to cut, best first: after a sentence, or else after a word.
_ENDS = r"[.!?؟।][\"'”“»)]*\s+|[。！？]+[”」』]?", r"\s+"
_FURTHEST = 0.25  # How far a cut may stray from where it is wanted, as a share of the text.


def halves(source: str, text: str) -> list[tuple[str, str]]:
    """The first halves of both, and then the second halves."""
    at = _cut(source, 0.5)
    share = at / len(source) if len(source) > 1 else 0.5
    # With as many sentences on both sides, counting them is surer than measuring.
    own, other = _ends(source, _ENDS[0]), _ends(text, _ENDS[0])
    if at in own and len(own) == len(other):
        share = other[own.index(at)] / len(text)
    cut = _cut(text, share)
    return [(source[:at].strip(), text[:cut].strip()), (source[at:], text[cut:])]


def _cut(text: str, share: float) -> int:
    for pattern in _ENDS:
        ends = [at for at in _ends(text, pattern) if abs(at / len(text) - share) <= _FURTHEST]
        if ends:
            return min(ends, key=lambda at: abs(at / len(text) - share))
    return round(share * len(text))


def _ends(text: str, pattern: str) -> list[int]:
    return [found.end() for found in re.finditer(pattern, text) if found.end() < len(text)]
