"""Feature families. Training and serving both compute them here, from a batch and some assets."""

from collections.abc import Callable

from selector.features import (
    background,
    consensus,
    frequency,
    grammar,
    language,
    lexicon,
    matches,
    pretrained,
    record,
    surface,
    unknowns,
)
from selector.features.columns import Assets, Columns
from selector.text.batch import Batch

FAMILIES: dict[str, Callable[[Batch, Assets], Columns]] = {
    "surface": surface.columns,
    "unknowns": unknowns.columns,
    "pos": grammar.pos,
    "dependencies": grammar.dependencies,
    "consensus": consensus.columns,
    "language": language.columns,
    "record": record.columns,
    "lexicon": lexicon.columns,
    "matches": matches.columns,
    "frequency": frequency.columns,
    "background": background.columns,
    "fluency": pretrained.fluency,
    "adequacy": pretrained.adequacy,
}
