"""What `msgfmt --check` refuses in a translation, where that is stricter than the checks."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from selector.bilingual.po import Message

_IS_PRINTF = re.compile(
    r"#,.*(?<!no-)\b(c|objc|python|php|perl|awk|javascript|ruby|go|lua|tcl)-format"
)
# Under such a flag every percent sign starts a directive, so one without a type is broken.
_DIRECTIVE = re.compile(
    r"%(?:(?P<place>\d+)\$|(?P<name>\([^()]*\)))?(?P<layout>[-+ #0'I]*[\d*$.]*)"
    r"(?P<type>[hlLqjzt]{0,2}[a-zA-Z@%]|<PRI\w+>)?"
)
_IS_BRACED = re.compile(r"#,.*(?<!no-)\b(python-brace|csharp)-format")
_FIELD = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]")


def flaws(message: Message, sources: Sequence[str], forms: Sequence[str]) -> Iterator[str]:
    """`forms` are one engine's translations of the `sources` of `message`."""
    if len(forms) > len(sources):
        yield "plural forms"
    texts = message.entry.msgid, *forms
    if "\n" in "".join(texts) and len({(t[0] == "\n", t[-1] == "\n") for t in texts if t}) > 1:
        yield "line break"
    if "-format" not in message.lines:
        return
    pairs = [(source, form) for source, form in zip(sources, forms, strict=False) if form]
    for flag, read in ((_IS_PRINTF, _arguments), (_IS_BRACED, _fields)):
        if flag.search(message.lines) and any(
            read(form) not in (read(source), read(sources[-1])) for source, form in pairs
        ):
            yield "format"


def _fields(text: str) -> set[str]:
    """Each field in braces, and each brace that is neither doubled nor closed."""
    return set(_FIELD.findall(text)) - {"{{", "}}"}


def _arguments(text: str) -> set[tuple[str, int, str]]:
    """Each argument's name or place, how many more it takes for its width, and its type."""
    places = map(str, count(1))
    found = (each.groups("") for each in _DIRECTIVE.finditer(text))
    return {
        (place or name or next(places), layout.count("*"), kind.replace("i", "d"))
        for place, name, layout, kind in found
        if layout or kind not in ("%", "m")
    }
