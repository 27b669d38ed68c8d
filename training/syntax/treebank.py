"""Annotated sentences, and reading them from CoNLL-U."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import StringIO
from pathlib import Path

import conllu

from selector.errors import DataError
from selector.syntax import RELATIONS, TAGS
from selector.tables.streams import lines, unpacked


@dataclass(frozen=True, slots=True)
class Word:
    form: str
    tag: str
    head: int  # Counted from 0. A root is its own head.
    relation: str  # With its subtype, if it has one.
    morphology: str  # CoNLL-U's FEATS column.
    span: tuple[int, int]  # In the sentence's text. The parts of a contraction may share one.

    @property
    def universal_relation(self) -> str:
        return self.relation.partition(":")[0]


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    words: tuple[Word, ...]

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    def lowered(self) -> "Sentence":
        """The same analysis of lower-cased words."""
        return replace(self, words=tuple(replace(w, form=w.form.lower()) for w in self.words))

    def depths(self) -> list[int]:
        """Each word's distance from a root. Raises ValueError if the heads form a cycle."""
        depths = []
        for position in range(len(self.words)):
            depth = 0
            while (head := self.words[position].head) != position:
                position, depth = head, depth + 1
                if depth > len(self.words):
                    raise ValueError("its heads form a cycle")
            depths.append(depth)
        return depths


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a text file, without their ends."""
    with unpacked(path) as file:
        yield from lines(file)


def read_conllu(path: Path) -> list[Sentence]:
    """The basic trees of a Universal Dependencies v2 file."""
    sentences: list[Sentence] = []
    parsed = conllu.parse_incr(StringIO("\n".join(read_lines(path))))
    try:
        sentences.extend(_sentence(tokens) for tokens in parsed if tokens)
    except (conllu.exceptions.ParseException, ValueError) as error:
        raise DataError(
            f"{path}, sentence {len(sentences) + 1}: {error}; "
            "expected CoNLL-U with Universal Dependencies v2 tags and trees"
        ) from error
    if not sentences:
        raise DataError(f"{path} holds no sentences; expected a CoNLL-U treebank")
    return sentences


def _sentence(tokens: conllu.TokenList) -> Sentence:
    if any(len(token) != 10 or not token["id"] for token in tokens):
        raise ValueError("a line does not have ten columns, the first of them a number")
    rows = [token for token in tokens if isinstance(token["id"], int)]
    text, spans = _surface(tokens, [row["form"] for row in rows])
    words = []
    for number, (row, span) in enumerate(zip(rows, spans, strict=True), 1):
        head, tag, relation = row["head"], row["upos"], row["deprel"]
        if row["id"] != number or head == number or head not in range(len(rows) + 1):
            raise ValueError(f"word {number} is numbered {row['id']} and has the head {head}")
        if tag not in TAGS or relation.partition(":")[0] not in RELATIONS:
            raise ValueError(f"word {number} has the tag {tag!r} and the relation {relation!r}")
        morphology = conllu.serializer.serialize_field(row["feats"])
        words.append(Word(row["form"], tag, (head or number) - 1, relation, morphology, span))
    sentence = Sentence(text, tuple(words))
    if not text or not sentence.depths():
        raise ValueError("it has no words")
    return sentence


def _surface(tokens: conllu.TokenList, forms: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """The text as it was written, and the span of each word in it."""
    text = ""
    spans: list[tuple[int, int]] = []
    for token in tokens:
        # The ID is (1, "-", 2) for a contraction, and (2, ".", 1) for an empty node.
        _, kind, last = (0, "-", token["id"]) if isinstance(token["id"], int) else token["id"]
        if kind == "." or not (parts := forms[len(spans) : last]):
            continue  # Not written, or written as part of a contraction.
        start = len(text)
        if "".join(parts) == token["form"]:  # As in do + n't.
            spans += [(start, start := start + len(part)) for part in parts]
        else:  # As in zu + dem, written zum.
            spans += [(start, start + len(token["form"]))] * len(parts)
        text += token["form"] + ("" if (token["misc"] or {}).get("SpaceAfter") == "No" else " ")
    return text.rstrip(), spans
