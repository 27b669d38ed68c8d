"""The table of `selector.features.frequency`, from the wordfreq package."""

import string

import numpy as np
import wordfreq

from selector.model.artifacts import Arrays
from selector.text.tokens import form_hash

_WORDS = 80_000
_COMMON = 1e-3  # Given to punctuation, which wordfreq does not count.
_SIGNS = [*string.punctuation, *"“”„«»‘’–—…¿¡", "'s", "'t", "..."]


def covers(lang: str) -> bool:
    return lang in wordfreq.available_languages()


def build(lang: str) -> Arrays:
    known = wordfreq.get_frequency_dict(lang)  # Most frequent first.
    chosen = dict(zip(known, list(known.values())[:_WORDS], strict=False))
    chosen |= dict.fromkeys(_SIGNS, _COMMON)
    if lang == "de":  # wordfreq folds ß to ss.
        chosen |= {word.replace("ss", "ß"): share for word, share in chosen.items()}
    keys, at = np.unique(np.array(list(map(form_hash, chosen)), np.uint32), return_index=True)
    above_unknown = np.log10(np.array(list(chosen.values()))[at]) + 7.5
    return {"keys": keys, "values": above_unknown[:, None].astype(np.float16)}
