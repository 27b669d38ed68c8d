"""The few kinds of word that the checks know by language, from `keywords.toml`.

No check rests on these alone: a word counts only where the source has none of its kind.
"""

import re
from functools import cache
from pathlib import Path

from selector.checks import langid
from selector.checks.case import Case, Source

# The kinds of word in a service's message or a refusal.
TALK = ("translation", "sorry", "help", "error", "request", "service", "limit", "retry", "text")
_SAMPLE = 1000  # Characters.
_EDGE = re.compile(r"<(\w(?![?*+{]))?|>")
_NOTHING = "^(?!)"  # A pattern that never matches.


def has(kind: str, text: str, lang: str) -> bool:
    return bool(_pattern(kind, lang).search(text.lower()))


def unprompted(text: str, case: Case, kinds: tuple[str, ...] = TALK) -> set[str]:
    """The kinds of word in `text`, a part of the candidate, that the source gives no cause for."""
    source = case.source
    # Services and language models fall back on English.
    langs = {"en", source.setting.target_lang or langid.detect(case.text)}
    if found := _found(kinds, text[:_SAMPLE], *langs):
        found -= _found(kinds, source.text, *langs, source_lang(source))
    return found


def _found(kinds: tuple[str, ...], text: str, *langs: str) -> set[str]:
    text = text.lower()
    return {kind for kind, pattern in _patterns(kinds, langs) if pattern.search(text)}


def covers(source: Source) -> bool:
    """Whether the source's language has lists, so that a word's absence can be told."""
    return source_lang(source) in _languages()


def source_lang(source: Source) -> str:
    return source.setting.source_lang or langid.detect(source.text)


@cache
def _languages() -> dict[str, dict[str, str]]:
    import tomllib

    languages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return languages | dict.fromkeys(("nb", "nn", "no"), languages["da"])


@cache
def _patterns(kinds: tuple[str, ...], langs: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, _pattern(kind, lang)) for lang in set(langs) for kind in kinds]


@cache
def _pattern(kind: str, lang: str) -> re.Pattern[str]:
    words = _languages().get(lang, {}).get(kind, _NOTHING)
    # A search skips ahead only if the pattern starts with letters, so look back for the edge.
    return re.compile(_EDGE.sub(lambda m: rf"{m[1]}(?<!\w.)" if m[1] else r"\b", words))
