"""stanza, which annotates the user's own text for the small network to learn from."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import stanza
from stanza.models.common.constant import lcode2lang
from tqdm import tqdm

from selector.errors import ModelError
from selector.languages import closest, language
from selector.syntax import RELATIONS, TAGS
from training.syntax.retokenise import find_spans
from training.syntax.treebank import Sentence, Word

_SENTENCES_AT_ONCE = 200
# Our tokens in these languages are single characters, so stanza has to find the words itself.
_UNSPACED = ("zh", "ja", "yue", "wuu", "lzh")
_ADDED_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


class Teacher:
    """stanza's default tagger, lemmatiser and parser for a language.

    With a `folder`, the models are those in it and nothing is downloaded. Without one they are
    in stanza's own folder, to which it downloads whatever is missing.
    """

    def __init__(self, lang: str, folder: Path | None = None) -> None:
        self._unspaced = language(lang) in _UNSPACED
        if (lang := lang.lower()) not in lcode2lang:  # To stanza's code: zh-TW is zh-hant.
            lang = [*closest(lcode2lang, lang), language(lang)][0]
        offline = {"dir": str(folder), "download_method": None}
        online = {"download_method": stanza.DownloadMethod.REUSE_RESOURCES}
        try:
            self._pipeline = stanza.Pipeline(
                lang,
                processors="tokenize,pos,lemma,depparse",
                tokenize_pretokenized=not self._unspaced,
                tokenize_no_ssplit=True,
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
                some = sentences[start : start + _SENTENCES_AT_ONCE]
                annotated += map(_sentence, self._analyse(some))
                bar.update(len(some))
        return annotated

    def _analyse(self, sentences: Sequence[Sequence[str]]) -> list[Any]:
        if not self._unspaced:
            return self._pipeline([list(tokens) for tokens in sentences]).sentences
        texts = [_ADDED_SPACE.sub("", " ".join(tokens)) for tokens in sentences]
        return [each for doc in self._pipeline.bulk_process(texts) for each in doc.sentences]


def _sentence(analysis: Any) -> Sentence:
    """A label outside Universal Dependencies, such as stanza's <UNK>, becomes `X` or `dep`."""
    spans = find_spans([word.text for word in analysis.words], analysis.text)
    return Sentence(
        analysis.text,
        tuple(
            Word(
                form=word.text,
                tag=word.upos if word.upos in TAGS else "X",
                head=(word.head or word.id) - 1,
                relation=name if (name := word.deprel.partition(":")[0]) in RELATIONS else "dep",
                morphology=word.feats or "_",
                span=span,
            )
            for word, span in zip(analysis.words, spans, strict=True)
        ),
    )
