"""Gathers the user's own text in one language, for stanza to annotate."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from selector import languages
from selector.errors import UsageError
from selector.syntax.annotator import LONGEST_PIECE
from selector.text.clean import clean
from selector.text.row import prepare
from selector.text.tokens import Tokenizer
from training.corpus.assemble import usable
from training.readers import Wanted, read
from training.syntax.treebank import read_lines

logger = logging.getLogger(__name__)

# Tokenised translations of one source. They are near copies, so a split keeps them together.
Group = list[tuple[str, ...]]


def from_text(paths: Sequence[Path]) -> Iterator[list[str]]:
    """Each line, cleaned, in a list of its own."""
    return ([clean(line)] for path in paths for line in read_lines(path))


def from_data(paths: Sequence[Path], lang: str, wanted: Wanted) -> Iterator[list[str]]:
    """Each row's texts in `lang`, as the selector sees them: cleaned and without marks."""
    sources = languages.agree(lang, wanted.source_lang)
    targets = languages.agree(lang, wanted.target_lang)
    if not (sources or targets):
        raise UsageError(f"--data needs --source-lang {lang} or --target-lang {lang}")
    notes: list[str] = []
    for _, record in usable(read(paths, wanted), notes):
        row = prepare(record.source, list(record.candidates.values()))
        yield [row.source] * sources + [clean(record.target), *row.candidates] * targets
    for note in notes:
        logger.warning(note)


def tokenised(rows: Iterable[list[str]], lang: str, most_words: int, seed: int) -> list[Group]:
    """The distinct sentences of a length to parse, in order; a sample if there are too many."""
    tokenizer = Tokenizer(lang)
    seen: set[tuple[str, ...]] = {()}
    groups = []
    for texts in rows:
        distinct = dict.fromkeys(tuple(tokenizer.words(text)) for text in texts)
        fresh = [tokens for tokens in distinct if tokens not in seen]
        seen.update(fresh)
        if group := [tokens for tokens in fresh if len(tokens) <= LONGEST_PIECE]:
            groups.append(group)
    if long := sum(len(tokens) > LONGEST_PIECE for tokens in seen):
        logger.warning("Left out %d segments of more than %d tokens.", long, LONGEST_PIECE)

    order = random.Random(seed).sample(range(len(groups)), len(groups))
    totals = accumulate(sum(map(len, groups[index])) for index in order)
    kept = sorted(index for index, total in zip(order, totals, strict=True) if total <= most_words)
    if len(kept) < len(groups):
        logger.warning("Using %d of %d rows; --max-words takes more.", len(kept), len(groups))
    return [groups[index] for index in kept]
