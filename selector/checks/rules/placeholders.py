"""Placeholders, as the arguments that their grammars give. They may move."""

import re
from collections.abc import Iterator

from selector.checks.rules.rule import Item, Matches, Rule, Text, as_written, doubtful
from selector.text import placeholders as grammar

# The fields of a date's format, which translators exchange for others of the same meaning.
_DATE_FIELDS = {
    letter: letters for letters in ("Yy", "mbBh", "de", "HIkl", "M") for letter in letters
}
_ONLY_IN_DATES = frozenset("YyHMIBRZzAak")
_IN_DATES = _ONLY_IN_DATES | set("bhmdelSpP")


def _printf(matches: Matches, text: Text) -> Iterator[Item]:
    """Arguments by their place or name, and their type. A translator may number them."""
    types = {match["type"] for match in matches if match["type"]}
    if types & _ONLY_IN_DATES or (types <= _IN_DATES and types & set("bm") and types & set("de")):
        yield from map(Item, {_DATE_FIELDS[each] for each in types & _DATE_FIELDS.keys()})
        return
    place, is_qt = 0, any(match[0] == "%" and match["argument"] for match in matches)
    for match in matches:
        written, kind = match[0], match["type"]
        if argument := match["argument"]:  # Turkish and some others write percentages so.
            is_sure = len(argument) == 1 and not text.locale.percent_first
            yield Item(argument, written + argument, is_sure, is_sure)
        elif written == "%":  # In a format string it must be doubled.
            yield Item(written, written, False, bool(types))
        elif written in ("%n", "%Ln", "%m"):  # These take no argument in turn.
            yield Item(written[-1], written)
        elif kind and (match["padding"] == "1" or (is_qt and match["padding"].isdigit())):
            yield Item(match["padding"], written)  # Qt's, with a unit after it.
        elif kind:
            own = match["name"] or match["place"] or match["index"]
            place += (not own) * (1 + written.count("*"))
            digits = match["precision"] if kind[-1] in "fe" else None
            yield Item((own or str(place), kind.replace("i", "d"), digits), written)


def _braces(matches: Matches, text: Text) -> Iterator[Item]:
    fields = [match for match in matches if match["field"] is not None]
    if any(match["field"] is None and match[0] != "$" for match in matches):
        # Its branches differ in number by language, so each argument counts once.
        selectors = {(each["selector"], bool(each["default"])) for each in matches}
        yield from map(Item, grammar.icu_arguments(text.raw) | selectors - {(None, False)})
        return
    for match in fields:
        field, form = match["field"], (match["format"] or "").replace(" ", "")
        yield Item((field, form.partition(",choice,")[0], "choice" in form), match[0])
        # The dollar of ${user} is syntax or a currency. If it is the latter, it may move.
        if match.string[match.start() - 1] == "$" and not field.isdigit():
            yield Item("$", "$", if_added=False)
    yield from (doubtful("$") for match in matches if match[0] == "$")


def _variables(matches: Matches, _: Text) -> Iterator[Item]:
    for match in matches:  # Laravel's :Name is :name with a capital.
        yield Item(match[0].lower() if match[0][0] == ":" else match[0], match[0], if_added=False)


def users_own(pattern: re.Pattern[str]) -> Rule:
    def find(text: str) -> Matches:
        return [match for match in pattern.finditer(text) if match[0]]

    return Rule("markup", (), lambda found, _: [Item(m[0], m[0]) for m in found], find=find)


def _underscored(text: str) -> Matches:
    """__name__ is a placeholder or Markdown's bold. An engine that keeps it shows which."""
    return [*re.finditer(r"(?<!_)__[^\W_]{1,40}__", text)] if "__" in text else ()


UNDERSCORED = Rule("markup", (), as_written(if_added=False), needs_witness=True, find=_underscored)
VERBATIM = Rule("markup", grammar.VERBATIM, as_written())
PRINTF = Rule("markup", ["%%", grammar.PRINTF, grammar.QT, "%"], _printf)
VARIABLES = Rule("markup", grammar.VARIABLES, _variables)
BRACES = Rule(
    "markup", [grammar.ICU, grammar.FLUENT_SELECT, grammar.BRACES, r"\$(?!\{|[0-9])"], _braces
)
