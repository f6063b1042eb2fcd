"""The GPU backends' own logic, on a pretend GPU."""

import gc
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from pretend_gpu import array_at, pretend_gpu
from toy_network import toy_graph, toy_inputs

from tp2m_ros.engines import cuda, streams, tensor_rt
from tp2m_ros.engines.agreement import HALF_TOLERANCE, check_agreement
from tp2m_ros.engines.driver import on_gpu
from tp2m_ros.engines.eager import EagerEngine
from tp2m_ros.errors import BackendError


@pytest.fixture
def gpu(monkeypatch):
    yield pretend_gpu(monkeypatch)
    gc.collect()


def built(kind, folder):
    kind.build(toy_graph(), folder)
    return kind(toy_graph(), folder)


def check_padded_and_chunked_batches(engine):
    reference = EagerEngine(engine.graph, "cpu")
    batches = [toy_inputs(count, seed=count) for count in (4, 3, 1, 2, 9)]
    for outputs, batch in [(engine(*batch), batch) for batch in batches]:
        check_agreement(engine.graph.outputs, outputs, reference(*batch), HALF_TOLERANCE)


def test_tensorrt_equals_torch_through_cuda_graphs(gpu, tmp_path):
    check_padded_and_chunked_batches(built(tensor_rt.TensorRtEngine, tmp_path))
    assert gpu.graphs_launched >= 5


def test_cuda_equals_torch_where_nothing_can_be_captured(gpu, tmp_path, monkeypatch, caplog):
    def view(memory, device):
        interface = memory.__cuda_array_interface__
        return torch.from_numpy(array_at(interface["data"][0], interface["shape"], interface["typestr"]))

    def after_queued_work(stream):
        gpu.cuStreamSynchronize(stream)
        return nullcontext()

    refusing_graph = SimpleNamespace(capture_begin=Mock(side_effect=RuntimeError))
    on_cpu = Mock(CUDAGraph=lambda: refusing_graph, ExternalStream=lambda address, _: address, stream=after_queued_work)
    monkeypatch.setattr(cuda, "torch", Mock(cuda=on_cpu, as_tensor=view, float16=torch.float16, no_grad=torch.no_grad))
    monkeypatch.setattr(cuda, "DEVICE", "cpu")
    check_padded_and_chunked_batches(built(cuda.CudaEngine, tmp_path))
    assert "with no CUDA graph" in caplog.text


def test_an_engine_gives_back_all_that_it_held(gpu, tmp_path):
    engine = built(tensor_rt.TensorRtEngine, tmp_path)
    assert gpu.held
    del engine
    gc.collect()
    assert not gpu.held
    assert gpu.depth == 0


def test_a_full_gpu_is_an_error_that_says_so(gpu, tmp_path):
    gpu.full = True
    with pytest.raises(BackendError, match="CUDA_ERROR_OUT_OF_MEMORY"):
        built(tensor_rt.TensorRtEngine, tmp_path)


def test_a_refused_plan_is_an_error(gpu, tmp_path):
    gpu.runtime.deserialize_cuda_engine = lambda plan: None
    (tmp_path / tensor_rt.PLAN_FILE.format(1)).touch()
    with pytest.raises(BackendError, match="refuses the plan"):
        tensor_rt.TensorRtEngine(toy_graph(batch_sizes=(1,)), tmp_path)


def test_staged_arrays_are_aligned_and_apart(gpu):
    arrays = [np.full((3, 5), 1, np.uint8), np.full((3, 100), 2, np.float32), np.full(3, 3, np.float32)]
    with on_gpu():
        stream = streams.Stream()
        staging = streams.Staging(arrays, stream)
        staging.upload(arrays)
        stream.wait()
    for address, array in zip(staging.addresses, arrays, strict=True):
        assert (address - staging.addresses[0]) % streams.ALIGNMENT_BYTES == 0
        np.testing.assert_array_equal(array_at(address, array.shape, array.dtype), array)


def test_the_tensorrt_backend_imports_no_torch():
    program = "import sys, tp2m_ros.engines.tensor_rt; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
