"""Fitted functions as ONNX graphs, each checked against its original before it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import skl2onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

from selector.arrays import Floats
from selector.errors import ModelError
from selector.graph import Graph
from selector.model import ranking
from training.fit.network import Weights

_OPSET, _ML_OPSET, _IR_VERSION = 18, 3, 9
_CHECKED = 500  # Inputs on which a graph is compared with its original.
_TOLERANCE = 1e-3  # Relative to the size of the scores. The graphs compute in single precision.

_NETWORK = """
network (float[ngrams, inputs] x) => (float[ngrams] probability) {
    mixed = Gemm (x, hidden_weights, hidden_bias)
    hidden = Relu (mixed)
    weighed = Mul (hidden, output_weights)
    total = ReduceSum <keepdims = 0> (weighed, last_axis)
    logit = Add (total, output_bias)
    probability = Sigmoid (logit)
}
"""
_REGRESSION = """
regression (float[rows, inputs] x) => (float[rows] y) {
    raised = Max (x, lowest)
    clipped = Min (raised, highest)
    centred = Sub (clipped, mean)
    weighed = Mul (centred, weights)
    total = ReduceSum <keepdims = 0> (weighed, last_axis)
    y = Add (total, intercept)
}
"""


def build_graph(text: str, *domains: str, **constants: NDArray[Any]) -> onnx.ModelProto:
    """A graph from ONNX's text form and its constants. `domains` has operators beyond ONNX's."""
    opsets = ", ".join([f'"": {_OPSET}', *(f'"{domain}": 1' for domain in domains)])
    model = onnx.parser.parse_model(f"<ir_version: {_IR_VERSION}, opset_import: [{opsets}]>{text}")
    model.graph.initializer.extend(
        numpy_helper.from_array(v, name) for name, v in constants.items()
    )
    return model


def export_network(network: Weights, inputs: Floats) -> bytes:
    weights = {name: value.astype(np.float32) for name, value in vars(network).items()}
    graph = build_graph(_NETWORK, last_axis=np.array([-1]), **weights)
    return _checked(graph, network, inputs, "the n-gram network")


def read_network(path: Path) -> Weights:
    stored = {each.name: numpy_helper.to_array(each) for each in onnx.load(path).graph.initializer}
    return Weights(**{name: stored[name] for name in Weights.__annotations__})


def export_svm(svm: Pipeline, values: Floats) -> bytes:
    """Scaler and SVM, giving scikit-learn's signed `decision_function`."""
    inputs, kernel = ranking.differences(values[:_CHECKED]), isinstance(svm[-1], SVC)
    options = {"zipmap": False} if kernel else {"raw_scores": True}
    # For a decision d, the converters give [d, -d] for a kernel SVM but [-d, d] for a linear one.
    graph = _convert(svm, svm[-1], options, inputs, column=0 if kernel else 1)
    return _checked(graph, svm.decision_function, inputs, "the SVM")


def export_calibrator(calibrator: LogisticRegression, inputs: Floats) -> bytes:
    graph = _convert(calibrator, calibrator, {"zipmap": False}, inputs, column=1)
    return _checked(graph, lambda x: calibrator.predict_proba(x)[:, 1], inputs, "the calibrator")


def export_regression(model: Pipeline, inputs: Floats) -> bytes:
    """Two scalers and a linear regression. The sum is the same whatever else is in the batch."""
    clipper, scaler, linear = model
    constants = {
        "lowest": clipper.data_min_,
        "highest": clipper.data_max_,
        "mean": (scaler.mean_ - clipper.min_) / clipper.scale_,
        "weights": linear.coef_ / scaler.scale_ * clipper.scale_,
        "intercept": np.array(linear.intercept_),
    }
    constants = {name: value.astype(np.float32) for name, value in constants.items()}
    graph = build_graph(_REGRESSION, last_axis=np.array([-1]), **constants)
    return _checked(graph, model.predict, inputs, "the quality estimate")


def _convert(
    model: Any, classifier: Any, options: dict[str, bool], inputs: Floats, column: int
) -> onnx.ModelProto:
    """Convert with skl2onnx, keeping one column of the scores as the only output."""
    converted = skl2onnx.to_onnx(
        model,
        name=type(classifier).__name__,
        initial_types=[("x", skl2onnx.common.data_types.FloatTensorType([None, inputs.shape[1]]))],
        options={id(classifier): options},
        target_opset={"": _OPSET, "ai.onnx.ml": _ML_OPSET},
    )
    graph = converted.graph
    graph.initializer.append(numpy_helper.from_array(np.array(column), "column"))
    graph.node.append(helper.make_node("Gather", [graph.output[1].name, "column"], ["y"], axis=1))
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [None]))
    del converted.opset_import[:]
    converted.opset_import.extend(
        [helper.make_opsetid("", _OPSET), helper.make_opsetid("ai.onnx.ml", _ML_OPSET)]
    )
    return converted


def _checked(
    graph: onnx.ModelProto, original: Callable[[Floats], Floats], inputs: Floats, name: str
) -> bytes:
    content = graph.SerializeToString()
    inputs = inputs[:_CHECKED].astype(np.float32)
    (found,), wanted = Graph(content)(x=inputs), original(inputs)
    if not np.abs(found - wanted).max(initial=0) <= _TOLERANCE * np.abs(wanted).max(initial=1e-3):
        raise ModelError(
            f"{name} gives other scores in ONNX than in scikit-learn, so nothing was published; "
            "check that the versions of scikit-learn and skl2onnx suit each other"
        )
    return content
