"""Moses' tokeniser for one word at a time, so that a word's tokens can be cached.

The alphabets and abbreviations are those of sacremoses, and the tests hold the rules to its output.
Its code is not used: importing it takes as long as all the rest of the start.
"""

import re
from functools import cache, cached_property
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import accumulate, pairwise
from typing import Any

from selector.errors import SelectorError
from selector.languages import language
from selector.text.memo import Memo

# Stored models hold hashes of tokens, so no change here may give other tokens.
_LONGEST = 200  # Characters. A longer word is cut first, unless it is plain.
_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff"
_IDEOGRAPHS_OR_RUN = re.compile(f"([{_HAN_AND_KANA}]+)|([^{_HAN_AND_KANA}]{{1,{_LONGEST}}})")
# Words that need no rules of a language: letters or a plain number, with punctuation around
# them. A full stop after a short word may belong to an abbreviation.
_LETTERS = "A-Za-zÀ-ÖØ-öø-ž"
_PLAIN = re.compile(
    rf"""(["(“„«¿]?+)
    ([{_LETTERS}0-9]++(?:-[{_LETTERS}0-9]++)*+)
    ([")”“»%]?+)
    ([,;:!?]|(?<=[{_LETTERS}]{{7}})\.|(?<=[")”“»%])\.|)""",
    re.VERBOSE,
)
_SHORT = re.compile(rf"[{_LETTERS}0-9]++\.")

# Moses' rules, in its order. They read a word's shape, in which a letter is "a" (but "s" is "s"), a
# digit "0", a numeral that is also a letter "r", and a sign "#", unless it is one of _JOINERS.
_JOINERS = ".'`,-"
_RULES = [(r"#|\.{2,}", r" \g<0> "), (r"([^0r]),", r"\1 , "), (r",([^0r])", r" , \1")]
_APART, _BEFORE, _AFTER = r"\1 ' \2", r"\1 '\2", r"\1' \2"
_ENGLISH_APOSTROPHE = [
    ("([^asr])'([^asr])", _APART),
    ("([^asr0])'([asr])", _APART),
    ("([asr])'([^asr])", _APART),
    ("([asr])'([asr])", _BEFORE),
    ("([0r])'(s)", _BEFORE),
]
_FRENCH_APOSTROPHE = [
    ("([^asr])'([^asr])", _APART),
    ("([^asr])'([asr])", _APART),
    ("([asr])'([^asr])", _APART),
    ("([asr])'([asr])", _AFTER),
]
_APOSTROPHE = {"en": _ENGLISH_APOSTROPHE, "fr": _FRENCH_APOSTROPHE, "it": _FRENCH_APOSTROPHE}
_NO_LANGUAGE = ("", "und", "mul")  # Not given, undetermined, many.
_SCRIPTS = {"ko": ["Hangul"], "zh": ["Han"], "ja": ["Hiragana", "Katakana", "Han"]}


class Moses:
    """Splits a cleaned word as Moses would before a capital letter, whatever really follows."""

    def __init__(self, lang: str) -> None:
        code = lang.partition("-")[0]  # `language` needs a slow import for all but two letters.
        self._lang = "" if code in _NO_LANGUAGE else language(code)
        self._rules = _RULES + _APOSTROPHE.get(self._lang, [("'", " ' ")])
        self._shapes, self._spans = Memo(self._shape), Memo(self._cut)

        lists = _sacremoses("_data_nonbreaking_prefixes").NONBREAKING_PREFIXES
        listed = lists.get(f"nonbreaking_prefix.{self._lang}", lists["nonbreaking_prefix.en"])
        lines = {line.strip() for line in listed.splitlines()}
        lines = {line for line in lines if line and line[0] != "#"}
        self._before_numbers = {
            line.rpartition(" ")[0] for line in lines if " #NUMERIC_ONLY#" in line
        }
        self.abbreviations = {f"{line}." for line in lines - self._before_numbers}

    def split(self, word: str) -> list[str]:
        if plain := _PLAIN.fullmatch(word):
            return [*filter(None, plain.groups())]
        if _SHORT.fullmatch(word):
            return [word] if word in self.abbreviations else [word[:-1], "."]
        tokens: list[str] = []
        for ideographs, run in _IDEOGRAPHS_OR_RUN.findall(word):
            if ideographs:  # Chinese and Japanese have no spaces, so a character stands for a word.
                tokens += ideographs
            elif len(run) == 1 or run.isalpha():
                tokens.append(run)
            else:
                shape = "".join(map(self._shapes.__getitem__, run))
                parts = [*map(run.__getitem__, self._spans[shape])]
                tokens += self._split_stops(parts) if "." in run else parts
        return tokens

    def _shape(self, char: str) -> str:
        if char in _JOINERS or char == "s":
            return char
        letters, alphanumerics, numerals = self._alphabets
        if char in letters:
            return "r" if char in numerals else "a"
        return "0" if char in alphanumerics else "#"

    def _cut(self, shape: str) -> list[slice]:
        """Where the tokens lie in any word of this shape, with their full stops still on."""
        spaced = f" {shape} "
        for pattern, replacement in self._rules:
            spaced = re.sub(pattern, replacement, spaced)
        ends = accumulate(map(len, spaced.split()), initial=0)
        return [slice(*span) for span in pairwise(ends)]

    def _split_stops(self, parts: list[str]) -> list[str]:
        """Take the full stop off each part that is no abbreviation."""
        tokens = []
        for part, following in pairwise([*parts, "X"]):
            stem = part[:-1]
            if (
                part[-1] != "."
                or not stem.strip(".")
                or part in self.abbreviations
                or following[0].islower()
                or ("." in stem and any(map(str.isalpha, stem)))
                or (stem in self._before_numbers and "0" <= following[0] <= "9")
            ):
                tokens.append(part)
            else:
                tokens += stem, "."
        return tokens

    @cached_property
    def _alphabets(self) -> tuple[str, str, str]:
        """Letters, alphanumerics and numerals, by Moses' Unicode version and not by Python's."""
        classes, indic = _sacremoses("_data_perluniprops").PERLUNIPROPS, _sacremoses("indic")
        scripts = [classes[name] for name in ("IsAlpha", *_SCRIPTS.get(self._lang, ()))]
        letters = "".join([*scripts, *indic.VIRAMAS, *indic.NUKTAS])
        return letters, classes["IsAlnum"], classes["IsN"]


@cache
def _sacremoses(name: str) -> Any:
    """One of sacremoses' modules of data, without the import of the package itself."""
    package = find_spec("sacremoses")
    spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
    if not (spec and spec.loader):
        raise SelectorError(f"sacremoses has no {name}; run `pip install 'sacremoses==0.2.*'`")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
