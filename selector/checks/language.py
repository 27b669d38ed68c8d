"""Another language than the target. CLD2 names it, and word frequencies must agree."""

from selector.checks import prose, tongues
from selector.checks.case import Case
from selector.checks.untranslated import needs_translating

_SURE_SIZE = 40  # In Latin letters. Below this, CLD2 alone is not believed.
_LEAST_SIZE = 3


def fails(case: Case) -> bool:
    source = case.source
    target = source.setting.target_lang
    if target and not case.text.isascii() and _has_foreign_letters(case):
        return True
    if case.agreement > 0.4 and (not target or case.common > 0.2 * case.tokens):
        return False
    if not target:
        return _stays_in_source_language(case)
    if tongues.same(whole := tongues.detect(case.text, guess=True), target):
        return False

    # Copied words are names or unknown words, and tell nothing of the engine's language.
    copied = set(prose.words(source.text[:4000].lower()))
    text = prose.without_code(case.text[:2000])
    words = prose.words(text)
    own = [word for word in words if word.lower() not in copied and not word.isdigit()]
    gap = " " if 3 * text.count(" ") >= len(words) - 1 else ""
    text = gap.join(own)
    if prose.size(text) < _LEAST_SIZE:
        return False
    if len(own) < len(words) * 0.7 and whole == source.setting.source_lang:  # Only reworded?
        is_foreign = (tongues.lead(own, whole, target) or 0) > 0.8
        return is_foreign and needs_translating(case.text, source.setting, contested=False)
    if len(own) < len(words) / 2:
        return False
    if text.isascii() and sum(map(str.islower, own)) > 2 and tongues.shuns_latin(target):
        return True
    found = tongues.detect(text, guess=True)
    if not found or tongues.same(found, target):
        return False
    is_sure = prose.size(text) >= _SURE_SIZE and tongues.detect(text) == found
    lead = tongues.lead(own, found, target)
    if lead is None:
        expected = found in ("en", source.setting.source_lang)
        if not tongues.is_detectable(target):  # CLD2 would name a neighbour.
            return is_sure and expected
        if tongues.detect(text, target, guess=True) != found:
            return False
        known = tongues.commonness(own, target) or [0]
        return (is_sure or (expected and len(own) > 2)) and sum(known) / len(known) < 1.5
    if {found, target} == {"zh", "ja"}:  # A Japanese heading may have no kana.
        return len(own) >= 4 and lead > 0.8
    if all(word[0].isupper() for word in own) and len(own) < 4 and text.isascii():
        return False  # Perhaps a name, in its international spelling.
    return lead > (0.4 if is_sure else 0.8 if len(own) > 2 else 1.8)


def _has_foreign_letters(case: Case) -> bool:
    pattern = tongues.foreign_letters(case.source.setting.target_lang)
    if not pattern or not pattern.search(case.text):
        return False
    # Words that the source has in such a script may stay.
    return not pattern.search(case.source.text)


def _stays_in_source_language(case: Case) -> bool:
    """The target is unknown, but a rival shows that it is not the source's language."""
    source = case.source
    if min(case.size, source.size) < 20 or prose.letters(case.text) == prose.letters(source.text):
        return False
    lang = source.setting.source_lang or tongues.detect(source.text)
    if not lang or not tongues.same(tongues.detect(case.text), lang):
        return False
    found = [tongues.detect(rival.text) for rival in case.rivals]
    return bool(found) and all(each and not tongues.same(each, lang) for each in found)
