"""Not a translation of this source: a service's message, a refusal, an answer or a hallucination.

Two translations of one sentence share much of their spelling. When two candidates do not, one of
them is probably no translation, and it is the one that fits the source worse.
"""

import math

from selector.checks import classifier, keywords, surface
from selector.checks.case import Case, per_text
from selector.checks.counts import QUESTION, WIDE, Count, Counts
from selector.checks.faults.untranslated import is_copy
from selector.checks.patterns import lazy

# What a program prints for no value, or in place of a result.
_MACHINE = lazy(
    r"""(?:None|null|NULL|undefined|NaN|nan|nil|\[object Object\]|\[\]|\{\})$|<!DOCTYPE|<html"""
    r"""|\{\s*["'](?:error|detail|message|status|code)"""
    r"|Traceback \(|[\w.]{1,80}(?:Error|Exception)\b"
)
_ZERO = lazy("(?i)[zc][eé]ro|n[uo]ll?|0|нет|нул|нол|なし")
_DISPUTED = 0.27  # Rows whose candidates agree on more of their words are not looked at.
_DISPUTED_CJK = 0.55  # There tokens are characters, which any two texts share.
_MAJORITY = 0.7  # A candidate whose rivals have this much of it is not the odd one out.
_APART = 0.33  # Candidates that share more of their trigrams are about the same thing.
_TALK = 1.5  # Log odds for each kind of word, such as an apology, that the source lacks.
_ALLY = 2.0  # Log odds against, for each other engine that says the same.
_ENCODER = 40  # Log odds for each unit of LaBSE's cosine.
_BLATANT = 4.5  # Log odds at which a text fails with no rival to compare with.
_SAMPLE = 1000  # Characters.


def suspect(c: Counts) -> Count:
    return _is_disputed(c) | _is_unanimous(c) | _drops_question(c)


def read_ahead(suspects: list[Case]) -> None:
    classifier.read_ahead([case for case in suspects if _is_disputed(case)])


def fails(case: Case) -> bool:
    if _drops_question(case) and _is_answer(case):
        return True
    if not _is_disputed(case) and not _is_unanimous(case):
        return False
    if not case.source.text:
        return any(map(str.isalpha, case.text))
    if _is_blatant(case):
        return True
    is_outlier = _is_disputed(case) and case.agreement < _MAJORITY
    return is_outlier and any(_loses_to(case, rival) for rival in case.rivals)


def _is_disputed(c: Counts) -> Count:
    is_cjk = c.flags & WIDE > 0
    return (c.least_agreement < _DISPUTED) | (is_cjk & (c.least_agreement < _DISPUTED_CJK))


def _is_unanimous(c: Counts) -> Count:
    return c.least_agreement > 0.999


def _drops_question(c: Counts) -> Count:
    return (c.source_flags & QUESTION > 0) & (c.flags & QUESTION == 0)


def _is_answer(case: Case) -> bool:
    """Whether the text states something new, where the source and a rival only ask."""
    source = case.source.text
    if source[-1:] not in surface.QUESTION_MARKS or case.text.endswith(("か。", "…", "...")):
        return False
    if surface.ending(case.text) not in (".", "!") or len(surface.sentences(source)) > 1:
        return False
    if case.source.size > 80 or "，" in source:  # Engines rephrase the end of a long sentence.
        return False
    return case.agreement < 0.9 and any(surface.ending(rival.text) == "?" for rival in case.rivals)


def _is_blatant(case: Case) -> bool:
    """Whether the text condemns itself, whatever the other engines wrote."""
    source = case.source
    if _MACHINE().match(case.text) and case.text[:4].lower() not in source.text.lower():
        if len(case.text) > 4 or source.size > 30:
            return True
        # "None" and "null" are words too.
        says_none = keywords.has("negation", source.text, keywords.source_lang(source))
        return keywords.covers(source) and not says_none and not _ZERO().search(source.text)
    # A message is short, has none of the source's names, and has two kinds of keyword.
    if case.copied_share > 0.2 or case.tokens > 60 or (talk := len(_talk(case))) < 2:
        return False
    # A source that itself apologises or reports an error may be rendered freely.
    lang = keywords.source_lang(source)
    if any(keywords.has(kind, source.text, lang) for kind in keywords.TALK):
        return False
    return keywords.covers(source) and _log_odds(case) + _TALK * talk > _BLATANT


def _loses_to(case: Case, rival: Case) -> bool:
    # Long texts that both have the source's names are both about it.
    if min(case.copied_share, rival.copied_share) > 0.15 and case.tokens > 8:
        return False
    overlap = _overlap(case, rival)
    if overlap > _APART + 0.1 or is_copy(case):
        return False
    if not _is_credible(rival):
        return False
    source = case.source
    is_abbreviation = source.text.isupper() or (len(source.text) < 5 and source.text.islower())
    # Far longer than both the source and the rival.
    if case.size > 2.2 * max(source.size, rival.size) + 8 and not source.is_cjk:
        return overlap < _APART and not is_abbreviation
    # The log odds that either is unrelated. The longer two texts are, the less it can be chance
    # that they share so little.
    length = math.sqrt(min(source.size, 150))
    prior = (_APART - overlap) * 2 * length + 0.5 * length - 6
    doubt, has_encoder = _doubt(case, rival), source.setting.resources.get("adequacy") is not None
    # The encoder is slow, so it is asked only where the cheaper evidence leaves a doubt.
    if doubt + prior <= (-3 if has_encoder else 0):
        return False
    margin = doubt - _doubt(rival, case) - classifier.lexicon_margin(case, rival)
    if has_encoder:
        margin = margin / 2 + _ENCODER * (_cosine(rival) - _cosine(case))
        return margin > 0 and margin / 2 + prior > 0.5
    # It must fit worse than the rival, and badly in itself.
    return margin > 0.2 and doubt > -4 and margin + prior > 0


def _is_credible(rival: Case) -> bool:
    """A fragment, or text copied from the source, can fit it well without translating it."""
    is_part_copy = rival.copied_bigrams > 1 and rival.copied_share > 0.3
    return rival.size > 0.4 * rival.source_size and not is_part_copy and not is_copy(rival)


def _doubt(case: Case, rival: Case) -> float:
    """The log odds against one of two candidates that disagree."""
    talk = len(_talk(case) - _talk(rival))
    others = [other for other in case.rivals if other is not rival and other.text != case.text]
    allies = sum(_overlap(case, other) > 0.5 for other in others)
    return _log_odds(case) + _TALK * talk - _ALLY * min(allies, 2)


def _overlap(case: Case, rival: Case) -> float:
    own, theirs = _trigrams(case), _trigrams(rival)
    return len(own & theirs) / (min(len(own), len(theirs)) or 1)


@per_text
def _trigrams(case: Case) -> set[str]:
    return surface.trigrams(surface.without_code(case.text[:_SAMPLE]))


@per_text
def _talk(case: Case) -> set[str]:
    return keywords.unprompted(case.text, case)


_log_odds = per_text(classifier.log_odds)


@per_text
def _cosine(case: Case) -> float:
    """How near the words of the text and of the source are to each other, by the encoder."""
    source, scorer = case.source, case.source.setting.resources["adequacy"]
    texts = source.text[:_SAMPLE], case.text[:_SAMPLE]
    words = [each.words(text) for each, text in zip(source.batch.tokenizers, texts, strict=True)]
    scores = dict(zip(scorer.names, scorer.score(texts, words).mean(axis=0), strict=True))
    return float(scores["source_word_cosine"] + scores["source_coverage"]) / 2
