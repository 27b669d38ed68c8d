"""Language tags as people and tools write them: `EN`, `en_gb`, `eng` and `zh-hant`."""

from functools import lru_cache

from selector.errors import UsageError


@lru_cache(maxsize=1024)
def normalise(tag: str) -> str:
    """The standard spelling, with its variety: `swe` is `sv`, and `pt_br` is `pt-BR`."""
    from langcodes import standardize_tag  # Slow to import.

    try:
        return standardize_tag(tag.strip())
    except ValueError:
        raise UsageError(f"expected a language code such as sv, not {tag!r}") from None


def language(tag: str) -> str:
    """The language of a normalised tag, without its variety."""
    return tag.partition("-")[0]
