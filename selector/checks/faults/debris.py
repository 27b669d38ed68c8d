"""What an engine's insides leave behind: special tokens, subword marks, entities and mojibake."""

import re
from contextlib import suppress

from selector.checks import surface
from selector.checks.case import Case
from selector.checks.counts import GARBLED, GLUED, SIGN, UNK, Count, Counts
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
_UNKNOWN = frozenset({"<unk>", "⁇"})
_EMOJI = lazy("[\u2600-\u27bf\U0001f300-\U0001faff]")
_LABEL = 40  # Characters. In a text no longer than this, any blemish stands out.
_ENTITY = lazy(r"&(?:[A-Za-z][A-Za-z0-9]{1,8}|#\d{1,6}|#[xX][0-9A-Fa-f]{1,5});")
_MOSES = frozenset(("&amp;", "&lt;", "&gt;", "&apos;", "&quot;", "&#91;", "&#93;", "&#124;"))
_UNTOKENISED = lazy(r"\w&(?:quot|amp);|&(?:quot|amp);\w|\w&(?:apos|#39);\w|\w[,.!?](?:&quot;)?$")
_TRAIL = f"[{surface.MOJIBAKE_TRAILS}]"
# UTF-8 read as a Western or Mac encoding. This only spares most texts the call to ftfy.
_WESTERN = lazy(f"[Â-ð√‚](?:(?<=[Â-ß]){_TRAIL}|{_TRAIL}{_TRAIL}|(?<=[√‚])[\xa0-\xff†∂ü])")
_CODE_PAGES = ("cp1250", "cp1251")  # ftfy knows the Western ones better.


def suspect(c: Counts) -> Count:
    return c.flags & (SIGN | GLUED | GARBLED | UNK) > 0


def fails(case: Case) -> bool:
    text, source = case.raw, case.source.raw
    if case.flags & (SIGN | UNK):
        found = set(_DEBRIS().findall(text))
        if found:
            found -= set(_DEBRIS().findall(source))
        if "UNK" not in case.text:  # It was Moses' mark on an unknown word.
            found.discard("UNK")
        is_lost_emoji = found <= _UNKNOWN and _EMOJI().search(source)
        if found and (not is_lost_emoji or _blemish_counts(case)):
            return True
    if ("&" in text and _has_stray_entities(case)) or ("?" in text and _has_lost_letter(case)):
        return True
    return bool(case.flags & GARBLED) and _is_mojibake(text) and not _is_mojibake(source)


def _blemish_counts(case: Case) -> bool:
    """Readers mind wording more than a lost emoji or an escaped quote, unless the text is short."""
    own = surface.letters(case.text.replace("<unk>", ""))
    return case.size <= _LABEL or any(
        surface.letters(rival.text.replace("<unk>", "")) == own for rival in case.rivals
    )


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
    if surface.is_tokenised(unescape(text).strip(), case.source.setting.target_lang):
        return not found <= _MOSES | {"&#39;"}
    if found <= {"&quot;", "&#39;"} and not _blemish_counts(case):
        return False
    return not found <= _MOSES or bool(_UNTOKENISED().search(text.rstrip()))


def _is_mojibake(text: str) -> bool:
    for code_page in _CODE_PAGES:
        with suppress(UnicodeError):  # Sound text is hardly ever valid UTF-8 in these.
            if len(text.encode(code_page).decode()) < len(text) - 1:
                return True
    if not _WESTERN().search(text):
        return False
    from ftfy.badness import is_bad  # Slow to import.

    return is_bad(text)
