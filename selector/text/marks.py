"""The marks that Moses and Apertium put on words that they could not translate."""

import re

from selector.text.clean import compose

_WORD = r"\w[\w\u0300-\u036f]*"
_START = r"(?<![\w\u0300-\u036f])"
_SIGN = r"[^\w\s\u0300-\u036f.,;:!?]"
_LETTER = r"(?=[^\W\d_])"
_SYMBOL = rf"{_START}(?<!/)(?P<symbol>[*@#]){_LETTER}"
_MARK = re.compile(
    rf"""
      (?<!\S)(?P<factored>[^\s|]+)(?:\|UNK)+(?!\S)  # Moses with factors: tentamen|UNK|UNK
    | {_START}UNK(?P<prefixed>{_WORD})              # Moses' -mark-unknown: UNKtentamen
    | (?<!\S)UNK(?P<sign>{_SIGN})(?!\S)             # The same on a sign: UNK§
    | {_SYMBOL}(?P<flagged>{_WORD})                 # Apertium: *tentamen, @kurs, #be
    | (?<=[\d_/])\*{_LETTER}(?P<inner>{_WORD})      # The same inside a token: km/*h, 12*h
    """,
    re.VERBOSE,
)
_WORDS, _SYMBOLS = re.compile(_WORD), re.compile(_SYMBOL)
_STARRED = re.compile(rf"(?=(\*{{1,4}}{_WORD}))")  # **a gives **a and *a.


def remove_marks(candidate: str, source: str) -> tuple[str, list[str]]:
    """The candidate without its marks, and the words that had one. Nothing else changes."""
    if not ("UNK" in candidate or "*" in candidate or "@" in candidate or "#" in candidate):
        return candidate, []
    source = _fold(source)
    source_words, source_signs = set(_WORDS.findall(source)), set(source)
    source_symbols = set() if source_signs.isdisjoint("*@#") else set(_SYMBOLS.findall(source))
    starred = set(_STARRED.findall(source)) if "*" in source_symbols else set()
    has_factors = "|unk" in source
    marked = []

    def is_mark(match: re.Match[str], word: str) -> bool:
        if match["factored"]:
            return not has_factors
        if match["prefixed"]:
            whole = _fold(match[0])
            return whole not in source_words and (word[0].islower() or _fold(word) in source_words)
        if match["sign"]:
            return word in source_signs and "unk" not in source_words
        if match["inner"]:
            return "*" not in source_signs and "×" not in source_signs
        if match["symbol"] not in source_symbols:
            return True
        # The author uses this symbol too, and the word after it may have been translated. Only a
        # copied word with one star more than the author gave it is sure to be marked.
        before = candidate[max(0, match.start() - 3) : match.start()]
        whole = before[len(before.rstrip("*")) :] + _fold(match[0])
        return match["symbol"] == "*" and _fold(word) in source_words and whole not in starred

    def unmark(match: re.Match[str]) -> str:
        word = match[match.lastindex or 0]
        if not is_mark(match, word):
            return match[0]
        marked.append(word)
        return word

    return _MARK.sub(unmark, candidate), marked


def _fold(text: str) -> str:
    return compose(text).lower()
