"""Which script each letter is of, against those that the target language is written in."""

import unicodedata
from functools import lru_cache

from selector.checks.locales import Locale
from selector.text.characters import CharacterTable

# Kinds of character. A variant is a Chinese character that only Simplified or Traditional has.
NO_LETTER, OWN, OWN_VARIANT, LATIN, OTHER_VARIANT, FOREIGN = range(1, 7)
_ENCODINGS = {"Hans": "gb2312", "Hant": "big5"}  # Each holds the usual characters of its script.


def script(char: str) -> str:
    """The first word of a letter's name, such as CYRILLIC, or "" for any other character."""
    char = unicodedata.normalize("NFKC", char)[0]
    is_letter = unicodedata.category(char) in ("Lu", "Ll", "Lo")
    return unicodedata.name(char, "?").split()[0] if is_letter else ""


@lru_cache(maxsize=12)
def kinds(target: Locale) -> CharacterTable:
    wanted = _ENCODINGS.keys() & target.scripts

    def kind(char: str) -> int:
        if not (name := script(char)):
            return NO_LETTER
        if name == "CJK" and len(wanted) == 1:
            having = {each for each, codec in _ENCODINGS.items() if char.encode(codec, "ignore")}
            return OWN if len(having) != 1 else OWN_VARIANT if having == wanted else OTHER_VARIANT
        if name in target.letters or not target.letters:
            return OWN
        return LATIN if name == "LATIN" else FOREIGN

    return CharacterTable(kind)
