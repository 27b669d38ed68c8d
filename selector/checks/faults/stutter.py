"""A word or two said twice, as in "change and change", where the source has different words."""

from selector.checks import langid, surface
from selector.checks.case import Case
from selector.checks.counts import WIDE, Count, Counts
from selector.checks.patterns import lazy

_TWICE = lazy(
    r"(?<!\S)(\S{3,30}(?: \S{3,30})?) (?:(?:and|or|und|oder|y|o|et|ou|e|och|eller|и|или) )?\1(?!\w)"
)
_IDIOMATIC = 4.1  # A frequency. Commoner words make "more and more", "had had".
_MOST_TOKENS = 30  # In a longer text, one such slip does not outweigh the rest.
_NEAR = 6  # Words.


def suspect(c: Counts) -> Count:
    # Without spaces, there is no telling whether the source repeats a word.
    return (c.echoes > 0) & (c.tokens <= _MOST_TOKENS) & (c.source_flags & WIDE == 0)


def fails(case: Case) -> bool:
    if not (match := _TWICE().search(case.text.lower())):
        return False
    words, lang = surface.words(match[1]), case.source.setting.target_lang
    # Comparatives double too: "higher and higher".
    if not match[1][-1].isalpha() or match[1].endswith(("er", "re")) or lang in ("id", "ms"):
        return False
    if min(langid.frequencies(words, lang) or [_IDIOMATIC]) >= _IDIOMATIC:
        return False
    # The source may repeat a word itself, perhaps with another ending.
    stems = [word[:4] for word in surface.words(case.source.text.lower()) if len(word) > 3]
    if any(stem in stems[at + 1 : at + _NEAR] for at, stem in enumerate(stems)):
        return False
    return any(rival.text.lower().count(match[1]) < 2 for rival in case.rivals)
