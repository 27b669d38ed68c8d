"""Notices columns that have changed places since the deployed model was trained."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np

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
    names = [*old.model.manifest.engines, "the translations"]
    for rows in _stretches([each for each in examples if each.is_open], old.seen):
        worded = _worded_as_each_other(rows, old.model)
        for (a, first), (b, second) in combinations(enumerate(names), 2):
            if (a, b) in worded or _seen_swapped(rows, a, b, old.seen):
                yield (
                    f"two columns look swapped: {where(rows)}, the model in place knows the text "
                    f"under {first} as that of {second}, and the reverse; correct the header"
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


def _worded_as_each_other(rows: Sequence[Example], model: Model) -> list[tuple[int, ...]]:
    """The pairs of engines whose own phrasing is clearly more on the other's record."""
    if "record" not in model.resources:
        return []
    batch = tokenize([each.row for each in rows], model.tokenizers)
    grams, share = batch.tokens.grams[:, batch.first :], contested_share(batch)
    keys = (pair_hash(np.full(1, engine + 1, np.uint32), grams) for engine in range(batch.engines))
    written = (model.resources["record"][each][..., record.WRITTEN] for each in keys)
    # [rows, columns, engines]
    like = np.dstack([batch.sum_candidates((each * share).sum(axis=0)) for each in written])
    lead = like - like.diagonal(axis1=1, axis2=2)[..., None]
    wrong = lead + lead.swapaxes(1, 2)
    errors = wrong.mean(axis=0) / np.maximum(wrong.std(axis=0), 1e-9) * len(rows) ** 0.5
    return list(map(tuple, np.argwhere(errors > _CLEARLY)))
