"""Scores an annotator, through the runtime, against given analyses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from selector.languages import language
from selector.syntax import RELATIONS, TAGS, Annotator
from selector.text.tokens import Tokenizer
from training.syntax.retokenise import retokenise
from training.syntax.treebank import Sentence


class Accuracy(NamedTuple):
    """Percentages of all words. As in CoNLL 2018, punctuation counts and subtypes do not."""

    words: int
    upos: float  # The right tag.
    uas: float  # The right head.
    las: float  # The right head and relation.


def accuracy(annotator: Annotator, sentences: Sequence[Sentence]) -> Accuracy:
    parses = annotator.annotate([sentence.forms for sentence in sentences])
    gold = [word for sentence in sentences for word in sentence.words]
    tags = parses.tags == [TAGS.index(word.tag) for word in gold]
    heads = parses.heads - parses.offsets[parses.sentence] == [word.head for word in gold]
    relations = parses.relations == [RELATIONS.index(word.universal_relation) for word in gold]
    return Accuracy(len(gold), *(100 * np.mean([tags, heads, heads & relations], axis=1)).tolist())


def accuracy_table(annotator: Annotator, sentences: Sequence[Sentence]) -> str:
    """A Markdown table of scores on the given tokens, on Moses tokens, and without capitals."""
    tokenizer = Tokenizer(language(annotator.lang))
    moses = [retokenise(sentence, tokenizer) for sentence in sentences]
    views = {} if moses == list(sentences) else {"Treebank": sentences}
    views |= {"Moses": moses, "Moses, lower-cased": [sentence.lowered() for sentence in moses]}
    lines = [[name, *accuracy(annotator, view)] for name, view in views.items()]
    return tabulate(lines, ["Tokens", "Words", "UPOS", "UAS", "LAS"], "pipe", ".1f", ",")
