"""What a rule is: find the items of one kind in both texts, normalise them, and compare."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_letters, digits
from typing import Any, NamedTuple

from selector.checks.locales import Locale

Matches = Sequence[re.Match[str]]

_DETACHED = re.compile(r" [.,](?: |$)| [!?]$| : / / ")
_ATTACHED = re.compile(r"[^\W\d][,!?](?: |$)|[^\W\d]{2}\.$")
_MOST_SOUGHT = 100  # Items that are looked for in a tokenised text.


@dataclass
class Text:
    """A source or a candidate."""

    raw: str  # As it was given.
    clean: str
    locale: Locale
    is_marked: bool = False  # It has an engine's marks on unknown words.

    @cached_property
    def is_tokenised(self) -> bool:
        """Whether punctuation stands apart from words, as in Moses' output."""
        # French has a space before these anyway.
        text = self.clean.rstrip("!?") if self.locale.language == "fr" else self.clean
        return bool(_DETACHED.search(text)) and not _ATTACHED.search(text)


class Item(NamedTuple):
    """Something that a translation keeps. One that is in doubt can only stand for another."""

    key: Hashable  # The same for all ways to write it.
    text: str = ""  # As it is written, if a tokeniser could split it.
    if_lost: bool = True  # Whether a translation must have it, if its source does.
    if_added: bool = True  # Whether a translation may have it only if its source does.


def doubtful(key: Hashable) -> Item:
    return Item(key, "", False, False)


class Difference(NamedTuple):
    is_fault: bool
    # Where the rule cannot tell: the sizes of what is lost and added, for the fitted model.
    lost: int = 0
    added: int = 0


def compare(theirs: list[Item], own: list[Item], source: Text, text: Text) -> Difference:
    """Whether the candidate, whose items are `own`, has lost or added any."""
    if theirs == own:
        return Difference(False)
    lost = _unmatched([each for each in theirs if each.if_lost], own, text)
    return Difference(lost or _unmatched([each for each in own if each.if_added], theirs, source))


def _unmatched(items: list[Item], others: list[Item], other: Text) -> bool:
    missing = Counter(each.key for each in items) - Counter(each.key for each in others)
    if not missing or not (other.is_marked or other.is_tokenised):
        return bool(missing)
    # Tokenisers and marks break items up, so only their characters can be looked for.
    packed = other.clean.replace(" ", "")
    written = Counter(each.text.replace(" ", "") for each in items)
    sought = [each.text.replace(" ", "") for each in items if each.key in missing][:_MOST_SOUGHT]
    return any(not each or packed.count(each) < written[each] for each in sought)


@dataclass(frozen=True, eq=False)
class Rule:
    """A pattern starts with one character or class, and `\\0` stands before and after each text."""

    fault: str | None  # None if what it finds is only no prose.
    patterns: Sequence[str]
    read: Callable[[Matches, Text], Iterable[Any]] = lambda matches, text: ()
    compare: Callable[[list[Any], list[Any], Text, Text], Difference] = compare
    is_code: bool = True  # Whether the fitted model should pass over what it matches.
    takes_word: bool = False  # Whether the word that a match starts in belongs to it.
    needs_witness: bool = False  # Whether it is a fault only if some rival does not have it.
    find: Callable[[str], Matches] | None = None  # In each text alone, in place of `patterns`.


def as_written(*, if_lost: bool = True, if_added: bool = True) -> Callable[..., list[Item]]:
    """A `Rule.read` for items that have one form, but for spaces."""
    return lambda matches, _: [
        Item(match[0].replace(" ", ""), match[0], if_lost, if_added) for match in matches
    ]


def word_before(match: re.Match[str], signs: str = "") -> str:
    """The ASCII letters, digits and `signs` that lead up to a match."""
    start = match.start()
    before = match.string[max(start - 100, 0) : start]
    return before[len(before.rstrip(ascii_letters + digits + signs)) :]
