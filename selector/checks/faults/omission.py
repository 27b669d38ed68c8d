"""A dropped sentence, or a text that breaks off."""

from collections import Counter

from selector.checks import surface
from selector.checks.case import Case
from selector.checks.counts import Count, Counts

_SHORTER = 0.94  # Times a rival's size. A text that is not this short lacks no sentence of it.
_LEAST_SENTENCE = 10  # In Latin letters, as are all sizes here.


def suspect(c: Counts) -> Count:
    is_short = (c.size < 0.8 * c.longest) & (c.size < 0.9 * c.source_size)
    may_lack_sentence = (c.source_stops > 0) & (c.size < _SHORTER * c.longest)
    return (c.size < 0.45 * c.source_size) | is_short | may_lack_sentence


def fails(case: Case) -> bool:
    source = case.source
    if case.size > 1.15 * source.size:
        return False
    # So short that no rival is needed to tell.
    if case.size < 0.3 * source.size - 8:
        return True
    if case.size < 0.45 * source.size - 8 and _count(case.text) < _count(source.text):
        return True
    longer = [rival for rival in case.rivals if case.size < _SHORTER * rival.size]
    return any(_is_cut(case, rival) or _lacks_sentence(case, rival) for rival in longer)


def _is_cut(case: Case, rival: Case) -> bool:
    """Whether the text breaks off, or is far shorter than both the source and the rival."""
    source, gap = case.source, rival.size - case.size
    # A rival that is far longer than the source is no measure.
    of_rival = case.size / min(rival.size, 1.3 * source.size + 1)
    if of_rival >= 0.8 or (of_source := case.size / source.size) >= 0.9:
        return False
    if not any(map(str.isalnum, case.text)):  # Only punctuation is left.
        return any(map(str.isalnum, source.text))
    is_closed = bool(surface.ending(case.text))
    breaks_off = not is_closed and surface.ending(source.text) and surface.ending(rival.text)
    if breaks_off and gap > 10 and (of_rival < 0.6 or _lacks_end(case, rival)):
        return True
    # A short sentence may just be terse, unless it is the start of the rival.
    if gap <= 20 or (gap <= 30 and is_closed and not _lacks_end(case, rival)):
        return False
    if source.is_cjk:  # Readers often like a terse translation of Chinese.
        return of_rival < 0.55 and of_source < 0.42
    if case.agreement > 0.85:  # It is a part of the rival, and no other wording.
        return max(of_rival, of_source) < 0.65
    return of_rival < 0.55 and of_source < 0.6 and gap > 25


def _lacks_sentence(case: Case, rival: Case) -> bool:
    if case.breaks >= max(case.source_breaks, rival.breaks):
        return False
    if (wanted := _count(case.source.text)) < 2:
        return False
    theirs = surface.sentences(rival.text)
    if _count(case.text) >= min(wanted, len(theirs)):
        return False
    # Engines also join sentences, so one of the rival's must be missing, and its length too.
    own, gap = surface.trigrams(case.text), rival.size - case.size
    each = [surface.trigrams(sentence) for sentence in theirs]
    counts = Counter(gram for grams in each for gram in grams)
    return any(
        _LEAST_SENTENCE <= surface.size(sentence) < gap / 0.6
        and surface.share({gram for gram in grams if counts[gram] == 1}, own) < 0.3
        for sentence, grams in zip(theirs, each, strict=True)
    )


def _lacks_end(case: Case, rival: Case) -> bool:
    """Whether the text has little of what the rival says beyond the text's own length."""
    cut = int(len(rival.text) * case.size / rival.size)
    end = surface.trigrams(rival.text[cut:]) - surface.trigrams(rival.text[:cut])
    return surface.share(end, surface.trigrams(case.text)) < 0.3


def _count(text: str) -> int:
    return len(surface.sentences(text))
