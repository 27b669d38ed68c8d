"""From the teacher's word pieces to lessons about whole words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.recipes.background.teacher import Writing
from selector.arrays import Floats, Ints
from selector.features.background import CONTEXT, EDGE, RARE, RARE_NAME, RARE_NUMBER

_WORDS = 20_000
_FIRST_WORD = EDGE + 1


@dataclass(frozen=True)
class Lessons:
    words: dict[str, int]  # The vocabulary, with ids.
    word_of_piece: Ints  # [pieces]
    contexts: Ints  # [lessons, CONTEXT]: the nearest word first.
    answers: Ints  # [lessons, answers]
    chances: Floats  # [lessons, answers]


def make_lessons(writing: Writing, pieces: Sequence[str], seed: int) -> Lessons:
    """`pieces` is the text of each of the teacher's pieces, with its leading space if any."""
    # The drawn piece stands for all the unlikely ones: over many steps that is unbiased.
    drawn = writing.drawn[..., None]
    answers = np.concatenate([writing.likely, drawn], axis=2)
    unlikely = (writing.likely != drawn).all(axis=2, keepdims=True)
    chances = np.concatenate([writing.chances, unlikely], axis=2, dtype=np.float32)

    glued = np.array([piece[:1].isalnum() for piece in pieces])  # To the piece before.
    open_ended = np.array([piece[-1:].isalnum() for piece in pieces])
    in_word = np.pad(open_ended[writing.drawn[:, :-1]], ((0, 0), (1, 0)))  # [texts, steps]
    is_break = np.array([not piece.strip() or piece.startswith("<|") for piece in pieces])
    chances *= ~(glued[answers] & in_word[..., None]) & ~is_break[answers]

    words = _vocabulary(pieces, np.bincount(answers.ravel(), chances.ravel(), len(pieces)))
    word_of_piece = np.array([words.get(each.strip(), _rare(each.strip())) for each in pieces])
    word_of_piece[is_break] = EDGE
    continues = glued[writing.drawn] & in_word
    contexts = _contexts(writing.drawn, continues, word_of_piece, pieces, seed)
    # Inside a word the teacher's guesses are about spelling, not about the next word.
    useful = (chances.sum(axis=2) > 0.5).ravel()
    flat = (
        each.reshape(len(useful), -1)[useful]
        for each in (contexts, word_of_piece[answers], chances)
    )
    return Lessons(words, word_of_piece, *flat)


def _vocabulary(pieces: Sequence[str], mass: Floats) -> dict[str, int]:
    of_word: Counter[str] = Counter()
    for piece, own in zip(pieces, mass, strict=True):
        of_word[piece.strip()] += own
    return {word: at for at, (word, _) in enumerate(of_word.most_common(_WORDS), _FIRST_WORD)}


def _rare(word: str) -> int:
    return RARE_NUMBER if word[:1].isdigit() else RARE_NAME if word[:1].isupper() else RARE


def _contexts(
    drawn: Ints, continues: np.ndarray, word_of_piece: Ints, pieces: Sequence[str], seed: int
) -> Ints:
    """[texts, steps, CONTEXT]: the words before each step."""
    rng = np.random.default_rng(seed)
    rare = np.array([_rare(piece.strip()) for piece in pieces])
    full_stop = np.array([piece in (".", "?", "!") for piece in pieces])
    contexts = np.full((*drawn.shape, CONTEXT), EDGE)
    opener = drawn[:, 0]  # The first piece of the latest word.
    for step in range(drawn.shape[1] - 1):
        piece, before, goes_on = drawn[:, step], contexts[:, step], continues[:, step]
        opener = np.where(goes_on, opener, piece)
        after = np.column_stack([word_of_piece[piece], before[:, :-1]])
        after[goes_on] = np.column_stack([rare[opener], before[:, 1:]])[goes_on]
        # Segments are mostly single sentences, so most sentences should start from the edge.
        ends = full_stop[piece] & (rng.random(len(piece)) < 0.7)
        after[ends | (word_of_piece[piece] == EDGE)] = EDGE
        contexts[:, step + 1] = after
    return contexts
