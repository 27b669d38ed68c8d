"""A sentence or a long stretch of the source left as it was, amid translated text."""

from itertools import groupby, pairwise

from selector.checks import surface
from selector.checks.case import Case
from selector.checks.counts import FOREIGN, Count, Counts
from selector.checks.faults.untranslated import is_copy, needs_translating
from selector.checks.patterns import lazy

_QUOTED = lazy(r"""["“„«「『(（][^"“”„«»「」『』()（）]{1,300}["”“»」』)）]""")
_STRETCH = 5  # Words. Engines that copy the words they do not know copy fewer in a row.
_MOST_TRIED = 8


def suspect(c: Counts) -> Count:
    may_be_sentence = (c.copied_bigrams >= 1) & (c.source_stops > 0)
    may_be_stretch = (c.copied_bigrams >= 2) & (c.copied_share > 0.25)
    return may_be_sentence | may_be_stretch | (c.copied_bigrams >= 3)


def fails(case: Case) -> bool:
    source = case.source
    if is_copy(case) or "chatter" in case.faults:  # Talk may quote the source.
        return False
    parts = surface.sentences(source.text)
    # Titles and quotations are often left in their own language.
    text = _QUOTED().sub(" ", surface.without_code(case.text))
    own = {surface.letters(part) for part in surface.sentences(text)}
    copies = [p for p in parts if surface.letters(p) in own and len(surface.words(p)) > 1]
    for part in (copies + _stretches(text, case))[:_MOST_TRIED]:
        letters = surface.letters(part)
        contested = any(letters not in surface.letters(rival.text) for rival in case.rivals)
        if needs_translating(part, source.setting, contested):
            return True
    return False


def _stretches(text: str, case: Case) -> list[str]:
    """Long runs of words that follow each other as in the source, and are not just names."""
    bigrams = set(pairwise(surface.words(case.source.text)))
    least = _STRETCH - bool(case.flags & FOREIGN)  # Another script stands out more.
    # German gives every noun a capital.
    least_lower = 3 if case.source.setting.source_lang == "de" else 4
    found = []
    for copied, group in groupby(pairwise(surface.words(text)), bigrams.__contains__):
        if not copied:
            continue
        pairs = list(group)
        run = [pairs[0][0], *(word for _, word in pairs)]
        lower = [word for word in run if not word[0].isupper() and not word[0].isdigit()]
        if len(run) >= least and len(lower) >= least_lower:
            found.append(" ".join(run))
    return found
