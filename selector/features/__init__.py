"""Feature families. Training and serving both compute them here."""

from collections.abc import Iterable
from typing import Any

from selector.features import (
    appraisal,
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
from selector.features.family import Artifacts

FAMILIES = {
    "surface": surface.FAMILY,
    "unknowns": unknowns.FAMILY,
    "pos": grammar.POS,
    "dependencies": grammar.DEPENDENCIES,
    "consensus": consensus.FAMILY,
    "appraisal": appraisal.FAMILY,
    "language": language.FAMILY,
    "record": record.FAMILY,
    "lexicon": lexicon.FAMILY,
    "matches": matches.FAMILY,
    "frequency": frequency.FAMILY,
    "background": background.FAMILY,
    "fluency": pretrained.FLUENCY,
    "adequacy": pretrained.ADEQUACY,
}


def load_resources(families: Iterable[str], artifacts: Artifacts) -> dict[str, Any]:
    """Each family's resource, by its name. Families with the same files share one."""
    wanted = {name: FAMILIES[name] for name in families}
    loaders = {family.files: family.load for family in wanted.values()}
    loaded = {files: load(*map(artifacts.get, files)) for files, load in loaders.items()}
    return {name: loaded[family.files] for name, family in wanted.items()}
