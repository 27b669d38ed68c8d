"""Features of the training rows, each from tables that were built without its own block.

With its own block in the tables, a row would see its reference, and the model would trust the
tables far more than it can in use.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats
from selector.features import FAMILIES, load_resources
from selector.features.family import Columns
from selector.model import ngrams, sentences, signals
from selector.model.manifest import SignalSpec
from selector.model.ngrams import Contested
from training.features.training_set import TrainingBatch, TrainingSet

_RARELY = 0.05  # A share of the rows.
# Columns that tell the n-gram network nothing that its others do not, and so only cost time.
_REDUNDANT = {
    *("in_text", "log_length", "word_agreement", "word_votes"),
    *("unigram_log_prob", "bigram_log_prob", "background_log_prob"),
    *("best_translation", "best_back_translation", "usual_translation"),
    *("times_written", "own_times_written", "own_record"),
    *("record_in_dispute", "word_record_in_dispute"),
}


@dataclass(frozen=True)
class Features:
    engines: Sequence[str]
    layout: dict[str, Columns]  # One batch's columns by family, to tell whose each name is.
    sentences: Floats  # [rows, engines, `names()`]
    contested: Contested  # Over all rows.
    inputs: Floats  # [n-grams, `input_names()`]
    in_reference: Floats  # [n-grams]: from 0 to 1.

    @property
    def has_ngrams(self) -> bool:
        """Whether some family describes n-grams, so that there is an n-gram network."""
        return bool(self.columns().phrase)

    def names(self, families: Iterable[str] = ()) -> list[str]:
        """The features of sentences that `families` give, by default all of them."""
        return sentences.names(self.columns(families), self.engines)

    def values(self, names: Sequence[str]) -> Floats:
        """[rows, engines, names]"""
        place = {name: at for at, name in enumerate(self.names())}
        return self.sentences.take([place[name] for name in names], axis=2)

    def input_names(self) -> list[str]:
        return _input_names(self.columns())

    def columns(self, families: Iterable[str] = ()) -> Columns:
        return Columns.merge(self.layout[name] for name in families or self.layout)


def extract(data: TrainingSet, signal_specs: Sequence[SignalSpec] = ()) -> Features:
    """A learned family that has nothing to say about most rows is left out, unless it was named."""
    learned, engines = data.families.learned, data.settings.engines
    by_batch = []
    for block in data.blocks:
        others = data.corpus.only(set(data.blocks) - {block})
        tables = load_resources(learned, data.families.artifacts_of(learned, others))
        by_batch += [
            each.columns
            | {name: FAMILIES[name].columns(each.batch, tables[name]) for name in learned}
            for each in data.batches
            if each.block == block
        ]
        del tables
    idle = [] if data.settings.features else [n for n in learned if _is_idle(n, data, by_batch)]
    families = [name for name in data.families.names if name not in idle]

    def with_signals(each: TrainingBatch, by_family: dict[str, Columns]) -> dict[str, Columns]:
        given = signals.columns(each.batch.rows, engines, signal_specs)
        return {name: by_family[name] for name in families} | {"signals": given}

    layouts = list(map(with_signals, data.batches, by_batch))
    columns = [Columns.merge(layout.values()) for layout in layouts]
    return Features(
        engines,
        layouts[0],
        np.concatenate([*map(sentences.features, (each.batch for each in data.batches), columns)]),
        _join([each.contested for each in data.batches]),
        _inputs(data.batches, columns) if columns[0].phrase else np.empty(0),
        np.concatenate([each.in_reference for each in data.batches]),
    )


def _inputs(batches: Sequence[TrainingBatch], columns: Sequence[Columns]) -> Floats:
    """`Features.inputs`. They are too large to be held twice, as concatenating them would."""
    wanted = _for_network(columns[0])
    shape = sum(len(each.in_reference) for each in batches), len(_input_names(columns[0]))
    inputs, end = np.empty(shape, np.float32), 0
    for each, own in zip(batches, columns, strict=True):
        for piece in ngrams.inputs(own, each.contested, wanted):
            inputs[end : (end := end + len(piece))] = piece
    return inputs


def _input_names(columns: Columns) -> list[str]:
    return ngrams.input_names(columns.only(_for_network(columns)))


def _for_network(columns: Columns) -> set[str]:
    return {*columns.word, *columns.place, *columns.phrase} - _REDUNDANT


def _is_idle(family: str, data: TrainingSet, by_batch: list[dict[str, Columns]]) -> bool:
    """Whether its word features are 0 in nearly all rows, as near matches are in news."""
    rows = 0
    for each, by_family in zip(data.batches, by_batch, strict=True):
        words = np.any(list(by_family[family].word.values()), axis=0)
        rows += each.batch.sum_candidates(words).any(axis=1).sum()
    return rows < _RARELY * len(data.block)


def _join(parts: list[Contested]) -> Contested:
    """Number the candidates and groups of consecutive batches through."""
    candidates, groups, rows, group_count = [], [], 0, 0
    for each in parts:
        distinct, group = np.unique(each.group, return_inverse=True)
        candidates.append(each.candidate + rows * each.shape[1])
        groups.append(group + group_count)
        rows, group_count = rows + each.shape[0], group_count + len(distinct)
    own = ([getattr(each, name) for each in parts] for name in ("order", "word", "share"))
    order, word, share, candidate, group = map(np.concatenate, (*own, candidates, groups))
    return Contested(order, word, share, candidate, group, (rows, parts[0].shape[1]))
