"""A lost "not": the source and a rival deny what this text, in the rival's own words, asserts."""

from selector.checks import keywords, langid, surface
from selector.checks.case import Case
from selector.checks.counts import Count, Counts

_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "des", "non", "mis", "o", "ó")


def suspect(c: Counts) -> Count:
    is_near_rival = (c.agreement >= 0.4) & (c.unshared <= 14)  # All but two words or so.
    return is_near_rival & (c.size < c.longest)


def fails(case: Case) -> bool:
    source = case.source
    if not keywords.has("negation", source.text, keywords.source_lang(source)):
        return False
    lang = source.setting.target_lang or langid.detect(case.text)
    if keywords.has("negation", case.text, lang):
        return False
    return any(
        keywords.has("negation", rival.text, lang) and _adds_nothing(case.text, rival.text)
        for rival in case.rivals
        if rival.size > case.size
    )


def _adds_nothing(text: str, rival: str) -> bool:
    """Whether the text has no word of its own that might deny, as "impossible" or "fails" do."""
    theirs = set(surface.words(rival.lower()))
    stems = {word[:4] for word in theirs}
    own = [word for word in surface.words(text.lower()) if word not in theirs and word not in rival]
    new = [word for word in own if word[:4] not in stems or word.endswith(("less", "los"))]
    return len(new) < 3 and all(len(w) < 4 and not w.startswith(_NEGATIVE_PREFIXES) for w in new)
