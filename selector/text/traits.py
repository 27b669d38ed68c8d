"""What each token looks like: its length, and the kinds of character in it."""

import numpy as np

from selector.arrays import Floats, Ints, gather
from selector.text.characters import CharacterTable

TRAITS = ("letters", "capital", "number", "punctuation", "bracket", "end")
LETTERS, CAPITAL, NUMBER, PUNCTUATION, BRACKET, END = range(len(TRAITS))
END_TOKEN = "\0"  # Closes each segment. Cleaned text has no control characters.

_MOST_LETTERS = 30
# A character has a bit for each kind that it is of, and a token the bits of all its characters.
_ANY, _UPPER, _DIGIT, _ALPHANUMERIC, _BRACKET, _END = (1 << bit for bit in range(6))


def find_traits(text: str, starts: Ints, stops: Ints) -> Floats:
    """[TRAITS, tokens], for the tokens with these bounds."""
    bits = np.frombuffer(_CHARACTERS(text), np.uint8)
    # Only its first character can make a token a capital one.
    of_token = np.bitwise_or.reduceat(bits & (0xFF - _UPPER), starts) | gather(bits, starts)
    traits = gather(_TRAITS_BY_BITS, of_token, axis=1)
    traits[LETTERS] *= np.minimum(stops - starts, _MOST_LETTERS)
    return traits


def _bits(char: str) -> int:
    return (
        _ANY
        + _UPPER * char.isupper()
        + _DIGIT * char.isdecimal()
        + _ALPHANUMERIC * char.isalnum()
        + _BRACKET * (char in "([{)]}")
        + _END * (char == END_TOKEN)
    )


def _traits(bits: int) -> list[int]:
    """In the order of `TRAITS`, as flags. The first is whether its letters count."""
    is_end, is_punctuation = bits & _END, not bits & (_ALPHANUMERIC | _END)
    return [not is_end, bits & _UPPER, bits & _DIGIT, is_punctuation, bits & _BRACKET, is_end]


_CHARACTERS = CharacterTable(_bits)
_TRAITS_BY_BITS = np.array([*map(_traits, range(2 * _END))], bool).T.astype(np.float32, order="C")
