"""`python -m models.recipes.frequency` rebuilds the word frequencies, from the wordfreq package.

wordfreq stores each word in a folded spelling of its own. The tables are looked up by our tokens in
lower case, so each word is entered in every spelling that a token can have.
"""

import string
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np
import wordfreq
from wordfreq.chinese import SIMPLIFIED_MAP

from selector.arrays import Arrays
from selector.bundled import BUNDLED
from selector.text.tokens import Tokenizer, form_hash

_WORDS = 80_000
_COMMON = 1e-3  # The frequency given to punctuation, which wordfreq does not count.
_PUNCTUATION = [*string.punctuation, *"“”„«»‘’–—…¿¡。，、！？：；（）「」،؛؟।", "..."]
_RAREST = -7.5  # The log10 frequency that an unknown word, at 0 in a table, is taken to have.
# The codes under which wordfreq files some languages.
_FILED_UNDER = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}
_ELIDED = {"fr", "it", "ca"}  # wordfreq drops the apostrophe of l' and dell'.
_SERBIAN = dict(
    zip(
        "lj nj dž a b c č ć d đ e f g h i j k l m n o p r s š t u v z ž".split(),  # noqa: SIM905
        "љњџабцчћдђефгхијклмнопрсштувзж",
        strict=True,
    )
)


def languages() -> list[str]:
    return sorted({*wordfreq.available_languages(), *_FILED_UNDER} - {"nb", "sh"})


def build(lang: str) -> Arrays:
    known = wordfreq.get_frequency_dict(_FILED_UNDER.get(lang, lang))  # Most frequent first.
    tokenizer, shares = Tokenizer(lang), defaultdict[str, float](float)
    for word, share in islice(known.items(), _WORDS):
        # Our tokens can be smaller than wordfreq's words: 're of we're, or one Chinese character.
        spellings = {word, *_spellings(word, lang)}
        for token in {token for each in spellings for token in tokenizer.words(each)}:
            shares[token] += share
    frequency = {**shares, **dict.fromkeys(_PUNCTUATION, _COMMON)}
    keys, at = np.unique(np.array(list(map(form_hash, frequency)), np.uint32), return_index=True)
    above_unknown = np.log10(np.array(list(frequency.values()))[at]) - _RAREST
    return {"keys": keys, "values": above_unknown.round(1)[:, None].astype(np.float16)}


def _spellings(word: str, lang: str) -> Iterator[str]:
    if lang == "de":
        yield "ß".join(word.rsplit("ss", 1))
    if lang == "el" and word.endswith("σ"):
        yield word[:-1] + "ς"
    if lang == "tr":  # Python lower-cases the capitals İ and I as it would in English.
        yield {"i": "İ", "ı": "I"}.get(word[0], word[0]).lower() + word[1:]
    if lang in _ELIDED and (len(word) == 1 or word.endswith(("qu", "ll", "un"))):
        yield word + "'a"
    if lang == "zh":
        yield from (other for each in word for other in _traditional()[each])
    if lang == "sr":  # wordfreq has Serbian in Latin letters only.
        for latin, cyrillic in _SERBIAN.items():
            word = word.replace(latin, cyrillic)
        yield word


@cache
def _traditional() -> dict[str, list[str]]:
    """The Traditional characters that wordfreq folds into each Simplified one."""
    found = defaultdict(list)
    for traditional, simplified in SIMPLIFIED_MAP.items():
        found[simplified].append(chr(traditional))
    return found


if __name__ == "__main__":
    (folder := BUNDLED / "frequency").mkdir(exist_ok=True)
    for each in languages():
        np.savez_compressed(folder / f"{each}.npz", **build(each))
