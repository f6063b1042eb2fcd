"""The `cuda` backend: torch's own kernels in half precision, for a GPU without TensorRT."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from tp2m_ros.engines.export import with_parameters_in
from tp2m_ros.engines.gpu import DEVICE, GpuEngine, Launch, Staging
from tp2m_ros.networks.graph import Graph


class CudaEngine(GpuEngine):
    backend = "cuda"

    def __init__(self, graph: Graph, folder: Path) -> None:
        self._module = with_parameters_in(torch.float16, graph.load()).to(DEVICE)
        super().__init__(graph, folder)

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        return {**super().environment(), "torch": torch.__version__}

    @classmethod
    def build(cls, graph: Graph, folder: Path) -> None:
        """A CUDA graph cannot be stored. The empty entry records that this network agreed with float32 here."""

    def _bind(self, inputs: Sequence[Tensor]) -> tuple[Staging, Launch]:
        outputs = Staging(self._module(*inputs))

        def launch() -> None:
            for staged, output in zip(outputs.tensors, self._module(*inputs), strict=True):
                staged.copy_(output)

        return outputs, launch
