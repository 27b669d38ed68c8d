"""What an engine's insides leave behind: special tokens, subword marks, entities and mojibake."""

import re

from selector.checks import prose
from selector.checks.case import Case
from selector.checks.patterns import lazy

_DEBRIS = lazy(
    r"""<\ ?unk\ ?> | </?s> | <(?:pad|eos|bos|mask|sep|UNK|EOS|(?:end|start)_of_\w{1,10})>
    | <extra_id_\d+> | <0x[0-9A-F]{2}> | <[|｜][^<>\s]{1,40}[|｜]> | </w> | <2[a-z]{2}>
    | \[(?:UNK|PAD|CLS|SEP|MASK|/?INST|EOS)\] | \b[a-z]{3}_[A-Z][a-z]{3}\b | __[a-z]{2,3}__
    | @@ | >>[a-z]{2,3}<< | \bUNK\b | (?<=\ )Ġ(?=\w+\ ?Ġ)
    | (?<=\ )\#\#(?=\w) | [⁇▁\ufffd\x00-\x08\x1b]
    | \\u(?=[0-9a-fA-F]{4}) | \\x(?=[0-9a-f]{2}) | \\(?=")""",
    re.VERBOSE,
)
_LOST_LETTER = lazy(r"([A-Za-z])\?{1,2}([a-z])")
_SHORT = 8  # Tokens.
_ALIKE = 0.97
_ENTITY = lazy(r"&(?:[A-Za-z][A-Za-z0-9]{1,8}|#\d{1,6}|#[xX][0-9A-Fa-f]{1,5});")
_MOSES = frozenset(("&amp;", "&lt;", "&gt;", "&apos;", "&quot;", "&#91;", "&#93;", "&#124;"))
_GLUED = lazy(r"\w&(?:quot|amp);|&(?:quot|amp);\w|\w&(?:apos|#39);\w|\w[,.!?](?:&quot;)?$")
_TRAIL = "[\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]"
# UTF-8 read as a Western or Mac encoding. This only spares most texts the call to ftfy.
_GARBLED = lazy(f"[Â-ð√‚](?:(?<=[Â-ß]){_TRAIL}|{_TRAIL}{_TRAIL}|(?<=[√‚])[\xa0-\xff†∂ü])")


def fails(case: Case) -> bool:
    text, source = case.raw, case.source.raw
    if "?" in text and _has_lost_letter(case):
        return True
    if case.has_signs or "UNK" in text or "Ġ" in text:
        if set(_DEBRIS().findall(text)) - set(_DEBRIS().findall(source)):
            return True
        if "&" in text and _has_stray_entities(case):
            return True
    return not text.isascii() and _is_mojibake(text) and not _is_mojibake(source)


def _has_lost_letter(case: Case) -> bool:
    """Whether a question mark stands for a letter that a rival shows, as in "T?r"."""
    if not (match := _LOST_LETTER().search(case.text)) or match[0] in case.source.text:
        return False
    whole = re.compile(rf"{match[1]}[^\0-\x7f]{{1,2}}{match[2]}")
    return any(whole.search(rival.text) for rival in case.rivals)


def _has_stray_entities(case: Case) -> bool:
    """Entities are right in HTML, and Moses' escapes are the form of tokenised output."""
    from html import unescape

    text, source = case.raw, case.source.raw
    found = {entity for entity in _ENTITY().findall(text) if unescape(entity) != entity}
    if not found or _ENTITY().search(source) or "</" in source:
        return "&amp;amp;" in text and "&amp;amp;" not in source
    if prose.is_tokenised(unescape(text).strip(), case.source.setting.target_lang):
        return not found <= _MOSES | {"&#39;"}
    # Readers mind wording more than an escaped quote, which decides only between like texts.
    is_slight = found == {"&quot;"} or (found <= {"&quot;", "&#39;"} and case.tokens > _SHORT)
    if is_slight and case.agreement < _ALIKE:
        return False
    return not found <= _MOSES or bool(_GLUED().search(text.rstrip()))


def _is_mojibake(text: str) -> bool:
    if not _GARBLED().search(text):
        return False
    from ftfy.badness import is_bad  # Slow to import.

    return is_bad(text)
