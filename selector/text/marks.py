"""The marks that Moses and Apertium put on words that they could not translate."""

import re
import unicodedata

_WORD = r"\w[\w\u0300-\u036f]*"
_SYMBOL = r"(?<![\w/])(?P<symbol>[*@#])(?=[^\W\d_])"
_MARK = re.compile(
    rf"""
      (?<!\S)(?P<factored>[^\s|]+)(?:\|UNK)+(?!\S)  # Moses with factors: tentamen|UNK|UNK
    | (?<!\w)UNK(?P<prefixed>{_WORD})               # Moses' -mark-unknown: UNKtentamen
    | {_SYMBOL}(?P<flagged>{_WORD})                 # Apertium: *tentamen, @kurs, #be
    """,
    re.VERBOSE,
)


def remove_marks(candidate: str, source: str) -> tuple[str, list[str]]:
    """The candidate without its marks, and the words that had one. Nothing else changes."""
    if not ("UNK" in candidate or "*" in candidate or "@" in candidate or "#" in candidate):
        return candidate, []
    source = _fold(source)
    source_words = set(re.findall(_WORD, source))
    source_symbols = set(re.findall(_SYMBOL, source))
    source_marks = {match[0] for match in re.finditer(_SYMBOL + _WORD, source)}
    marked = []

    def is_mark(match: re.Match[str], word: str) -> bool:
        whole, copied = _fold(match[0]), _fold(word) in source_words
        if match["factored"]:
            return "|unk" not in source
        if match["prefixed"]:
            return whole not in source_words and (copied or word[0].islower())
        if match["symbol"] in source_symbols:
            # The author uses this symbol too, and the word after it may have been translated.
            return match["symbol"] == "*" and copied and whole not in source_marks
        return True

    def unmark(match: re.Match[str]) -> str:
        word = match["factored"] or match["prefixed"] or match["flagged"]
        if not is_mark(match, word):
            return match[0]
        marked.append(word)
        return word

    return _MARK.sub(unmark, candidate), marked


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()
