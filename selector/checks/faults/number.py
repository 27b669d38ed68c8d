"""A number of the source that has become another, or a precise one that is gone.

A number may be written in any locale's way, spelled out, or converted as times, centuries, large
units and measures are.
"""

import re
from typing import NamedTuple

from selector.checks import surface
from selector.checks.case import Case
from selector.checks.counts import Count, Counts
from selector.checks.patterns import lazy

_DIGITS = re.compile(r"\d\d*(?:[.,]\d+|\s\d{3}(?!\d))*")
_THOUSAND_MARK = re.compile(r"(?<!^0)\D(?=\d{3}(?!\d))")
_NUMBER = lazy(
    r"\d{1,3}(?:(?:[ \u00a0\u202f\u2009'’٬]| ?[.,] )\d{3}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫]\d+)*"
)
_SPACED_DECIMAL = lazy(r"(?<=\d) ([.,]) (?=\d)")
_GROUPED = lazy(r"[1-9]\d{0,2}(?:(?:\D{1,3}\d\d)*\D{1,3}\d{3})+")
_SEPARATOR = lazy(r"\D+")
_CLOCK = lazy(
    r"(?<!\d)([012]?\d)(?: ?[:.h] ?[0-5]\d(?!\d)| ?(?:[ap]\.? ?m\b|h\b|[時时点點시]|uhr|heure))"
)
_THOUSANDS = lazy(
    r"[ $€£-]{0,3}(?:(?:k|m|b|bn|mn|md|mdr?|mkr|mio|mrd|mld|mln|mil|tkr|tys|tis)\b|m[ií]l[ljihy]"
    r"|bil[ljihy]|tril|thous|tausend|tusen|þús|tis[ií]|tysi|duizend|млн|млрд|трлн|мил|міль"
    r"|тыс|тис|अरब|हज|मिलि|बिलि|[أآ]ل|مل[يا])",
    re.IGNORECASE,
)
_OTHER_SCALE = lazy(r"[ -]?(?:[十百千万萬億亿兆백천만억조]|hundr|lakh|crore|लाख|करोड)")
# Units that a translator may convert into each other.
_IMPERIAL = lazy(
    r"[ -]?(?:(?:miles?|mph|mi|f[eo]{2}t|ft|inch(?:es)?|pounds?|lbs?|ounces?|oz|yards?|gallons?"
    r"|acres?|square|mil|hours?|h|stunden?|timmar)\b|(?:[°º(]|degrees) ?f(?:ahr|\b)|[斤亩里])",
    re.IGNORECASE,
)
_METRIC = lazy(
    r"[ -]?(?:[kcm]?[mgl]\b|[кс]?[мгл]\b|(?:k[iy]lo|[cz]enti)?(?:m[eè]t|gr|lit)|kilo|hec?k?ta|min"
    r"|кило|метр|[°º] ?c|[公厘千]|米|キロ|メートル)",
    re.IGNORECASE,
)
# Months, discounts, fractions, centuries and storeys, which languages count in different ways.
_COUNTED_OTHERWISE = lazy(r"[月월折割成¼-¾]|-?hundratal|(?:st|nd|rd|th) floor")
_DATE = lazy(r"(?<![\d.])(\d{1,4})\.(\d\d?)\.(?=\d)")
_LONGEST = 40  # Digits. A longer run is compared as it stands.
_MOST_COMPARED = 50


class _Number(NamedTuple):
    values: frozenset[str]  # What it may mean: 1,500 is 1500 or 1.5.
    parts: tuple[str, ...]  # As a date, a time or a list.
    digits: str  # The significant ones.
    mantissas: frozenset[tuple[str, int]]  # Its values, but for powers of a thousand.
    scale: str  # "thousands" before a word such as "million", "other" before 万 or "lakh", or "".
    is_decimal: bool
    after: str  # What follows it, such as a unit.


def suspect(c: Counts) -> Count:
    return c.lost_numbers > 0


def fails(case: Case) -> bool:
    source = case.source
    if _plain(source.text) <= _plain(case.text):
        return False
    lost, added = _differences(source.text, case.text)
    if _are_converted(lost, added) or _are_converted(added, lost):
        return False
    if any(_is_changed(old, new, len(lost) == len(added)) for old in lost for new in added):
        return True
    if not lost:
        return False
    if not added and len(lost[0].parts[0]) > 1 and _count(case.text) == _count(source.text):
        return _plain(case.text) < _plain(source.text)  # One number stands in for another.
    # Small and round numbers may be spelled out. Others are lost only if a rival shows them.
    return any(len(old.digits) > 2 for old in lost) and any(
        case.size < rival.size + 3 and not _differences(source.text, rival.text)[0]
        for rival in case.rivals
    )


def _are_converted(first: list[_Number], second: list[_Number]) -> bool:
    """Whether a change of unit, or of the way of counting, may explain the difference."""
    if any(_COUNTED_OTHERWISE().match(number.after) for number in first):
        return True
    is_imperial = any(_IMPERIAL().match(number.after) for number in first)
    return is_imperial and any(_METRIC().match(number.after) for number in second)


def _count(text: str) -> int:
    return len(_DIGITS.findall(text))


def _plain(text: str) -> set[str]:
    """The numbers in a form that is quick to make, and settles most rows."""
    return {
        found if found.isdigit() else _THOUSAND_MARK.sub("", found).replace(",", ".")
        for found in _DIGITS.findall(text)
    }


def _differences(source: str, text: str) -> tuple[list[_Number], list[_Number]]:
    """The source's numbers that the text lacks, and the text's that the source lacks."""
    theirs, own = _numbers(source), _numbers(text)
    hours = {
        str(int(hour) % 12 + half)
        for hour in _CLOCK().findall(f"{source} | {text}".lower())
        for half in (0, 12, 24)
    }
    return _unmatched(theirs, own, hours), _unmatched(own, theirs, hours)


def _unmatched(numbers: list[_Number], others: list[_Number], hours: set[str]) -> list[_Number]:
    values = {value for other in others for value in other.values}
    digits = {other.digits for other in others}
    mantissas = {mantissa for other in others for mantissa in other.mantissas}
    scaled = {each for other in others if other.scale for each in other.mantissas}
    rescaled = {other.digits for other in others if other.scale == "other"}
    # 25.03 may be a date, but only if both its parts turn up as whole numbers.
    whole = {part for number in numbers if not number.is_decimal for part in number.parts}
    parts = {p for o in others if not o.is_decimal or whole.issuperset(o.parts) for p in o.parts}
    parts |= {form for part in parts for form in _short_forms(part)}
    every_part = {part for other in others for part in other.parts}

    def is_matched(number: _Number) -> bool:
        if number.values & values or number.mantissas & (mantissas if number.scale else scaled):
            return True
        if number.digits in (digits if number.scale == "other" else rescaled):
            return True
        hour = number.parts[0]
        if hour in hours and every_part & {str(int(hour) % 12 + half) for half in (0, 12, 24)}:
            return all(part in every_part or part == "0" for part in number.parts[1:])
        return all(part in parts or _short_forms(part) & parts for part in number.parts)

    return [number for number in numbers if not is_matched(number)][:_MOST_COMPARED]


def _short_forms(part: str) -> set[str]:
    """70 may stand for 1970, and the 19th century for 1800."""
    if len(part) > 4 or not 100 <= (year := int(part)) <= 2100:
        return set()
    century, rest = divmod(year, 100)
    if rest == 0:
        return {str(century + 1)}
    return {str(rest)} if year > 1000 else set()


def _is_changed(old: _Number, new: _Number, one_for_one: bool) -> bool:
    """`one_for_one`: as many numbers were added as were lost."""
    # One text may have spelled out a small number, and the other a different one.
    lengths = sorted(len("".join(number.parts)) for number in (old, new))
    is_alike = lengths[1] <= 3 or old.digits == new.digits or old.scale or new.scale
    if lengths[0] <= 2 and not (one_for_one and is_alike):
        return False
    # A number may be written in pieces: 1億2000万, or 1 million 200 thousand.
    if "other" in (old.scale, new.scale) or (not one_for_one and (old.scale or new.scale)):
        return old.digits not in new.digits and new.digits not in old.digits
    return True


def _numbers(text: str) -> list[_Number]:
    text = _DATE().sub(r"\1/\2/", _SPACED_DECIMAL().sub(r"\1", surface.without_code(text)))
    return [
        _read(match[0], text[match.end() : match.end() + 12]) for match in _NUMBER().finditer(text)
    ]


def _read(written: str, after: str) -> _Number:
    written = "".join(str(int(char)) if char.isdecimal() else char for char in written)
    pieces = _SEPARATOR().split(written)
    values = {written}
    if len(written) <= _LONGEST:
        if len(pieces) == 1 or _GROUPED().fullmatch(written):
            values.add("".join(pieces).lstrip("0") or "0")
        if len(pieces) > 1 and written[-len(pieces[-1]) - 1] in ".,٫":
            whole = "".join(pieces[:-1]).lstrip("0") or "0"
            values.add(f"{whole}.{pieces[-1]}".rstrip("0").rstrip("."))
    parts = tuple(piece.lstrip("0") or "0" for piece in pieces)
    if len(pieces) > 1 and pieces[-1] == "000":  # Thousands, and no list.
        parts = ("".join(pieces),)
    elif len(pieces) == 2 and len(pieces[1]) > 2:  # No minutes and no month, so its zeros count.
        parts = parts[0], pieces[1]
    return _Number(
        values=frozenset(values),
        parts=parts,
        digits="".join(pieces).strip("0"),
        mantissas=frozenset(map(_mantissa, values)),
        scale="other"
        if _OTHER_SCALE().match(after)
        else "thousands" * bool(_THOUSANDS().match(after)),
        is_decimal=len(parts) == 2 and written[len(pieces[0])] in ".,٫",
        after=after,
    )


def _mantissa(value: str) -> tuple[str, int]:
    """The significant digits, and the place of the first of them among the thousands."""
    whole, _, fraction = value.partition(".")
    digits = (whole + fraction).lstrip("0")
    return digits.rstrip("0"), (len(digits) - len(fraction)) % 3
