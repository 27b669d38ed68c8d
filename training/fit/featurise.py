"""Features of the training rows, each from tables that were built without its own block.

With its own block in the tables, a row would see its reference, and the model would trust the
tables far more than it can in use.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from selector.arrays import Floats, Ints
from selector.features import FAMILIES
from selector.features.columns import Assets, Columns, Named
from selector.model import evidence, parts
from selector.model.evidence import Disputes
from selector.text.batch import Batch, spans, tokenize
from selector.text.tokens import ORDERS, Tokenizer
from training.corpus.example import Example
from training.fit.sample import Sample
from training.tables import build_tables
from training.tables.material import Material

Tokenizers = tuple[Tokenizer, Tokenizer]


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
        return evidence.input_names(self._names(families))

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


def featurise(
    sample: Sample,
    material: Material,
    families: Sequence[str],
    assets: Assets,
    tokenizers: Tokenizers,
) -> Features:
    blocks, engines = set(sample.block.tolist()), sample.usable.shape[1]
    every_block = {bundle.block for bundle in material.bundles}
    pieces, order, disputes, inputs, agreed = [], [], [], list[Floats](), []
    with tqdm(total=len(sample), desc="Features", unit="row", disable=None, leave=False) as bar:
        for block in sorted(blocks):
            tables = parts.load(build_tables(material.only(every_block - {block}), families))
            (own,) = (sample.block == block).nonzero()
            for batch, in_reference, rows in batches(sample.examples.tolist(), own, tokenizers):
                layout = {name: FAMILIES[name](batch, {**assets, **tables}) for name in families}
                columns = Columns.merge(list(layout.values()))
                pieces.append(Columns(candidate=columns.candidate, source=columns.source))
                order.append(rows)
                found = evidence.find_disputes(batch)
                row, engine = np.divmod(found.candidate, engines)
                disputes.append(
                    (found.order, found.word, found.share, rows[row] * engines + engine)
                )
                beyond_shared = in_reference[found.order, found.word] - (1 - found.share)
                agreed.append(np.maximum(beyond_shared, 0) / found.share)
                if columns.phrase:
                    inputs += evidence.inputs(columns, found)
                bar.update(len(rows))

    in_order = np.argsort(np.concatenate(order))
    sentences = Columns(
        candidate=_join([piece.candidate for piece in pieces], in_order),
        source=_join([piece.source for piece in pieces], in_order),
    )
    return Features(
        layout,
        sentences,
        Disputes(*map(np.concatenate, zip(*disputes, strict=True))),
        np.concatenate(inputs) if inputs else np.empty((0, 0)),
        np.concatenate(agreed),
    )


def _join(pieces: list[Named], order: Ints) -> Named:
    return {name: np.concatenate([piece[name] for piece in pieces])[order] for name in pieces[0]}
