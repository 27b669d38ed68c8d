"""Language tags as people and tools write them: `EN`, `en_gb`, `eng` and `zh-hant`."""

from collections.abc import Iterable
from functools import lru_cache

from selector.errors import UsageError

# With these tables the usual codes need no langcodes, a slow import.
_COMMON = frozenset(
    "ar bg bn ca cs da de el en es et fa fi fr he hi hr hu id is it ja ko lt lv ms nb nl pl pt ro "  # noqa: SIM905
    "ru sk sl sr sv ta th tr uk ur vi zh".split()
)
# Old or second names.
_ALIASES = {"no": "nb", "iw": "he", "in": "id", "ji": "yi", "jw": "jv", "mo": "ro", "tl": "fil"}
_ALIASES |= {"sh": "sr-Latn", "zh-chs": "zh-Hans", "zh-cht": "zh-Hant"}


def normalise(tag: str) -> str:
    """The standard spelling, with its variety: `swe` is `sv`, and `pt_br` is `pt-BR`."""
    if standard := _standard(tag):
        return standard
    from langcodes import Language, tag_is_valid

    advice = "Give one such as en, sv, pt-BR or zh-Hant."
    if len(tag) == 2 and tag_is_valid(f"und-{tag}"):
        advice = (
            f"It is a country's: did you mean {Language.get(f'und-{tag}').maximize().language}?"
        )
    raise UsageError(f"{tag!r} is not a language code. {advice}")


def language(tag: str) -> str:
    """The language without its variety: `pt` for `pt-BR`, and `zh` for `cmn`."""
    return (_standard(tag) or tag).partition("-")[0]


@lru_cache(maxsize=1024)
def agree(a: str | None, b: str | None) -> bool:
    """Tell whether both tags name one language, and not two different varieties of it.

    `pt` agrees with `pt-BR`, and `pt-PT` does not. All regions of English agree, since memories
    mix `en-GB` and `en-US` freely. A missing tag agrees with nothing.
    """
    if not a or not b:
        return False
    one, other = _standard(a), _standard(b)
    if not one or not other:
        return a.lower() == b.lower()
    if language(one) != language(other):
        return False
    if one == other or language(one) in (one, other):
        return True
    from langcodes import Language

    first, second = Language.get(one), Language.get(other)
    if first.maximize().script != second.maximize().script:  # A region implies its script.
        return False
    regions = {first.territory, second.territory} - {None}
    # The distance is 1 between a region and a group that contains it: es-MX and es-419.
    close = min(first.distance(second), second.distance(first)) <= 1
    return len(regions) < 2 or close or language(one) == "en"


def conflict(a: str | None, b: str | None) -> bool:
    """Tell whether both tags are given and do not agree."""
    return bool(a and b) and not agree(a, b)


def closest(tags: Iterable[str], wanted: str | None) -> list[str]:
    """The tags that are a spelling of `wanted`, or else those that agree with it."""
    agreeing = [tag for tag in tags if agree(tag, wanted)]
    return [tag for tag in agreeing if _standard(tag) == _standard(wanted)] or agreeing


@lru_cache(maxsize=1024)
def _standard(tag: str) -> str | None:
    """The standard spelling, or None for what is no tag, such as `English` or `en_text`."""
    tag = tag.strip().lower().replace("_", "-")
    if tag in _ALIASES or tag in _COMMON:
        return _ALIASES.get(tag, tag)
    from langcodes import standardize_tag, tag_is_valid

    if not tag_is_valid(tag):
        return None
    code, dash, variety = standardize_tag(tag, macro=True).partition("-")
    return _ALIASES.get(code, code) + dash + variety
