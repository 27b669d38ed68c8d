"""What each token of a batch is, and which tokens of two texts say the same."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from selector.arrays import Bools, Floats, Hashes, Ints, gather
from selector.checks import surface
from selector.checks.fitted.vocabulary import CODES, LINKS, SURE, Vocabulary
from selector.table import Table
from selector.text.batch import Batch
from selector.text.characters import CharacterTable
from selector.text.tokens import Spans, Tokens
from selector.text.traits import END, NUMBER, PUNCTUATION

# A character's sound is its kind of sign, the Latin letter nearest to it, or its kind of script.
SIGNS = {
    "stops": ".…।۔։።。", "questions": "?？؟", "exclamations": "!！", "commas": ",，、،;；",
    "colons": ":：", "quotes": surface.QUOTES, "brackets": "()[]（）【】", "dashes": "-–—/|→>／",
    "other_signs": "",
}  # fmt: skip
SPACE = 1 + len(SIGNS)
_OTHER_SCRIPT, _HAN, _KANA, _HANGUL = range(128, 132)
_SIGN_OF = {sign: kind for kind, signs in enumerate(SIGNS.values(), 1) for sign in signs}
_LATIN = str.maketrans(
    "абвгдежзиіклмнопрстуфхцчшыэюяαβγδεζηικλμνοπρστυφωkzyw",
    "abvgdejsiiclmnoprstufhccsieuaabgdesiiclmnoprstifocsiv",
)
_WORTH = np.ones(256, np.float32)  # In Latin letters.
_WORTH[_HAN:][: len(surface.WIDE)] += [*surface.WIDE.values()]
_PREFIX = 4  # Letters in which names and cognates show.
_PREFIX_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_PREFIX + 1)], np.uint32)
_MIX = np.array(0x9E3779B1, np.uint32)
_CODE_BITS = CODES.bit_length() - 1
_COMMONEST, _RAREST = 60, 30  # Frequencies, in tenths, between which a word goes from 0 to 1.
_RARITY = np.interp(np.arange(256), [_RAREST, _COMMONEST], [1, 0.1]).astype(np.float32)
_SLOTS = 96  # For each token of a text. Its codes fill so few that a chance match is rare.


@dataclass(frozen=True)
class Words:
    """Arrays over all the tokens of a batch. Code, such as a tag or a URL, is no prose."""

    sounds: Ints  # [characters]
    sound: Ints  # Of its first character, or `SPACE` if it is no prose.
    is_word: Bools  # Prose, and neither a number nor a sign.
    size: Floats  # In Latin letters, with its space. 0 if it is no prose.
    rarity: Floats  # From 0.1 for a function word to 1. 0 for a sign.
    elsewhere: Floats  # Its highest frequency in any language but the target, in tenths.
    keywords: Ints  # [tokens, 3], as `Vocabulary.keywords` has them.
    # [1 + LINKS, tokens]: its own, and those of the English words that it is linked to.
    codes: Ints
    reliability: Floats  # How likely a translation is to have one of those, by the dictionary.


def read_words(batch: Batch, is_code: Bools, vocabulary: Vocabulary) -> Words:
    tokens, traits = batch.tokens, batch.tokens.traits
    sounds, sound, own = spell(batch.spans, tokens)
    is_prose = ~is_code > traits[END]
    is_content = is_prose > traits[PUNCTUATION]
    in_pairs = pairs(sound, tokens)

    sides = slice(batch.first), slice(batch.first, None)
    entries = np.zeros((len(own), 1 + LINKS), np.uint16)
    for at, (side, lang) in enumerate(zip(sides, vocabulary.languages, strict=True)):
        if lang == "en":
            entries[side, LINKS] = gather(vocabulary.dictionaries[1 - at].english, own[side])
        else:
            links = vocabulary.dictionaries[at].links
            entries[side] = _look_up(links, tokens.stems[side], in_pairs[side])
    codes = np.where(entries.T, entries.T, own)  # A link that is absent is the word's own code.
    codes[LINKS] = own

    frequencies = vocabulary.elsewhere[tokens.lower]
    size = (batch.spans.stops - batch.spans.starts) * gather(_WORTH, sound)
    size += is_content & (sound != _HAN) & (sound != _KANA)
    return Words(
        sounds,
        np.where(is_prose, sound, SPACE),
        is_content > traits[NUMBER],
        size.astype(np.float32) * is_prose,
        gather(_RARITY, frequencies[:, 0]) * is_content,
        frequencies[:, 1].astype(np.float32),
        _look_up(vocabulary.keywords, tokens.lower, in_pairs) * is_prose[:, None],
        codes,
        entries[:, LINKS] * np.float32(1 / SURE) * is_content,
    )


def spell(spans: Spans, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
    """The sound of each character, that of each token's first, and each token's own code."""
    spelled = _SOUNDS(spans.text + " " * _PREFIX)
    sounds = np.frombuffer(spelled, np.uint8)
    windows = np.ndarray(len(spans.text), "<u4", spelled, strides=(1,))  # Four bytes from each.
    prefix = windows[spans.starts] & _PREFIX_MASKS.take(spans.stops - spans.starts, mode="clip")
    sound = gather(sounds, spans.starts)
    is_spelled = (sound < _OTHER_SCRIPT) > tokens.traits[NUMBER]
    return sounds, sound, np.where(is_spelled, prefix, tokens.stems) * _MIX >> _CODE_BITS


def pairs(sound: Ints, tokens: Tokens) -> Hashes:
    """[tokens]: where a Chinese or Japanese character follows another, the two's hash. Else 0."""
    is_character = (sound == _HAN) | (sound == _KANA)
    is_character[1:] &= is_character[:-1]
    return tokens.grams[1] * (is_character & (tokens.position > 0))


def _look_up(table: Table, keys: Hashes, in_pairs: Hashes) -> Ints:
    """[tokens, columns]. A pair of characters that the table has comes before the second alone."""
    found = table[keys]
    if len(at := in_pairs.nonzero()[0]):
        of_pairs = table[in_pairs[at]]
        is_known = of_pairs.any(axis=1)
        found[at[is_known]] = of_pairs[is_known]
    return found


class Bags:
    """The codes of each segment's content, as small hash sets laid end to end."""

    def __init__(self, tokens: Tokens, words: Words) -> None:
        self._starts, self._sizes = tokens.starts * _SLOTS, (tokens.lengths + 1) * _SLOTS
        self._filled = np.zeros(len(tokens.segment) * _SLOTS + 1, bool)
        self._codes = words.codes.astype(np.intp)
        self._filled[(self._slots(tokens.segment, slice(None)) + 1) * (words.rarity > 0)] = True

    def have(self, segments: Ints, tokens: slice) -> Bools:
        """[texts, tokens]: whether each of these segments says what the token does."""
        found = gather(self._filled[1:], self._slots(segments[:, None], tokens))
        return np.logical_or.reduce(found, axis=1)

    def _slots(self, segments: Ints, tokens: slice) -> Ints:
        slots = self._codes[:, tokens] * gather(self._sizes, segments)
        slots >>= _CODE_BITS
        slots += gather(self._starts, segments)
        return slots


def _sound(char: str) -> int:
    if char.isspace():
        return SPACE
    if not char.isalnum():
        return _SIGN_OF.get(char, len(SIGNS))
    for kind, script in enumerate(surface.WIDE, _HAN):
        if script[0] <= char <= script[-1]:
            return kind
    plain = unicodedata.normalize("NFKD", char.lower())[0]
    return min(ord(plain.translate(_LATIN)), _OTHER_SCRIPT)


_SOUNDS = CharacterTable(_sound)
