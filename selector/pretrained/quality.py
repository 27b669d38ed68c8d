"""MetricX, exported to ONNX: how good a translation is, judged from its source alone."""

import hashlib
import json
import math
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from selector.errors import ModelError
from selector.graph import Graph
from selector.pretrained.halves import halves
from selector.pretrained.pieces import read_tokenizer

WINDOW = 1536  # The most pieces that the model was trained to read.
WORST = 25.0  # MetricX counts error points, from 0 to this.
FORMAT = 1
CARD = "qe.json"
FILES = GRAPH, WEIGHTS, TOKENIZER = "graph.onnx", "graph.data", "tokenizer.json"
_DRIFT = 0.6  # A `distance`. Processors round differently, but by far less than this.
_REMEMBERED = 20_000  # Texts.
# A segment's own "</s>" is only text, but the vocabulary would take it for its special piece.
_SPECIAL = re.compile("<(?=/s>|pad>|unk>|extra_id_)")
_AGAIN = "make it again with `selector-train qe --out DIR`"


@dataclass(frozen=True)
class Card:
    """What an export says about itself."""

    model: str  # The name that it was exported from.
    precision: str
    digests: dict[str, str]  # Of each file.
    known: list[tuple[str, str, float]]  # Sources and translations, with their error points.
    format: int = FORMAT


class Network:
    """The graph and its tokeniser, unchecked."""

    def __init__(self, folder: Path) -> None:
        self._graph = Graph(folder / GRAPH, full_range=True)
        self._tokenizer = read_tokenizer(folder / TOKENIZER)

    def pieces(self, source: str, text: str) -> list[int]:
        return self._tokenizer.encode(prompt(source, text), add_special_tokens=False).ids

    def logit(self, pieces: list[int]) -> float:
        """Error points before clipping. A run has one text, so no other can change its rounding."""
        return float(self._graph(ids=np.array(pieces, np.int64))[0][0])

    def errors(self, source: str, text: str) -> float:
        """A pair that is too long is read in parts, which count by their length."""
        if len(pieces := self.pieces(source, text)) <= WINDOW:
            return float(np.clip(self.logit(pieces), 0, WORST))
        parts = halves(source, text)
        sizes = [len(one) + len(other) for one, other in parts]
        return float(np.average([self.errors(*part) for part in parts], weights=sizes))


class QualityModel:
    """A folder that `selector-train qe` wrote. Safe across threads and after `fork`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.card = folder, read_card(folder)
        self._network = Network(folder)
        self._remembered = lru_cache(_REMEMBERED)(self._network.errors)
        for source, text, expected in self.card.known:
            found = self._network.errors(source, text)
            if not distance(found, expected) <= _DRIFT:
                raise ModelError(
                    f"{folder} gives a known text {found:.1f} error points on this machine, and "
                    f"gave it {expected:.1f} when it was exported; {_AGAIN} here"
                )

    def score(self, source: str, text: str) -> float:
        """From 0 for a worthless translation to 1 for a perfect one."""
        if math.isnan(errors := self._remembered(source, text)):
            raise ModelError(f"{self.folder} gives no number for {text!r:.40}; {_AGAIN}")
        return round(1 - errors / WORST, 4)


def prompt(source: str, text: str) -> str:
    return _SPECIAL.sub("< ", f"source: {source} candidate: {text}")


def distance(found: float, expected: float) -> float:
    """In error points for a good translation. A bad one may be further off, and stay as bad."""
    return abs(found - expected) / (1 + expected / 5)


def digests(folder: Path) -> dict[str, str]:
    found = {}
    for name in FILES:
        with (folder / name).open("rb") as file:
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def read_card(folder: Path) -> Card:
    """The card of a folder whose files are all as they were exported."""
    try:
        fields = json.loads((folder / CARD).read_bytes())
        if fields["format"] > FORMAT:
            raise ModelError(f"{folder} is from a newer version; upgrade mt-selector")
        known = [(str(a), str(b), float(errors)) for a, b, errors in fields["known"]]
        card, found = Card(**fields | {"known": known}), digests(folder)
        changed = [name for name in FILES if found[name] != card.digests[name]]
    except OSError as error:
        raise ModelError(
            f"cannot read {error.filename} ({error.strerror}); expected the folder of a quality "
            "model, which `selector-train qe --out DIR` makes"
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / CARD} is damaged ({error!r}); {_AGAIN}") from error
    if changed:
        raise ModelError(f"{folder / changed[0]} is cut off or changed; copy it or {_AGAIN}")
    return card
