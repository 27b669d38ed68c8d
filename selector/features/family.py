"""What a feature family declares, and what it returns."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeAlias

from numpy.typing import NDArray

from selector.arrays import Arrays
from selector.text.batch import Batch

Artifact: TypeAlias = Path | bytes | Arrays  # A model's file or, during training, its content.
Artifacts: TypeAlias = Mapping[str, Artifact]  # By a name such as `language.npz`.
Named: TypeAlias = dict[str, NDArray[Any]]


@dataclass(slots=True)
class Columns:
    """Named features at five levels. The first three feed the n-gram network, the rest the SVM."""

    word: Named = field(default_factory=dict)  # [words]: pooled over an n-gram and its neighbours.
    place: Named = field(default_factory=dict)  # [words]: read at an n-gram's last word only.
    phrase: Named = field(default_factory=dict)  # [ORDERS, words]: of the n-gram that ends here.
    candidate: Named = field(default_factory=dict)  # [rows, engines]
    source: Named = field(default_factory=dict)  # [rows]

    @classmethod
    def merge(cls, families: Iterable[Self]) -> Self:
        merged = cls({}, {}, {}, {}, {})
        for family in families:
            merged.word |= family.word
            merged.place |= family.place
            merged.phrase |= family.phrase
            merged.candidate |= family.candidate
            merged.source |= family.source
        return merged

    def only(self, names: Collection[str]) -> Self:
        levels = self.word, self.place, self.phrase, self.candidate, self.source
        return type(self)(*({k: v for k, v in each.items() if k in names} for each in levels))


@dataclass(frozen=True)
class Family:
    about: str  # What it knows, in a few words for the training report.
    columns: Callable[[Batch, Any], Columns]  # From a batch and the family's resource.
    files: tuple[str, ...] = ()  # The artifacts that its resource is loaded from.
    load: Callable[..., Any] = lambda: None  # Takes each of those, or None for one that is absent.
    preset: str = "fast"  # The smallest that has it.
    optional: bool = False  # It is slow to serve, so a model keeps it only where it pays.
    # Whether it describes a word by that and its neighbours alone, and so says the same of it in a
    # paragraph, and whatever the rivals wrote.
    local: bool = False
