"""The `onnxruntime` backend: float32 on the CPU. Once it is built, it needs no torch."""

from collections.abc import Mapping
from pathlib import Path

import onnxruntime

from tp2m_ros.arrays import Array
from tp2m_ros.engines.agreement import FULL_TOLERANCE
from tp2m_ros.engines.cpu import CpuEngine, one_row_onnx, thread_count
from tp2m_ros.networks.graph import Graph

MODEL_FILE = "model.onnx"
LOG_ERRORS_ONLY = 3


class OnnxRuntimeEngine(CpuEngine):
    backend = "onnxruntime"
    tolerance = FULL_TOLERANCE

    def __init__(self, graph: Graph, folder: Path) -> None:
        super().__init__(graph, folder)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = LOG_ERRORS_ONLY
        options.intra_op_num_threads = thread_count()
        # Each network has its own threads, which would go on spinning while the next network needs the cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(str(folder / MODEL_FILE), options, ["CPUExecutionProvider"])

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        return {"onnxruntime": onnxruntime.__version__}

    @classmethod
    def build(cls, graph: Graph, folder: Path) -> None:
        (folder / MODEL_FILE).write_bytes(one_row_onnx(graph, "float32"))

    def _run(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        return tuple(self._session.run(None, dict(zip(self.graph.inputs, arrays, strict=True))))
