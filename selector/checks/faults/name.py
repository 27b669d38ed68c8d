"""A name of the source replaced by another, where a rival that says much the same has kept it."""

from selector.checks import langid, surface
from selector.checks.case import Case, Setting
from selector.checks.counts import Count, Counts

_RARE = 3.3  # A frequency: one word in 16,000.
_MOST_NAMES = 3  # Words. More are a title or a list that was translated.


def suspect(c: Counts) -> Count:
    is_near_rival = (c.agreement >= 0.35) & (c.unshared <= 25)  # All but a few words.
    return is_near_rival & (c.own_capitals > 0)


def fails(case: Case) -> bool:
    return any(
        abs(rival.tokens - case.tokens) < 3 and rival.agreement > 0.45 and _replaces(case, rival)
        for rival in case.rivals
    )


def _replaces(case: Case, rival: Case) -> bool:
    own, theirs = set(case.text.split()), set(rival.text.split())
    # The two must differ in little but capitalised words.
    if sum(not word[0].isupper() for word in own ^ theirs) > 2:
        return False
    source, setting = case.source, case.source.setting
    own, theirs = set(surface.words(case.text)), set(surface.words(rival.text))
    given = surface.words(source.text)[1:]
    names = [word for word in given if word.istitle() and len(word) > 2 and word not in own]
    added = [word for word in own - theirs - set(given) if word.istitle()]
    if not 0 < len(added) <= _MOST_NAMES or not 0 < len(names) <= _MOST_NAMES:
        return False
    # A name may be inflected or transliterated, so compare spellings.
    spelling = surface.spelling(" ".join(word for word in own if word.istitle()))
    names = [word for word in names if surface.share(surface.spelling(word), spelling) < 0.3]
    rivals_spelling = surface.spelling(" ".join(word for word in theirs - own if word.istitle()))
    kept = [word for word in names if surface.share(surface.spelling(word), rivals_spelling) > 0.28]
    return bool(kept) and _are_names(kept, added, theirs, setting)


def _are_names(kept: list[str], added: list[str], theirs: set[str], setting: Setting) -> bool:
    """The rival may instead have copied a word that it did not know, such as Tyskland."""
    # German gives every noun a capital.
    is_clear = setting.target_lang != "de"
    if is_clear and (kept[0] not in theirs or (len(set(kept)) > 1 and setting.source_lang != "de")):
        return True
    in_source = langid.frequencies(kept, setting.source_lang)
    in_target = langid.frequencies(kept + added, setting.target_lang)
    if not in_source or not in_target:
        return False
    # Engines swap a little-known name for a famous one. A true translation is no commoner.
    if len(added) == 1 and in_target[-1] > max(_RARE, max(in_source) + 0.2) and any(in_source):
        return True
    # A name is about as frequent in the target language as in the source's.
    return any(
        target > max(0, source - (1.2 if source < _RARE else 0.6))
        for source, target in zip(in_source, in_target, strict=False)
    )
