"""What the bundled tables know of a language's words."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

import numpy as np

from selector.arrays import Arrays, Floats
from selector.bundled import BUNDLED, frequency_files
from selector.table import Table, read_arrays

FOLDER = BUNDLED / "checks"
LINKS = 3  # English words that a word is linked to.
CODES = 1 << 16  # A code stands for the first letters of a word.
SURE = 255  # The reliability of a link that is always found.
# The kinds of word in a service's message, a refusal or a remark, by their bits.
KEYWORDS = "translation note sorry help error request service limit retry text".split()  # noqa: SIM905
# Second names, and languages too close to tell apart in one sentence.
SAME = {"nb": "no", "nn": "no", "fil": "tl", "ms": "id", "bs": "hr", "sr": "hr", "yue": "zh"}

_EMPTY = np.zeros(0, np.uint32)


@dataclass(frozen=True)
class Dictionary:
    """A language's links to English, through which any two languages meet.

    A link's reliability is how often a real translation has it.
    """

    links: Table  # By stem: `LINKS` codes, and their reliability.
    english: Floats  # [CODES]: how reliably an English word is linked to from this language.
    length: float = 0  # The log of how much longer its texts are than English ones.

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        return cls(Table.load(arrays), arrays["english"], float(arrays["length"]))


NO_DICTIONARY = Dictionary(Table.of(_EMPTY, np.zeros((0, LINKS + 1), np.uint16)), np.zeros(CODES))


@dataclass(frozen=True)
class Vocabulary:
    """For a pair of languages without their varieties. An unknown one is ""."""

    languages: tuple[str, str]
    dictionaries: tuple[Dictionary, Dictionary]
    frequency: Table | None  # The target's.
    # By word: its frequency where it is commonest, and the same without the target language.
    elsewhere: Table
    # By word: the bits of its `KEYWORDS`, then whether it denies in the source and in the target.
    keywords: Table
    has_keywords: tuple[bool, bool]


@lru_cache(maxsize=12)
def vocabulary(source: str, target: str) -> Vocabulary:
    frequency = frequency_files(SAME.get(target, target) if target in ("nb", "nn") else target)
    keys, kinds, denies, names = read_arrays(
        FOLDER / "keywords.npz", "keys", "kinds", "denies", "names"
    )
    bits = [
        (names == SAME.get(lang, lang)) @ (1 << np.arange(len(names))) for lang in (source, target)
    ]
    columns = np.stack([kinds, *(denies & bit > 0 for bit in bits)], axis=1).astype(np.uint16)
    return Vocabulary(
        (source, target),
        (_dictionary(source), _dictionary(target)),
        Table.load(*frequency.values()) if frequency else None,
        _elsewhere(SAME.get(target, target)),
        Table.of(keys, columns),
        (bool(bits[0]), bool(bits[1])),
    )


@lru_cache(maxsize=12)
def _elsewhere(lang: str) -> Table:
    keys, best, second, leader, names = _index()
    other = np.where((names == lang).take(leader), second, best)
    return Table.of(keys, np.stack([best, other], axis=1))


@cache
def _index() -> list[Floats]:
    """The common words of all languages, with their two highest frequencies in tenths."""
    return read_arrays(FOLDER / "languages.npz", "keys", "best", "second", "leader", "names")


def _dictionary(lang: str) -> Dictionary:
    if not (path := FOLDER / "dictionaries" / f"{lang}.npz").is_file():
        return NO_DICTIONARY
    with np.load(path) as arrays:
        return Dictionary.of(arrays)
