"""Finds language codes, or files, that have source and target the wrong way round."""

from collections.abc import Iterator, Sequence

from selector.bundled import frequency_files
from selector.table import Table
from selector.text.tokens import Tokenizer, hash_tokens
from selector.text.traits import LETTERS, PUNCTUATION
from training.corpus.example import Example
from training.corpus.validation.stretches import stretches, where

_CLEARLY = 1.0  # In mean log frequency.


def reversed_languages(examples: Sequence[Example], source: str, target: str) -> Iterator[str]:
    """Goes by the bundled word frequencies, which either of the languages may have."""
    for side, other, lang in (("source", "target", source), ("target", "source", target)):
        for path in frequency_files(lang).values():
            table, tokenizer = Table.load(path), Tokenizer(lang)
            for rows in stretches(examples, 50):
                texts = {
                    "source": [each.row.source for each in rows],
                    "target": [max(each.row.candidates, key=len) for each in rows],
                }
                own, rival = (_familiarity(texts[each], table, tokenizer) for each in (side, other))
                if rival > own + _CLEARLY:
                    yield (
                        f"the languages look reversed or wrong: --{side}-lang is {lang}, but "
                        f"{where(rows)} the {other} text looks more like {lang} than the {side} "
                        "text does; correct the codes or the files"
                    )


def _familiarity(texts: Sequence[str], table: Table, tokenizer: Tokenizer) -> float:
    """The mean log frequency of the words, in the language of `table`."""
    tokens = hash_tokens(tokenizer.split(texts))
    words = (tokens.traits[LETTERS] > 0) > tokens.traits[PUNCTUATION]
    return float(table[tokens.lower[words]].sum() / max(1, words.sum()))
