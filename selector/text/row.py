"""A source and its candidates, ready for scoring."""

from collections.abc import Sequence
from typing import NamedTuple

from selector.text.clean import clean
from selector.text.marks import remove_marks

Unknowns = Sequence[Sequence[str] | None]


class Row(NamedTuple):
    """Cleaned text. `unknowns` has each engine's own word on what it could not translate."""

    source: str
    candidates: tuple[str, ...]
    unknowns: tuple[Sequence[str] | None, ...]  # None where an engine gave no list and no mark.


def prepare(source: str, candidates: Sequence[str], listed: Unknowns | None = None) -> Row:
    """Clean a row. `listed` has each engine's list of unknown words, or None if it gave none."""
    texts, unknowns = [], []
    for engine, candidate in enumerate(candidates):
        text, marked = remove_marks(candidate, source)
        given = listed[engine] if listed else None
        texts.append(clean(text))
        unknowns.append(
            [clean(word) for word in (*marked, *(given or ()))]
            if marked or given is not None
            else None
        )
    return Row(clean(source), tuple(texts), tuple(unknowns))
