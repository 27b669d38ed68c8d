"""A sentence or a long stretch of the source left as it was, amid translated text."""

from itertools import groupby, pairwise

from selector.checks import prose
from selector.checks.case import Case
from selector.checks.patterns import lazy
from selector.checks.untranslated import is_copy, needs_translating

_QUOTED = lazy(r"""["“„«「『(（][^"“”„«»「」『』()（）]{1,300}["”“»」』)）]""")
_STRETCH = 30  # In Latin letters. Engines that copy the words they do not know copy fewer in a row.
_MOST_TRIED = 8


def fails(case: Case) -> bool:
    source = case.source
    if case.copied < (1 if source.breaks > 1 else 4):
        return False
    parts = prose.sentences(source.text)
    if len(parts) < 2 and case.copied < 4:
        return False
    # Titles and quotations are often left in their own language.
    text = _QUOTED().sub(" ", prose.without_code(case.text))
    own = {prose.letters(part) for part in prose.sentences(text)}
    copies = [p for p in parts if len(prose.words(p)) > 1 and prose.letters(p) in own]
    if is_copy(case):
        return False
    for part in (copies + _stretches(text, source.text))[:_MOST_TRIED]:
        letters = prose.letters(part)
        contested = any(letters not in prose.letters(rival.text) for rival in case.rivals)
        if needs_translating(part, source.setting, contested):
            return True
    return False


def _stretches(text: str, source: str) -> list[str]:
    """Long runs of words, mostly in lower case, that follow each other as in the source."""
    theirs, own = prose.words(source), prose.words(text)
    bigrams = set(pairwise(theirs))
    found = []
    for copied, pairs in groupby(pairwise(own), bigrams.__contains__):
        run = [word for _, word in pairs]
        lower = [word for word in run if not word[0].isupper() and not word[0].isdigit()]
        if copied and len(lower) >= 4 and prose.size(" ".join(run)) >= _STRETCH:
            found.append(" ".join(run))
    return found
