"""Notices engines' columns that have changed places since the deployed model was trained."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from selector.features import record
from selector.model.ngrams import contested_share
from selector.text.batch import tokenize
from selector.text.tokens import pair_hash
from training.corpus.example import Example
from training.corpus.validation.stretches import stretches, where
from training.deploy.deployed import Deployed

_ROWS = 50  # Looked at together.
_CERTAIN = 4.0  # Standard errors.


def swapped_engines(examples: Sequence[Example], old: Deployed) -> Iterator[str]:
    """Causes for `check_plausibility`."""
    for rows in stretches([each for each in examples if each.is_open], _ROWS):
        for (a, first), (b, second) in combinations(enumerate(old.model.manifest.engines), 2):
            if _seen_swapped(rows, a, b, old) or _phrases_swapped(rows, a, b, old):
                yield (
                    f"the engines' columns look swapped: {where(rows)}, {first} has what the model "
                    f"in place knows as {second}'s output, and the reverse; correct the header"
                )


def _seen_swapped(rows: Sequence[Example], a: int, b: int, old: Deployed) -> bool:
    order = [{a: b, b: a}.get(at, at) for at in range(len(rows[0].row.candidates))]
    as_given, swapped = (old.seen.held_out_choices(rows, each) >= 0 for each in ((), order))
    return bool((swapped & ~as_given).mean() > 0.5)


def _phrases_swapped(rows: Sequence[Example], a: int, b: int, old: Deployed) -> bool:
    """Whether each of the two columns has the phrases that the other engine is on record for."""
    if "record" not in old.model.resources:
        return False
    batch = tokenize([each.row for each in rows], old.model.tokenizers)
    grams, table = batch.tokens.grams[:, batch.first :], old.model.resources["record"]
    by_a, by_b = (
        table[pair_hash(np.full(1, engine + 1, np.uint32), grams)][..., record.WRITTEN]
        for engine in (a, b)
    )
    like_a = batch.sum_candidates(((by_a - by_b) * contested_share(batch)).sum(axis=0))
    wrong = like_a[:, b] - like_a[:, a]  # [rows]
    return bool(wrong.mean() > _CERTAIN * wrong.std() / len(rows) ** 0.5)
