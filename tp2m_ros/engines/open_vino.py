"""The `openvino` backend: bfloat16, for a CPU that has instructions for it. Once it is built, it needs no torch."""

import sys
import threading
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from tp2m_ros.arrays import Array
from tp2m_ros.engines.agreement import BFLOAT_TOLERANCE
from tp2m_ros.engines.cpu import CpuEngine, one_row_onnx, thread_count
from tp2m_ros.errors import BackendError
from tp2m_ros.networks.graph import Graph

DEVICE = "CPU"
MODEL_FILE = "model.blob"
# Importing openvino imports this converter if it can, and the converter reports each import to Intel.
REPORTING_MODULE = "openvino.tools.ovc"


class OpenVinoEngine(CpuEngine):
    backend = "openvino"
    tolerance = BFLOAT_TOLERANCE

    def __init__(self, graph: Graph, folder: Path) -> None:
        super().__init__(graph, folder)
        self._lock = threading.Lock()
        model = _core().import_model((folder / MODEL_FILE).read_bytes(), DEVICE, _settings())
        self._request = model.create_infer_request()

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        if "BF16" not in _core().get_property(DEVICE, "OPTIMIZATION_CAPABILITIES"):
            raise BackendError("this CPU has no bfloat16 instructions")
        build = _core().get_versions(DEVICE)[DEVICE].build_number
        return {"openvino": build, "cpu": _core().get_property(DEVICE, "FULL_DEVICE_NAME")}

    @classmethod
    def build(cls, graph: Graph, folder: Path) -> None:
        model = _core().read_model(one_row_onnx(graph, "bfloat16"))
        (folder / MODEL_FILE).write_bytes(_core().compile_model(model, DEVICE, _settings()).export_model().getvalue())

    def _run(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        with self._lock:
            return tuple(self._request.infer(arrays).to_tuple())


def _settings() -> dict[str, Any]:
    return {
        # Each operation keeps the type that the graph gives it, so geometry stays in float32.
        "INFERENCE_PRECISION_HINT": "dynamic",
        "INFERENCE_NUM_THREADS": thread_count(),
        # The cores are shared with the rest of the robot.
        "ENABLE_CPU_PINNING": False,
    }


@cache
def _core() -> Any:
    modules: dict[str, Any] = sys.modules
    # None makes that one import fail, which openvino allows for.
    modules.setdefault(REPORTING_MODULE, None)
    try:
        return import_module("openvino").Core()
    finally:
        if modules[REPORTING_MODULE] is None:
            del modules[REPORTING_MODULE]
