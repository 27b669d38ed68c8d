"""Fits the network, and the thresholds at which it names a fault."""

import json
import warnings

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from selector.arrays import Floats, Ints
from selector.checks.fitted import judge
from selector.graph import Graph

UNITS = 128, 48
SCHEDULE = (2e-3, 8), (6e-4, 6), (1e-4, 3)  # Learning rates, each with its epochs.
# The shares of people's translations that may be named: beside a sound rival, and with none.
CONTESTED_ALARMS, ALONE_ALARMS = 0.005, 0.0002


def fit(values: Floats, classes: Ints, names: list[str], of_people: Floats) -> bytes:
    """`of_people` [rows, 2, names] has unseen translations by people, each with a rival."""
    mean, spread = values.mean(axis=0, dtype=float), values[::7].std(axis=0, dtype=float) + 0.05
    values -= mean
    values /= spread
    model = MLPClassifier(UNITS, alpha=0.01, batch_size=512, warm_start=True, random_state=0)
    for rate, epochs in SCHEDULE:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.set_params(learning_rate_init=rate, max_iter=epochs).fit(values, classes)
    layers = [*zip(model.coefs_, model.intercepts_, strict=True)]
    (weights, bias), (last, its_bias) = layers[0], layers[-1]
    layers[0] = weights / spread[:, None], bias - (mean / spread) @ weights
    layers[-1] = last - last[:, :1], its_bias - its_bias[0]  # Log odds against the first class.

    odds = Graph(_export(layers, {})).apply(of_people.reshape(-1, len(names)))
    own, rival = judge.doubt(np.exp(odds[:, 1:].astype(float))).reshape(-1, 2).T
    is_alone = (of_people[:, 0] == of_people[:, 1]).all(axis=1)
    thresholds = {
        "alone": f"{np.quantile(own[is_alone], 1 - ALONE_ALARMS):.2f}",
        "contested": f"{np.quantile((own - rival)[~is_alone], 1 - CONTESTED_ALARMS):.2f}",
    }
    print(f"loss {model.loss_:.4f}; thresholds {thresholds} from {len(own):,} rows")
    return _export(layers, {"inputs": json.dumps(names), **thresholds})


def _export(layers: list[tuple[Floats, Floats]], metadata: dict[str, str]) -> bytes:
    nodes, weights, last = [], [], "x"
    for at, layer in enumerate(layers):
        names = f"weights_{at}", f"bias_{at}"
        weights += [
            numpy_helper.from_array(a.astype("f4"), n) for a, n in zip(layer, names, strict=True)
        ]
        nodes.append(helper.make_node("Gemm", [last, *names], [last := f"layer_{at}"]))
        if at < len(layers) - 1:
            nodes.append(helper.make_node("Relu", [last], [last := f"active_{at}"]))
    x, y = (helper.make_tensor_value_info(n, TensorProto.FLOAT, [None, None]) for n in ("x", last))
    graph = helper.make_graph(nodes, "faults", [x], [y], weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, metadata)
    return model.SerializeToString()
