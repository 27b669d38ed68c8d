"""One ONNX graph, run on one core and without telemetry."""

from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from selector.errors import ModelError


class Graph:
    """A loaded graph. Calls are safe across threads and after `fork`.

    `small` is for graphs that run in microseconds, for which a pool of memory is only overhead.
    `full_range` is for weights that use all of eight bits. On x86 without VNNI, the quickest
    products would overflow with those.
    """

    def __init__(
        self, source: Path | bytes, *, small: bool = False, full_range: bool = False
    ) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # A thread pool would hang a forked child.
        options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every shape that it has seen.
        options.enable_cpu_mem_arena = not small
        options.log_severity_level = 4
        if full_range:
            options.add_session_config_entry("session.x64quantprecision", "1")
        try:
            self._session = onnxruntime.InferenceSession(
                source, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base.
            name = source if isinstance(source, Path) else "the graph"
            raise ModelError(
                f"{name} is not a usable ONNX graph; copy the model again or retrain it ({error})"
            ) from error
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Run the graph on named inputs and return all its outputs, in order."""
        return self._session.run(self._outputs, inputs)

    def apply(self, x: NDArray[Any]) -> NDArray[Any]:
        """Run a graph that has one input, `x`, and one output."""
        return self._session.run(self._outputs, {"x": x})[0]
