"""A quantity that has become another. Each exception explains one pair of numbers, and no more."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product

from selector.checks.locales import UNITS, Unit
from selector.checks.rules import quantities
from selector.checks.rules.quantities import Quantity
from selector.checks.rules.rule import Difference, Rule, Text

_ROUNDING = 0.12  # How far a converted measure may be from the exact value.
_SPELLED_OUT = 2  # Digits. A number with no more may be a word in the other text.
_MOST_COMPARED = 30  # Unmatched numbers. Of more, only the first are explained or blamed.
_NO_UNIT = Unit("")
_TO_THE_HOUR = 0.7, 0.55  # From a time that is written as a decimal.
_CENTURY, _YEARS = 100, frozenset(range(500, 2200))


def compare(theirs: list[Quantity], own: list[Quantity], source: Text, text: Text) -> Difference:
    if theirs == own:
        return Difference(False)
    lost, added = _match(theirs, own)
    if not (lost or added):
        return Difference(False)
    lost, added = lost[:_MOST_COMPARED], added[:_MOST_COMPARED]
    for first, second, one, other in (lost, added, source, text), (added, lost, text, source):
        for each in [*first]:
            if explained := _explain(each, second, one, other):
                first.remove(each)
                second[:] = [rest for rest in second if not any(rest is e for e in explained)]
    lost, added = ([each for each in side if each.digits.strip("0")] for side in (lost, added))
    # The same digits in other groups, as in a telephone number.
    if len(lost) != len(added) and _digits(lost) == _digits(added):
        return Difference(False)
    sizes = [max((len(each.digits) for each in side), default=0) for side in (lost, added)]
    is_changed = min(sizes) > (0 if len(lost) == len(added) else _SPELLED_OUT)
    if len(lost) == len(added) == 1 and _are_strangers(*lost, *added):
        is_changed = False
    return Difference(is_changed, len(_digits(lost)), len(_digits(added)))


def _are_strangers(first: Quantity, second: Quantity) -> bool:
    """A year and another number, with no sign that one was made of the other."""
    years = sum(bool(re.fullmatch(r"(19|20)\d\d", each.digits)) for each in (first, second))
    sizes = {len(first.digits), len(second.digits)}
    return years == 1 and len(sizes) > 1 and first.digits[0] != second.digits[0]


def _digits(side: list[Quantity]) -> str:
    return "".join(each.digits for each in side)


def _match(theirs: list[Quantity], own: list[Quantity]) -> tuple[list[Quantity], list[Quantity]]:
    """What is left of each side when those of the same value, and no other unit, are paired off."""
    places, left = defaultdict(list), dict(enumerate(own))
    for at in reversed(left):
        for value in own[at].values:
            places[value].append(at)
    lost = []
    for each in theirs:
        for value in each.values:
            while places[value] and places[value][-1] not in left:
                places[value].pop()
        near = sorted(at for value in each.values for at in places[value][-_MOST_COMPARED:])
        same = (at for at in near if at in left and _is_same(each, own[at]))
        if left.pop(next(same, -1), None) is None:
            lost.append(each)
    return lost, [*left.values()]


def _is_same(first: Quantity, second: Quantity) -> bool:
    """Of two that share a reading: whether no unit tells them apart."""
    if not (first.units and second.units):
        return True
    # With a unit, 1,500 is no code to be copied, and must have its value in the other locale.
    if all(isinstance(value, str) for value in first.values & second.values) and first.parts:
        return False
    own, theirs = first.units - second.units, second.units - first.units
    dimensions = [{UNITS[name].dimension for name in each} for each in (own, theirs)]
    shared = {UNITS[name].dimension for name in first.units & second.units}
    return not dimensions[0] & dimensions[1] - shared


def _explain(each: Quantity, others: list[Quantity], one: Text, other: Text) -> list[Quantity]:
    """The quantities of the other text that `each` has rightly become. A word counts as itself."""
    values = [value for value in each.values if not isinstance(value, str)]
    for candidate in others:
        theirs = [value for value in candidate.values if not isinstance(value, str)]
        for is_right in _conversions(each, candidate, one):
            if any(is_right(*pair) for pair in product(values, theirs)):
                return [candidate]
    # A date or a time may be taken apart, and a month be named.
    found = [each]
    for part in each.parts or [each.values]:
        partner = next((o for o in others if o.values & part and o not in found[1:]), None)
        if partner and each.parts:
            found.append(partner)
        elif not _names_month(part, other):
            return []
    return found


def _conversions(
    first: Quantity, second: Quantity, text: Text
) -> Iterator[Callable[[float, float], bool]]:
    """The ways in which a value of `first` may rightly become one of `second`."""
    for name in first.units - second.units:
        unit = UNITS[name]
        # The other unit may be one that has no name in CLDR.
        unnamed = [each for each in UNITS.values() if unit.is_local and not each.is_local]
        for other in [UNITS[each] for each in second.units - first.units] or [*unnamed, _NO_UNIT]:
            if other.dimension == unit.dimension == "money":
                yield lambda a, b: a != b  # At some rate of exchange.
            elif other.dimension == unit.dimension != "time of day":
                yield _converter(unit, other)
    if not first.units and not second.units:
        for factor, offset in text.locale.calendars:
            yield lambda a, b, factor=factor, offset=offset: abs(factor * a + offset - b) < 1  # type: ignore[misc]
        # 1970 may be '70, and the 1800s the 19th century.
        yield lambda a, b: a in _YEARS and b == (a % _CENTURY or a // _CENTURY + 1)
    if not first.is_scaled:  # Other words may stand between a number and its scale word.
        yield lambda a, b: 0 < a < b and quantities.rounded(b / a) in _apart(first, second, text)
    if "hour" in first.units and not second.units:  # 7:30 is "halb 8".
        yield lambda a, b: round(b - a, 2) in _TO_THE_HOUR


def _apart(first: Quantity, second: Quantity, text: Text) -> set[float]:
    is_alike = first.digits.strip("0") == second.digits.strip("0")
    return quantities.scales_in(text) if is_alike else set()


def _converter(unit: Unit, other: Unit) -> Callable[[float, float], bool]:
    def is_right(value: float, converted: float) -> bool:
        exact = (value * unit.factor + unit.offset - other.offset) / other.factor
        if unit.is_local or other.is_local:  # Rounded, perhaps to a whole number.
            return abs(exact - converted) <= max(
                _ROUNDING * abs(exact), unit.offset != other.offset
            )
        return quantities.rounded(exact) == converted

    return is_right


def _names_month(values: set[float | str], text: Text) -> bool:
    words = text.clean.lower()
    months = enumerate(text.locale.months, 1)
    return any(name in words for number, names in months if number in values for name in names)


RULE = Rule("number", [quantities.PATTERN], quantities.read, compare, is_code=False)
