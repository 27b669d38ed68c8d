"""Lengths, agreement, repetition, and whether numbers and brackets survive."""

import numpy as np

from selector.arrays import gather
from selector.features.family import Columns, Family
from selector.text.batch import STEM, Batch
from selector.text.traits import BRACKET, CAPITAL, END, LETTERS, NUMBER, PUNCTUATION


def columns(batch: Batch, _: None) -> Columns:
    tokens, first, rows = batch.tokens, batch.first, len(batch.rows)
    traits = tokens.traits[:, first:]
    source_traits = batch.sum_sources(tokens.traits[:, :first])  # [TRAITS, rows]
    own_traits = batch.sum_candidates(traits)  # [TRAITS, rows, engines]
    source_length = tokens.lengths[:rows].astype(np.float32)
    size, source_size = batch.sizes, source_length + 1  # With the end token: never 0.
    log_size, length_ratio = np.log(size), np.log(size / source_size[:, None])

    agreement = batch.sum_candidates(batch.votes[:2, first:]) / size  # Of words and of bigrams.
    repeated = size - batch.sum_candidates(np.reciprocal(batch.copies[1, first:]))
    # [sides, tokens]: the numbers that each side lacks.
    missing = (1 - batch.shares[:, STEM]) * tokens.traits[NUMBER]
    lost_numbers = batch.sum_sources(missing[1:, :first]).T
    added_numbers = batch.sum_candidates(missing[0, first:])

    relative_length = log_size - batch.mean_of_row(log_size)
    of_candidate = np.array([log_size, length_ratio, relative_length, agreement[0], agreement[1]])
    of_word = gather(of_candidate.reshape(5, -1), batch.candidate, axis=1)
    return Columns(
        word={
            "letters": np.log1p(traits[LETTERS]),
            "capital": traits[CAPITAL],
            "number": traits[NUMBER],
            "punctuation": traits[PUNCTUATION],
            "in_text": 1 - traits[END],
        },
        place={
            "nearness_to_start": 1 / (1 + tokens.position[first:].astype(np.float32)),
            "log_length": of_word[0],
            "length_ratio": of_word[1],
            "length_against_rivals": of_word[2],
            "word_agreement": of_word[3],
            "bigram_agreement": of_word[4],
        },
        candidate={
            "length": size - 1,
            "token_length": own_traits[LETTERS] / size,
            "length_ratio": length_ratio,
            "length_mismatch": np.abs(length_ratio),
            "word_agreement": agreement[0],
            "bigram_agreement": agreement[1],
            "repetition": repeated / size,
            "lost_numbers": lost_numbers,
            "added_numbers": added_numbers,
            "changed_brackets": np.abs(own_traits[BRACKET] - source_traits[BRACKET][:, None]),
        },
        source={
            "length": source_length,
            "token_length": source_traits[LETTERS] / source_size,
        },
    )


FAMILY = Family("lengths, capitals, numbers and punctuation", columns, preset="paper")
