"""Takes out of a corpus what would mislead a training, and notes what that was."""

from dataclasses import replace

import numpy as np

from selector.errors import DataError
from training.corpus.example import Corpus, Example, Translation
from training.corpus.likeness import resemblances
from training.corpus.outliers import is_wild

_SAME, _TRANSLATED = 0.9, 0.75  # Resemblances to the source: from the first up; below the second.


def without_outdated(corpus: Corpus, count: int) -> Corpus:
    """The first `count` rows are from before an engine changed, so only their translations stay."""
    if not (old := [each for each in corpus.examples if each.number < count]):
        return corpus
    if len(old) == len(corpus.examples):
        raise DataError(f"--outdated {count} leaves no rows; name fewer, or 0 for none")
    memory = [Translation(each.row.source, each.reference) for each in old if each.reference]
    note = f"The first {count:,} rows are --outdated, so only their translations are used."
    return replace(corpus.pruned(corpus.examples[len(old) :], note), memory=memory + corpus.memory)


def without_untranslated(corpus: Corpus) -> Corpus:
    """Drops translations that are the source. Names and codes stay if an engine kept them too."""
    examples, skipped = [], []
    for each in corpus.examples:
        if not _is_untranslated(each):
            examples.append(each)
            continue
        skipped.append(each)
        if each.scores:
            examples.append(replace(each, reference=None, edited_from=None))
    corpus = replace(corpus, memory=[each for each in corpus.memory if each.source != each.target])
    if not skipped:
        return corpus
    why = f"they are the untranslated source (first at {skipped[0].where})"
    return corpus.pruned(examples, f"Skipped {len(skipped):,} translations: {why}.")


def _is_untranslated(example: Example) -> bool:
    source, outputs = example.row.source, example.row.candidates
    is_source = example.reference and resemblances([example.reference], source)[0] >= _SAME
    return bool(is_source) and max(resemblances(outputs, source)) < _TRANSLATED


def without_wild_scores(corpus: Corpus) -> Corpus:
    """A row loses its scores if one of them is far off the scale of the others."""
    unscored = [None] * len(corpus.engines)
    scores = np.array([each.scores or unscored for each in corpus.examples], float)
    if not (wild := is_wild(scores)).any():
        return corpus
    examples, rows = list(corpus.examples), np.flatnonzero(wild.any(axis=1))
    for row in rows:
        examples[row] = replace(examples[row], scores=())
    note = (
        f"Left out the scores of {len(rows):,} rows: one is far off the scale of the others (first "
        f"{scores[wild][0]:g} at {examples[rows[0]].where}). Leave a missing score empty."
    )
    return corpus.pruned(examples, note)
