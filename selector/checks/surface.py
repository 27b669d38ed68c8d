"""The length and the words of a string, in any script. Everything here is linear in the text."""

import re
import unicodedata

STOPS = ".!?…।۔؟։።。！？"
QUOTES = "\"'“”„‘’‚«»‹›「」『』"
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic scripts, Thai, Hebrew and Arabic.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
# How many Latin letters a character is worth, besides the one that it counts as.
WIDE = {"\u3400-\u9fff": 2.5, "\u3040-\u30ff": 0.4, "\uac00-\ud7af": 1.4}
# These are slow to compile, and most runs need none of them.
_WORD = rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]++|[{_MARKS}]++)++"
# As `_WORD`, but kana and Thai stay together.
_RUN = rf"[\u3400-\u9fff]|[\u3040-\u309f]+|(?:[^\W_\u3040-\u309f\u3400-\u9fff]++|[{_MARKS}]++)++"
_ACCENT = re.compile("[\u0300-\u036f\u064b-\u065f]")


def size(text: str) -> float:
    """The length in Latin letters, so that Chinese and English can be compared."""
    if text.isascii() or max(text) < "\u3000":
        return len(text)
    return len(text) + sum(worth * len(re.findall(f"[{s}]", text)) for s, worth in WIDE.items())


def words(text: str) -> list[str]:
    """Runs of letters and digits. In a script without spaces, each character."""
    return re.findall(_WORD, text)


def fold(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    # In pieces, because normalising is quadratic in the length of a run of accents.
    pieces = (unicodedata.normalize("NFKD", text[at : at + 500]) for at in range(0, len(text), 500))
    return "".join(unicodedata.normalize("NFC", _ACCENT.sub("", p)) for p in pieces).casefold()


def ends_sentence(text: str) -> bool:
    return text.rstrip(QUOTES + " )）\u200e\u200f").endswith(tuple(STOPS))


def trigrams(text: str) -> set[str]:
    """Character trigrams within words, which survive inflection. Han characters stand alone."""
    runs = re.findall(_RUN, text.lower())
    padded = f" {' '.join(runs)} "
    return {a + b + c for a, b, c in zip(padded, padded[1:], padded[2:], strict=False) if b != " "}
