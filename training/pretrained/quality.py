"""Exports MetricX, in the fewest bits at which it passes its checks."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
import torch
from tqdm import tqdm

from selector.errors import ModelError
from selector.pretrained import quality
from selector.pretrained.quality import WORST, Card, Network
from training.pretrained import metricx
from training.pretrained.convert import trace
from training.pretrained.quantise import quantise

log = logging.getLogger(__name__)

# Model-written sources, each with a plainly good and a plainly bad translation.
_LINES = Path(__file__).with_name("probes.tsv").read_text("utf-8").splitlines()[1:]
PAIRS = [(row[0], text) for line in _LINES if (row := line.split("\t")) for text in row[1:]]
CALIBRATING = len(PAIRS) // 2  # The first half fits the rounding, and the rest tests it.
# The layers that each precision leaves in 32 bits. T5's largest activations enter `down`.
_PRECISIONS = {
    "8 bits": (),
    "8 and 32 bits": ("down", "decoder"),
    "32 bits": ("encoder", "decoder"),
}
_TOLERANCE = 0.2  # The mean `distance` from torch.


@torch.no_grad()
def convert(name: str, folder: Path) -> None:
    """Write a folder for `QualityModel`, or raise ModelError."""
    log.info("Loading %s", name)
    model, tokenizer, piece = metricx.load(name)
    tokenizer.backend_tokenizer.save(str(folder / quality.TOKENIZER))
    inputs = [metricx.pieces(tokenizer, *pair) for pair in PAIRS]
    scores = [metricx.reference(model, piece, ids) for ids in tqdm(inputs, "Scoring in torch")]
    expected = np.clip(scores, 0, WORST)
    if not _tells_good_from_bad(expected):
        raise ModelError(
            f"{name} does not score plainly good translations above plainly bad ones; "
            "name a MetricX-24 model, with its own weights and mT5's tokeniser"
        )
    for precision, spared in _PRECISIONS.items():
        log.info("Exporting in %s", precision)
        write_graph(metricx.Scorer(model, piece), inputs[:CALIBRATING], spared, folder)
        found = _run(folder)
        error = np.mean([*map(quality.distance, found, expected)][CALIBRATING:])
        log.info(
            "In %s it is %.3f error points from torch; the limit is %s",
            precision,
            error,
            _TOLERANCE,
        )
        if error <= _TOLERANCE and _tells_good_from_bad(found):
            known = [(*PAIRS[at], float(found[at])) for at in (0, 1)]
            card = Card(Path(name).name, precision, quality.digests(folder), known)
            (folder / quality.CARD).write_text(json.dumps(asdict(card), indent=1) + "\n")
            return
    raise ModelError(f"the export of {name} disagrees with torch even in 32 bits, so none was made")


def write_graph(
    scorer: metricx.Scorer, sample: Sequence[torch.Tensor], spared: Sequence[str], folder: Path
) -> None:
    """The weights get a file of their own, which may pass 2 GB, and is read only as needed."""

    def run() -> object:
        return [scorer({"ids": ids}) for ids in tqdm(sample, "Fitting the rounding")]

    quantise(scorer, run, precise=True, spared=spared)
    graph = trace(scorer, {"ids": sample[0]}, folder)
    (folder / quality.WEIGHTS).unlink(missing_ok=True)  # onnx would append to it.
    onnx.save(graph, folder / quality.GRAPH, save_as_external_data=True, location=quality.WEIGHTS)


def _run(folder: Path) -> np.ndarray:
    network = Network(folder)
    return np.array([network.errors(*pair) for pair in tqdm(PAIRS, "Checking the export")])


def _tells_good_from_bad(errors: np.ndarray) -> bool:
    """By an error point or more, in seven cases of eight."""
    return bool(np.mean(errors[1::2] >= errors[::2] + 1) >= 7 / 8)
