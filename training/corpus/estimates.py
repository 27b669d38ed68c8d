"""Adds the signal `qe` to the rows that lack it, just as `selector --qe` will."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from selector.checks import Checker
from selector.pretrained.quality import CARD, QualityModel
from selector.qe import NAME
from selector.qe.supply import with_qe
from selector.text.batch import tokenize
from training.corpus.example import Corpus
from training.pretrained import CachedScorer
from training.settings import Settings


def with_estimates(corpus: Corpus, settings: Settings) -> Corpus:
    model = QualityModel(Path(settings.qe))
    cached = CachedScorer(
        [model.folder / CARD], [NAME], lambda texts, _: np.array([[model.score(*texts)]], "f4")
    )

    def score(source: str, text: str) -> float:
        return round(float(cached.score([source, text], [])[0, 0]), 4)

    checker, examples = Checker(settings.source_lang, settings.target_lang), []
    for each in tqdm(corpus.examples, "Estimating quality", disable=None, leave=False):
        texts = each.request.source, *each.request.candidates
        (screening,) = checker(tokenize([each.row], settings.tokenizers), [texts]).screenings
        row = with_qe(each.row, screening, score)
        examples.append(replace(each, row=row, request=each.request._replace(signals=row.signals)))
    return replace(corpus, examples=examples)
