"""From a transformers model to a graph and a tokeniser that are checked against it."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor

from selector.errors import ModelError
from selector.pretrained import Adequacy, Fluency
from selector.pretrained.packing import packs
from selector.pretrained.settings import Settings
from training.pretrained.cache import Exported, Family
from training.pretrained.networks import Encoder, Predictor
from training.pretrained.original import Original, load
from training.pretrained.quantise import quantise

log = logging.getLogger(__name__)

# Model-written text, from which the quantiser learns which channels have large activations.
_SAMPLE = (
    "The committee met on Tuesday, and agreed that prices had risen by 3.5% since March. "
    "Der Ausschuss tagte am Dienstag in Berlin. "
    "El comité se reunió el martes para hablar de los precios."
)
# Texts on which the export must agree with torch. Two share a prefix, as candidates often do.
_CHECKS = (
    "She said that the new bridge would be open to the public before the end of the year.",
    "She said that bridge the new opens soon.",
    "Nobody knows why.",
)
# Mean error in nats a piece, or relative to a vector's length. A wrong graph is far beyond these.
_LOG_PROB_TOLERANCE = 0.75
_VECTOR_TOLERANCE = 0.2
# A causal vocabulary above this size is multilingual but lists English first, so is not trimmed.
_ONE_LANGUAGE = 65536
_MOST_WEIGHTS = 2 * 10**9  # At a byte each, they fill an ONNX file.


def convert(family: Family, name: str, target: Exported) -> None:
    """Write the model to `target`, in eight bits if it still agrees with torch then."""
    for compact in (True, False):
        original = load(family, name)  # Again, because compacting changes it.
        if original.model.num_parameters() > _MOST_WEIGHTS:
            raise ModelError(f"{name} has too many weights for one ONNX file; name a smaller model")
        try:
            with torch.no_grad():
                error = _attempt(original, target, compact)
        except Exception as failure:  # Tracing an unknown architecture can raise anything.
            raise ModelError(
                f"{name} cannot be exported to ONNX; name another model for {family} ({failure})"
            ) from failure
        if error <= (_VECTOR_TOLERANCE if family == "adequacy" else _LOG_PROB_TOLERANCE):
            return
        log.warning("%s is off by %.2f in %d bits", name, error, 8 if compact else 32)
    raise ModelError(f"the export of {name} disagrees with torch; name another model for {family}")


def _attempt(original: Original, target: Exported, compact: bool) -> float:
    """Export, and return how far the runtime's results are from torch's."""
    checks = [original.pieces(text) for text in _CHECKS]
    expected = torch.cat(original.read(checks)).numpy()

    original.model.set_attn_implementation("eager")
    original.tokenizer.backend_tokenizer.save(str(target.tokenizer))
    network = _network(original, _first_position(original, checks))
    settings = replace(original.settings, packs=network.first_position is not None)
    sample = _inputs([original.pieces(_SAMPLE)[: settings.window]], settings)
    if isinstance(network, Encoder):
        settings = replace(settings, width=expected.shape[1])
    elif compact and (settings.kind == "masked" or len(original.tokenizer) < _ONE_LANGUAGE):
        network.trim()
    if compact:
        quantise(network, lambda: network(sample))
    graph = trace(network, sample, target.graph.parent)
    onnx.helper.set_model_props(graph, settings.metadata())
    onnx.save(graph, target.graph)

    if isinstance(network, Encoder):
        states = np.concatenate(Adequacy(target.graph, target.tokenizer).states(checks))
        return float(np.linalg.norm(states - expected) / np.linalg.norm(expected))
    log_probs = np.concatenate(Fluency(target.graph, target.tokenizer).log_probs(checks))
    return float(np.abs(log_probs[:, :1] - expected).mean())


def _network(original: Original, first_position: int | None) -> Encoder | Predictor:
    if original.settings.kind == "encoder":
        return Encoder(original.model, first_position, original.layer).eval()
    return Predictor(original.model, first_position).eval()


def _inputs(texts: Sequence[Sequence[int]], settings: Settings) -> dict[str, Tensor]:
    """The first pack of `texts` as a network's input, asking about the last text in it."""
    pack = next(packs([[*settings.opening, *ids, *settings.closing] for ids in texts], settings))
    inputs = dict(pack.inputs)
    if settings.kind != "encoder":
        inputs |= {"at": pack.slots[-1], "wanted": np.unique(texts[pack.members[-1]])}
    return {name: torch.tensor(values) for name, values in inputs.items()}


def _first_position(original: Original, texts: Sequence[Sequence[int]]) -> int | None:
    """The position number with which a packed text reads as it does alone; None if there is none.

    RoBERTa counts from after its padding piece. Models that take no positions cannot be packed.
    """

    def result(first: int | None, texts: Sequence[Sequence[int]]) -> Tensor:
        inputs = _inputs(texts, replace(original.settings, packs=first is not None))
        outputs = _network(original, first)(inputs)
        return outputs[0] if isinstance(outputs, tuple) else outputs

    alone = result(None, texts[1:2])
    for first in (0, (getattr(original.model.config, "pad_token_id", None) or 0) + 1):
        try:
            packed = result(first, texts[:2])[-len(alone) :]
        except (TypeError, ValueError, IndexError, RuntimeError):
            continue
        if torch.allclose(packed, alone, atol=1e-2):
            return first
    return None


def trace(network: Any, sample: dict[str, Tensor], scratch: Path) -> onnx.ModelProto:
    """Past 2 GB, torch writes a file for each weight. They go under `scratch` for a moment."""
    # The caller's check shows whether the trace holds.
    with TemporaryDirectory(dir=scratch) as folder, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (sample, {}),
            f"{folder}/graph.onnx",
            dynamo=False,  # It takes seconds, and knows the quantiser's operator.
            opset_version=20,
            input_names=list(sample),
            output_names=list(network.outputs),
            dynamic_axes={name: list(range(values.ndim)) for name, values in sample.items()},
        )
        return onnx.load(f"{folder}/graph.onnx")
