"""Writes a fitted network as one ONNX graph with 8-bit weights."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from torch import nn

from selector.graph import Graph  # noqa: F401  # First, to turn onnxruntime's telemetry off.
from selector.syntax.annotator import FORMAT, LONGEST_PIECE
from selector.syntax.parses import Indices
from selector.syntax.spelling import CLUES
from training.syntax.network import ARC, HIDDEN, LABEL, REACH, Network

# One sentence. `labels` and `scores` have a row each for tags, heads and relations; scores are
# log-probabilities. The likeliest root takes itself as head and every other word its best head.
_GRAPH = f"""
<ir_version: 10, opset_import: ["" : 20, "ai.onnx.ml" : 4]>
annotator (int64[words, {CLUES}] clues)
    => (int64[3, words] labels, float[3, words] scores, float[words, words] arcs)
<
    int64[1] first = {{0}}, int64[1] second = {{1}}, int64[2] origin = {{0, 0}},
    int64[3] sequence = {{-1, 1, {2 * HIDDEN}}}, int64[2] matrix = {{-1, {2 * HIDDEN}}},
    int64[2] three_rows = {{3, -1}}, int64[4] role_sizes = {{{ARC}, {ARC}, {LABEL}, {LABEL}}},
    float never = {{-1e9}}
>
{{
    rows = ai.onnx.ml.LabelEncoder <default_int64 = 0> (clues)
    clue_bytes = Gather (vectors, rows)
    clue_vectors = Cast <to = 1> (clue_bytes)
    sums = MatMul (vector_scale, clue_vectors)
    word_vectors = Squeeze (sums, second)

    lower_both = LSTM <direction = "bidirectional", hidden_size = {HIDDEN}>
        (sums, lower_input, lower_recurrent, lower_bias)
    lower = Reshape (lower_both, sequence)
    upper_both = LSTM <direction = "bidirectional", hidden_size = {HIDDEN}>
        (lower, upper_input, upper_recurrent, upper_bias)
    upper = Reshape (upper_both, sequence)
    both = Add (lower, upper)
    states = Reshape (both, matrix)

    tag_input = Concat <axis = 1> (word_vectors, states)
    tag_logits = Gemm (tag_input, tag_weight, tag_bias)
    tag_scores = LogSoftmax (tag_logits)
    tag_score, tags = TopK (tag_scores, second)

    projected = Gemm (states, roles_weight, roles_bias)
    roles = LeakyRelu <alpha = 0.1> (projected)
    dependent, head, child, parent = Split <axis = 1> (roles, role_sizes)

    queries = Gemm (dependent, query_weight, query_bias)
    affinity = Gemm <transB = 1> (queries, head)
    square = Shape (affinity)
    distances = Slice (all_distances, origin, square)
    by_distance = Gemm (dependent, distance_weight, distance_bias)
    nearness = GatherElements <axis = 1> (by_distance, distances)
    arc_logits = Add (affinity, nearness)
    arcs = LogSoftmax (arc_logits)

    words = Shape <end = 1> (affinity)
    positions = Slice (all_positions, first, words)
    barred = EyeLike (arcs)
    penalty = Mul (barred, never)
    other_arcs = Add (arcs, penalty)
    others = ArgMax <axis = 1> (other_arcs)
    root_scores = GatherElements <axis = 1> (arcs, positions)
    root = ArgMax <axis = 0> (root_scores)
    heads = ScatterElements <axis = 0> (others, root, root)
    head_score = GatherElements <axis = 1> (arcs, heads)

    parents = GatherND (parent, others)
    product = Mul (child, parents)
    relation_input = Concat <axis = 1> (child, parents, product)
    relation_logits = Gemm (relation_input, relation_weight, relation_bias)
    relation_scores = LogSoftmax (relation_logits)
    relation_score, relations = TopK (relation_scores, second)

    all_labels = Concat <axis = 0> (tags, heads, relations)
    all_scores = Concat <axis = 0> (tag_score, head_score, relation_score)
    labels = Reshape (all_labels, three_rows)
    scores = Reshape (all_scores, three_rows)
}}
"""


def export(network: Network, clues: Indices, lang: str, path: Path) -> None:
    """Write the annotator. `clues[i]` is the hash that row `i + 1` of the vectors stands for."""
    from onnxruntime.quantization import quant_utils, quantize_dynamic

    model = onnx.parser.parse_model(_GRAPH)
    model.graph.node[0].attribute.extend(
        onnx.helper.make_attribute(name, onnx.numpy_helper.from_array(array))
        for name, array in [("keys_tensor", clues), ("values_tensor", np.arange(len(clues)) + 1)]
    )
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(array, name) for name, array in _arrays(network).items()
    )
    onnx.helper.set_model_props(model, {"annotator_format": FORMAT, "lang": lang})
    quant_utils.add_pre_process_metadata(model)  # A graph this plain needs no tidying.
    # With the full range, sums of products overflow on processors that lack VNNI.
    quantize_dynamic(model, path, op_types_to_quantize=["LSTM", "MatMul"], reduce_range=True)


def _arrays(network: Network) -> dict[str, NDArray[np.generic]]:
    vectors = network.vectors.weight.numpy(force=True)
    scale = np.abs(vectors).max() / 127
    position = np.arange(LONGEST_PIECE)
    arrays = {
        "vectors": np.rint(vectors / scale).astype(np.int8),
        "vector_scale": np.full((1, CLUES), scale, np.float32),
        "all_positions": position[:, None],
        "all_distances": (position - position[:, None]).clip(-REACH, REACH).astype("i4") + REACH,
    }
    for name in ["tag", "roles", "query", "distance", "relation"]:
        layer = getattr(network, name)
        arrays[f"{name}_weight"] = layer.weight.numpy(force=True).T
        arrays[f"{name}_bias"] = layer.bias.numpy(force=True)
    for name in ["lower", "upper"]:
        lstm = getattr(network, name)
        arrays[f"{name}_input"] = _gates(lstm, "weight_ih")
        arrays[f"{name}_recurrent"] = _gates(lstm, "weight_hh")
        arrays[f"{name}_bias"] = np.hstack([_gates(lstm, "bias_ih"), _gates(lstm, "bias_hh")])
    return arrays


def _gates(lstm: nn.LSTM, name: str) -> NDArray[np.float32]:
    """One parameter of both directions, [2, 4 * HIDDEN, …], with the gates in ONNX's order."""
    both = np.stack([getattr(lstm, name + end).numpy(force=True) for end in ["_l0", "_l0_reverse"]])
    enter, forget, cell, leave = np.split(both, 4, axis=1)
    return np.concatenate([enter, leave, forget, cell], axis=1)
