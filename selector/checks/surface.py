"""The length and the words of a string, in any script. Everything here is linear in the text."""

import unicodedata

from selector.checks.patterns import lazy

STOPS = ".!?…।۔؟։።。！？"
QUOTES = "\"'“”„‘’‚«»‹›「」『』"
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic scripts, Thai, Hebrew and Arabic.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
_NOT_WIDE = lazy("[\0-\u2fff]*")
# How many Latin letters a character is worth, besides the one that it counts as.
WIDE = {"\u3400-\u9fff": 2.5, "\u3040-\u30ff": 0.4, "\uac00-\ud7af": 1.4}
_WIDE = [(lazy(f"[{script}]"), worth) for script, worth in WIDE.items()]
_ASCII_WORD = lazy("[A-Za-z0-9]+")  # Quicker than the next.
_WORD = lazy(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]++|[{_MARKS}]++)++")
_RUN = lazy(  # As `_WORD`, but kana and Thai stay together.
    rf"[\u3400-\u9fff]|[\u3040-\u309f]+|(?:[^\W_\u3040-\u309f\u3400-\u9fff]++|[{_MARKS}]++)++"
)
_ACCENT = lazy("[\u0300-\u036f\u064b-\u065f]")


def size(text: str) -> float:
    """The length in Latin letters, so that Chinese and English can be compared."""
    if text.isascii() or _NOT_WIDE().fullmatch(text):
        return len(text)
    return len(text) + sum(worth * len(script().findall(text)) for script, worth in _WIDE)


def words(text: str) -> list[str]:
    """Runs of letters and digits. In a script without spaces, each character."""
    return (_ASCII_WORD if text.isascii() else _WORD)().findall(text)


def fold(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    # In pieces, because normalising is quadratic in the length of a run of accents.
    pieces = (unicodedata.normalize("NFKD", text[at : at + 500]) for at in range(0, len(text), 500))
    return "".join(unicodedata.normalize("NFC", _ACCENT().sub("", p)) for p in pieces).casefold()


def ends_sentence(text: str) -> bool:
    return text.rstrip(QUOTES + " )）\u200e\u200f").endswith(tuple(STOPS))


def trigrams(text: str) -> set[str]:
    """Character trigrams within words, which survive inflection. Han characters stand alone."""
    runs = (_ASCII_WORD if text.isascii() else _RUN)().findall(text.lower())
    padded = f" {' '.join(runs)} "
    return {a + b + c for a, b, c in zip(padded, padded[1:], padded[2:], strict=False) if b != " "}
