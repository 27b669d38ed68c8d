"""Any amount of text from one real set, with no row repeated and no end to new words."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from string import ascii_lowercase

from benchmarks.rows import Row
from selector.errors import DataError

SHORT_WORDS = 10  # In the source.
LONG_SENTENCES = 8
_LETTER = re.compile(r"[^\W\d_]")


def endless(rows: Sequence[Row]) -> Iterator[Row]:
    """The real rows; then again and again, with a new spelling for each word that only one has.

    So new words go on arriving about as fast as they do at the end of the real text. In more real
    text they would thin out, so on large inputs this is hard on a cache of words.
    """
    rows = list({row["source"]: row for row in rows}.values())
    spread = Counter(word for row in rows for word in _served_words(row))
    cuts = {word: at.end() for word, n in spread.items() if n == 1 and (at := _LETTER.search(word))}

    def pieces(text: str) -> list[str]:
        """`text`, cut after the first letter of each rare word."""
        words = (f"{w[: cuts[w]]}\n{w[cuts[w] :]}" if w in cuts else w for w in text.split())
        return " ".join(words).split("\n")

    changeable = (row for row in rows if any(word in cuts for word in _served_words(row)))
    moulds = [{name: pieces(text) for name, text in row.items()} for row in changeable]
    yield from rows
    if not moulds:
        raise DataError("The set has no rare words to make more rows from. Name another.")
    for lap in count(1):
        infix = _letters(lap)
        yield from ({name: infix.join(each) for name, each in mould.items()} for mould in moulds)


def of_length(length: str, rows: Iterator[Row]) -> Iterator[Row]:
    """`short` segments, `long` ones, or the `usual` sentences as they come."""
    if length == "short":
        return (row for row in rows if len(row["source"].split()) <= SHORT_WORDS)
    if length == "long":
        return (_joined(group) for group in zip(*[rows] * LONG_SENTENCES, strict=False))
    return rows


def recombined(rows: Iterator[Row], among: int = 2000) -> Iterator[Row]:
    """Each row's first half with another's second, so that the phrases are new too."""
    rng = random.Random(0)
    while firsts := list(islice(rows, among)):
        for first, second in zip(firsts, rng.sample(firsts, len(firsts)), strict=True):
            yield {name: _splice(first[name].split(), second[name].split()) for name in first}


def _served_words(row: Row) -> set[str]:
    """The pipe never sees the reference, so a change there would not make a row new."""
    return {word for name, text in row.items() if name != "reference" for word in text.split()}


def _splice(first: list[str], second: list[str]) -> str:
    return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def _joined(rows: Iterable[Row]) -> Row:
    first, *rest = rows
    return {name: " ".join([text, *(row[name] for row in rest)]) for name, text in first.items()}


def _letters(number: int) -> str:
    rest, last = divmod(number, len(ascii_lowercase))
    return (_letters(rest) if rest else "") + ascii_lowercase[last]
