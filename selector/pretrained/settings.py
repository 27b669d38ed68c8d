"""What the runtime must know about an exported model. It travels in the graph's metadata."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

from selector.errors import ModelError
from selector.graph import Graph

Kind = Literal["causal", "masked", "encoder"]

_KEY = "selector.pretrained.1"


@dataclass(frozen=True)
class Settings:
    model: str  # The name that it was exported from.
    kind: Kind
    opening: list[int]  # The special pieces before a text,
    closing: list[int]  # and after it; a causal model needs none.
    mask: int | None  # The piece that hides another from a masked model.
    window: int  # The most pieces of a text that the model reads at once.
    packs: bool  # Whether the graph takes positions and a mask, and so several texts in one run.
    width: int = 0  # Of an encoder's vectors.
    contested_only: bool = False  # Whether a masked model skips what all candidates wrote.

    def metadata(self) -> dict[str, str]:
        return {_KEY: json.dumps(asdict(self))}

    @classmethod
    def of(cls, graph: Graph, path: Path, *kinds: Kind) -> Self:
        """Read the settings of `graph`, which was loaded from `path` and must be of `kinds`."""
        if _KEY in graph.metadata:
            settings = cls(**json.loads(graph.metadata[_KEY]))
            if settings.kind in kinds:
                return settings
        raise ModelError(
            f"{path} is not a {' or '.join(kinds)} model exported by this version of selector; "
            "retrain the model"
        )
