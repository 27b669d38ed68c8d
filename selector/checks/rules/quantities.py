"""Reads numbers as quantities: the value with its scale word, and its unit or time of day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from unicodedata import digit, numeric

from selector.checks.locales import UNITS, Locale, spelling
from selector.checks.rules.rule import Matches, Text
from selector.text.memo import Memo

_SPACES = " \u00a0\u202f\u2009'’٬"  # These part thousands in any language.
PATTERN = rf"\d\d*+(?:[.,:٫．]\d++|[{_SPACES}]\d{{3}}(?!\d)|h(?<=\b\d\dh)[0-5]\d\b)*+[¼-¾]?"
_SEPARATOR = re.compile(r"(\D)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(\D)(?:\d\d\1)*\d{3}(?:\1\d{3})*)")
_CLOCK = re.compile(r"([01]?\d|2[0-4])(?:[:h]|(?<=^0\d)\.)([0-5]\d)")
_LETTERS = r"""[^\s\d\0.,;:!?()\[\]{}<>"“”«»、。，；：（）-]"""
_WORD = re.compile(rf"[\s.-]{{0,2}}({_LETTERS}{{1,30}}(?:(?<=m)2\b)?)")
_MOST_WORDS, _LONGEST_ENDING, _SHORTEST_STEM = 3, 4, 5
_UNSPACED = "\u0e00"  # From here on, scripts attach words or endings at any length.
_MOST_SEARCHED = 100  # Words.
_EXACT_DIGITS = 15  # A float holds this many.
# Units that may stand before their number. Others that do belong to an earlier one.
_BEFORE = {name for name, unit in UNITS.items() if unit.dimension in ("money", "time of day")}
_BEFORE |= {"reiwa", "heisei", "showa", "minguo"}
_RANGE = 12  # Characters between the numbers of "3 to 4 million".


@dataclass(slots=True)
class Quantity:
    digits: str  # As it is written, in ASCII.
    values: set[float | str]  # All that it may mean.
    parts: list[set[float | str]] = field(default_factory=list)  # If it is a date, time or list.
    units: set[str] = field(default_factory=set)  # Keys of `UNITS`, of which it may have any.
    is_scaled: bool = False


class _Meaning(NamedTuple):
    scales: tuple[float, ...] = ()  # 1 among them if the word may be something else.
    units: frozenset[str] = frozenset()


_NOTHING = _Meaning()


class _Vocabulary:
    """A language's words for scales and units."""

    def __init__(self, locale: Locale) -> None:
        self._words, self._starts = dict[str, _Meaning](), dict[str, set[float]]()
        for word, meanings in locale.words.items():
            scales = tuple(each for each in meanings if not isinstance(each, str))
            units = frozenset(each for each in meanings if isinstance(each, str))
            is_unsure = scales and (units or (len(word) < 3 and word.isascii()))
            self._words[word] = _Meaning((*scales, 1) if is_unsure else scales, units)
            if len(word) > _SHORTEST_STEM:
                self._words.setdefault(word[:-1], self._words[word])
            if scales and len(word) > 2:
                self._starts.setdefault(word[:2], {1}).update(scales)
        self._phrase_starts = {word[:n] for word in self._words for n in range(1, len(word))}
        self._inflected = Memo(self._inflect)

    def after(self, text: str, at: int) -> tuple[_Meaning, int]:
        """The longest phrase that starts here, and where it ends."""
        if not (word := _WORD.match(text, at)):
            return _NOTHING, at
        meaning, size, phrase = self._inflected[word[1]]
        found = meaning, at if meaning == _NOTHING else word.start(1) + size
        for _ in range(_MOST_WORDS - 1):
            if phrase not in self._phrase_starts or not (word := _WORD.match(text, word.end())):
                break
            phrase += spelling(word[1])
            if phrase in self._words and (len(phrase) > 2 or "." in word[0]):  # "m i" is no mile.
                found = self._words[phrase], word.end()
        return found

    def before(self, text: str, at: int) -> _Meaning:
        """Of a sign such as $, or of a word such as 午後."""
        if (last := text[at - 1 - (text[at - 1] == " ")]).isascii() and last != "$":
            return _NOTHING
        word = spelling(text[max(at - 4, 0) : at]) if last.isalpha() and last > _UNSPACED else last
        known = (self._words[word[n:]] for n in range(len(word)) if word[n:] in self._words)
        return next(known, _NOTHING)

    def _inflect(self, written: str) -> tuple[_Meaning, int, str]:
        word = spelling(written)
        for size in range(len(word), 0, -1):
            if word[:size] not in self._words:
                continue
            ending = word[size:]
            is_inflected = size >= _SHORTEST_STEM and len(ending) <= _LONGEST_ENDING
            is_apart = not ending[:1].isalpha() or max(word[0], ending[0]) >= _UNSPACED
            if is_inflected or is_apart:
                return self._words[word[:size]], len(written) if is_inflected else size, word
        # Perhaps a form or an abbreviation of a scale word that CLDR does not have.
        return _Meaning(tuple(self._starts.get(word[:2], ()))), len(written), word


_vocabulary = lru_cache(maxsize=32)(_Vocabulary)


def read(matches: Matches, text: Text) -> list[Quantity]:
    found, words, end = list[Quantity](), _vocabulary(text.locale), 0
    terms: list[float] = []  # Of a number that is written in pieces, such as 1億2500万.
    for match in matches:
        string, start, gap = match.string, match.start(), match.start() - end
        if gap < 0:  # The 2 of km2.
            continue
        is_fraction = string[start - 1] == "." and string[start - 2] in " \0($<>=~"
        *others, own = _numbers("0." * is_fraction + match[0], text.locale)
        own.units |= words.before(string, start).units & _BEFORE
        is_piece = gap <= 1 and terms and found[-1].is_scaled
        terms = [*(terms if is_piece else ()), min(_floats(own), default=0)]

        meaning, end = words.after(string, match.end())
        while meaning.scales:
            if gap <= _RANGE and found and not found[-1].is_scaled:
                found[-1].values |= _scaled(found[-1], meaning.scales)
            own.values, own.is_scaled = _scaled(own, meaning.scales), 1 not in meaning.scales
            scale = max(meaning.scales)
            terms = [each for each in terms if each >= scale] + [
                scale * sum(each for each in terms if each < scale)
            ]
            if not own.is_scaled:
                break
            meaning, end = words.after(string, end)
        own.units |= meaning.units
        if gap == 1 and found and not found[-1].units and string[start - 1] in "-–~":
            found[-1].units |= meaning.units
        if "hour" in own.units:
            own.units |= words.after(string, end)[0].units & {"am", "pm"}
        _read_time(own)
        if is_piece and sum(terms[:-1] or terms) > min(_floats(own), default=0):
            piece = found.pop()
            own.parts = [*(piece.parts or [piece.values]), own.values]
            own.digits, own.values = piece.digits + own.digits, {rounded(sum(terms))}
            own.is_scaled = True
        found += [*others, own]
    return found


def scales_in(text: Text) -> set[float]:
    """Those of all its words, wherever they stand."""
    words = _vocabulary(text.locale)
    starts = (match.start() for match in _WORD.finditer(text.clean))
    meanings = (words.after(text.clean, at)[0] for at in islice(starts, _MOST_SEARCHED))
    return {scale for each in meanings if 1 not in each.scales for scale in each.scales}


def rounded(value: float) -> float:
    return float(f"{value:.15g}")


def _floats(quantity: Quantity) -> Iterator[float]:
    return (value for value in quantity.values if not isinstance(value, str))


def _scaled(quantity: Quantity, scales: tuple[float, ...]) -> set[float | str]:
    return {rounded(value * scale) for value in _floats(quantity) for scale in scales}


def _read_time(own: Quantity) -> None:
    """A time of day stands for both halves of the day, and has its half as a unit."""
    if own.is_scaled or own.units.isdisjoint(("hour", "am", "pm")):
        return
    if (time := min(_floats(own), default=25)) < 25:
        own.values |= {rounded(time % 12), rounded(time % 12 + 12), rounded(time % 12 + 24)}
        own.parts[:1] = [{time // 1 % 12 + half for half in (0, 12, 24)}] * bool(own.parts)
        if time >= 13 and (len(own.parts) > 1 or "am" in own.units):
            own.units = {"pm"}


def _numbers(written: str, locale: Locale) -> list[Quantity]:
    """One number, or the parts of a date or a version."""
    if written.isdecimal():
        digits = written if written.isascii() else "".join(str(digit(each)) for each in written)
        return [Quantity(digits, {float(digits) if len(digits) <= _EXACT_DIGITS else digits})]
    if not written[-1].isdecimal():
        *others, last = _numbers(written[:-1], locale)
        return [*others, Quantity(last.digits, {v + numeric(written[-1]) for v in _floats(last)})]
    written = "".join(str(digit(c)) if c.isdecimal() else c for c in written)
    written = written.replace("٫", locale.decimal[0]).replace("．", ".")
    pieces = _SEPARATOR.split(written)
    parts = [_numbers(piece, locale)[0] for piece in pieces[::2]]
    whole, mark, fraction = written[: -len(pieces[-1]) - 1], pieces[-2], pieces[-1]
    digits = "".join(pieces[::2])
    if clock := _CLOCK.fullmatch(written):
        time = float(".".join(clock.groups()))  # 9:30 may be 9.30 or 0930.
        return [Quantity(digits, {time, float(digits)}, [p.values for p in parts], {"hour"})]

    readings = {}  # Each with whether the locale has it.
    if _GROUPED.fullmatch(written) and mark != ":":
        # Few measures have five digits, so 24,500 is thousands even where the comma is decimal.
        is_usual = mark in locale.groups + _SPACES and mark != locale.decimal
        readings[digits] = is_usual or len(whole) > 1 or not fraction.strip("0")
    if mark in ".," and mark not in whole and (whole.isdecimal() or _GROUPED.fullmatch(whole)):
        readings[f"{digits[: -len(fraction)]}.{fraction}"] = mark in locale.decimal
    if not readings or len(digits) > _EXACT_DIGITS:
        return parts
    usual = [*filter(readings.get, readings)] or readings
    values = set[float | str](map(float, usual))
    return [Quantity(digits, values | {written}, [part.values for part in parts])]
