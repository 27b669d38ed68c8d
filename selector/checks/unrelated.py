"""Not a translation of this source: a service's message, a refusal, an answer or a hallucination.

Two translations of one sentence share much of their spelling. When two candidates do not, one of
them is probably no translation, and it is the one that fits the source worse.
"""

import math

from selector.checks import prose, vocabulary
from selector.checks.case import Case, remembered
from selector.checks.fit import learned_support, misfit
from selector.checks.patterns import lazy
from selector.checks.untranslated import is_copy

# What a program prints for no value, or in place of a result.
_MACHINE = lazy(
    r"""(?:None|null|NULL|undefined|NaN|nan|nil|\[object Object\]|\[\]|\{\})$|<!DOCTYPE|<html"""
    r"""|\{\s*["'](?:error|detail|message|status|code)"""
    r"|Traceback \(|[\w.]{1,80}(?:Error|Exception)\b"
)
_ZERO = lazy("(?i)[zc][eé]ro|n[uo]ll?|0|нет|нул|нол|なし")
_QUESTION_MARKS = frozenset("?？؟")
_DISPUTED = 0.27  # Rows whose candidates share more of their words are not looked at.
_APART = 0.33  # Candidates that share more of their trigrams are about the same thing.
_TALK = 1.5  # Log odds for each kind of word, such as an apology, that the source lacks.
_ALLY = 2.0  # Log odds against, for each other engine that says the same.
_ENCODER = 40  # Log odds for each unit of LaBSE's cosine.
_SAMPLE = 1000  # Characters.


def fails(case: Case) -> bool:
    source = case.source
    if source.text[-1:] in _QUESTION_MARKS and _is_answer(case):
        return True
    # Tokens of Chinese and Japanese are characters, which any two texts share.
    is_disputed = source.agreement < (_DISPUTED if case.size == len(case.text) else 0.55)
    if not is_disputed and source.agreement < 0.999:
        return False
    if not source.text:
        return any(map(str.isalpha, case.text))
    if _is_blatant(case):
        return True
    return is_disputed and any(_loses_to(case, rival) for rival in case.rivals)


def _is_answer(case: Case) -> bool:
    """Whether the text states something new, where the source and a rival only ask."""
    if not _QUESTION_MARKS.isdisjoint(case.text) or case.text.endswith(("か。", ";", "…", "...")):
        return False
    source = case.source.text
    if prose.ending(case.text) not in (".", "!") or len(prose.sentences(source)) > 1:
        return False
    if case.source.size > 80 or "，" in source:  # Engines rephrase the end of a long sentence.
        return False
    return case.agreement < 0.9 and any(prose.ending(rival.text) == "?" for rival in case.rivals)


def _is_blatant(case: Case) -> bool:
    """Whether the text condemns itself, whatever the other engines wrote."""
    source = case.source
    if _MACHINE().match(case.text) and case.text[:4].lower() not in source.text.lower():
        if len(case.text) > 4 or source.size > 30:
            return True
        # "None" and "null" are words too.
        says_none = vocabulary.has("negation", source.text, vocabulary.source_lang(source))
        return vocabulary.covers(source) and not says_none and not _ZERO().search(source.text)
    if case.kept > 0.2 or case.tokens > 60 or (talk := len(_talk(case))) < 2:
        return False
    # A source that itself apologises or reports an error may be rendered freely.
    lang = vocabulary.source_lang(source)
    if any(vocabulary.has(kind, source.text, lang) for kind in vocabulary.TALK):
        return False
    return vocabulary.covers(source) and _misfit(case) + _TALK * talk > 4.5


def _loses_to(case: Case, rival: Case) -> bool:
    if min(case.kept, rival.kept) > 0.15 and case.tokens > 8:  # Both have the source's names.
        return False
    overlap = _overlap(case, rival)
    if overlap > _APART + 0.1 or is_copy(rival) or is_copy(case):
        return False
    source = case.source
    is_abbreviation = source.text.isupper() or (len(source.text) < 5 and source.text.islower())
    if case.size > 2.2 * max(source.size, rival.size) + 8 and source.size == len(source.text):
        return overlap < _APART and not is_abbreviation
    own, theirs = _doubt(case, rival), _doubt(rival, case)
    lead = own - theirs + learned_support(rival) - learned_support(case)
    # The longer two texts are, the less it can be chance that they share so little.
    length = math.sqrt(min(source.size, 150))
    surprise = (_APART - overlap) * 2 * length + 0.5 * length - 6
    if source.setting.adequacy is not None and own + surprise > -3:
        lead = lead / 2 + _ENCODER * (_cosine(rival) - _cosine(case))
        return lead > 0 and lead / 2 + surprise > 0.5
    return lead > 0.2 and own > -4 and min(own, lead) + surprise > 0


def _doubt(case: Case, rival: Case) -> float:
    """The log odds against one of two candidates that disagree."""
    talk = len(_talk(case) - _talk(rival))
    allies = sum(_overlap(case, other) > 0.5 for other in case.rivals if other.text != case.text)
    return _misfit(case) + _TALK * talk - _ALLY * min(allies, 2)


def _overlap(case: Case, rival: Case) -> float:
    own, theirs = _grams(case), _grams(rival)
    return max(prose.share(own, theirs), prose.share(theirs, own))


@remembered
def _grams(case: Case) -> set[str]:
    return prose.grams(prose.without_code(case.text[:_SAMPLE]))


@remembered
def _talk(case: Case) -> set[str]:
    return set(vocabulary.unprompted(case.text, case))


_misfit = remembered(misfit)


@remembered
def _cosine(case: Case) -> float:
    """How near the words of the text and of the source are to each other, by the encoder."""
    source, scorer = case.source, case.source.setting.adequacy
    texts = source.text[:_SAMPLE], case.text[:_SAMPLE]
    words = [each.words(text) for each, text in zip(source.batch.tokenizers, texts, strict=True)]
    scores = dict(zip(scorer.names, scorer.score(texts, words).mean(axis=0), strict=True))
    return float(scores["source_word_cosine"] + scores["source_coverage"]) / 2
