"""Features of the training rows, each from tables that were built without its own block.

With its own block in the tables, a row would see its reference, and the model would trust the
tables far more than it can in use.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from selector.arrays import Floats, Ints
from selector.features import FAMILIES
from selector.features.columns import Assets, Columns, Named
from selector.model import artifacts, ngrams
from selector.model.ngrams import Disputes
from selector.text.batch import Batch, spans, tokenize
from selector.text.tokens import ORDERS, Tokenizer
from training.corpus.example import Example
from training.features.tables import build_tables
from training.features.tables.material import Material
from training.fit.sample import Sample

Tokenizers = tuple[Tokenizer, Tokenizer]


@dataclass(frozen=True)
class Workshop:
    """What features are made with."""

    material: Material
    assets: Assets  # Those that do not depend on the user's data.
    tokenizers: Tokenizers


@dataclass(frozen=True)
class Features:
    layout: dict[str, Columns]  # By family, for one batch: it tells whose each name is.
    sentences: Columns  # The candidates' and the sources' features, for all rows.
    disputes: Disputes  # Over all rows.
    inputs: Floats  # [disputes, inputs]
    agreed: Floats  # [disputes]: how far the reference has it.

    def columns(self, families: Sequence[str]) -> Columns:
        """What the SVM gets from `families`."""
        names = self._names(families)
        return Columns(
            candidate={name: self.sentences.candidate[name] for name in names.candidate},
            source={name: self.sentences.source[name] for name in names.source},
        )

    def input_names(self, families: Sequence[str]) -> list[str]:
        return ngrams.input_names(self._names(families))

    def inputs_of(self, families: Sequence[str]) -> Floats:
        """What the evidence network gets from `families`."""
        every = self.input_names(list(self.layout))
        return self.inputs.take([every.index(name) for name in self.input_names(families)], axis=1)

    def _names(self, families: Sequence[str]) -> Columns:
        return Columns.merge([self.layout[family] for family in families])


def batches(
    examples: Sequence[Example], rows: Ints, tokenizers: Tokenizers
) -> Iterator[tuple[Batch, Floats, Ints]]:
    """Batches of `rows`, each with how far the reference has each n-gram, and its rows."""
    plain = [examples[row].row for row in rows]
    for span in spans(plain):
        # With the reference as one more candidate, the runtime's own overlap gives the answers.
        joined = [
            row._replace(candidates=(*row.candidates, examples[at].reference))
            for row, at in zip(plain[span], rows[span], strict=True)
        ]
        both = tokenize(joined, tokenizers)
        by_engine = (both.side > 0) & (both.side < both.engines)
        yield tokenize(plain[span], tokenizers), both.shares[-1, :ORDERS][:, by_engine], rows[span]


def featurise(sample: Sample, families: Sequence[str], workshop: Workshop) -> Features:
    material, assets, tokenizers = workshop.material, workshop.assets, workshop.tokenizers
    every_block = {bundle.block for bundle in material.bundles}
    pieces, order = [], []
    with tqdm(total=len(sample), desc="Features", unit="row", disable=None, leave=False) as bar:
        for block in np.unique(sample.block).tolist():
            tables = artifacts.load(build_tables(material.only(every_block - {block}), families))
            (own,) = (sample.block == block).nonzero()
            for batch, in_reference, rows in batches(sample.examples.tolist(), own, tokenizers):
                layout = {name: FAMILIES[name](batch, {**assets, **tables}) for name in families}
                pieces.append(_piece(Columns.merge([*layout.values()]), batch, in_reference, rows))
                order.append(rows)
                bar.update(len(rows))

    columns, disputes, inputs, agreed = zip(*pieces, strict=True)
    in_order = np.argsort(np.concatenate(order))
    sentences = Columns(
        candidate=_join([each.candidate for each in columns], in_order),
        source=_join([each.source for each in columns], in_order),
    )
    joined = Disputes(**_join(list(map(vars, disputes)), slice(None)))
    joined = replace(joined, group=np.unique(joined.group, return_inverse=True)[1])
    lines = [part for each in inputs for part in each] or [np.empty((0, 0))]
    return Features(layout, sentences, joined, np.concatenate(lines), np.concatenate(agreed))


def _piece(
    columns: Columns, batch: Batch, in_reference: Floats, rows: Ints
) -> tuple[Columns, Disputes, list[Floats], Floats]:
    """What `Features` keeps of one batch, numbered by the sample's `rows`."""
    found = ngrams.find_disputes(batch)
    row, engine = np.divmod(found.candidate, batch.engines)
    beyond_shared = in_reference[found.order, found.word] - (1 - found.share)
    return (
        Columns(candidate=columns.candidate, source=columns.source),
        replace(
            found, candidate=rows[row] * batch.engines + engine, group=rows[row] << 32 | found.group
        ),
        list(ngrams.inputs(columns, found)) if columns.phrase else [],
        np.maximum(beyond_shared, 0) / found.share,
    )


def _join(pieces: list[Named], order: Ints | slice) -> Named:
    return {name: np.concatenate([piece[name] for piece in pieces])[order] for name in pieces[0]}
