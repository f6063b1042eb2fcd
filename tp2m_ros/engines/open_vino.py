"""The `openvino` backend: bfloat16 or else int8, for an x86 CPU that has either. Once built, it needs no torch."""

import mmap
import sys
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.engines.agreement import BFLOAT_TOLERANCE
from tp2m_ros.engines.cpu import CpuEngine, one_row_onnx, thread_count
from tp2m_ros.errors import BackendError
from tp2m_ros.networks.graph import Graph

DEVICE = "CPU"
MODEL_FILE = "model.blob"
# Importing openvino imports this converter if it can, and the converter reports each import to Intel.
REPORTING_MODULE = "openvino.tools.ovc"

# Two rows on half the cores each finish sooner than one after the other on all. The weights are then held twice.
STREAMS = 2

BFLOAT16, INT8 = "bfloat16", "int8"
# The CPU flags that make each faster than float32. Where both are, bfloat16 is as fast and keeps more digits.
INSTRUCTIONS = {BFLOAT16: {"avx512_bf16"}, INT8: {"avx512_vnni", "avx_vnni"}}
# Narrower layers take little time, and some of them compute positions.
LEAST_INT8_WIDTH = 256
# This many channels of a token share a scale, found at each call: no calibration, and an outlier spoils only its group.
INT8_GROUP = 32
INT8_ZERO = 128


class OpenVinoEngine(CpuEngine):
    backend = "openvino"
    tolerance = BFLOAT_TOLERANCE

    def __init__(self, graph: Graph, folder: Path) -> None:
        super().__init__(graph, folder)
        self._lock = threading.Lock()
        # The models point into the mapped file, and have no copy of it.
        with (folder / MODEL_FILE).open("rb") as file:
            self._mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        blob = _openvino().Tensor(np.frombuffer(self._mapped, np.uint8), shared_memory=True)
        self._request = _core().import_model(blob, DEVICE, _settings()).create_infer_request()
        self._side_by_side: list[Any] = []
        if max(graph.batch_sizes) >= STREAMS and thread_count() % STREAMS == 0:
            model = _core().import_model(blob, DEVICE, _settings() | {"NUM_STREAMS": STREAMS})
            self._most_rows = max(graph.batch_sizes)
            self._side_by_side = [model.create_infer_request() for _ in range(self._most_rows)]
        # Most weights are now rearranged elsewhere. The pages that are still needed come back from the file.
        self._mapped.madvise(mmap.MADV_DONTNEED)

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        precision, build = _precision(), _core().get_versions(DEVICE)[DEVICE].build_number
        return {"precision": precision, "openvino": build, "cpu": _core().get_property(DEVICE, "FULL_DEVICE_NAME")}

    @classmethod
    def build(cls, graph: Graph, folder: Path) -> None:
        model = _core().read_model(one_row_onnx(graph, "float32" if _precision() == INT8 else BFLOAT16))
        if _precision() == INT8:
            _quantise_linear_layers(model)
        (folder / MODEL_FILE).write_bytes(_core().compile_model(model, DEVICE, _settings()).export_model().getvalue())

    def _run(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        rows = [[array[row : row + 1] for array in arrays] for row in range(len(arrays[0]))]
        requests = self._side_by_side[: len(rows) - len(rows) % STREAMS]
        with self._lock:
            # Each is waited for even after a Ctrl-C, or the next call would find it busy.
            with ExitStack() as running:
                for request, row in zip(requests, rows, strict=False):
                    running.callback(request.wait)
                    request.start_async(row)
            outputs = [[tensor.data for tensor in request.output_tensors] for request in requests]
            outputs += [self._request.infer(row).to_tuple() for row in rows[len(requests) :]]
            return tuple(np.concatenate(parts) for parts in zip(*outputs, strict=True))


@cache
def _precision() -> str:
    flags = set(Path("/proc/cpuinfo").read_text().split())
    for precision, instructions in INSTRUCTIONS.items():
        if flags & instructions:
            return precision
    raise BackendError("this CPU has neither bfloat16 nor VNNI instructions")


def _quantise_linear_layers(model: Any) -> None:
    """Stores each wide layer's weights as bytes, in the pattern that OpenVINO turns into a product of integers."""
    ops = import_module("openvino.opset13")
    linear, convolutions = _weights_of(model, "MatMul"), _weights_of(model, "Convolution")
    # A convolutional network, such as the detector, would lose digits and gain next to no time.
    if sum(weights.size for _, weights in convolutions) > sum(weights.size for _, weights in linear):
        return
    for layer, stored in linear:
        if stored.ndim != 2 or min(stored.shape) < LEAST_INT8_WIDTH:
            continue
        weights = np.ascontiguousarray(stored if layer.get_transpose_b() else stored.T)
        scales = np.maximum(np.abs(weights).max(axis=1, keepdims=True), np.finfo(np.float16).tiny) / (INT8_ZERO - 1)
        levels, zeros = (
            ops.convert(ops.constant(values.astype(np.uint8)), "f32")
            for values in (np.round(weights / scales) + INT8_ZERO, np.full_like(scales, INT8_ZERO))
        )
        restored = ops.multiply(ops.subtract(levels, zeros), ops.constant(scales))
        layer.output(0).replace(ops.matmul(layer.input_value(0), restored, layer.get_transpose_a(), True).output(0))


def _weights_of(model: Any, kind: str) -> list[tuple[Any, Array]]:
    """The layers of this kind whose second input is stored, each with that input."""
    sources = [(layer, layer.input_value(1).get_node()) for layer in model.get_ops() if layer.get_type_name() == kind]
    return [(layer, source.data) for layer, source in sources if source.get_type_name() == "Constant"]


def _settings() -> dict[str, Any]:
    return {
        # Each operation keeps the type that the graph gives it, so geometry stays in float32.
        "INFERENCE_PRECISION_HINT": "dynamic",
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": INT8_GROUP,
        "INFERENCE_NUM_THREADS": thread_count(),
        # The cores are shared with the rest of the robot.
        "ENABLE_CPU_PINNING": False,
    }


@cache
def _core() -> Any:
    return _openvino().Core()


@cache
def _openvino() -> Any:
    modules: dict[str, Any] = sys.modules
    # None makes that one import fail, which openvino allows for.
    modules.setdefault(REPORTING_MODULE, None)
    try:
        return import_module("openvino")
    finally:
        if modules[REPORTING_MODULE] is None:
            del modules[REPORTING_MODULE]
