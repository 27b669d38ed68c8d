"""Annotated sentences, and reading them from CoNLL-U."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from selector.errors import DataError
from selector.syntax import RELATIONS, TAGS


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
    """The lines of a UTF-8 file, without their ends."""
    try:
        with path.open(encoding="utf-8-sig", newline="\n") as file:
            yield from (line.rstrip("\r\n") for line in file)
    except (OSError, UnicodeDecodeError) as error:
        raise DataError(f"{path}: expected a readable UTF-8 file ({error})") from error


def read_conllu(path: Path) -> list[Sentence]:
    """The basic trees of a Universal Dependencies v2 file."""
    sentences = list(_sentences(path))
    if not sentences:
        raise DataError(f"{path} holds no sentences; expected a CoNLL-U treebank")
    return sentences


def _sentences(path: Path) -> Iterator[Sentence]:
    numbered = enumerate(read_lines(path), 1)
    for filled, group in groupby(numbered, key=lambda item: bool(item[1].strip())):
        block = [(number, line) for number, line in group if not line.startswith("#")]
        if filled and block:
            try:
                yield _sentence([line.split("\t") for _, line in block])
            except ValueError as error:
                raise DataError(
                    f"{path}, sentence at line {block[0][0]}: {error}; "
                    "expected CoNLL-U with Universal Dependencies v2 tags and trees"
                ) from error


def _sentence(rows: list[list[str]]) -> Sentence:
    if any(len(row) != 10 for row in rows):
        raise ValueError("a line does not have ten tab-separated columns")
    rows = [row for row in rows if "." not in row[0]]  # Empty nodes are not in the basic tree.
    text, spans = _surface(rows)
    rows = [row for row in rows if "-" not in row[0]]
    words = []
    for position, (row, span) in enumerate(zip(rows, spans, strict=True)):
        number, form, _, tag, _, morphology, head, relation, _, _ = row
        if number != str(position + 1):
            raise ValueError(f"word {position + 1} is numbered {number}")
        if not head.isdecimal() or int(head) > len(rows) or head == number:
            raise ValueError(f"word {number} has the head {head!r}")
        word = Word(form, tag, int(head) - 1 if int(head) else position, relation, morphology, span)
        if tag not in TAGS or word.universal_relation not in RELATIONS:
            raise ValueError(f"word {number} has the tag {tag!r} and the relation {relation!r}")
        words.append(word)
    if not text.strip():
        raise ValueError("it has no words")
    sentence = Sentence(text, tuple(words))
    sentence.depths()
    return sentence


def _surface(rows: list[list[str]]) -> tuple[str, list[tuple[int, int]]]:
    """The text as it was written, and the span of each word in it."""
    text = ""
    spans: list[tuple[int, int]] = []
    forms = [row[1] for row in rows if "-" not in row[0]]
    for number, token, *_, notes in rows:
        last = int(number.rpartition("-")[2])
        if not (parts := forms[len(spans) : last]):
            continue  # This word came with its contraction.
        start = len(text)
        if "".join(parts) == token:  # As in do + n't.
            for part in parts:
                spans.append((start, start := start + len(part)))
        else:  # As in zu + dem, written zum.
            spans += [(start, start + len(token))] * len(parts)
        text += token if "SpaceAfter=No" in notes else token + " "
    return text.rstrip(), spans
