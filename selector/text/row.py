"""A source and its candidates, ready for scoring."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from selector.text.clean import clean
from selector.text.marks import remove_marks

Unknowns = Sequence[Sequence[str] | None]


class Row(NamedTuple):
    """Cleaned text. `unknowns` has each engine's own word on what it could not translate."""

    source: str
    candidates: tuple[str, ...]
    unknowns: tuple[Sequence[str] | None, ...]  # None where an engine gave no list and no mark.
    signals: Sequence[Mapping[str, float]] | None = None  # By engine, then lower-case name.
    # Once it is checked: each engine's doubt, and each engine's merit.
    appraisal: Sequence[Sequence[float]] | None = None


def prepare(
    source: str,
    candidates: Sequence[str],
    listed: Unknowns | None = None,
    signals: Sequence[Mapping[str, float]] | None = None,
    *_others: object,
) -> Row:
    """Clean a row. It takes the fields of a `Request`, though scoring has no use for the last ones.

    `listed` has each engine's list of unknown words, or None if it gave none.
    """
    texts, unknowns = [], []
    for engine, candidate in enumerate(candidates):
        text, marked = remove_marks(candidate, source)
        given = listed[engine] if listed else None
        texts.append(clean(text))
        unknowns.append(_merge(marked, given or ()) if marked or given is not None else None)
    return Row(clean(source), tuple(texts), tuple(unknowns), signals)


def _merge(marked: Sequence[str], listed: Sequence[str]) -> list[str]:
    """A word that is both marked and listed counts once, even if it has been recased since."""
    words = list(map(clean, marked))
    if listed:
        unmatched = Counter(map(str.lower, words))
        for word in map(clean, listed):
            unmatched[word.lower()] -= 1
            if unmatched[word.lower()] < 0:
                words.append(word)
    return words
