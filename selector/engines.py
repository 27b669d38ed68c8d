"""The names that engines may have."""

import re
from collections.abc import Sequence

from selector.errors import UsageError

MOST_ENGINES = 16
_COLUMNS = {"source", "reference", "target", "post_edit", "edited_from", "propensity", "document"}
_ARGUMENTS = {"model", "unknowns", "signals"}  # Of `choose`, where engines are keywords too.


def split_names(text: str) -> tuple[str, ...]:
    """The names in `a, b`."""
    return tuple(name for each in text.split(",") if (name := each.strip()))


def plain_name(name: str) -> str:
    """Without its case and punctuation: `Post-edit ` and `post_edit` are one name."""
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


def engine_named(name: str, engines: Sequence[str]) -> str | None:
    """The engine that a file calls `name`."""
    if name in engines:
        return name
    return next((engine for engine in engines if plain_name(engine) == plain_name(name)), None)


def check_engines(engines: Sequence[str], fewest: int = 2) -> None:
    names = {engine.lower() for engine in engines}
    if not fewest <= len(engines) == len(names) <= MOST_ENGINES:
        raise UsageError(f"--engines takes {fewest} to {MOST_ENGINES} different names, such as a,b")
    if not all(engine and engine.isprintable() for engine in engines):
        raise UsageError(f"--engines takes printable names, not {engines}")
    if taken := names & (_COLUMNS | _ARGUMENTS):
        raise UsageError(f"an engine cannot be called {min(taken)!r}; rename its column")
