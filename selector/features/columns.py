"""What a feature family returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

from numpy.typing import NDArray

Assets: TypeAlias = Mapping[str, Any]  # A model's tables and helper networks, by name.
Named: TypeAlias = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Columns:
    """Named values at five levels. The first three feed the n-gram evidence, the rest the SVM."""

    word: Named = field(default_factory=dict)  # [words]: pooled over an n-gram and its neighbours.
    place: Named = field(default_factory=dict)  # [words]: read at an n-gram's last word only.
    phrase: Named = field(default_factory=dict)  # [ORDERS, words]: of the n-gram that ends here.
    candidate: Named = field(default_factory=dict)  # [rows, engines]
    source: Named = field(default_factory=dict)  # [rows]

    @classmethod
    def merge(cls, parts: list[Self]) -> Self:
        merged = cls()
        for part in parts:
            for level, named in vars(part).items():
                vars(merged)[level].update(named)
        return merged
