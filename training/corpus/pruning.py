"""Takes out of a corpus what would mislead a training, and notes what that was."""

from dataclasses import replace

from selector.errors import DataError
from training.corpus.example import Corpus, Translation


def without_outdated(corpus: Corpus, count: int) -> Corpus:
    """The first `count` rows are from before an engine changed, so only their translations stay."""
    if not (old := [each for each in corpus.examples if each.number < count]):
        return corpus
    if len(old) == len(corpus.examples):
        raise DataError(f"--outdated {count} leaves no rows; name fewer, or 0 for none")
    memory = [Translation(each.row.source, each.reference) for each in old if each.reference]
    note = f"The first {count:,} rows are --outdated, so only their translations are used."
    return replace(
        corpus,
        examples=corpus.examples[len(old) :],
        memory=[*memory, *corpus.memory],
        notes=[*corpus.notes, note],
        left_out=corpus.left_out + len(old),
    )
