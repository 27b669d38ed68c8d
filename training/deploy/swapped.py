"""Notices columns that have changed places since the deployed model was trained."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np

from selector.arrays import Floats
from selector.features import record
from selector.model.model import Model
from selector.model.ngrams import contested_share
from selector.text.batch import tokenize
from selector.text.tokens import pair_hash
from training.corpus.example import Example
from training.corpus.validation.stretches import stretches, where
from training.deploy.deployed import Rival
from training.deploy.seen import Seen

_SIZES = 50, 400  # Of the stretches. Engines that write alike take the longer to tell apart.
_CLEARLY = 3.0  # Standard errors. Columns that are in order fall on the other side of 0.


def swapped_columns(examples: Sequence[Example], old: Rival) -> Iterator[str]:
    """Causes for `check_plausibility`."""
    for rows in _stretches([each for each in examples if each.is_open], old.seen):
        like, engines = _likeness(rows, old.model), old.model.manifest.engines
        for at, name in enumerate(engines):
            if _seen_swapped(rows, at, len(engines), old.seen):
                yield (
                    f"{name} and the translations look swapped: {where(rows)}, the model in place "
                    f"knows the translations as {name}'s output; correct the header"
                )
        for (a, first), (b, second) in combinations(enumerate(engines), 2):
            wrong = like[:, a, b] + like[:, b, a] - like[:, a, a] - like[:, b, b]
            errors = wrong.mean() / max(wrong.std(), 1e-9) * len(rows) ** 0.5
            if errors > _CLEARLY or _seen_swapped(rows, a, b, old.seen):
                yield (
                    f"the engines' columns look swapped: {where(rows)}, {first} has what the model "
                    f"in place knows as {second}'s output, and the reverse; correct the header"
                )


def _stretches(examples: Sequence[Example], seen: Seen) -> Iterator[Sequence[Example]]:
    """New rows are kept apart, since a few that the model has learned would drown them out."""
    known = seen.has_source(examples)
    for part in (list(compress(examples, each)) for each in (known, ~known)):
        for size in _SIZES if len(part) >= _SIZES[0] else ():
            yield from stretches(part, min(size, len(part)))


def _seen_swapped(rows: Sequence[Example], a: int, b: int, seen: Seen) -> bool:
    order = [{a: b, b: a}.get(at, at) for at in range(len(rows[0].row.candidates))]
    as_given, swapped = (seen.held_out_choices(rows, each) >= 0 for each in ((), order))
    return bool((swapped & ~as_given).mean() > 0.5)


def _likeness(rows: Sequence[Example], model: Model) -> Floats:
    """[rows, columns, engines]: how much of a column's own phrasing an engine is on record for."""
    engines = len(model.manifest.engines)
    if "record" not in model.resources:
        return np.zeros((len(rows), engines, engines))
    batch = tokenize([each.row for each in rows], model.tokenizers)
    grams, share = batch.tokens.grams[:, batch.first :], contested_share(batch)
    keys = (pair_hash(np.full(1, engine + 1, np.uint32), grams) for engine in range(engines))
    written = (model.resources["record"][each][..., record.WRITTEN] for each in keys)
    return np.dstack([batch.sum_candidates((each * share).sum(axis=0)) for each in written])
