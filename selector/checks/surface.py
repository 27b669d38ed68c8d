"""Length, words and sentences, in any script. Everything here is linear in the text."""

import re
import unicodedata

from selector.checks.patterns import lazy

STOPS = ".!?…।۔؟։።。！？"
QUOTES = "\"'“”„‘’‚«»‹›「」『』"
QUESTION_MARKS = "?？؟"
BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # Hangul fillers and empty Braille.
# What the first and the later bytes of a UTF-8 character become in a legacy encoding.
MOJIBAKE_LEADS = "".join(map(chr, range(0xC2, 0xF1))) + "√‚ĂĹРС"
MOJIBAKE_TRAILS = "".join(map(chr, range(0x80, 0xC0))) + (
    "ŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™∂üŤŻľ˝ˇ˘ѓєѕіїјљњћќўџЂЃЊЋЏ"
)
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic scripts, Thai, Hebrew and Arabic.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
_NOT_WIDE = lazy("[\0-\u2fff]*")
# How many Latin letters a character is worth, besides the one that it counts as.
_WIDE = (
    (lazy("[\u3400-\u9fff]"), 2.5),
    (lazy("[\u3040-\u30ff]"), 0.4),
    (lazy("[\uac00-\ud7af]"), 1.4),
)
_ASCII_WORD = lazy("[A-Za-z0-9]+")  # Quicker than the next.
_WORD = lazy(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]++|[{_MARKS}]++)++")
_RUN = lazy(  # As `_WORD`, but kana and Thai stay together.
    rf"[\u3400-\u9fff]|[\u3040-\u309f]+|(?:[^\W_\u3040-\u309f\u3400-\u9fff]++|[{_MARKS}]++)++"
)
_ACCENT = lazy("[\u0300-\u036f\u064b-\u065f]")
# A full stop after an initial, a short title or a small number ends no sentence.
_BREAK = lazy(
    rf"""(?:[!?…।۔؟։።]|\.(?<!\b\w\.)(?<!\b[A-Z\d][a-z\d]\.)(?<!Mrs\.))[{QUOTES})]?\s++(?![a-zа-я])
    |[。！？][{QUOTES}）]?+\s*+(?=.)""",
    re.VERBOSE,
)
_CODE = lazy(
    r"</?\w[^<>]{0,200}>|\{\{?[\w.]{0,40}\}\}?|%(?:\d\$|\(\w{1,40}\))?[a-z]\b|`[^`]{1,200}`"
    r"|(?:https?://|www\.)[!-~]+|(?<![\w.-])[\w.-]*+@[\w.-]+|&#?\w{1,8};"
    r"|https? : / / [!-~]+(?: / [!-~]+)*+"  # A URL as Moses tokenises it.
)
_CODE_SIGN = lazy("[<{%`@&]")
_ATTACHED = lazy(r"[^\W\d][,!?](?: |$)|[^\W\d]{2}\.$")
_DETACHED = lazy(r" [.,](?: |$)| [!?]$")
_CYRILLIC = "абвгдежзиіклмнопрстуфхцчшыэюя"
_TO_LATIN = str.maketrans(_CYRILLIC + "kzy", "abvgdejsiiclmnoprstufhccsieua" + "csi")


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


def letters(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return "".join(words(text.lower()))


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _BREAK().finditer(text)]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]


def ending(text: str) -> str:
    """`?`, `!` or `.` for the stop that ends the text in any script, or else nothing."""
    last = text.rstrip(QUOTES + " )）\u200e\u200f")[-1:]
    if not last or last not in STOPS:
        return ""
    return "?" if last in QUESTION_MARKS else "!" if last in "!！" else "."


def without_code(text: str) -> str:
    """Without tags, placeholders and addresses, which belong to no language."""
    has_code = "://" in text or ": / /" in text or "www." in text or _CODE_SIGN().search(text)
    return _CODE().sub(" ", text) if has_code else text


def is_tokenised(text: str, lang: str) -> bool:
    """Whether punctuation stands apart from words, as in Moses' output."""
    if lang == "fr":  # French has a space before these anyway.
        text = text.rstrip("!?")
    return bool(_DETACHED().search(text)) and not _ATTACHED().search(text)


def trigrams(text: str) -> set[str]:
    """Character trigrams within words, which survive inflection. Han characters stand alone."""
    runs = (_ASCII_WORD if text.isascii() else _RUN)().findall(text.lower())
    padded = f" {' '.join(runs)} "
    return {a + b + c for a, b, c in zip(padded, padded[1:], padded[2:], strict=False) if b != " "}


def spelling(text: str) -> set[str]:
    """Trigrams in which names and cognates show, or none for scripts but Latin and Cyrillic."""
    found = words(fold(text).translate(_TO_LATIN))
    padded = [f" {word}" for word in found if len(word) > 3 and not word.isdigit()]
    if 2 * sum(word.isascii() for word in found) < len(found):
        return set()
    return {word[at : at + 3] for word in padded for at in range(len(word) - 2)}


def share(part: set[str], whole: set[str]) -> float:
    """How much of `part` is in `whole`."""
    return len(part & whole) / (len(part) or 1)
