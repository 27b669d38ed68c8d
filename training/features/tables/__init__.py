"""Count tables learned from the user's own translations."""

from collections.abc import Iterable

from selector.model.artifacts import Arrays
from training.features.tables import language, lexicon, matches, record
from training.features.tables.material import Material

_BUILDERS = {
    "language": language.build,
    "record": record.build,
    "lexicon": lexicon.build,
    "matches": matches.build,
}


def build_tables(material: Material, families: Iterable[str]) -> dict[str, Arrays]:
    """The parts that `families` need, by name."""
    return {f"{name}.npz": _BUILDERS[name](material) for name in families if name in _BUILDERS}
