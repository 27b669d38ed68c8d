"""Nothing to read, where the source has something."""

import unicodedata

from selector.checks.case import Case

_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def fails(case: Case) -> bool:
    if case.text[:1].isalnum() and case.text[0] not in _BLANK_LETTERS:
        return False
    return _is_blank(case.text) and not _is_blank(case.source.text)


def _is_blank(text: str) -> bool:
    return all(
        unicodedata.category(char) in ("Cc", "Cf", "Mn") or char.isspace() or char in _BLANK_LETTERS
        for char in text
    )
