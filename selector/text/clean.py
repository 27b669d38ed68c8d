"""One spelling for text that differs only in form. Scoring sees this; the output never does."""

import re
import unicodedata

_ESCAPES = {
    "&amp;": "&", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&#39;": "'", "&quot;": '"',
    "&#91;": "[", "&#93;": "]", "&#124;": "|",
}  # fmt: skip
_ESCAPE = re.compile("|".join(_ESCAPES))
_SPLIT_JOINER = re.compile(r" @([-/.,])@ ")
# Moses cuts English before the apostrophe (don 't), French and Italian after it (l' eau).
_SPLIT_CLITIC = re.compile(r" (?<=\w )(?='(?:s|t|d|m|ll|re|ve)\b(?!'))")
_SPLIT_ELISION = re.compile(
    r"(?<![\w'])([cdjlmnst]|\w{0,6}qu|aujourd|un|(?:d[ae]|ne|su|a)ll)' (?=\w)", re.IGNORECASE
)
_INVISIBLE = re.compile("[\x00-\x1f\x7f\ufeff\ud800-\udfff]")
_LONGEST_RUN = 500  # Characters. Composing is quadratic in the length of a run of accents.
_RUN = re.compile(rf"[^ ]{{1,{_LONGEST_RUN}}}")


def clean(text: str) -> str:
    """Compose accents, undo Moses' escapes and splits, and drop control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub(" ", text)
    if "&" in text:
        text = _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text)
    if "@" in text:
        text = _SPLIT_JOINER.sub(r"\1", text)
    if "'" in text:  # One character is much quicker to look for than two.
        if " '" in text:
            text = _SPLIT_CLITIC.sub("", text)
        if "' " in text:
            text = _SPLIT_ELISION.sub(r"\1'", text)
    return (text if text.isascii() else compose(text)).strip()


def compose(text: str) -> str:
    """Unicode's NFC, in linear time."""
    if len(text) <= _LONGEST_RUN or unicodedata.is_normalized("NFC", text):
        return unicodedata.normalize("NFC", text)
    return _RUN.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
