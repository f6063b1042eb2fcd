"""The `cuda` backend: torch's own kernels in half precision, for a GPU without TensorRT."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import torch
from torch import Tensor

from tp2m_ros.engines.export import with_parameters_in
from tp2m_ros.engines.gpu import GpuEngine
from tp2m_ros.engines.streams import Launch, Staging
from tp2m_ros.errors import BackendError
from tp2m_ros.networks.graph import Graph

DEVICE = "cuda:0"


class CudaEngine(GpuEngine):
    backend = "cuda"

    def __init__(self, graph: Graph, folder: Path) -> None:
        self._module = with_parameters_in(torch.float16, graph.load()).to(DEVICE)
        super().__init__(graph, folder)

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        gpu = super().environment()
        if not torch.cuda.is_available():
            raise BackendError(f"torch {torch.__version__} cannot use the GPU; install a build for this driver's CUDA")
        return {**gpu, "torch": torch.__version__}

    @classmethod
    def build(cls, graph: Graph, folder: Path) -> None:
        """A CUDA graph cannot be stored. The empty entry records that this network agreed with float32 here."""

    def _bind(self, inputs: Staging) -> tuple[Staging, Launch]:
        module, given = self._module, _tensors(inputs)
        self._stream.wait()
        with torch.no_grad():
            outputs = Staging([output.cpu().numpy() for output in module(*given)], self._stream)
        results = _tensors(outputs)

        def run() -> None:
            for staged, output in zip(results, module(*given), strict=True):
                staged.copy_(output)

        return outputs, self._on_own_stream(run)

    def _capture(self, launch: Launch) -> Launch:
        """torch must do this itself, to set the graph's memory aside."""
        cuda_graph = torch.cuda.CUDAGraph()
        self._on_own_stream(partial(cuda_graph.capture_begin, capture_error_mode="relaxed"))()
        try:
            launch()
        finally:
            self._on_own_stream(cuda_graph.capture_end)()
        return self._on_own_stream(cuda_graph.replay)

    def _on_own_stream(self, work: Launch) -> Launch:
        stream = torch.cuda.ExternalStream(self._stream.address, DEVICE)

        def launch() -> None:
            with torch.cuda.stream(stream), torch.no_grad():
                work()

        return launch


def _tensors(staging: Staging) -> list[Tensor]:
    """Views of the memory on the GPU."""
    interfaces = [
        {"shape": array.shape, "typestr": array.dtype.str, "data": (address, False), "version": 2}
        for array, address in zip(staging.arrays, staging.addresses, strict=True)
    ]
    return [torch.as_tensor(SimpleNamespace(__cuda_array_interface__=each), device=DEVICE) for each in interfaces]
