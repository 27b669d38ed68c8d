"""The tags of HTML, XML and CAT tools: each with its attributes, and how they nest."""

import re
from collections.abc import Iterator

from selector.checks.rules.rule import Item, Matches, Rule, Text

_TAG = r"<(?P<closes>/?)(?P<tag>[A-Za-z0-9][\w:.-]{0,40}+)(?P<rest>(?:\s[^<>\0]{0,500}+)?/?)>"
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s?=\s?(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
# Attributes whose values are text, as the HTML and ARIA standards list them.
_TRANSLATABLE = re.compile(
    "abbr|alt|content|download|label|placeholder|summary|title|lang"
    "|aria-(?:label|placeholder|valuetext|\\w*description)"
)
_HAS_TEXT_VALUE = ("input", "button")
_VOID = frozenset({"br", "hr", "img", "input", "wbr", "meta", "link"})
_HTML = re.compile("br|hr|wbr|a|b|i|u|p|em|li|div|span|strong|code|font")
_ENDS = {"ex": "bx", "ept": "bpt", "ec": "sc"}  # XLIFF's pairs of empty tags.


def _read(matches: Matches, text: Text) -> Iterator[Item]:
    closed = {match["tag"].lower() for match in matches if match["closes"]}
    unclosed, started, is_stray = list[str](), set[tuple[str, str | None]](), False
    for match in matches:
        name, rest = match["tag"].lower(), match["rest"]
        # A word in angle brackets, such as <file name>, is text to translate.
        if not (name in closed or "=" in rest or rest[-1:] == "/" or _HTML.fullmatch(name + rest)):
            # But an engine's own token stands at one end, with no space.
            is_stray |= _is_at_an_end(match)
            continue
        if match["closes"]:
            if unclosed[-1:] == [name]:
                unclosed.pop()
            elif name not in _VOID:
                yield Item(("not opened", name), match[0])
            continue
        attributes = {key: "".join(values) for key, *values in _ATTRIBUTE.findall(rest)}
        kept = (each if _is_code(each[0], name) else each[0] for each in attributes.items())
        yield Item((name, frozenset(kept)), match[0])
        if not rest.endswith("/") and name not in _VOID:
            unclosed.append(name)
        started.add((name, attributes.get("rid") or attributes.get("id")))
        start = attributes.get("startRef") or attributes.get("rid") or attributes.get("id")
        if name in _ENDS and (_ENDS[name], start) not in started:
            yield Item(("not opened", name), match[0])
    yield from (Item(("not closed", name), f"<{name}") for name in unclosed)
    if "<" in text.raw:
        yield Item("brackets", "", False, is_stray)


def _is_at_an_end(match: re.Match[str]) -> bool:
    around = match.string[match.start() - 1] + match.string[match.end()]
    return around.count("\0") == 1 and " " not in around


def _is_code(attribute: str, tag: str) -> bool:
    is_text = _TRANSLATABLE.fullmatch(attribute) or (
        attribute == "value" and tag in _HAS_TEXT_VALUE
    )
    return not is_text


RULE = Rule("markup", [_TAG], _read)
