"""A glossary, and finding its terms in inflected text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from selector.checks import surface
from selector.text.clean import clean

_VOWELS = "aeiouyаеиоуыэюяьіαεηοςةाीे"
_ENGLISH_ENDINGS = frozenset(("s", "es", "e", "y", "ies", "ed", "ied", "ing"))
_LONGEST_ENDING, _LONGEST_WORD = 4, 60
_ARTICLE = re.compile("^[وبفك]?ال(?=...)|^لل(?=...)")


@dataclass
class Term:
    """A source term, and the translations of which one is required."""

    text: str
    translations: list[str] = field(default_factory=list)


@dataclass
class _Node:
    """A tree of stems, so that the time to find terms does not grow with their number."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    terms: dict[str, Term] = field(default_factory=dict)  # Those that end here, by their words.


class Glossary:
    """Pairs of a source term and its translation. Several for one term are alternatives."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._pairs = [(clean(term), clean(translation)) for term, translation in pairs]
        self._root = _Node()
        for term, translation in self._pairs:
            node, words = self._root, _words(term)
            for word in words:
                node = node.children.setdefault(_stem(word), _Node())
            if words:
                entry = node.terms.setdefault(surface.fold(term), Term(term))
                entry.translations.append(translation)

    def __reduce__(self) -> tuple[type["Glossary"], tuple[list[tuple[str, str]]]]:
        return Glossary, (self._pairs,)

    def find(self, source: str, lang: str) -> list[Term]:
        """The terms in a source's prose. A longer one hides those within it."""
        words, at = _words(source), 0
        found: dict[str, Term] = {}
        while at < len(words):
            if self._root.children.keys().isdisjoint(_stems(words[at], lang)):
                at += 1
                continue
            end, node = max(
                _walk(self._root, words, at, lang), key=lambda end: end[0], default=(at + 1, None)
            )
            if node:
                terms = list(node.terms.values())
                exact = [term for term in terms if _words(term.text) == words[at:end]]
                found |= {term.text: term for term in exact or terms[:1]}
            at = end
        return [term for term in found.values() if _applies(term, source)]

    def is_kept(self, terms: list[Term], text: str) -> bool:
        folded = surface.fold(text)
        return all(
            any(
                each in text if each == term.text else _is_inflected_in(each, folded)
                for each in term.translations
            )
            for term in terms
        )


def _walk(node: _Node, words: list[str], at: int, lang: str) -> Iterator[tuple[int, _Node]]:
    """Each term that starts at this word, with where it ends."""
    reached = [node]
    while reached and at < len(words):
        word, at = words[at], at + 1
        reached = [n.children[s] for n in reached for s in _stems(word, lang) if s in n.children]
        yield from ((at, each) for each in reached if each.terms)


@lru_cache(maxsize=20_000)
def _stems(word: str, lang: str) -> list[str]:
    """What the word may be a form of. The shorter the stem, the shorter its ending may be."""
    forms = [(word[:-cut], word[-cut:]) for cut in range(1, min(_LONGEST_ENDING + 1, len(word)))]
    if lang == "en":
        return [word, *(stem for stem, ending in forms if ending in _ENGLISH_ENDINGS)]
    if word >= "\uac00":  # Korean, whose characters are syllables.
        return [word, *(stem for stem, _ in forms)]
    # A long ending starts with a vowel, as the second half of a compound seldom does.
    endings = [(stem, end) for stem, end in forms if len(end) < 3 or end[0] in _VOWELS + "s"]
    return [word, *(stem for stem, end in endings if len(stem) >= (3 if len(end) < 3 else 4))]


def _applies(term: Term, source: str) -> bool:
    """Acronyms, terms with signs and names to leave alone count only as they are written."""
    is_literal = term.text.isupper() or term.text in term.translations or term.text[-1] in "+#"
    return not is_literal or term.text in source


def _is_inflected_in(translation: str, folded: str) -> bool:
    """Whether each word's stem is there, perhaps within a compound."""
    for word in surface.fold(translation).split():
        word = _ARTICLE.sub("", word)
        if "\u3040" <= word[-1] <= "\u309f" or word[-1] == "다":  # A Japanese or Korean verb.
            stem = word.removesuffix("する").removesuffix("하다")
            stem = stem if stem != word else word[:-1]
        elif word[-1] >= "\u3000":
            stem = word
        else:
            stem = word[:-2] if len(word) > 6 else word[:-1] if len(word) > 4 else _stem(word)
        if (stem or word) not in folded:
            return False
    return True


def _words(text: str) -> list[str]:
    words = [word[:_LONGEST_WORD] for word in surface.words(surface.fold(text))]
    return [word if word < "\u0600" else _ARTICLE.sub("", word) for word in words]


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] in _VOWELS else word
