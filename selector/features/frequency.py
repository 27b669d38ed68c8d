"""How common each word is in the language at large, which a few thousand references cannot tell."""

from selector.features.columns import Assets, Columns
from selector.text.batch import Batch


def columns(batch: Batch, assets: Assets) -> Columns:
    return Columns(word={"frequency": assets["frequency"][batch.tokens.lower[batch.first :]][:, 0]})
