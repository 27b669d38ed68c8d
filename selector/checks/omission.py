"""A dropped sentence, or a text that breaks off."""

from collections import Counter

from selector.checks import prose
from selector.checks.case import Case

_LEAST_SENTENCE = 10  # In Latin letters.


def fails(case: Case) -> bool:
    source = case.source
    if case.size > 1.15 * source.size:
        return False
    if case.size < 0.3 * source.size - 8:
        return True
    for rival in source.cases:
        if case.size < 0.94 * rival.size and rival.is_yardstick and _falls_short(case, rival):
            return True
    return case.size < 0.45 * source.size - 8 and _count(case.text) < _count(source.text)


def _falls_short(case: Case, rival: Case) -> bool:
    source = case.source
    # A rival that is far longer than the source is no measure.
    kept = case.size / min(rival.size, 1.3 * source.size + 1)
    if kept < 0.8 and case.size < 0.9 * source.size:
        if not any(map(str.isalnum, case.text)):
            return any(map(str.isalnum, source.text))
        breaks_off = (
            prose.ending(source.text) and prose.ending(rival.text) and not prose.ending(case.text)
        )
        if breaks_off and rival.size - case.size > 10 and (kept < 0.6 or _lacks_end(case, rival)):
            return True
        is_cut = case.agreement > 0.85 and kept < 0.65 and case.size < 0.65 * source.size
        if is_cut and rival.size - case.size > 20 and source.size == len(source.text):
            return True
        # Terse translations of Chinese are often liked, so there the bar is lower.
        least = 0.6 if source.size == len(source.text) else 0.42
        if kept < 0.55 and case.size < least * source.size and rival.size - case.size > 25:
            return True
    if case.breaks >= max(source.breaks, rival.breaks) or (wanted := _count(source.text)) < 2:
        return False
    theirs = prose.sentences(rival.text)
    if _count(case.text) >= min(wanted, len(theirs)):
        return False
    # Engines also join sentences, so one of the rival's must be missing, and its length too.
    own, gap = prose.grams(case.text), rival.size - case.size
    each = [prose.grams(sentence) for sentence in theirs]
    counts = Counter(gram for grams in each for gram in grams)
    return any(
        _LEAST_SENTENCE <= prose.size(sentence) < gap / 0.6
        and prose.share({gram for gram in grams if counts[gram] == 1}, own) < 0.3
        for sentence, grams in zip(theirs, each, strict=True)
    )


def _lacks_end(case: Case, rival: Case) -> bool:
    cut = int(len(rival.text) * case.size / rival.size)
    end = prose.grams(rival.text[cut:]) - prose.grams(rival.text[:cut])
    return prose.share(end, prose.grams(case.text)) < 0.3


def _count(text: str) -> int:
    return len(prose.sentences(text))
