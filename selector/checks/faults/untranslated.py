"""The source handed back. Names, commands and text in the target language are rightly copied."""

import re

from selector.checks import langid, surface
from selector.checks.case import Case, Setting
from selector.checks.counts import Count, Counts
from selector.checks.patterns import lazy

_TOOLS = (
    "sudo|git|npm|npx|yarn|pip3?|apt|apt-get|brew|docker|kubectl|curl|wget|ssh|cd|ls|rm|mv|cp"
    "|mkdir|chmod|chown|grep|python3?|cargo|systemctl|conda|echo"
)
_COMMAND = lazy(
    rf"^(?:[$>\#]\ )?(?:{_TOOLS})\ [^,]*[^.!?]$"
    r"""
    |^[a-z$./~]\S*+(?:\ \S++){0,3}?\ (?:--?[a-z]|[~.]{0,2}/\w|\|\ |&&)  # Options, paths and pipes
    |^(?:SELECT|INSERT|UPDATE|DELETE|CREATE)\ .{0,200}\b(?:FROM|INTO|SET|TABLE)\ \S*[a-z]
    |\w\(\)|\w\(\w{3,}\)$|\);$|\ [=!+:]?=\   # Code
    |^import\ [a-z_.]+(?:\ as\ \w+)?$|^from\ \S+\ import\ """,
    re.VERBOSE,
)
_IDENTIFIER = lazy(r"\w[_./\\]\w|[a-z][A-Z]|[#$]\w", re.ASCII)
_SAMPLE = 2000  # Characters.
_FOREIGN = 0.3  # A log ratio: the words are twice as frequent in another language.
_ORDINARY = 2.2  # A frequency: one word in 200,000.


def suspect(c: Counts) -> Count:
    # Other spacing can disguise a word or two of a copy.
    return (c.copied_share > 0.5) & ((1 - c.copied_share) * c.size < 15)


def fails(case: Case) -> bool:
    if not is_copy(case):
        return False
    source = case.source
    contested = any(not is_copy(rival) for rival in case.rivals)
    return needs_translating(source.text, source.setting, contested)


def is_copy(case: Case) -> bool:
    """Case, spacing, punctuation and invisible characters do not hide a copy."""
    return suspect(case) and surface.letters(case.text) == surface.letters(case.source.text)


def needs_translating(text: str, setting: Setting, contested: bool) -> bool:
    """Whether this is prose that the target lacks. `contested`: some engine did translate it."""
    source_lang, target_lang = setting.source_lang, setting.target_lang
    if (source_lang and source_lang == target_lang) or _COMMAND().search(text[:_SAMPLE]):
        return False
    plain = " ".join(
        w for w in surface.without_code(text[:_SAMPLE]).split() if not _IDENTIFIER().search(w)
    )
    words = [word for word in surface.words(plain) if not word.isdigit()]
    lower = [word for word in words if not word[0].isupper()]
    if not words:
        return False
    if contested and langid.is_in_foreign_script(words, target_lang):
        return True

    # The tables of these three languages do not hold words as they are written.
    has_words = source_lang not in ("zh", "ja", "ko")
    ratio = langid.log_ratio(lower or words, source_lang, target_lang) if has_words else None
    if _is_sentence(text, len(words), len(lower), source_lang):
        return _is_foreign_sentence(words, ratio, setting, contested)
    if ratio is None or (plain.isupper() and len(plain) < 6):  # Perhaps an acronym.
        return False
    # A label or a heading counts if all its words are ordinary ones that the target lacks.
    if min(langid.frequencies(words, source_lang)) <= _ORDINARY:
        return False
    if len(words) > 1 and not lower:  # Perhaps a name, unless each word is foreign to the target.
        ratios = [langid.log_ratio([word], source_lang, target_lang) or 0 for word in words]
        return contested and (min(ratios) > 1 or (len(words) > 5 and ratio > 0.9))
    return (contested or len(lower) > 2) and ratio > (1.2 if len(words) == 1 else 0.6)


def _is_sentence(text: str, words: int, lower: int, lang: str) -> bool:
    """Rather than a label or a name, by its stop and by how many words are in lower case."""
    if surface.ending(text):
        return words >= 3 and lower >= words / 3
    return words >= 4 and lower >= max(3 if lang == "de" else 4, 0.4 * words)


def _is_foreign_sentence(
    words: list[str], ratio: float | None, setting: Setting, contested: bool
) -> bool:
    """`ratio` is the words' `log_ratio` between the source's language and the target."""
    if "ipsum" in words:  # Filler text.
        return False
    if ratio is not None and ratio > _FOREIGN:
        return max(langid.frequencies(words, setting.source_lang)) > langid.INDEXED
    found, share = langid.guess(words)
    if share < 0.5:  # No bundled language fits, but the source's may lack a table.
        return ratio is None
    if langid.same(found, setting.target_lang):
        return False
    # A phrase in a third language may be a motto or a quotation.
    is_expected = not setting.source_lang or langid.same(found, setting.source_lang)
    is_clear = (langid.log_ratio(words, found, setting.target_lang) or 1) > _FOREIGN
    return is_clear and (is_expected or (contested and len(words) > 4))
