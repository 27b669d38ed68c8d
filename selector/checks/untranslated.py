"""The source handed back. Names, commands and text in the target language are rightly copied."""

import re

from selector.checks import prose, tongues
from selector.checks.case import Case, Setting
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
_ORDINARY = 2.2  # In the frequency tables' unit: one word in 200,000.


def fails(case: Case) -> bool:
    if not is_copy(case):
        return False
    source = case.source
    contested = any(not is_copy(rival) for rival in case.rivals)
    return needs_translating(source.text, source.setting, contested)


def is_copy(case: Case) -> bool:
    """Case, spacing, punctuation and invisible characters do not hide a copy."""
    return case.kept > 0.5 and prose.letters(case.text) == prose.letters(case.source.text)


def needs_translating(text: str, setting: Setting, contested: bool) -> bool:
    """Whether this is prose that the target lacks. `contested`: some engine did translate it."""
    source_lang, target_lang = setting.source_lang, setting.target_lang
    if (source_lang and source_lang == target_lang) or _COMMAND().search(text[:2000]):
        return False
    plain = " ".join(
        w for w in prose.without_code(text[:2000]).split() if not _IDENTIFIER().search(w)
    )
    if plain.isupper() and plain.count(" ") > 2:
        plain = plain.lower()
    words = [word for word in prose.words(plain) if not word.isdigit()]
    lower = [word for word in words if not word[0].isupper()]
    if not words:
        return False
    if prose.ending(text):
        is_sentence = len(words) >= 3 and len(lower) >= len(words) / 3
    else:
        is_sentence = len(lower) >= max(4, len(words) / 2)

    # The tables of these three languages do not hold words as they are written.
    has_words = source_lang not in ("zh", "ja", "ko")
    lead = tongues.lead(lower or words, source_lang, target_lang) if has_words else None
    common = tongues.commonness(words, source_lang) or []
    if is_sentence:
        if (found := tongues.detect(plain)) == "la":  # As CLD2 calls filler text.
            return source_lang == "la"
        if lead is not None and lead > 0.3 and max(common) > _ORDINARY + 0.5:
            return True
        if not found:
            return lead is None
        is_expected = not source_lang or tongues.same(found, source_lang)
        return not tongues.same(found, target_lang) and (is_expected or contested)
    if lead is None:
        return False
    # A label or a heading counts if all its words are ordinary ones that the target lacks.
    if min(common) <= _ORDINARY or (plain.isupper() and len(plain) < 6):
        return False
    if len(words) > 1 and not lower:  # Perhaps a name, unless each word is foreign to the target.
        leads = [tongues.lead([word], source_lang, target_lang) or 0 for word in words]
        return contested and (min(leads) > 1 or (len(words) > 5 and lead > 0.9))
    return (contested or len(lower) > 2) and lead > (1.2 if len(words) == 1 else 0.6)
