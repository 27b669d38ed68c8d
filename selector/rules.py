"""What needs no model: empty, untranslated and equal candidates."""

import unicodedata
from collections.abc import Sequence

from selector.text.clean import clean
from selector.text.row import Row

EMPTY, UNTRANSLATED, EQUAL = "rule:empty", "rule:untranslated", "rule:equal"
_FULL_STOPS = tuple(".!?।؟。！？")
_UNSPACED_STOPS = tuple("。！？")
_PUNCTUATION = ".,;:!?\"'()“”„«»।؟،。！？"


def screen(row: Row, candidates: Sequence[str]) -> tuple[list[bool], str | None]:
    """Which candidates may be chosen, and the rule's name if that leaves only one.

    Of equal candidates only the first is usable. At least one always is.
    """
    usable, rule = [True] * len(candidates), None
    faults = (
        (EQUAL, _repeats(row, candidates)),
        (EMPTY, [not text for text in row.candidates]),
        (UNTRANSLATED, [_is_untranslated(text, row.source) for text in row.candidates]),
    )
    for name, faulty in faults:
        if True in faulty:
            left = [ok and not bad for ok, bad in zip(usable, faulty, strict=True)]
            if any(left) and left != usable:
                usable, rule = left, name
    return usable, rule if sum(usable) == 1 else None


def _repeats(row: Row, candidates: Sequence[str]) -> list[bool]:
    """Which candidates equal an earlier one. Form does not tell them apart, but a mark does."""
    if len(set(row.candidates)) == len(candidates):
        return [False] * len(candidates)
    texts = list(map(clean, candidates))
    return [texts.index(text) < at for at, text in enumerate(texts)]


def _is_untranslated(candidate: str, source: str) -> bool:
    return (
        candidate[:1].lower() == source[:1].lower()
        and "".join(candidate.lower().split()) == "".join(source.lower().split())
        and _is_sentence(source)
    )


def _is_sentence(source: str) -> bool:
    """Names, titles, codes and numbers have few plain words in lower case, and no full stop."""
    words = [word for each in source.split() if (word := each.strip(_PUNCTUATION))]
    plain = sum(_is_plain(word) for word in words)
    if source.rstrip("\"'”») ").endswith(_FULL_STOPS):
        unspaced = source.endswith(_UNSPACED_STOPS)
        return unspaced or (len(words) >= 3 and plain >= max(1, len(words) / 3))
    return plain >= max(4, len(words) / 2)


def _is_plain(word: str) -> bool:
    """Letters, or the vowel signs of Indic scripts, and no capital first."""
    return not word[0].isupper() and all(unicodedata.category(char)[0] in "LM" for char in word)
