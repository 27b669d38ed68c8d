"""Named measures of one output against its source, with no rival."""

from dataclasses import dataclass

import numpy as np

from selector.arrays import Bools, Floats, Ints, gather
from selector.checks import scripts
from selector.checks.fitted.vocabulary import KEYWORDS, Vocabulary
from selector.checks.fitted.words import SIGNS, SPACE, Bags, Words
from selector.features.family import Named
from selector.text.batch import STEM, Batch
from selector.text.traits import CAPITAL, END, NUMBER

_STOP, _QUESTION, _EXCLAMATION, _QUOTE, _BRACKET = (
    1 + [*SIGNS].index(name)
    for name in ("stops", "questions", "exclamations", "quotes", "brackets")
)
_LONG_WORD = 20  # Letters.
_SHORT_TEXT = 6  # Letters that are added to both sides, so that a label's length says little.
_TELLING = 4  # The first kinds of keyword, which count one by one.
_KEPT = "negations", "stops", "quotes", "commas"  # A translation tends to have as many.
_TENTHS = 10
_ABSENT = 18  # The frequency, in tenths, of a word that is common in no other language.


@dataclass(frozen=True)
class Description:
    """Amounts grow with the text and are never negative. Levels are of any sign, and do not."""

    amounts: Named  # [candidates]
    source_amounts: Named  # [rows]
    levels: Named  # [candidates]
    is_linked: Bools  # [words]: whether the source says what this token does.
    is_kept: Bools  # [engines, source tokens]: whether that candidate says what this token does.


def describe(
    batch: Batch, words: Words, bags: Bags, script: Ints, known: Vocabulary
) -> Description:
    """`script` [words] is the kind of each token's first character, as `scripts` has them."""
    tokens, rows, first = batch.tokens, len(batch.rows), batch.first
    row = np.arange(rows).repeat(batch.engines)  # Of each candidate.
    shape = _shape(batch, words)
    amounts = {name: each[rows:] for name, each in shape.items()}

    own_segments = rows + batch.row[:first] * batch.engines + np.arange(batch.engines)[:, None]
    is_kept = bags.have(own_segments, slice(first))
    is_linked = bags.have(batch.row[None, first:], slice(first, None))[0]
    amounts |= _wording(batch, words, script, is_linked, known) | _coverage(batch, words, is_kept)

    keywords = np.bitwise_or.reduceat(words.keywords[:, 0], tokens.starts)
    unprompted = keywords[rows:] & ~keywords[row]
    size, source_size = amounts["size"] + _SHORT_TEXT, shape["size"][row] + _SHORT_TEXT
    stretch = (
        np.log(size / source_size) - known.dictionaries[1].length + known.dictionaries[0].length
    )
    edges = _edges(batch, words)
    levels = {
        "stretch": stretch,
        # Chance evens out over a long text, so the same stretch says more there.
        "sure_stretch": np.arcsinh(stretch * np.sqrt(source_size)),
        "keywords": np.bitwise_count(unprompted),
        "source_keywords": np.bitwise_count(keywords[row]),
        **{f"says_{kind}": unprompted >> bit & 1 for bit, kind in enumerate(KEYWORDS[:_TELLING])},
        **{name: each[rows:] for name, each in edges.items()},
        **{f"source_{name}": each[row] for name, each in edges.items()},
        **{f"fewer_{name}": np.sign(shape[name][row] - amounts[name]) for name in _KEPT},
        "copied_share": amounts["copied"] / (amounts["letters"] + 1),
        "lead_per_word": (amounts["native"] - amounts["foreign"]) / (amounts["words"] + 1),
        "last_word_rarity": gather(words.rarity, (tokens.starts + tokens.lengths - 1)[rows:]),
    }
    source_amounts = {name: each[:rows] for name, each in shape.items()}
    source_amounts["expected"] = batch.sum_sources(words.reliability[:first] * words.rarity[:first])
    return Description(amounts, source_amounts, levels, is_linked, is_kept)


def _shape(batch: Batch, words: Words) -> Named:
    """[segments]: what can be counted in a text of any language."""
    tokens, spans, lower = batch.tokens, batch.spans, batch.tokens.lower
    letters, position = words.size * words.is_word, tokens.position
    echoes = np.zeros((2, len(lower)), bool)  # "a a", and "a and a".
    echoes[0, 1:] = lower[1:] == lower[:-1]
    echoes[1, 2:] = (lower[2:] == lower[:-2]) & (position[2:] > 1)
    counts = sums(
        tokens.starts,
        size=words.size,
        code=words.sound == SPACE,
        words=words.is_word,
        letters=letters,
        content=words.rarity,
        capitals=tokens.traits[CAPITAL] * words.is_word,
        numbers=tokens.traits[NUMBER],
        negations=np.concatenate(
            [words.keywords[: batch.first, 1], words.keywords[batch.first :, 2]]
        ),
        repeated_words=words.rarity - words.rarity / batch.copies[STEM],
        repeated_bigrams=words.size - words.size / batch.copies[1],
        repeated_phrases=(words.size - words.size / batch.copies[-2]) * (position > 2),
        echoes=echoes[0] * words.size,
        near_echoes=echoes[1] * words.rarity,
        overlong=np.maximum(letters - _LONG_WORD, 0),
    )
    kinds = tokens.segment * (SPACE + 1) + np.minimum(words.sound, SPACE)
    signs = np.bincount(kinds, minlength=len(tokens.starts) * (SPACE + 1)).reshape(-1, SPACE + 1)
    sounds = words.sounds
    is_run = (sounds[2:] == sounds[1:-1]) & (sounds[2:] == sounds[:-2]) & (sounds[2:] != SPACE)
    at = (is_run & (sounds[2:] < ord("\x80"))).nonzero()[0]
    segment_ends = spans.stops[tokens.starts + tokens.lengths]
    runs = np.bincount(segment_ends.searchsorted(at, "right"), minlength=len(segment_ends))
    return counts | dict(zip(SIGNS, signs.T[1:SPACE], strict=True)) | {"runs_of_letters": runs}


def _edges(batch: Batch, words: Words) -> Named:
    """[segments]: how a text starts and ends."""
    starts = batch.tokens.starts
    last = starts + batch.tokens.lengths - 1
    opening, closing = gather(words.sound, starts), gather(words.sound, last)
    is_enclosed = (closing == _QUOTE) | (closing == _BRACKET)
    ending = gather(words.sound, last - is_enclosed)
    return {
        "starts_with_capital": gather(batch.tokens.traits[CAPITAL], starts),
        "starts_with_sign": opening < SPACE,
        "is_enclosed": is_enclosed & (opening == closing),
        "ends_with_stop": (ending == _STOP) | (ending == _EXCLAMATION),
        "ends_with_question": ending == _QUESTION,
        "ends_with_word": ending > SPACE,
    }


def _wording(
    batch: Batch, words: Words, script: Ints, is_linked: Bools, known: Vocabulary
) -> Named:
    """[candidates]: which language the words are in, and where they come from."""
    tokens, own = batch.tokens, slice(batch.first, None)
    is_word, rarity, reliability = words.is_word[own], words.rarity[own], words.reliability[own]
    letters, is_lower = words.size[own] * is_word, is_word > tokens.traits[CAPITAL, own]
    in_source = batch.shares[0, :, own]
    # A copy may differ in case. A cognate has the stem too, so mostly ask for the whole word.
    copied = (in_source[0] + in_source[STEM]) * is_word / 2
    new = is_word - copied
    frequency = known.frequency[tokens.lower[own]][:, 0] if known.frequency else np.zeros_like(new)
    lead = frequency - np.maximum(words.elsewhere[own], _ABSENT) / _TENTHS
    native, foreign, is_unknown = np.maximum(lead, 0), np.maximum(-lead, 0), frequency == 0
    is_loose = is_word > is_linked
    counts = sums(
        batch.starts,
        copied=letters * copied,
        copied_lower_case=copied * is_lower,
        copied_bigrams=in_source[1] * is_lower,
        copied_phrases=in_source[STEM - 1] * is_lower * (tokens.position[own] > 2),
        copied_foreign=copied * foreign,
        copied_common=copied * frequency,
        copied_unknown=copied * (words.elsewhere[own] == 0),
        native=new * native,
        foreign=new * foreign,
        unknown=new * is_unknown,
        unknown_lower_case=new * (is_unknown & is_lower),
        latin=letters * new * (script == scripts.LATIN),
        copied_other_script=letters * copied * (script >= scripts.LATIN),
        linked=rarity * is_linked,
        linked_reliably=rarity * is_linked * reliability,
        unlinked=rarity * is_loose * reliability,
        unlinked_keywords=(words.keywords[own, 0] > 0) * is_loose,
    )
    resets = (is_linked & (rarity > 1 / 2)) | (tokens.traits[END, own] > 0)
    return counts | runs("unlinked", letters * is_loose, resets, batch.starts)


def _coverage(batch: Batch, words: Words, is_kept: Bools) -> Named:
    """[candidates]: how much of the source is found in it."""
    theirs, starts = slice(batch.first), batch.tokens.starts[: len(batch.rows)]
    rarity, is_end = words.rarity[theirs], batch.tokens.traits[END, theirs] > 0
    expected = rarity * words.reliability[theirs]
    missed = expected * ~is_kept
    counts = sums(starts, kept=rarity * is_kept, kept_reliably=expected - missed, missed=missed)
    resets = (is_kept & (rarity > 1 / 2)) | is_end
    counts |= runs("missed", missed * _TENTHS, resets, starts)
    return {name: each.T.ravel() for name, each in counts.items()}


def sums(starts: Ints, **values: Floats) -> Named:
    """From [..., tokens] to [..., segments], for segments that start at these tokens."""
    stacked = np.add.reduceat(np.array([*values.values()], np.float32), starts, axis=-1)
    return dict(zip(values, stacked, strict=True))


def runs(name: str, values: Floats, resets: Bools, starts: Ints) -> Named:
    """As `sums`, but of the largest, first and last run between resets. End tokens must reset."""
    total = values.astype(np.int32).cumsum(axis=-1, dtype=np.int32)  # Exact in a batch of any size.
    run = total - np.maximum.accumulate(total * resets, axis=-1)
    ends = np.append(starts[1:], run.shape[-1]) - 1
    at_first_reset = np.minimum.reduceat(np.where(resets, total, total[..., -1:]), starts, axis=-1)
    return {
        f"{name}_stretch": np.maximum.reduceat(run, starts, axis=-1),
        f"{name}_start": at_first_reset - total.take(starts - 1, axis=-1) * (starts > 0),
        f"{name}_end": run.take(ends - 1, axis=-1),
    }
