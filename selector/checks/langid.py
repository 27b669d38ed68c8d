"""Which language a text is in, by its script and by the bundled word frequencies.

A word's frequency is log10 of its share of running text, plus 7.5: about 6 for "the", 2.5 for one
word in 100,000, and 0 for a word that the table lacks.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from selector.arrays import Arrays, Floats, Hashes, gather
from selector.bundled import BUNDLED
from selector.checks import surface
from selector.table import Table, read_arrays
from selector.text.tokens import form_hash

INDEX = BUNDLED / "checks" / "languages.npz"
INDEXED = 2.8  # The least frequency of a word in the index of all languages.
_ABSENT = INDEXED - 1  # A word that the index lacks is taken to be ten times rarer than that.
USUAL = 2.0  # One word in 300,000.
_SAMPLE = 300  # Characters that are enough to tell a language.
# Second names, and languages too close to tell apart in one sentence.
_SAME = {
    "nb": "no", "nn": "no", "fil": "tl", "ms": "id", "bs": "hr", "sr": "hr", "cnr": "hr",
    "yue": "zh", "prs": "fa",
}  # fmt: skip
# Scripts other than Latin, and the languages that use them.
_SCRIPTS = {
    "\u0370-\u03ff": "el",
    "\u0400-\u052f": "be bg kk ky mk mn ru sr tg uk bs",
    "\u05d0-\u05ff": "he yi",
    "\u0620-\u065f": "ar fa ps ur",
    "\u0900-\u0963": "hi mr ne",
    "\u0980-\u09e3": "bn",
    "\u0b80-\u0be3": "ta",
    "\u0e00-\u0e4f": "th",
    "\u3041-\u30fa": "ja",
    "\u3400-\u9fff": "ja ko zh",
    "\uac00-\ud7af": "ko",
}
_ALSO_LATIN = ("bs", "kk", "sr")


@cache
def foreign_scripts(lang: str) -> list[str]:
    """Ranges of letters, such as `а-я`, that the language is known not to use. Latin is not one."""
    foreign = [script for script, langs in _SCRIPTS.items() if lang not in langs.split()]
    return foreign if len(foreign) < len(_SCRIPTS) or _path(lang).is_file() else []


def is_in_foreign_script(words: Sequence[str], lang: str) -> bool:
    scripts = [(script[0], script[-1]) for script in foreign_scripts(lang)]
    return len("".join(words)) > 1 and all(
        any(first <= word[0] <= last for first, last in scripts) for word in words
    )


@cache
def is_non_latin(lang: str) -> bool:
    return lang not in _ALSO_LATIN and any(lang in langs.split() for langs in _SCRIPTS.values())


def same(first: str, second: str) -> bool:
    return _SAME.get(first, first) == _SAME.get(second, second)


def guess(words: Sequence[str]) -> tuple[str, float]:
    """The language in which the words are most frequent, and the share that are common in it."""
    index, hashes = _index(), _hashes(words)
    starts, stops = index["keys"].searchsorted(hashes), index["keys"].searchsorted(hashes, "right")
    found = np.fromiter(chain.from_iterable(map(range, starts.tolist(), stops.tolist())), int)
    if not len(found):
        return "", 0.0
    langs = index["langs"][found]
    best = np.bincount(langs, index["values"][found] - _ABSENT).argmax()
    return str(index["names"][best]), np.count_nonzero(langs == best) / len(words)


@lru_cache(maxsize=64)
def detect(text: str) -> str:
    """The likeliest language of a text, or "" if few of its words are common in any."""
    lang, share = guess(surface.words(text[:_SAMPLE]))
    return lang if share > 0.3 else ""


def frequencies(words: Sequence[str], lang: str) -> list[float]:
    """Each word's, or none if the language has no table."""
    return look_up(_hashes(words), lang).tolist()


def look_up(hashes: Hashes, lang: str) -> Floats:
    """`frequencies`, from the hashes of words in lower case."""
    keys, values = _table(lang)
    if not len(keys):
        return values
    at = keys.searchsorted(hashes)
    return gather(values, at) * (gather(keys, at) == hashes)


def log_ratio(words: Sequence[str], lang: str, other: str) -> float | None:
    """By how many powers of ten the words are commoner in `lang` than in `other`, on average."""
    hashes = _hashes(words)
    first, second = look_up(hashes, lang).tolist(), look_up(hashes, other).tolist()
    return (sum(first) - sum(second)) / len(words) if first and second else None


def usual_words(lang: str) -> Hashes:
    """The hashes of the words that are not rare, or none if the language has no table."""
    keys, values = _table(lang)
    return keys[values > USUAL]


def leads(lang: str) -> Table:
    """For each common word, by how much it is more frequent in `lang` than in any other language.

    Where the sum over a text's words is positive, `guess` can find no other.
    """
    index = _index()
    keys, values = index["keys"], index["values"].astype(np.float32) - _ABSENT
    is_own = np.array([same(name, lang) for name in index["names"].tolist()]).take(index["langs"])
    is_first = np.diff(keys, prepend=~keys[0]) != 0
    own, other = best = np.zeros((2, np.count_nonzero(is_first)), np.float32)
    np.maximum.at(best.ravel(), is_first.cumsum() - 1 + len(own) * ~is_own, values)
    return Table.of(keys[is_first], (own - other)[:, None])


@cache
def _table(lang: str) -> tuple[Hashes, Floats]:
    """Sorted hashes and their frequencies. For a few words, a `Table` would not repay its index."""
    if not (path := _path(lang)).is_file():
        return np.zeros(0, np.uint32), np.zeros(0)
    keys, values = read_arrays(path, "keys", "values")
    return keys, values[:, 0]


def _path(lang: str) -> Path:
    return BUNDLED / "frequency" / f"{'no' if same(lang, 'no') else lang}.npz"


@cache
def _index() -> Arrays:
    """Every language's common words: sorted `keys`, `values`, and `langs` as places in `names`."""
    with np.load(INDEX) as arrays:
        return dict(arrays)


def _hashes(words: Sequence[str]) -> Hashes:
    return np.array([form_hash(word.lower()) for word in words], np.uint32)
