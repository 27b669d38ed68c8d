"""Another language than the target, by the script or by how frequent the words are in each."""

from selector.checks import langid, surface
from selector.checks.case import Case
from selector.checks.counts import FOREIGN, WIDE, Count, Counts
from selector.checks.faults.untranslated import needs_translating

_SAMPLE = 600  # Characters.
_MOSTLY = 0.6  # A share of the words.
_LEAST_WORDS = 4  # To call a language foreign without the frequencies of both it and the target.


def suspect(c: Counts) -> Count:
    # Neighbouring languages share many short words, and Chinese and Japanese many characters.
    is_brief = (c.tokens < 10) | (c.flags & WIDE > 0)
    is_apart = (c.agreement < 0.2) | (is_brief & (c.agreement < 0.5) & (c.rare_words > 0))
    is_odd = (c.rare_words > 0.3 * c.tokens) | (c.copied_share > 0.7)
    may_be_foreign = (
        (c.target_lead <= 0) | (c.rare_words > _MOSTLY * c.tokens) | (c.flags & WIDE > 0)
    )
    return ((is_apart | is_odd) & may_be_foreign) | (c.flags & FOREIGN > 0)


def fails(case: Case) -> bool:
    source, setting = case.source, case.source.setting
    if not (target := setting.target_lang):
        return _stays_in_source_language(case)
    if case.flags & FOREIGN and not case.source_flags & FOREIGN:
        return True
    # Copied words are names or unknown words, and tell nothing of the engine's language.
    words = _words(case.text)
    copied = set(surface.words(source.text[: 2 * _SAMPLE].lower()))
    own = [word for word in words if word.lower() not in copied]
    if surface.size("".join(own)) < 3:
        return False
    if len(own) < 0.7 * len(words) and _is_source_reworded(case, own):
        return True
    if len(own) < 0.5 * len(words):  # Too little of it is the engine's own to judge by.
        return False
    lower = [word for word in own if not word[0].isupper()]
    if len(lower) > 2 and "".join(own).isascii() and langid.is_non_latin(target):  # Romanised.
        return True
    if _may_be_name(case, own, lower):
        return False

    own = list(dict.fromkeys(word.lower() for word in own))
    found, share = langid.guess(own)
    if not langid.same(found, target) and _is_commoner(own, found, share, case):
        return True
    # A language without a table shows only in words that the target lacks, where a rival has few.
    short = [word for word in lower if len(word) <= 10]  # Tables lack most compounds too.
    return (
        case.rare_words > _MOSTLY * case.tokens
        and len(short) >= _LEAST_WORDS
        and _unknown_share(short, target) > _MOSTLY
        and any(
            rival.agreement < 0.3 and _unknown_share(_words(rival.text), target) < 0.1
            for rival in case.rivals
        )
    )


def _may_be_name(case: Case, own: list[str], lower: list[str]) -> bool:
    """A name is no copy if it was transliterated, or given its international spelling."""
    if case.source_flags & FOREIGN and len(own) - len(lower) > 1:
        return all(len(word) < 4 for word in lower)  # Such as "de" and "van".
    return not lower and len(own) < _LEAST_WORDS and case.text.isascii()


def _is_commoner(words: list[str], found: str, share: float, case: Case) -> bool:
    """Whether the words fit the language found so much better that it cannot be chance."""
    setting = case.source.setting
    if (ratio := langid.log_ratio(words, found, setting.target_lang)) is None:
        # The target has no table, so its own words would be taken for a neighbour's.
        others = {langid.detect(rival.text) for rival in case.rivals}
        is_likely = found in ("en", setting.source_lang) or others == {""}
        return is_likely and bool(others - {found}) and share > 0.75 and len(words) > 2
    if {found, setting.target_lang} == {"zh", "ja"} and len(words) < _LEAST_WORDS:
        return False  # A Japanese heading may have no kana.
    return ratio > 0.25 + 2 / len(words)  # The fewer the words, the more chance can do.


def _is_source_reworded(case: Case, own: list[str]) -> bool:
    setting = case.source.setting
    ratio = langid.log_ratio(own, setting.source_lang, setting.target_lang) or 0
    return ratio > 0.8 and needs_translating(case.text, setting, contested=False)


def _stays_in_source_language(case: Case) -> bool:
    """The target is unknown, but the rivals show that it is not the source's language."""
    source = case.source
    if min(case.size, source.size) < 20 or case.agreement > 0.4:
        return False
    lang, own = source.setting.source_lang or langid.detect(source.text), _words(case.text)
    if not langid.same(langid.detect(case.text), lang) or not case.rivals:
        return False
    return surface.letters(case.text) != surface.letters(source.text) and all(
        (langid.log_ratio(own, lang, langid.detect(rival.text)) or 0) > 0.8 for rival in case.rivals
    )


def _words(text: str) -> list[str]:
    return [word for word in surface.words(surface.without_code(text[:_SAMPLE])) if word[0] > "9"]


def _unknown_share(words: list[str], lang: str) -> float:
    return langid.frequencies(words, lang).count(0) / (len(words) or 1)
