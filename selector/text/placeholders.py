"""The grammars of placeholders, for the checks and for the readers of translation files."""

import re
from functools import cache

# A percent sign after a number is prose, as in "20%iger" and "5 %-os".
_NOT_PERCENTAGE = r"(?<![0-9]%)(?!(?<=[0-9]\s%)(?:-|[a-z]{2}))"
# C, Objective-C, Python, Java, Go and Ruby.
PRINTF = (
    rf"%{_NOT_PERCENTAGE}"
    r"(?:(?P<place>[0-9]{1,2})\$|\[(?P<index>[0-9]{1,2})\]|\((?P<name>[\w.-]{1,60})\))?"
    r"(?P<padding>[-+#0',_]{0,3}(?:[0-9]{1,3}(?!m)|\*(?:[0-9]\$)?)?)"
    r"(?P<precision>\.(?:[0-9]{1,4}|\*(?:[0-9]\$)?))?"
    r"(?P<type>(?:hh?|ll?|[jqtzL]|I64)[diouxX]|[lL][fgesc]|[tT][A-Z]|(?!L[n0-9])[A-Za-z@])"
)
QT = r"%L?(?:n|(?=(?P<argument>[0-9]{1,2})(?![.,]?[0-9])))"  # Its digits are read as a number too.
_FLUENT = r"-?[\w.$\[\]/#@-]{0,60}(?:\([^(){}\0]{0,80}\))?"
# Python, .NET, Java, Fluent, simple ICU arguments, and the tags of ICU 2.
BRACES = rf"\{{ *(?P<field>{_FLUENT}) *(?P<format>[:!,][^{{}}\0]{{1,200}})?\}}"
# Those that must stay as they are, but for the spaces in them.
VERBATIM = (
    r"\{\{[^{}\0]{1,120}\}\}",  # Mustache, Jinja, Angular, i18next
    r"\{%[^{}\0]{1,120}%\}",  # Jinja, Liquid
    r"\{\\[^{}\0]{1,120}\}",  # SubStation subtitles
    r"\{[\w^]{1,4}>",  # Phrase
    r"<[\w^]{1,4}\}",
    r"<%[^<>\0]{1,120}%>",  # ERB
    r"%\{[\w.]{1,60}\}",  # Ruby
    r"%<\w{1,60}>(?:[-+0-9.]{0,6}[sdifx](?![a-z]))?",
    r"%#@\w{1,60}@",  # Apple's plurals
    r"%%(?a:\w){1,60}%%",
    r"%[A-Za-z_](?a:\w){2,60}%(?![%A-Za-z0-9])",  # Symfony, Windows
    r"\$t\([^()\0]{1,120}\)",  # i18next
    r"\$\([A-Za-z_]\w{0,60}\)",
    r"\$[A-Z_][A-Z0-9_]{1,60}\$",  # Browser extensions
    r"\[\[\w{1,60}\]\]",
    r"__(?=[a-z]*[A-Z0-9])[A-Za-z0-9]+(?:_[A-Za-z0-9]+){0,5}__(?<![a-z]__)",
    r"\\[Nnt]",
)
# Prose has such things too, so only their loss is a fault.
VARIABLES = (
    r"\$(?<![A-Za-z0-9$]\$)[A-Za-z_](?a:\w)+",  # Shell, PHP
    r":(?<![A-Za-z0-9:/\[]:)[A-Za-z_]{2}(?a:\w)*",  # Laravel, SQL
    r"\[(?:/?(?:[bius]|url|color|size|quote|code|img)(?:=[^\]\s\0]{1,200})?|[A-Z]+_\w{1,30})\]",
)


def _balanced(depth: int) -> str:
    """Text in which braces pair up, to this depth."""
    return r"[^{}\0]*+" if depth == 0 else rf"(?:[^{{}}\0]++|\{{{_balanced(depth - 1)}\}})*+"


_SELECTOR = r"\s*(\w{1,60})\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*([0-9]+))?"
# An ICU message up to the text of its last branch, which alone is read as prose.
ICU = (
    rf"\{{(?={_SELECTOR}{_balanced(6)}\}})"
    rf"(?:[^{{}}]++\{{{_balanced(5)}\}}(?!\s*\}}))*+[^{{}}]*+\{{?"
)
# The same for Fluent, whose last branch has a star.
FLUENT_SELECT = r"\{ *(?P<selector>[-$\w().]{1,60}) *->[^*\0]{0,2000}(?P<default>\*\[\w+\])?"
_PLURALS = frozenset({"zero", "one", "two", "few", "many"})


def is_placeholder(text: str) -> bool:
    """Whether the whole text is one placeholder."""
    return bool(_any().fullmatch(text))


@cache
def _any() -> re.Pattern[str]:
    return re.compile("|".join([PRINTF, r"%L?(?:n|\d+)", f"[$#]?{BRACES}", *VERBATIM, *VARIABLES]))


def icu_arguments(text: str) -> set[str]:
    """What a translation must keep of the ICU messages in a text whose braces pair up.

    Plural categories differ by language, but for `other`. `#` stands for its plural's argument.
    """
    kept, end = set(), 0
    stack = [("branch", "")]  # For each open brace: what it opens, and the nearest plural's name.
    for match in re.finditer(rf"\{{{_SELECTOR}|[{{}}]", text):
        before, end = text[end : match.start()].strip(), match.end()
        (inside, plural), (name, kind, offset) = stack[-1], match.groups()
        if "#" in before and plural and inside == "branch":
            kept.add(plural)
        if name:
            kept.add(f"{name},{kind},{offset or 0}")
            stack.append(("select", plural) if kind == "select" else ("plural", name))
        elif match[0] == "}":
            if inside == "argument":
                kept.add(before.replace(" ", ""))
            stack = stack[:-1] or stack
        elif inside in ("plural", "select"):
            if inside == "select" or not (before in _PLURALS or before.startswith("=")):
                kept.add(f"{before}{{")
            stack.append(("branch", plural))
        else:
            stack.append(("argument", plural))
    return kept
