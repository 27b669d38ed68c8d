"""Talk around the translation: a preamble, a note, alternatives, reasoning or a wrapper."""

import re

from selector.checks import prose, vocabulary
from selector.checks.case import Case
from selector.checks.patterns import lazy

_OPENERS = frozenset(prose.QUOTES + "*_`{[<(#>-=→1")
_QUOTES = frozenset(prose.QUOTES) - set("'’")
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
_MOST_PARTS = 4  # That a preamble or a note has.


def fails(case: Case) -> bool:
    source, text = case.source, case.text
    if (case.has_signs or text[:1] in _OPENERS) and _is_wrapped(case):
        return True
    if case.size > 1.5 * source.size:
        rival = min((rival.size for rival in case.rivals if rival.text != text), default=0)
        return (
            case.size > 2.3 * max(source.size, rival) + 40 or _has_remark(case) or _is_framed(case)
        )
    if case.breaks <= source.breaks and "\n" not in case.raw:
        return False
    is_longer = any(case.size > rival.size + 3 for rival in source.cases)
    return (is_longer or case.size > 1.2 * source.size) and _has_remark(case)


def _is_wrapped(case: Case) -> bool:
    text, source = case.text, case.source.text
    inner = text.rstrip(".。")
    if len(inner) > 2 and inner[0] in prose.QUOTES and inner[-1] in prose.QUOTES:
        unquoted = _QUOTES.isdisjoint(source) and source[:1] not in prose.QUOTES + "-–—《"
        # People quote too, where the source's speech runs over several sentences.
        contested = any(rival.text[:1] not in prose.QUOTES for rival in case.rivals)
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
    own = prose.grams(quoted[0])
    return any(
        case.size > 1.5 * rival.size and prose.share(prose.grams(rival.text), own) > 0.7
        for rival in case.rivals
    )


def _has_remark(case: Case) -> bool:
    """Whether the text has more parts than the source, and those at one end translate nothing."""
    source = case.source
    parts = _parts(case.raw if "\n" in case.raw else case.text)
    if len(parts) < 2 or (extra := len(parts) - len(_parts(source.raw))) < 1:
        return False
    if source.size > len(source.text):  # A Chinese comma often becomes a full stop.
        extra -= source.text.count("，") + source.text.count(",")
    rivals = [rival for rival in case.rivals if len(_parts(rival.raw)) < len(parts)]
    for count in range(1, min(extra, _MOST_PARTS) + 1):
        for remark, rest in ((parts[:count], parts[count:]), (parts[-count:], parts[:-count])):
            if _is_remark("".join(remark), "".join(rest), case, rivals):
                return True
    # Alternatives share their words with the rival, but double the length.
    return extra > 0 and any(case.size > 1.6 * max(source.size, rival.size) + 3 for rival in rivals)


def _is_remark(remark: str, rest: str, case: Case, rivals: list[Case]) -> bool:
    source, size = case.source, prose.size(remark)
    if case.size - size < 0.5 * source.size:
        return False
    is_label = remark.rstrip("* ").endswith((":", "：")) and case.text.startswith(remark[:2])
    words = vocabulary.unprompted(remark, case, ("translation", "note"))
    if "translation" in words and vocabulary.covers(source) and (is_label or size > 20):
        return True
    own = prose.grams(remark) - prose.grams(rest)
    for rival in rivals:
        if not own or prose.share(own, prose.grams(f"{rival.text} {source.text}")) > 0.35:
            continue
        # Without the remark, the text must be about as long as the rival's.
        surplus = (case.size - rival.size) / size
        if words and surplus > 0.4 and (is_label or size > 12):
            return True
        if prose.letters(rest) == prose.letters(rival.text):
            return True
        is_large = size > max(15, 0.3 * rival.size) and case.size > 1.3 * source.size
        if surplus > 0.7 and (is_large or (is_label and case.agreement > 0.5 and surplus < 1.3)):
            return True
    return False


def _parts(text: str) -> list[str]:
    """Sentences, cut again at colons, brackets, dashes and line ends."""
    parts = []
    for sentence in prose.sentences(text):
        cuts = [m.end() if m[0] in ":：" else m.start() for m in _JOINT().finditer(sentence)]
        parts += [sentence[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    return [part for part in parts if any(map(str.isalpha, _TOKEN().sub("", part)))]
