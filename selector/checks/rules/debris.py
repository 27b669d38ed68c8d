"""What engines and services leave in their output. Each is a fault unless the source has it too."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from selector.checks.rules.rule import Item, Matches, Rule, Text, doubtful

_SPECIAL_TOKENS = [
    r"<(?: ?unk ?|/s(?<!\0</s)|pad|eos|bos|mask|sep|UNK|EOS)>",
    r"<(?:(?:end|start)_of_\w{1,10}|extra_id_\d+)>",
    r"<(?:0x[0-9A-F]{2}|[|｜][^<>\s]{1,40}[|｜]|/w|2[a-z]{2,3}(?:_\w{2,4})?)>",
    r"\[(?:UNK|PAD|CLS|SEP|MASK|/?INST|EOS)\]",
    r"_(?<=\b[a-z]{3}_)(?:Latn|Cyrl|Arab|Deva|Han[st]|Jpan|Hang|Grek|Hebr|Thai|Beng)\b",
    r"_(?<![\w]_)_[a-z]{2,3}__",
    r">>[a-z]{2,3}(?:_\w{4})?<<",
    r"@@",
    r"#(?<= #)#(?=\w)",
    r"Ġ(?<= Ġ)(?=\w+ ?Ġ)",
    r"K(?<=\bUNK)\b",
    r"[⁇▁\ufffd\x01-\x08\x1b]",
    r"""\\(?:u(?=[0-9a-fA-F]{4})|x(?=[0-9a-f]{2})|(?="))""",
    r"\?(?<=[A-Za-z]\?)\??(?=[a-z])",  # A letter that an encoding lacked.
]
_ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,8}|#\d{1,6}|#[xX][0-9A-Fa-f]{1,5});(?:amp;)?"
_MOSES = frozenset(("&amp;", "&lt;", "&gt;", "&apos;", "&quot;", "&#91;", "&#93;", "&#124;"))
_UNTOKENISED = re.compile(
    r"\w&(?:quot|amp);|&(?:quot|amp);\w|\w&(?:apos|#39);\w|\w[,.!?](?:&quot;)?$"
)
_LABEL = 80  # Characters. In a longer text, readers mind the wording more than an escaped quote.
# What the first and the later bytes of a UTF-8 character become in a legacy encoding.
_LEAD = "[Â-ÅÐÑ×-Ùà-ãð√ĂĹРС]"
_TRAIL = "[\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™∂üŤŻľ˝ˇ˘ѓєѕіїјљњћќўџЂЃЊЋЏ]"
_CZECH = "(?<=á)[šž]"  # As in Tomáš. In UTF-8, these would start a rare script.
_CODE_PAGES = ("cp1250", "cp1251")  # ftfy knows the Western ones better.
_WRAPPERS = [
    r"\0\s*+(?:```|`(?=[^`\0]++`\0)|(?:\*{1,3}|__?)(?=[^*_\0]++(?:\*{1,3}|__?)\.?\0))",
    r"""\0\s*+(?:\[?\s*+\{\s*+["']\w++["']\s*+:|\[\s*+"(?=[^\0]*+(?<="\])))""",
    r"\0\s*+(?:#{1,4}|[=-]?>|→) ",
    r"</?(?:think\w*|reason\w*|thought|analysis|answer|output|result|target|transl\w*)>",
]
_MESSAGES = [
    r"\0(?:\[object Object\]|\[\]|\{\}|NaN|nan|NULL)(?=\0)",
    r"""\0(?:<!DOCTYPE|<html|Traceback \(|\{\s*+["'](?:error|detail|message|status|code))""",
    r"\0[A-Za-z.]{1,80}+(?:(?<=[a-z]Error)|(?<=[a-z]Exception))",
]


def _added(matches: Matches, _: Text) -> list[Item]:
    """Once each, since a source that has one may explain many."""
    return [Item(each, "", False) for each in sorted({match[0].strip() for match in matches})]


def _special_tokens(matches: Matches, text: Text) -> list[Item]:
    # A bare UNK that cleaning took away was Moses' mark on an unknown word.
    found = [match for match in matches if match[0] != "K" or "UNK" in text.clean]
    return _added(found, text) + [doubtful("</s>")] * ("<s>" in text.raw)


def _entities(matches: Matches, text: Text) -> Iterator[Item]:
    """They are right in HTML, and Moses' escapes are the form of tokenised output."""
    found = {match[0] for match in matches if unescape(match[0]) != match[0]}
    if "&amp;amp;" in found:
        yield Item("escaped twice", "", False)
    is_stray = len(text.clean) <= _LABEL or not found <= {"&quot;", "&#39;"}
    if found <= _MOSES | {"&#39;"} and (text.is_tokenised or not _UNTOKENISED.search(text.raw)):
        is_stray = False
    if found or "</" in text.raw:
        yield Item("entity", "", False, is_stray)


def _mojibake(matches: Matches, text: Text) -> list[Item]:
    return [Item("mojibake", "", False)] if matches and _is_mojibake(text.raw) else []


def _is_mojibake(text: str) -> bool:
    for code_page in _CODE_PAGES:
        with suppress(UnicodeError):  # Sound text is hardly ever valid UTF-8 in these.
            if len(text.encode(code_page).decode()) < len(text) - 1:
                return True
    from ftfy.badness import is_bad  # Slow to import.

    return is_bad(text)


def _any(matches: Matches, _: Text) -> list[Item]:
    return [Item("", "", False)] if matches else []


MESSAGES = Rule("unrelated", _MESSAGES, _any, is_code=False)
WRAPPERS = Rule("chatter", _WRAPPERS, _any, is_code=False)
SPECIAL_TOKENS = Rule("debris", _SPECIAL_TOKENS, _special_tokens)
ENTITIES = Rule("debris", [_ENTITY], _entities, is_code=False)
MOJIBAKE = Rule("debris", [f"{_LEAD}(?={_TRAIL})(?!{_CZECH})"], _mojibake, is_code=False)
