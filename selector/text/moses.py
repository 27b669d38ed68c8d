"""sacremoses on one word at a time, so that a word's tokens can be cached."""

import re
from functools import cached_property
from typing import Any

_LONGEST = 200  # Characters. Some of Moses' patterns are quadratic in a word's length.
_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff"
_IDEOGRAPH_OR_RUN = re.compile(f"[{_HAN_AND_KANA}]|[^{_HAN_AND_KANA}]{{1,{_LONGEST}}}")
# Words that need no rules of a language: letters or a plain number, with punctuation around
# them. A full stop after a short word may belong to an abbreviation, so Moses decides.
_LETTERS = "A-Za-zÀ-ÖØ-öø-ž"
_PLAIN = re.compile(
    rf"""(["(“„«¿]?)
    ([{_LETTERS}0-9]+(?:-[{_LETTERS}0-9]+)*)
    ([")”“»%]?)
    ([,;:!?]|(?<=[{_LETTERS}]{{7}})\.|(?<=[")”“»%])\.|)""",
    re.VERBOSE,
)
_SHORT = re.compile(f"[{_LETTERS}0-9]+")


class Moses:
    """Splits a word as Moses would before a capital letter, whatever really follows."""

    def __init__(self, lang: str) -> None:
        self._lang = lang

    def split(self, word: str) -> list[str]:
        if word.isascii() and word.isalnum():
            return [word]
        if plain := _PLAIN.fullmatch(word):
            return [part for part in plain.groups() if part]
        if word[-1] == "." and _SHORT.fullmatch(stem := word[:-1]):
            return [word] if stem in self._abbreviations else [stem, "."]
        tokens = []
        # Chinese and Japanese have no spaces, so each of their characters stands for a word.
        for run in _IDEOGRAPH_OR_RUN.findall(word):
            if len(run) == 1 or run.isalpha():
                tokens.append(run)
            else:  # Moses leaves a quote alone at either end of a line, hence the neighbours.
                tokens += self._tokenizer.tokenize(f"X {run} X", escape=False)[1:-1]
        return tokens

    @cached_property
    def _abbreviations(self) -> set[str]:
        moses = self._tokenizer
        return set(moses.NONBREAKING_PREFIXES) - set(moses.NUMERIC_ONLY_PREFIXES)

    @cached_property
    def _tokenizer(self) -> Any:
        import sacremoses  # Slow to import, and plain words do not need it.

        class Tokenizer(sacremoses.MosesTokenizer):
            # The original rebuilds a set of every letter in Unicode on each call.
            def isanyalpha(self, text: str) -> bool:
                return any(map(str.isalpha, text))

            def islower(self, text: str) -> bool:
                return text.islower()

        return Tokenizer(self._lang)
