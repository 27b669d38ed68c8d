"""Makes the archive of `selector.checks.locales` from Babel's copy of CLDR.

The runtime reads one small member for each language, where Babel would be slow to start.
"""

import json
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import mode
from typing import Any

import regex
from babel import Locale, localedata
from langcodes import Language

from selector.checks.locales import ARCHIVE, SCRIPTS, UNITS, spelling

# Each currency stands for all of its name.
CURRENCIES = {
    "dollar": "USD CAD AUD NZD", "euro": "EUR", "sterling": "GBP EGP FKP", "yen": "JPY CNY",
    "franc": "CHF XOF XAF", "crown": "SEK NOK DKK CZK ISK", "rupee": "INR PKR LKR",
    "ruble": "RUB BYN", "won": "KRW KPW", "hryvnia": "UAH", "zloty": "PLN",
}  # fmt: skip
# What CLDR lacks: model-written. English words count in every language that has no other use for
# them.
EXTRA: dict[str, dict[str, str | float]] = {
    "en": {
        "hundred": 1e2, "lakh": 1e5, "crore": 1e7, "mn": 1e6, "bn": 1e9, "tn": 1e12,
        "°f": "fahrenheit", "°c": "celsius", "lbs": "pound", "metre": "meter",
        "kilometre": "kilometer", "kilo": "kilogram",
        "litre": "liter", "yuan": "yen", "pound": "sterling", "mcg": "microgram",
        **{f"{ending}floor": "storey" for ending in ("st", "nd", "rd", "th")},
        "h": "hour", "pm": "pm", "am": "am",
        "reiwa": "reiwa", "heisei": "heisei", "showa": "showa",
    },
    "de": {"uhr": "hour", "mill": 1e6},
    "sv": {"tkr": 1e3, "mkr": 1e6, "mdkr": 1e9, "mil": "league"},
    "da": {"mia": 1e9},
    "no": {"mil": "league"},
    "hi": {"मिलियन": 1e6, "बिलियन": 1e9, "ट्रिलियन": 1e12},
    "zh": {
        "十": 10, "百": 1e2, "千": 1e3, "折": "fold", "成": "tenth", "斤": "catty", "亩": "mu",
        "点": "hour", "點": "hour", "时": "hour", "時": "hour", "民國": "minguo", "民国": "minguo",
    },
    "ja": {
        "十": 10, "百": 1e2, "千": 1e3, "割": "tenth", "時": "hour", "キロ": "kilometer",
        "令和": "reiwa", "平成": "heisei", "昭和": "showa",
    },
    "ko": {"십": 10, "백": 1e2, "시": "hour"},
}  # fmt: skip
NOT_UNITS = {"in", "a", "an", "at", "to", "e", "o", "y", "de", "da", "do", "по", "в", "с", "т", "c"}
OTHER_USES = {"de": ["am"], "ro": ["am"], "ga": ["am"], "cy": ["am"]}
HOURS = {"am": "am", "morning1": "am", "pm": "pm", "afternoon1": "pm", "evening1": "pm"}
# Other calendars that a language counts years by: a factor and an offset to the Gregorian year.
CALENDARS = {
    "th": [(1, -543)], "lo": [(1, -543)], "km": [(1, -543)], "fa": [(1, 621.5)], "ps": [(1, 621.5)],
    "ar": [(0.970224, 621.57)], "ne": [(1, -56.7)], "am": [(1, 7.7)], "he": [(1, -3760.3)],
}  # fmt: skip
COMPOUND_SCRIPTS = {"Jpan": "Hani Hira Kana", "Kore": "Hang Hani", "Hans": "Hani", "Hant": "Hani"}
TWO_SCRIPTS = ("az", "bs", "kk", "ku", "pa", "sr", "uz", "zh")  # Both are meant by the bare code.
TWO_DECIMAL_MARKS = ("es",)  # Spain has the comma, and Mexico the point.


def build() -> None:
    by_language = defaultdict(list)
    for name in sorted(localedata.locale_identifiers()):
        if not name.startswith(("root", "zh_Latn", "hi_Latn")):
            by_language[name.partition("_")[0]].append(Locale.parse(name))
    members = {lang: describe(lang, locales) for lang, locales in by_language.items()}
    members[SCRIPTS] = _script_names(
        {code for each in members.values() for code in each["scripts"]}
    )
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        for name, member in members.items():
            text = json.dumps(member, ensure_ascii=False, sort_keys=True)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)  # With no date.


def describe(lang: str, locales: list[Locale]) -> dict[str, Any]:
    """`locales` are the language's own, and then its varieties."""
    main, words = locales[0], dict[str, set[str | float]]()
    for locale in locales:
        own = defaultdict[str, set[str | float]](set)
        for word, meaning in _meanings(locale):
            if (word := spelling(word)) and word not in NOT_UNITS:
                own[word].add(meaning)
        words = own | words
    for word, meaning in EXTRA.get(lang, {}).items():
        words.setdefault(word, set()).add(meaning)
    words |= {word: set() for word in OTHER_USES.get(lang, ())}
    symbols = {each.territory or "": each.number_symbols["latn"] for each in reversed(locales)}

    decimals = {territory: own["decimal"] for territory, own in symbols.items()}
    months = [main.months[use][width] for use in main.months for width in ("wide", "abbreviated")]
    return {
        "scripts": sorted({_script(each) for each in (locales if lang in TWO_SCRIPTS else [main])}),
        "decimal": decimals | {"": ".,"} if lang in TWO_DECIMAL_MARKS else decimals,
        "groups": "".join(sorted({own["group"] for own in symbols.values()})),
        "percent_first": main.percent_formats[None].pattern.startswith("%"),
        "dotted_ordinals": "d." in main.date_formats["long"].pattern or lang in ("tr", "pl", "eu"),
        "months": [sorted({each[n].lower().rstrip(".") for each in months}) for n in range(1, 13)],
        "calendars": CALENDARS.get(lang, []),
        "words": {word: sorted(meanings, key=str) for word, meanings in words.items()},
    }


def _script(locale: Locale) -> str:
    return Language.get(str(locale)).maximize().script or "Latn"


def _meanings(locale: Locale) -> Iterator[tuple[str, str | float]]:
    """Words and signs, each with its scale or the name of its unit."""
    for by_plural in locale.compact_decimal_formats.values():
        for patterns in by_plural.values():
            for size, each in patterns.items():
                pattern = each.pattern.partition(";")[0]
                word = re.sub(r"[0'\u200e\u200f]", "", pattern).strip()
                if "0" in pattern and len(word.split()) == 1:  # Longer ones are products.
                    yield word, int(size) / 10 ** (pattern.count("0") - 1)
    for key, by_length in locale._data["unit_patterns"].items():
        if (unit := key.partition("-")[2]) in UNITS:
            for length in ("long", "short"):
                forms = [
                    form for count, form in by_length.get(length, {}).items() if count != "per"
                ]
                yield from ((form.replace("{0}", ""), unit) for form in forms if "{0}" in form)
    for name, listed in CURRENCIES.items():
        codes, parts = listed.split(), Counter[str]()
        for code in codes:
            names = {*locale._data["currency_names_plural"].get(code, {}).values()}
            names |= {locale.currencies.get(code, code)}
            sign = locale.currency_symbols.get(code, code)
            yield from ((each, name) for each in (code, sign, *names))
            parts.update(
                {part for each in names for part in re.findall(r"[^\s-]{3,}", each.lower())}
            )
        yield from ((part, name) for part, count in parts.items() if count > 1)
    yield from zip(
        "$€£¥₹₽₩₴",
        ["dollar", "euro", "sterling", "yen", "rupee", "ruble", "won", "hryvnia"],
        strict=True,
    )
    for width in ("wide", "abbreviated"):
        periods = locale.day_periods["format"][width]
        yield from ((periods[key], half) for key, half in HOURS.items() if key in periods)


def _script_names(codes: set[str]) -> dict[str, list[str]]:
    """For each script, the first word of its letters' names in Unicode, which Python knows."""
    letters = "".join(filter(str.isalpha, map(chr, range(1 << 16))))

    def name(script: str) -> str:
        found = regex.findall(rf"\p{{Script={script}}}", letters)
        return mode([unicodedata.name(each, "?").split()[0] for each in found] or ["?"])

    return {code: [*map(name, COMPOUND_SCRIPTS.get(code, code).split())] for code in sorted(codes)}
