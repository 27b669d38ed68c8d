"""Nothing to read, where the source has something."""

import unicodedata

from selector.checks.case import Case
from selector.checks.counts import SIGN, Count, Counts
from selector.checks.surface import BLANK_LETTERS


def suspect(c: Counts) -> Count:
    return (c.agreement == 0) | (c.flags & SIGN > 0)


def fails(case: Case) -> bool:
    return _is_blank(case.text) and not _is_blank(case.source.text)


def _is_blank(text: str) -> bool:
    return all(
        unicodedata.category(char) in ("Cc", "Cf", "Mn") or char.isspace() or char in BLANK_LETTERS
        for char in text
    )
