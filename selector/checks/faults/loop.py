"""Characters, words or phrases that repeat, where the source does not repeat them."""

from selector.checks import surface
from selector.checks.case import Case
from selector.checks.counts import Count, Counts
from selector.checks.patterns import lazy

_VARIED = 2.2  # A real word uses each of its letters at most this often, on average.
_RUN = lazy(r"(.{1,40}?)\1{2,}+")
_SIGNS = lazy(r"([^\w\s] ?)\1{3,}+")


def suspect(c: Counts) -> Count:
    # A loop within a word makes the text longer, or unlike its rivals.
    is_odd = (c.size > 1.3 * c.source_size) | (c.size > 1.15 * c.shortest) | (c.agreement < 0.3)
    return _is_repetitive(c) | ((c.long_words > 0) & is_odd)


def fails(case: Case) -> bool:
    source = case.source
    if not _is_repetitive(case) and not any(map(_is_looping_word, case.text.split())):
        return False
    own, theirs = surface.words(case.text.lower()), surface.words(source.text.lower())
    run = _longest_run(case.text, own, syllable=0.4)
    if run > 1.5 * _longest_run(source.text, theirs, syllable=1):
        # Some languages say "very, very, very" for what the source says otherwise.
        return run > 3 or case.size > 1.2 * source.size or run > 2 + len(theirs) - len(set(theirs))
    # A one-word label said twice.
    if len(own) == 2 and len(theirs) == 1 and own[0] == own[1] and " " in case.text:
        return len(own[0]) > 3 and any(rival.tokens == 1 for rival in case.rivals)
    # Longer phrases, or phrases with something between them.
    # The share of it that repeats must exceed the source's, and by more if it is no longer for it.
    excess = _repeated(own) - 1.5 * _repeated(theirs)
    usual = max(source.size, min((rival.size for rival in case.rivals), default=0))
    if case.size <= 1.25 * usual:
        return excess > 0.4 and len(own) > 10
    # A source without spaces says in a few characters what takes a phrase to repeat.
    return excess > (0.4 if len(own) <= 15 or source.is_cjk else 0.2)


def _is_repetitive(c: Counts) -> Count:
    is_swollen_label = (c.size > 1.5 * c.source_size) & (c.tokens < 8)
    return (c.echoes > 1) | (c.repeats > 0.3 * c.tokens + 1.5 * c.source_repeats) | is_swollen_label


def _is_looping_word(word: str) -> bool:
    return len(word) > 14 and len(word) > _VARIED * len(set(word))


def _longest_run(text: str, words: list[str], syllable: float) -> float:
    """How often something stands in a row, if that is at least three times.

    A letter or a syllable counts as `syllable` of a word, and a sign as a quarter.
    """
    runs = [0.0]
    for match in _RUN().finditer(" ".join(words) + " "):
        unit, times = match[1], len(match[0]) / len(match[1])
        if any(map(str.isalpha, unit)):
            times += len(unit) > 10  # A phrase is seldom said three times on purpose.
            runs.append(times if surface.size(unit) > 3 or times > 9 else times * syllable)
    runs += [len(m[0]) / 4 for m in _SIGNS().finditer(text)]
    return max(runs) if max(runs) >= 3 else 0


def _repeated(words: list[str]) -> float:
    """The share of the text, by size, that repeats a phrase from earlier on."""
    order = 2 if len(words) < 10 else 3
    if words and sum(map(len, words)) < 1.5 * len(words):  # Characters, not words.
        order += 1
    seen, again = set(), set[int]()
    for at in range(len(words) - order + 1):
        if (phrase := tuple(words[at : at + order])) in seen:
            again.update(range(at, at + order))
        seen.add(phrase)
    return sum(len(words[at]) for at in again) / (sum(map(len, words)) or 1)
