"""Compares language tags as tools write them: `EN`, `en-GB`, `en_us` and `eng` are English."""

from collections.abc import Iterable
from functools import lru_cache

from langcodes import Language

from selector.errors import DataError


def same(tag: str | None, language: str | None) -> bool:
    """Tell whether both are given and name one language, whatever the region."""
    if not tag or not language:
        return False
    return _subtags(tag)[0] == _subtags(language)[0]


def differ(tag: str | None, language: str | None) -> bool:
    """Tell whether both are given and name different languages."""
    return bool(tag and language) and not same(tag, language)


def closest(tags: Iterable[str], language: str | None) -> list[str]:
    """Return the tags that are exactly `language`, else those that are a variety of it."""
    varieties = [tag for tag in tags if same(tag, language)]
    return [tag for tag in varieties if _subtags(tag) == _subtags(language)] or varieties


def lacking(name: str, wanted: str, found: Iterable[str]) -> DataError:
    """Return the error for a file that has nothing in the `wanted` languages."""
    return DataError(
        f"{name}: has no text {wanted}. Its languages: {', '.join(sorted(found))}. "
        "Check --source-lang and --target-lang, or leave the file out."
    )


@lru_cache(maxsize=1024)
def _subtags(tag: str) -> tuple[str, ...]:
    try:
        parsed = Language.get(tag.strip())
    except ValueError:
        return (tag.lower(),)
    if not parsed.is_valid():  # Such as the column `en_text`.
        return (tag.lower(),)
    language, *rest = parsed.to_tag().split("-")
    # Tools write Norwegian Bokmål either way.
    return ("no" if language == "nb" else language, *rest)
