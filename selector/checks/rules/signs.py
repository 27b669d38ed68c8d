"""Markdown, keyboard accelerators, emoji and the markers of lists."""

from collections.abc import Iterator

from selector.checks.rules.rule import Item, Matches, Rule, Text, as_written, doubtful, word_before

_MARKDOWN = [
    r"\]\([^()\s\0]{1,300}+(?=[()\s])",
    r"\]\[[\w -]{1,60}\](?<![0-9]\])",
    "```",
    # Not an apostrophe, nor the quotes of `this'.
    r"`(?<![A-Za-z`]`)(?![^`'\0]{0,200}+(?<![\s(=\[])'(?!\w))[^`\0]{1,200}+`",
]
_EMOJI = "[\U0001f000-\U0001f3fa\U0001f400-\U0001faff\u2600-\u27bf\u2b50]"
_FIRST_PICTURE = "\U0001f000"  # Signs below it, such as ★ and ♪, are also punctuation.
_CLOSER = r"[.)][ \t]|[.)、．）](?!\d)"
_LIST = (
    rf"[\0\n][ \t]{{0,20}}+(?=\(?(?P<ordinal>\d\d?)(?:(?P<closer>{_CLOSER})|[、，])|[-*•・] ?\S)"
)


def _emphasis(matches: Matches, _: Text) -> Iterator[Item]:
    """The words between the signs are translated. A run of more is a line or a censored word."""
    for sign in ("**", "__", "~~"):
        count = sum(match[0] == sign for match in matches)
        yield from [Item(sign, sign, count > 1)] * count


def _accelerator(matches: Matches, text: Text) -> Iterator[Item]:
    """It may move to any letter. Names such as R&D and user_id have the same signs."""
    for match in matches:
        if len(match[0]) > 1:  # In a script without Latin letters, it is added in brackets.
            yield Item(match[0][1], match[0][1], if_added=False)
            continue
        sign, before, letter = match[0], word_before(match), match.string[match.end()]
        is_inside_label = before[:1].isupper() and before.istitle() and letter.islower()
        is_sure = text.raw.count(sign) == 1 and (is_inside_label or not before)
        is_sure = is_sure and match.string[match.start() - 1 - len(before)] not in "./\\_%$}"
        yield Item(sign, sign, is_sure, False)


def _emoji(matches: Matches, _: Text) -> list[Item]:
    found = sorted({match[0] for match in matches})
    return [Item(each, each, True, each >= _FIRST_PICTURE) for each in found]


def _list_markers(matches: Matches, text: Text) -> Iterator[Item]:
    """One alone may be an ordinal or the dash of a speaker."""
    for match in matches:
        if number := match["ordinal"]:
            closer = match["closer"] or ""
            is_ordinal = text.locale.dotted_ordinals and "." in closer and len(matches) == 1
            is_sure = bool(closer) and not is_ordinal
            yield Item(int(number), number, is_sure, is_sure)
        else:
            yield Item("•", "", True, False) if len(matches) > 1 else doubtful("•")


MARKDOWN = Rule("markup", _MARKDOWN, as_written())
EMPHASIS = Rule("markup", [r"\*\*++", "__++", "~~++"], _emphasis)
ACCELERATOR = Rule("markup", [r"[(（][&_]\w[)）]", r"&(?=\w)", r"_(?=\w)"], _accelerator)
EMOJI = Rule("markup", [_EMOJI], _emoji)
LISTS = Rule("markup", [_LIST], _list_markers, is_code=False)
