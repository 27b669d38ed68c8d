"""Placeholders, tags and Markdown that are lost, added, changed or badly nested. They may move."""

import re
from collections import Counter

from selector.checks import surface
from selector.checks.case import Case
from selector.checks.counts import GLUED, SIGN, Count, Counts
from selector.checks.patterns import lazy

_ANY = lazy(r"[<{}`\\]|%(?<!\d%)(?! |$)|\$[A-Za-z]|\[|\*\*|__|:[a-z]")
_PLACEHOLDER = lazy(
    r"""\{\{[^{}]{1,80}\}\} | \{%[^{}]{1,80}%\} | <%[^<>]{1,80}%>
    | [$%\#]?\{(?u:[\w.$\[\]-]){0,60}(?:[:!,][^{}]{1,30})?\}
    | %[A-Z_]{2,40}% | \$[A-Z_]{2,40}\$ | \$[A-Z]+_\w+
    | __[^\W_]\w{0,40}?__ | \[\[\w{1,40}\]\]
    | (?<![\d%])%(?:\((?u:\w){1,40}\))?[-+\#0]?\d{0,3}(?:\.\d{1,2})?
      (?:ll?|z)?[sdifuxXcg@](?![a-z]{2})
    | %\d{1,2}\$[\d.]{0,5}l{0,2}[a-z@] | (?<![\w%])%[1-9](?![\d.,]\d|\w)
    | \]\([^()\s]{1,300}(?=[)\s]) | (?<!`)`[^`]{1,200}`(?!`) | ``` | \\[nt]""",
    re.VERBOSE | re.ASCII,
)
# Prose has such things too, so only their loss counts.
_VARIABLE = lazy(r"(?<![\w$])\$[a-z]\w+|(?<= ):[a-z_]{3,}|\[(?:/?(?:[biu]|url)|[A-Z]+_\w{1,30})\]")
_PERCENTAGE = lazy(r"%\d+(?![\d$])")  # As Turkish writes it.
_NAMED = lazy(r"%(?:\d+\$|\d$|[({]|\w+%)")
_TAG = lazy(r"<(/?)([A-Za-z0-9][\w:.-]{0,40})((?:\s[^<>]{0,500}?)?)(/?)>")
_ATTRIBUTE = lazy(r"""(?<![\w:-])([\w:-]++)\s?=\s?(?:"([^"]*)"|'([^']*)'|(\S+))""")
_TRANSLATABLE = frozenset({"alt", "title", "placeholder", "aria-label", "label", "value"})
_VOID = frozenset({"br", "hr", "img", "input", "wbr"})
_HTML = _VOID | {"a", "b", "i", "u", "p", "em", "li", "div", "span", "strong", "code", "html"}
_ICU_HEAD = r"\{\s*(\w{1,60})\s*,\s*(plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?"
_ICU, _ICU_PIECE = lazy(_ICU_HEAD), lazy(_ICU_HEAD + "|[{}]")
_PLURALS = frozenset({"zero", "one", "two", "few", "many", "other"})
_BOLD = lazy(r"(?<![^\s(])\*\*[^\s*][^*]{0,200}\*\*")
_MOST_SOUGHT = 100


def suspect(c: Counts) -> Count:
    return (c.flags & SIGN > 0) | (c.source_flags & (SIGN | GLUED) > 0)


def fails(case: Case) -> bool:
    source, text, setting = case.source.text, case.text, case.source.setting
    if not (_ANY().search(source) or _ANY().search(text)):
        return False
    sides = (text, setting.target_lang), (source, setting.source_lang)
    if any(surface.is_tokenised(*side) for side in sides):
        # A tokeniser puts spaces inside markup, so only its presence can be told.
        packed = text.replace(" ", "")
        wanted = _PLACEHOLDER().findall(source) + [tag[0] for tag in _tags(source)]
        counts = list(Counter(each.replace(" ", "") for each in wanted).items())[:_MOST_SOUGHT]
        return any(packed.count(each) < count for each, count in counts)
    if "<s>" not in source:
        text = text.replace("</s>", "")  # A special token, and so debris.
    theirs, own = _tags(source), _tags(text)
    if _is_nested(theirs) and not _is_nested(own):
        return True
    if _ICU().search(source):  # Its branches differ in number by language, and so do their tags.
        has_same_tags = set(map(_identity, own)) == set(map(_identity, theirs))
        return not has_same_tags or _message(text) != _message(source)
    if "tr" in (setting.source_lang, setting.target_lang):
        text, source = (_PERCENTAGE().sub("", each) for each in (text, source))
    if _placeholders(text) != _placeholders(source):
        return True
    if any(each not in text for each in _VARIABLE().findall(source)[:_MOST_SOUGHT]):
        return True
    if _BOLD().search(source) and text.count("**") != source.count("**"):
        return True
    return Counter(map(_identity, own)) != Counter(map(_identity, theirs))


def _placeholders(text: str) -> Counter[str]:
    """A translator may number printf's arguments in order to move them."""
    found = [each.replace(" ", "") for each in _PLACEHOLDER().findall(text)]
    numbered, position = Counter[str](), 0
    for each in found:
        if each[0] == "%" and not _NAMED().match(each):
            position += 1
            numbered[f"%{position}${each[1:]}"] += 1
        else:
            numbered[each] += 1
    return numbered


def _tags(text: str) -> list[re.Match[str]]:
    """Real tags. A word in angle brackets, such as <file name>, is text to translate."""
    found = list(_TAG().finditer(text))
    closed = {tag[2] for tag in found if tag[1]}
    return [
        t
        for t in found
        if t[2] in closed or (t[2].lower() in _HTML and not t[3].strip()) or t[4] or "=" in t[3]
    ]


def _identity(tag: re.Match[str]) -> tuple[str, frozenset[tuple[str, str]]]:
    attributes = frozenset(
        (name, "" if name in _TRANSLATABLE else "".join(values))
        for name, *values in _ATTRIBUTE().findall(tag[3])
    )
    return tag[1] + tag[2].lower(), attributes


def _is_nested(tags: list[re.Match[str]]) -> bool:
    open_tags = []
    for closes, name, _, stands_alone in (tag.groups() for tag in tags):
        if not closes and not stands_alone and name.lower() not in _VOID:
            open_tags.append(name)
        elif closes and (not open_tags or open_tags.pop() != name):
            return False
    return True


def _message(text: str) -> set[str]:
    """What an ICU message must keep. Plural categories differ by language, but for `other`."""
    kept, end = set(), 0
    stack: list[str] = []  # For each open brace: "plural", "select", "branch" or "argument".
    for match in _ICU_PIECE().finditer(text):
        before, end = text[end : match.start()].strip(), match.end()
        inside = stack[-1] if stack else "branch"
        if "#" in before:
            kept.add("#")
        if match[0] == "}":
            if not stack:
                return {"unbalanced"}
            if stack.pop() == "argument":
                kept.add(f"{{{before.replace(' ', '')}}}")
        elif match[1]:
            kept.add(f"{match[1]}, {match[2]}")
            stack.append("select" if match[2] == "select" else "plural")
        elif inside in ("plural", "select"):
            if inside == "select" or not (before in _PLURALS or before.startswith("=")):
                kept.add(before)
            kept.update({before} & {"other"})
            stack.append("branch")
        else:
            stack.append("argument")
    return {"unbalanced"} if stack else kept
