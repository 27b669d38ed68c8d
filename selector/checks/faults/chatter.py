"""Talk around the translation: a preamble, a note, alternatives, reasoning or a wrapper."""

import re

from selector.checks import keywords, surface
from selector.checks.case import Case
from selector.checks.counts import OPENER, SIGN, Count, Counts
from selector.checks.patterns import lazy

_QUOTES = frozenset(surface.QUOTES) - set("'’")
_COLONS = frozenset(":：")
_WRAPPERS = (
    lazy(r"```|^`[^`]+`$"),
    lazy(r"^(\*{1,3}|__?)[^*_]+\1\.?$"),
    lazy(r"""^\[?\s*\{\s*["']\w+["']\s*:|^\[\s*["'].*["']\s*\]$""", re.DOTALL),
    lazy(r"</?(?:think\w*|reason\w*|thought|analysis|answer|output|result|target|transl\w*)>"),
    lazy(r"^(?:#{1,4}|[=-]?>|→|1[.)](?=.{1,200}\s2[.)] )) "),
)
# Where a remark may be joined to the translation, other than by ending a sentence.
_JOINT = lazy(r"(?<!\d)[:：](?!//)|\n|[(（\[](?![A-Z]{2,8}\))| [/|—–-] |[／→]|->|=>")
_QUOTED = lazy('["“„«「][^"“”„«»「」]{2,500}["“”»」]')
_EITHER = lazy(r"\w+(?: (?:or|oder|o|ou|eller|или) |/)\w+")
_TOKEN = lazy(r"<[^<>\s]{1,40}>")  # Debris or markup, and no talk.
_LONG = 1.5  # Times the source's size. Few translations are longer.
_MOST_PARTS = 4  # That a preamble or a note has.


def suspect(c: Counts) -> Count:
    return _may_be_wrapped(c) | _has_more_parts(c) | (c.size > _LONG * c.source_size)


def fails(case: Case) -> bool:
    source, text = case.source, case.text
    if _may_be_wrapped(case) and _is_wrapped(case):
        return True
    if case.size > _LONG * source.size:
        rival = min((rival.size for rival in case.rivals if rival.text != text), default=0)
        is_essay = case.size > 2.3 * max(source.size, rival) + 40
        return is_essay or _has_remark(case) or _is_framed(case)
    return (_has_more_parts(case) or "\n" in case.raw) and _has_remark(case)


def _may_be_wrapped(c: Counts) -> Count:
    return (c.flags & SIGN > 0) | (c.flags & OPENER > c.source_flags & OPENER)


def _has_more_parts(c: Counts) -> Count:
    is_longer = (c.size > c.shortest + 3) | (c.size > 1.05 * c.source_size)
    return is_longer & (c.breaks > c.source_breaks)


def _is_wrapped(case: Case) -> bool:
    text, source = case.text, case.source.text
    inner = text.rstrip(".。")
    if len(inner) > 2 and inner[0] in surface.QUOTES and inner[-1] in surface.QUOTES:
        unquoted = _QUOTES.isdisjoint(source) and source[:1] not in surface.QUOTES + "-–—《"
        # People quote too, where the source's speech runs over several sentences.
        contested = any(rival.text[:1] not in surface.QUOTES for rival in case.rivals)
        return unquoted and contested and _QUOTES.isdisjoint(inner[1:-1])
    if text[:1] + text[-1:] in ("[]", "()") and not any(sign in source for sign in "[(（【"):
        return True
    return any(each().search(case.raw.strip()) and not each().search(source) for each in _WRAPPERS)


def _is_framed(case: Case) -> bool:
    """Whether a rival's whole text stands in quotes within this one, or beside an alternative."""
    source = case.source.text
    if " " not in source and _EITHER().fullmatch(case.text):
        return any(rival.text.lower() in case.text.lower().split() for rival in case.rivals)
    if not _QUOTES.isdisjoint(source) or not (quoted := _QUOTED().search(case.text)):
        return False
    own = surface.trigrams(quoted[0])
    return any(
        case.size > 1.5 * rival.size and surface.share(surface.trigrams(rival.text), own) > 0.7
        for rival in case.rivals
    )


def _has_remark(case: Case) -> bool:
    """Whether the text has more parts than the source, and those at one end translate nothing."""
    source = case.source
    parts = _parts(case.raw if "\n" in case.raw else case.text)
    if len(parts) < 2 or (extra := len(parts) - len(_parts(source.raw))) < 1:
        return False
    # A Chinese comma often becomes a full stop, though seldom a colon.
    commas = source.text.count("，") + source.text.count(",") if source.is_cjk else 0
    rivals = [rival for rival in case.rivals if len(_parts(rival.raw)) < len(parts)]
    for count in range(1, min(extra, _MOST_PARTS) + 1):
        for remark, rest in ((parts[:count], parts[count:]), (parts[-count:], parts[:-count])):
            text = "".join(remark)
            is_extra = count <= extra - commas or _adds_colon(text, case)
            if is_extra and _is_talk(text, "".join(rest), case, rivals):
                return True
    # Alternatives share their words with the rival, but double the length.
    return extra > commas and any(
        case.size > 1.6 * max(source.size, rival.size) + 3 for rival in rivals
    )


def _is_talk(remark: str, rest: str, case: Case, rivals: list[Case]) -> bool:
    """Whether one end of the text speaks of translating, or says what no other text does."""
    source, size = case.source, surface.size(remark)
    if case.size - size < 0.5 * source.size:
        return False
    is_label = remark.rstrip("* ").endswith((":", "：")) and case.text.startswith(remark[:2])
    words = keywords.unprompted(remark, case, ("translation", "note"))
    is_unprompted = bool(words) and keywords.covers(source)
    if is_unprompted and "translation" in words and (is_label or size > 20):
        return True
    own = surface.trigrams(remark) - surface.trigrams(rest)
    for rival in rivals:
        if not own or surface.share(own, surface.trigrams(f"{rival.text} {source.text}")) > 0.35:
            continue
        if is_unprompted and _adds_colon(remark, case):
            return True
        # Near 1 if, without the remark, the text is about as long as the rival.
        surplus = (case.size - rival.size) / size
        if words and surplus > 0.4 and (is_label or size > 12):
            return True
        if surface.letters(rest) == surface.letters(rival.text):
            return True
        is_large = size > max(15, 0.3 * rival.size) and case.size > 1.3 * source.size
        is_prefix = is_label and case.agreement > 0.5 and surplus < 1.3
        if surplus > 0.7 and (is_large or is_prefix):
            return True
    return False


def _adds_colon(remark: str, case: Case) -> bool:
    return not _COLONS.isdisjoint(remark) and _COLONS.isdisjoint(case.source.text)


def _parts(text: str) -> list[str]:
    """Sentences, cut again at colons, brackets, dashes and line ends."""
    parts = []
    for sentence in surface.sentences(text):
        cuts = [m.end() if m[0] in ":：" else m.start() for m in _JOINT().finditer(sentence)]
        parts += [sentence[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    return [part for part in parts if any(map(str.isalpha, _TOKEN().sub("", part)))]
