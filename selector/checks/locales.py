"""How a language writes numbers, units and dates, and in which script. The facts are CLDR's."""

import json
import re
import zipfile
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, NamedTuple

from selector.bundled import BUNDLED
from selector.languages import language

ARCHIVE = BUNDLED / "checks" / "locales.zip"
SCRIPTS = "scripts"  # The member that is no language's.


class Unit(NamedTuple):
    """`factor * value + offset` is the value in the dimension's own unit."""

    dimension: str
    factor: float = 1
    offset: float = 0
    is_local: bool = False  # Translators convert it, and round what they get.


def _units(dimension: str, metric: dict[str, float], local: dict[str, float]) -> dict[str, Unit]:
    both = metric | local
    return {name: Unit(dimension, factor, 0, name in local) for name, factor in both.items()}


_CURRENCIES = "dollar euro sterling yen franc crown rupee ruble won hryvnia zloty"
UNITS = {
    **_units(
        "length",
        {"kilometer": 1e3, "meter": 1, "centimeter": 1e-2, "millimeter": 1e-3},
        {"mile": 1609.3, "yard": 0.9144, "foot": 0.3048, "inch": 0.0254, "league": 1e4},
    ),
    # The "per hour" of a speed is often too far from its number to be seen.
    **_units("length", {"kilometer-per-hour": 1e3}, {"mile-per-hour": 1609.3, "knot": 1852}),
    **_units(
        "area",
        {"square-kilometer": 1e6, "hectare": 1e4, "square-meter": 1},
        {"square-mile": 2.59e6, "acre": 4046.9, "square-foot": 0.0929, "mu": 666.7},
    ),
    **_units(
        "mass",
        {"kilogram": 1e3, "gram": 1, "milligram": 1e-3, "microgram": 1e-6},
        {"pound": 453.6, "ounce": 28.35, "catty": 500},
    ),
    **_units(
        "volume",
        {"liter": 1, "deciliter": 0.1, "centiliter": 1e-2, "milliliter": 1e-3},
        {"gallon": 3.785, "pint": 0.52, "cup": 0.24, "fluid-ounce": 0.0296},
    ),
    **_units("time", {"week": 168, "day": 24, "hour": 1, "minute": 1 / 60, "second": 1 / 3600}, {}),
    **_units("data", {"kilobyte": 1e-3, "megabyte": 1, "gigabyte": 1e3, "terabyte": 1e6}, {}),
    "celsius": Unit("temperature"),
    "fahrenheit": Unit("temperature", 5 / 9, -160 / 9, True),
    **{name: Unit("money") for name in _CURRENCIES.split()},
    "am": Unit("time of day"),
    "pm": Unit("time of day"),
    # Other ways to count. What they convert to has no unit.
    "storey": Unit("", 1, -1),  # The second floor is Europe's first.
    "fold": Unit("", -10, 100),  # 8折 is 20% off.
    "tenth": Unit("", 10),
    "reiwa": Unit("", 1, 2018),
    "heisei": Unit("", 1, 1988),
    "showa": Unit("", 1, 1925),
    "minguo": Unit("", 1, 1911),
}


@dataclass(frozen=True, eq=False)
class Locale:
    """The defaults are for a language that is not known."""

    language: str = ""
    scripts: tuple[str, ...] = ()  # ISO 15924 codes.
    letters: frozenset[str] = frozenset()  # The first words of its letters' names in Unicode.
    decimal: str = ".,"  # Any of these.
    groups: str = ".,"
    percent_first: bool = False  # As in %20.
    dotted_ordinals: bool = True  # As in "1. Mai".
    months: list[list[str]] = field(default_factory=list)
    calendars: list[tuple[float, float]] = field(default_factory=list)  # Factors and offsets.
    # By `spelling`: the scales, such as 1000, and the names of the units that a word can stand for.
    words: dict[str, list[str | float]] = field(default_factory=dict)


@lru_cache(maxsize=32)
def locale(tag: str) -> Locale:
    """For a normalised tag, or "". Its variety decides the script and the decimal mark."""
    lang, english = language(tag), _member("en")["words"]
    if not (facts := _member("no" if lang == "nb" else lang)):
        return Locale(lang, words=english)
    scripts, territory = facts["scripts"], ""
    if "-" in tag:
        from langcodes import Language  # Slow to import.

        parsed = Language.get(tag)
        scripts, territory = [parsed.maximize().script], parsed.territory or ""
        # What the tables know of Hindi's words is no use for Hindi in Latin letters.
        lang = lang if scripts[0] in facts["scripts"] else ""
    letters = frozenset(name for each in scripts for name in _member(SCRIPTS).get(each, ()))
    decimal = facts["decimal"].get(territory, facts["decimal"][""])
    facts = facts | {"scripts": tuple(scripts), "decimal": decimal}
    return Locale(lang, letters=letters, **facts | {"words": english | facts["words"]})


def spelling(words: str) -> str:
    """One form for `p. m.` and `PM`."""
    return _UNSPELLED.sub("", words.lower()).translate(_ALIKE)


_ALIKE = str.maketrans("’º²", "'°2")
_UNSPELLED = re.compile(r"[\s.\u200e\u200f-]+")


@cache
def _member(name: str) -> dict[str, Any]:
    with zipfile.ZipFile(ARCHIVE) as archive:
        return json.loads(archive.read(name)) if name in archive.namelist() else {}
