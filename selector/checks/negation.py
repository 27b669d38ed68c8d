"""A lost "not": the source and a rival deny what this text, in the rival's own words, asserts."""

from selector.checks import prose, tongues, vocabulary
from selector.checks.case import Case

_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "des", "non", "mis", "o", "ó")


def fails(case: Case) -> bool:
    if case.agreement < 0.4 or case.unshared > 14:
        return False
    source = case.source
    rivals = [r for r in source.cases if r.size >= case.size and r.text != case.text]
    if not rivals or not vocabulary.has("negation", source.text, vocabulary.source_lang(source)):
        return False
    lang = source.setting.target_lang or tongues.detect(case.text, guess=True)
    if vocabulary.has("negation", case.text, lang):
        return False
    return any(
        rival.is_yardstick
        and vocabulary.has("negation", rival.text, lang)
        and _adds_nothing(case.text, rival.text)
        for rival in rivals
    )


def _adds_nothing(text: str, rival: str) -> bool:
    """Whether the text has no word of its own that might deny, as "impossible" or "fails" do."""
    theirs = set(prose.words(rival.lower()))
    stems = {word[:4] for word in theirs}
    own = [word for word in prose.words(text.lower()) if word not in theirs and word not in rival]
    new = [word for word in own if word[:4] not in stems or word.endswith(("less", "los"))]
    return len(new) < 3 and all(len(w) < 4 and not w.startswith(_NEGATIVE_PREFIXES) for w in new)
