"""The `torch` backend: the module as written, in float32. Every other backend is compared with it."""

from collections.abc import Mapping

import torch

from tp2m_ros.arrays import Array
from tp2m_ros.engines.engine import Engine
from tp2m_ros.networks.graph import Graph


class EagerEngine(Engine):
    backend = "torch"

    def __init__(self, graph: Graph, device: str | None = None) -> None:
        super().__init__(graph)
        self._device = device or self.environment()["device"]
        self._module = graph.load().eval().to(self._device)

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        return {"torch": torch.__version__, "device": "cuda" if torch.cuda.is_available() else "cpu"}

    @torch.no_grad()
    def _run(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        outputs = self._module(*(torch.tensor(array, device=self._device) for array in arrays))
        return tuple(output.contiguous().cpu().numpy() for output in outputs)
