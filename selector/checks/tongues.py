"""Which language a text is in, by CLD2 and by the bundled word frequencies."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from selector.arrays import Floats, Hashes
from selector.bundled import BUNDLED
from selector.checks.prose import words
from selector.table import Table
from selector.text.tokens import form_hash

_SAMPLE = 2000  # Characters that are enough to tell a language.
# CLD2's older codes, and languages too close to tell apart in one sentence.
_SAME = {
    "iw": "he", "jw": "jv", "nb": "no", "nn": "no", "fil": "tl", "ms": "id", "bs": "hr",
    "sr": "hr", "cnr": "hr", "sh": "hr", "yue": "zh", "cmn": "zh", "prs": "fa", "ckb": "ku",
}  # fmt: skip
# Scripts other than Latin, and the languages that use them.
_SCRIPTS = {
    "\u0370-\u03ff": "el",
    "\u0400-\u052f": "be bg kk ky mk mn ru sr tg uk bs",
    "\u05d0-\u05ff": "he yi",
    "\u0620-\u065f\u066e-\u06d3": "ar fa ps ur",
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
def foreign_letters(lang: str) -> re.Pattern[str] | None:
    """Finds two letters of a script that the language does not use, Latin apart."""
    foreign = [script for script, langs in _SCRIPTS.items() if lang not in langs.split()]
    if len(foreign) == len(_SCRIPTS) and not _path(lang).is_file():
        return None
    letter = f"[{''.join(foreign)}]"
    return re.compile(f"{letter}{letter}")


def shuns_latin(lang: str) -> bool:
    return lang not in _ALSO_LATIN and any(lang in langs.split() for langs in _SCRIPTS.values())


def same(first: str, second: str) -> bool:
    return _SAME.get(first, first) == _SAME.get(second, second)


def detect(text: str, hint: str = "", *, guess: bool = False) -> str:
    """The language, leaning to `hint`, or "" if it is unclear. `guess` answers for short text."""
    import pycld2

    # CLD2 refuses control characters and noncharacters.
    sample = text[:_SAMPLE] if text.isprintable() else " ".join(words(text[:_SAMPLE]))
    options = {"hintLanguage": code} if (code := _code(hint)) else {}
    reliable, _, found = pycld2.detect(sample, isPlainText=True, bestEffort=guess, **options)
    code = found[0][1].partition("-")[0]
    return _SAME.get(code, code) if (reliable or guess) and code not in ("un", "xx") else ""


def is_detectable(lang: str) -> bool:
    return bool(_code(lang))


@cache
def _code(lang: str) -> str:
    """CLD2's code for a language, if it can detect it."""
    import pycld2

    names = set(pycld2.DETECTED_LANGUAGES)
    codes = [code for name, code in pycld2.LANGUAGES if name in names and same(code, lang)]
    return lang if lang in codes else next(iter(codes), "")


@lru_cache(maxsize=12)
def frequencies(lang: str) -> Table | None:
    """From a lower-case word's hash to log10 of its frequency + 7.5, or 0 if it is unknown."""
    arrays = _arrays(lang)
    return Table.of(*arrays) if arrays else None


def commonest(lang: str) -> Hashes:
    """The hashes of the words that make up at least one in 2,000 of a language's text."""
    if arrays := _arrays(lang):
        return arrays[0][arrays[1][:, 0] > 4.2]
    return np.zeros(0, np.uint32)


def _path(lang: str) -> Path:
    return BUNDLED / "frequency" / f"{'no' if lang in ('nb', 'nn') else lang}.npz"


def _arrays(lang: str) -> tuple[Hashes, Floats] | None:
    if not (path := _path(lang)).is_file():
        return None
    with np.load(path) as arrays:
        return arrays["keys"], arrays["values"]


def commonness(tokens: Sequence[str], lang: str) -> list[float] | None:
    """Each word's value in `frequencies`, if the language has a table."""
    if (table := frequencies(lang)) is None:
        return None
    hashes = np.array([form_hash(token.lower()) for token in tokens], np.uint32)
    return table[hashes][:, 0].tolist()


def lead(tokens: Sequence[str], lang: str, other: str) -> float | None:
    """By how many powers of ten the words are more common in `lang` than in `other`, on average."""
    first, second = commonness(tokens, lang), commonness(tokens, other)
    if not first or not second:
        return None
    return (sum(first) - sum(second)) / len(tokens)
