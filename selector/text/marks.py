"""The marks that Moses and Apertium put on words that they could not translate."""

from collections.abc import Callable
from functools import cache
from re import Match
from typing import Any

from selector.text.clean import clean, compose

_MOSES = r"""
    # With factors, and perhaps the prefix too: tentamen|UNK|UNK, UNKtentamen|UNK|UNK
      (?<!\S) (?P<prefix>UNK)? (?P<factored>[^\s|]+) (?:\|UNK)+ (?=[.,;:!?)]*+(?!\S))
    # -mark-unknown, on one of Moses' tokens: UNKtentamen, UNKe-post, UNK2,5, UNK&apos;s, UNKt.ex.
    | (?<!\w) UNK (?P<word>
        (?:&apos;|['-])? \w+
        (?: (?:-+|\.|(?<=\d),(?=\d)) (?!UNK) \w+ )*
        (?: (?:-|&apos;)(?!\S) | \.(?=\s+(?:UNK)?+[^\s\p{Lu}]) )?
      )
    # The same on a sign: UNK§, UNK&quot;, UNK...
    | (?<![^\s(]) UNK (?P<sign>&\#?\w+;|\.++|-++|[^\w\s]) (?=[.,;:!?)]*+(?!\S))
"""
_TOKENISED = r"\s$ | \s[.,](?!\S)"  # Signs of Moses' own output, before any detokeniser.
_SYMBOL = r"[*@\#] (?<![\w/%{].) (?=\p{L})"  # Not in the placeholders %@ and {#.
# *tentamen, @kurs, #be, and a star inside a token: km/*h, 12*h
_APERTIUM = rf"(?=[*@\#]) (?: (?P<symbol>{_SYMBOL}) | (?<=[\d_/])\*(?=\p{{L}}) ) (?P<word>\w+)"
_STARRED = r"(?=(\*{1,4}\w+))"  # **a gives **a and *a.


def remove_marks(candidate: str, source: str) -> tuple[str, list[str]]:
    """The candidate without its marks, and the words that had one. Nothing else changes."""
    marked: list[str] = []
    if "UNK" in candidate:
        candidate = _remove_moses(candidate, source, marked)
    if "*" in candidate or "@" in candidate or "#" in candidate:
        candidate = _remove_apertium(candidate, source, marked)
    return candidate, marked


def _remove_moses(candidate: str, source: str, marked: list[str]) -> str:
    """Moses copies what it does not know, so the source tells a mark from a word like UNKNOWN."""
    source = _fold(source)
    source_words, source_signs = set(_words(source)), {*source, *clean(source)}
    has_factors, tokenised = "|unk" in source, _compiled(_TOKENISED).search(candidate)

    def marked_word(match: Match[str]) -> str | None:
        word = match["factored"] or match["word"] or match["sign"]
        authors_own = source_words.issuperset(_words(_fold(f"UNK{word}"))[:1])
        if match["factored"]:
            prefix = match["prefix"] if authors_own else None
            return None if has_factors else (prefix or "") + word
        if authors_own:
            return None
        if match["sign"]:  # A neural engine's bare UNK is often followed by a comma or a stop.
            sure = source_signs.issuperset(clean(word)) and (tokenised or word[0] not in ".,;:!?")
        else:
            plain = word[0].isalpha() and not word[0].isupper()
            sure = plain or source_words.issuperset(_words(_fold(clean(word)))[:1])
        return word if sure else None

    return _remove(_MOSES, marked_word, candidate, marked)


def _remove_apertium(candidate: str, source: str, marked: list[str]) -> str:
    source = _fold(source)
    multiplies = "*" in source or "×" in source
    source_symbols = set(_compiled(_SYMBOL).findall(source))
    source_words = set(_words(source)) if "*" in source_symbols else set()
    starred = set(_compiled(_STARRED).findall(source)) if source_words else set()

    def marked_word(match: Match[str]) -> str | None:
        symbol, word = match.groups()
        if not symbol:
            return None if multiplies else word
        if symbol not in source_symbols:
            return word
        # The author uses this symbol too, and the word after it may have been translated. Only a
        # copied word with one star more than the author gave it is sure to be marked.
        before = candidate[max(0, match.start() - 3) : match.start()]
        whole = before[len(before.rstrip("*")) :] + _fold(match[0])
        sure = symbol == "*" and _fold(word) in source_words and whole not in starred
        return word if sure else None

    return _remove(_APERTIUM, marked_word, candidate, marked)


def _remove(
    pattern: str, marked_word: Callable[[Match[str]], str | None], text: str, marked: list[str]
) -> str:
    """Replace each match that has a marked word by that word, and add it to `marked`."""

    def unmark(match: Match[str]) -> str:
        if word := marked_word(match):
            marked.append(word)
        return word or match[0]

    return _compiled(pattern).sub(unmark, text)


@cache
def _compiled(pattern: str) -> Any:
    # Unlike `re`, it counts accents and Indic vowel signs as part of a word. It is slow to import.
    import regex

    return regex.compile(pattern, regex.VERBOSE)


def _words(text: str) -> list[str]:
    return _compiled(r"\w+").findall(text)


def _fold(text: str) -> str:
    return compose(text).lower()
