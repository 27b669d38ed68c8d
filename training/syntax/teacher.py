"""stanza, which annotates the user's own text for the small network to learn from."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import stanza
from tqdm import tqdm

from selector.errors import ModelError
from selector.syntax import RELATIONS, TAGS
from training.syntax.treebank import Sentence, Word

_SENTENCES_AT_ONCE = 200


class Teacher:
    """stanza's default tagger, lemmatiser and parser for a language.

    With a `folder`, the models are those in it and nothing is downloaded. Without one they are
    in stanza's own folder, to which it downloads whatever is missing.
    """

    def __init__(self, lang: str, folder: Path | None = None) -> None:
        offline = {"dir": str(folder), "download_method": None}
        online = {"download_method": stanza.DownloadMethod.REUSE_RESOURCES}
        try:
            self._pipeline = stanza.Pipeline(
                lang,
                processors="tokenize,pos,lemma,depparse",
                tokenize_pretokenized=True,
                logging_level="ERROR",
                **(offline if folder else online),
            )
        except Exception as error:  # stanza's, requests' and torch's share no narrower base.
            raise ModelError(
                f"stanza could not load a tagger and parser for {lang!r}"
                f"{f' from {folder}' if folder else ''} ({error}). Check the language code; on a "
                f"machine with no network, copy the folder that stanza.download({lang!r}) fills "
                "and name it with --stanza-dir"
            ) from error

    def annotate(self, sentences: Sequence[Sequence[str]]) -> list[Sentence]:
        """Analyse tokenised sentences, none of which may be empty."""
        annotated: list[Sentence] = []
        with tqdm(total=len(sentences), desc="stanza", unit="sentence", disable=None) as bar:
            for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
                some = [list(tokens) for tokens in sentences[start : start + _SENTENCES_AT_ONCE]]
                analyses = self._pipeline(some).sentences
                annotated += [_sentence(t, a.words) for t, a in zip(some, analyses, strict=True)]
                bar.update(len(some))
        return annotated


def _sentence(tokens: list[str], words: list[Any]) -> Sentence:
    """A label outside Universal Dependencies, such as stanza's <UNK>, becomes `X` or `dep`."""
    starts = [0, *accumulate(len(token) + 1 for token in tokens)]
    return Sentence(
        " ".join(tokens),
        tuple(
            Word(
                form=token,
                tag=word.upos if word.upos in TAGS else "X",
                head=word.head - 1 if word.head else position,
                relation=name if (name := word.deprel.partition(":")[0]) in RELATIONS else "dep",
                morphology=word.feats or "_",
                span=(starts[position], starts[position] + len(token)),
            )
            for position, (token, word) in enumerate(zip(tokens, words, strict=True))
        ),
    )
