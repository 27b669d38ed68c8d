"""A name of the source replaced by another, where a rival that says much the same has kept it."""

from selector.checks import prose, tongues
from selector.checks.case import Case, Setting

_RARE = 3.3  # In the frequency tables' unit: one word in 16,000.
_MOST_NAMES = 3  # Words. More are a title or a list that was translated.


def fails(case: Case) -> bool:
    if not case.own_capitals or case.agreement < 0.35 or case.unshared > 25:
        return False
    return any(
        abs(rival.tokens - case.tokens) < 3 and rival.agreement > 0.45 and _replaces(case, rival)
        for rival in case.rivals
    )


def _replaces(case: Case, rival: Case) -> bool:
    own, theirs = set(case.text.split()), set(rival.text.split())
    if sum(not word[0].isupper() for word in own ^ theirs) > 2:
        return False
    source, setting = case.source, case.source.setting
    own, theirs = set(prose.words(case.text)), set(prose.words(rival.text))
    given = prose.words(source.text)[1:]
    names = [word for word in given if word.istitle() and len(word) > 2 and word not in own]
    added = [word for word in own - theirs - set(given) if word.istitle()]
    if not 0 < len(added) <= _MOST_NAMES or not 0 < len(names) <= _MOST_NAMES:
        return False
    spelling = prose.spelling(" ".join(word for word in own if word.istitle()))
    names = [word for word in names if prose.share(prose.spelling(word), spelling) < 0.3]
    rivals_spelling = prose.spelling(" ".join(word for word in theirs - own if word.istitle()))
    kept = [word for word in names if prose.share(prose.spelling(word), rivals_spelling) > 0.28]
    return bool(kept) and _are_names(kept, added, theirs, setting)


def _are_names(kept: list[str], added: list[str], theirs: set[str], setting: Setting) -> bool:
    """The rival may instead have copied a word that it did not know, such as Tyskland."""
    # German gives every noun a capital.
    is_clear = setting.target_lang != "de"
    if is_clear and (kept[0] not in theirs or (len(set(kept)) > 1 and setting.source_lang != "de")):
        return True
    at_home = tongues.commonness(kept, setting.source_lang)
    abroad = tongues.commonness(kept + added, setting.target_lang)
    if not at_home or not abroad:
        return False
    # A name is known in the target too. And its true translation is no commoner than it is itself.
    pairs = zip(at_home, abroad, strict=False)
    is_known = any(0 < there > here - (1.2 if here < _RARE else 0.6) for here, there in pairs)
    return is_known or (len(added) == 1 and 0 < max(at_home) < abroad[-1] - 0.2)
