"""The `tensorrt` backend. torch lends it memory, a stream and CUDA graphs, but runs none of the network."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from tp2m_ros.engines.gpu import GpuEngine, Launch, Staging
from tp2m_ros.engines.tensorrt_plan import build_plans, find_tensorrt, is_rtx, tensorrt_logger
from tp2m_ros.errors import BackendError
from tp2m_ros.networks.graph import Graph

PLAN_FILE = "batch-{}.plan"
KERNELS_FILE = "batch-{}.kernels"


class TensorRtEngine(GpuEngine):
    backend = "tensorrt"

    def __init__(self, graph: Graph, folder: Path) -> None:
        self._trt = find_tensorrt()
        self._folder = folder
        self._runtime = self._trt.Runtime(tensorrt_logger(self._trt))
        # A CUDA graph points into these, but holds no reference to them. Each needs those before it.
        self._in_use: list[Any] = [self._runtime]
        self._new_kernels: dict[Path, Any] = {}
        super().__init__(graph, folder)
        while self._new_kernels:
            file, kernels = self._new_kernels.popitem()
            file.write_bytes(bytes(kernels.serialize() or b""))

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        trt = find_tensorrt()
        return {**super().environment(), "tensorrt_rtx" if is_rtx(trt) else "tensorrt": trt.__version__}

    @classmethod
    def build(cls, graph: Graph, folder: Path) -> None:
        for batch_size, plan in build_plans(find_tensorrt(), graph):
            (folder / PLAN_FILE.format(batch_size)).write_bytes(plan)

    def _bind(self, inputs: Sequence[Tensor]) -> tuple[Staging, Launch]:
        batch_size = len(inputs[0])
        engine = self._runtime.deserialize_cuda_engine((self._folder / PLAN_FILE.format(batch_size)).read_bytes())
        if engine is None:
            raise BackendError("TensorRT refuses the plan on this GPU, and has printed why")
        self._in_use.append(engine)
        context = self._rtx_context(engine, batch_size) if is_rtx(self._trt) else engine.create_execution_context()
        if context is None:
            raise BackendError("TensorRT cannot prepare the plan on this GPU, and has printed why")
        self._in_use.append(context)

        shapes = [tuple(engine.get_tensor_shape(name)) for name in self.graph.outputs]
        outputs = Staging([torch.empty(shape, dtype=torch.float32) for shape in shapes])
        for name, tensor in zip((*self.graph.inputs, *self.graph.outputs), (*inputs, *outputs.tensors), strict=True):
            context.set_tensor_address(name, tensor.data_ptr())

        def launch() -> None:
            if not context.execute_async_v3(torch.cuda.current_stream().cuda_stream):
                raise BackendError("TensorRT could not run the plan, and has printed why")

        return outputs, launch

    def _rtx_context(self, engine: Any, batch_size: int) -> Any:
        """TensorRT-RTX compiles its kernels here, for seconds, unless it is given those of an earlier start."""
        config = engine.create_runtime_config()
        kernels = config.create_runtime_cache()
        file = self._folder / KERNELS_FILE.format(batch_size)
        if file.exists():
            kernels.deserialize(file.read_bytes())
        else:
            self._new_kernels[file] = kernels
        config.set_runtime_cache(kernels)
        self._in_use += [kernels, config]
        return engine.create_execution_context(config)
