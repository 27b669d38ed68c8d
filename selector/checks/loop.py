"""Characters, words or phrases that repeat, where the source does not repeat them."""

from selector.checks import prose
from selector.checks.case import Case
from selector.checks.patterns import lazy

_RUN = lazy(r"(.{1,40}?)\1{2,}+")
_SIGNS = lazy(r"([^\w\s] ?)\1{3,}+")


def fails(case: Case) -> bool:
    source = case.source
    is_long = case.size > 1.5 * source.size
    is_repetitive = case.echoes > 1 or case.repeats > 0.3 * case.tokens + 1.5 * source.repeats
    if case.long and not is_repetitive:
        is_repetitive = any(len(w) > 2.2 * len(set(w)) for w in case.text.split() if len(w) > 14)
    if not (is_repetitive or (is_long and case.tokens < 8)):
        return False
    own, theirs = prose.words(case.text.lower()), prose.words(source.text.lower())
    if (run := _longest_run(case.text, own, 0.4)) and run > 1.5 * _longest_run(
        source.text, theirs, 1
    ):
        # Some languages say "very, very, very" for what the source says otherwise.
        return run > 3 or case.size > 1.2 * source.size or run > 2 + len(theirs) - len(set(theirs))
    if len(own) == 2 and len(theirs) == 1 and own[0] == own[1] and " " in case.text:
        return len(own[0]) > 3 and any(rival.tokens == 1 for rival in case.rivals)
    # Longer phrases, or phrases with something between them.
    excess = _repeated(own) - 1.5 * _repeated(theirs)
    usual = max(source.size, min((rival.size for rival in case.rivals), default=0))
    if case.size <= 1.25 * usual:
        return excess > 0.4 and len(own) > 10
    # A source without spaces says in a few characters what takes a phrase to repeat.
    return excess > (0.4 if len(own) <= 15 or source.size > len(source.text) else 0.2)


def _longest_run(text: str, words: list[str], syllable: float) -> float:
    """How often something stands in a row, if that is at least three times.

    A letter or a syllable counts as `syllable` of a word, and a sign as a quarter.
    """
    runs = [0.0]
    for match in _RUN().finditer(" ".join(words) + " "):
        unit, times = match[1], len(match[0]) / len(match[1])
        if any(map(str.isalpha, unit)):
            times += len(unit) > 10  # A phrase is seldom said three times on purpose.
            runs.append(times if prose.size(unit) > 3 or times > 9 else times * syllable)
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
