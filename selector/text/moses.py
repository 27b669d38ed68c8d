"""Moses' tokeniser. Its rules read only the shape of a word, so each shape is cut once.

The alphabets and abbreviations are those of sacremoses, and the tests hold the rules to its output.
Its code is not used: importing it takes as long as all the rest of the start.
"""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np

from selector.arrays import Ints
from selector.bundled import BUNDLED
from selector.languages import language
from selector.text.characters import CharacterTable
from selector.text.memo import Memo

ALPHABETS, ABBREVIATIONS = BUNDLED / "moses/alphabets.json", BUNDLED / "moses/abbreviations.json"

# Stored models hold hashes of tokens, so a change of these rules would blunt them.
# In a word's shape a letter is "a" (but "s" is "s"), a digit "0", a numeral that is also a letter
# "r", and a sign "#", unless it is one of _JOINERS. The rules are in Moses' order.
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
_SCRIPTS = {"zh": ["Han"], "ja": ["Hiragana", "Katakana", "Han"]}

# A character's role: in no token, a token alone, the first of one, or joined to what is before it.
# For a stop, a comma or an apostrophe, it depends on the whole word.
_SPACE, _ALONE, _FIRST, _JOINS, _DEPENDS = range(5)
_ROLES = bytes.maketrans(b" #asr0`-.',", bytes([_SPACE, _ALONE] + [_JOINS] * 6 + [_DEPENDS] * 3))


class Moses:
    """Splits each word as Moses would before a capital letter, whatever really follows."""

    def __init__(self, lang: str) -> None:
        code = lang.partition("-")[0]  # `language` needs a slow import for all but two letters.
        self._lang = "" if code in _NO_LANGUAGE else language(code)
        rules = _RULES + _APOSTROPHE.get(self._lang, [("'", " ' ")])
        self._rules = [(re.compile(pattern), replacement) for pattern, replacement in rules]
        self._shapes, self._words = CharacterTable(self._shape), Memo(self._cut)
        lists = _load(ABBREVIATIONS)
        self._abbreviations = set(lists.get(self._lang, lists["en"]).split("\n"))

    def roles(self, text: str) -> bytearray:
        """What `spans` reads: a byte for each character of `text`, which must end in a space."""
        shape = self._shapes(text).replace(b", ", b"# ")  # A last comma is a sign like any other.
        roles, stop = bytearray(shape.translate(_ROLES)), 0
        while (at := roles.find(_DEPENDS, stop)) >= 0:
            start, stop = roles.rfind(_SPACE, 0, at) + 1, roles.find(_SPACE, at)
            roles[start:stop], before_stops = self._words[shape[start:stop]]
            for first, last in before_stops:
                if text[start + first : start + last] not in self._abbreviations:
                    roles[start + last] = _ALONE
        return roles

    def _shape(self, char: str) -> int:
        if char in _JOINERS or char == "s":
            return ord(char)
        if char.isspace():
            return ord(" ")
        # Chinese and Japanese have no spaces, so a character stands for a word.
        if "\u3040" <= char <= "\u30ff" or "\u3400" <= char <= "\u9fff":
            return ord("#")
        letters, alphanumerics, numerals = _alphabets(self._lang)
        if char.isalpha() or char in letters:
            return ord("r" if char in numerals else "a")
        return ord("0" if char in alphanumerics else "#")

    def _cut(self, shape: bytes) -> tuple[bytes, list[tuple[int, int]]]:
        """The roles in any word of this shape, with its full stops still on.

        Then the spans before those stops that come off, unless the span is an abbreviation.
        """
        if b"s" in shape and b"'" not in shape:  # It is a letter like any other, so share the work.
            return self._words[shape.replace(b"s", b"a")]
        spaced = f" {shape.decode()} "
        for pattern, replacement in self._rules:
            if pattern.search(spaced):  # Much quicker than a `sub` that finds nothing.
                spaced = pattern.sub(replacement, spaced)
        roles, before_stops = list[int](), []
        for part in spaced.split():
            stem = part[:-1]
            is_initials = "." in stem and re.search("[as]", stem)
            if part[-1] == "." and stem.strip(".") and not is_initials:
                before_stops.append((len(roles), len(roles) + len(stem)))
            roles += [_FIRST] + [_JOINS] * len(stem)
        return bytes(roles), before_stops


def spans(roles: bytes | bytearray) -> tuple[Ints, Ints]:
    """Where each token starts and stops."""
    own = np.frombuffer(bytes([_SPACE]) + roles, np.uint8)
    is_solid = own.astype(bool)
    is_joined = (own[:-1] >= _FIRST) & (own[1:] == _JOINS)
    return (is_solid[1:] > is_joined).nonzero()[0], (is_solid[:-1] > is_joined).nonzero()[0]


@cache
def _alphabets(lang: str) -> tuple[str, str, str]:
    """Moses' letters, which include vowel signs, and its alphanumerics and numerals."""
    classes = _load(ALPHABETS)
    letters = "".join(classes[name] for name in ("IsAlpha", *_SCRIPTS.get(lang, ())))
    return letters, classes["IsAlnum"], classes["IsN"]


@cache
def _load(path: Path) -> dict[str, str]:
    return json.loads(path.read_bytes())
