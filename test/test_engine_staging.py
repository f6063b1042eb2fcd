"""The GPU backends' own logic, with the CPU standing in for CUDA and ONNX Runtime for TensorRT's runtime."""

import ctypes
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from toy_network import toy_graph, toy_inputs

from tp2m_ros.engines import cuda, gpu, tensor_rt, tensorrt_plan
from tp2m_ros.engines.agreement import HALF_TOLERANCE, check_agreement
from tp2m_ros.engines.eager import EagerEngine
from tp2m_ros.engines.onnx_runtime import onnxruntime
from tp2m_ros.errors import BackendError


class PretendPlan:
    """An engine and its context in one. Like TensorRT, it knows tensors only by name and address."""

    def __init__(self, onnx_model):
        self.session = onnxruntime.InferenceSession(onnx_model)
        self.tensors = {tensor.name: tensor for tensor in self.session.get_inputs() + self.session.get_outputs()}
        self.memory = {}

    def create_execution_context(self):
        return self

    def get_tensor_shape(self, name):
        return self.tensors[name].shape

    def set_tensor_address(self, name, address):
        element = {"tensor(uint8)": ctypes.c_uint8, "tensor(float)": ctypes.c_float}[self.tensors[name].type]
        pointer = ctypes.cast(address, ctypes.POINTER(element))
        self.memory[name] = np.ctypeslib.as_array(pointer, self.get_tensor_shape(name))

    def execute_async_v3(self, stream):
        outputs = self.session.run(
            None, {tensor.name: self.memory[tensor.name] for tensor in self.session.get_inputs()}
        )
        for tensor, output in zip(self.session.get_outputs(), outputs, strict=True):
            self.memory[tensor.name][:] = output
        return True


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    for module in (gpu, cuda):
        monkeypatch.setattr(module, "DEVICE", "cpu")
    # A CPU can capture nothing, so each call launches its work anew.
    refusing_graph = SimpleNamespace(capture_begin=Mock(side_effect=RuntimeError("no capture")))
    stand_in = Mock(stream=nullcontext, CUDAGraph=lambda: refusing_graph)
    for name in ("Stream", "stream", "current_stream", "CUDAGraph"):
        monkeypatch.setattr(torch.cuda, name, getattr(stand_in, name))
    monkeypatch.setattr(torch.Tensor, "pin_memory", lambda tensor: tensor)
    runtime = SimpleNamespace(deserialize_cuda_engine=PretendPlan)
    library = Mock(__name__="tensorrt", Runtime=lambda logger: runtime)
    monkeypatch.setattr(tensor_rt, "find_tensorrt", lambda: library)
    monkeypatch.setattr(tensorrt_plan, "_build_plan", lambda trt, onnx_model, capability: onnx_model)
    return runtime


@pytest.mark.parametrize("kind", [cuda.CudaEngine, tensor_rt.TensorRtEngine])
def test_padded_and_chunked_batches_equal_torch(kind, tmp_path, caplog):
    graph = toy_graph()
    kind.build(graph, tmp_path)
    engine, reference = kind(graph, tmp_path), EagerEngine(graph, "cpu")
    batches = [toy_inputs(count, seed=count) for count in (4, 3, 1, 2, 9)]
    for outputs, batch in [(engine(*batch), batch) for batch in batches]:
        check_agreement(graph.outputs, outputs, reference(*batch), HALF_TOLERANCE)
    assert "without a CUDA graph" in caplog.text


def test_a_refused_plan_is_an_error(runtime, tmp_path):
    runtime.deserialize_cuda_engine = lambda plan: None
    (tmp_path / tensor_rt.PLAN_FILE.format(1)).touch()
    with pytest.raises(BackendError, match="refuses the plan"):
        tensor_rt.TensorRtEngine(toy_graph(batch_sizes=(1,)), tmp_path)


def test_staged_tensors_are_aligned_and_apart():
    staging = gpu.Staging([torch.empty(3, 5, dtype=torch.uint8), torch.empty(3, 100), torch.empty(3)])
    arrays = [np.full(array.shape, index + 1, array.dtype) for index, array in enumerate(staging.arrays)]
    staging.upload(arrays)
    for tensor, array in zip(staging.tensors, arrays, strict=True):
        assert (tensor.data_ptr() - staging.tensors[0].data_ptr()) % gpu.ALIGNMENT_BYTES == 0
        np.testing.assert_array_equal(tensor, array)
