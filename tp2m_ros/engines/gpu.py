"""What the GPU backends share: a call is one upload, one CUDA graph launch and one download."""

import logging
import threading
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor

from tp2m_ros.arrays import Array
from tp2m_ros.engines.agreement import HALF_TOLERANCE
from tp2m_ros.engines.driver import driver_version
from tp2m_ros.engines.engine import CompiledEngine
from tp2m_ros.errors import BackendError
from tp2m_ros.networks.graph import Graph

DEVICE = "cuda"
# TensorRT wants each tensor's address to be a multiple of this.
ALIGNMENT_BYTES = 256
# The first runs choose and compile kernels, which a capture forbids.
WARM_UP_RUNS = 2

logger = logging.getLogger(__name__)
Launch = Callable[[], None]


class Staging:
    """Tensors packed into one pinned buffer and its twin on the GPU, so that a single copy moves them all."""

    def __init__(self, templates: Sequence[Tensor]) -> None:
        """Only the templates' shapes and types matter."""
        sizes = [-(-template.nbytes // ALIGNMENT_BYTES) * ALIGNMENT_BYTES for template in templates]
        *starts, total = accumulate(sizes, initial=0)
        self._host = torch.zeros(total, dtype=torch.uint8).pin_memory()
        self._device = torch.zeros(total, dtype=torch.uint8, device=DEVICE)

        def views(buffer: Tensor) -> list[Tensor]:
            return [
                buffer[start : start + template.nbytes].view(template.dtype).view(template.shape)
                for start, template in zip(starts, templates, strict=True)
            ]

        self.arrays = [view.numpy() for view in views(self._host)]
        self.tensors = views(self._device)

    def upload(self, arrays: Sequence[Array]) -> None:
        """Fills the first rows. The others are the padding, and keep what they held."""
        for staged, array in zip(self.arrays, arrays, strict=True):
            staged[: len(array)] = array
        self._device.copy_(self._host, non_blocking=True)

    def download(self) -> None:
        """`arrays` hold the result once the stream has caught up."""
        self._host.copy_(self._device, non_blocking=True)


class GpuEngine(CompiledEngine):
    """Half precision, with fixed buffers and a CUDA graph for each batch size, on a stream of its own."""

    tolerance = HALF_TOLERANCE

    def __init__(self, graph: Graph, folder: Path) -> None:
        super().__init__(graph, folder)
        self._lock = threading.Lock()
        self._stream = torch.cuda.Stream()
        with torch.cuda.stream(self._stream), torch.no_grad():
            self._batches = {size: self._prepare(size) for size in sorted(graph.batch_sizes, reverse=True)}
        self._stream.synchronize()

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        driver = driver_version()
        if not torch.cuda.is_available():
            raise BackendError(f"torch {torch.__version__} cannot use the GPU; install a build for this driver's CUDA")
        capability = ".".join(map(str, torch.cuda.get_device_capability()))
        return {"gpu": torch.cuda.get_device_name(), "capability": capability, "driver": str(driver)}

    @abstractmethod
    def _bind(self, inputs: Sequence[Tensor]) -> tuple[Staging, Launch]:
        """The outputs for these inputs, and a function that queues the work between them on the current stream."""

    def _prepare(self, batch_size: int) -> tuple[Staging, Launch, Staging]:
        example = self.graph.example(batch_size)
        inputs = Staging([torch.tensor(array) for array in example])
        inputs.upload(example)
        outputs, launch = self._bind(inputs.tensors)
        for _ in range(WARM_UP_RUNS):
            launch()
        self._stream.synchronize()
        return inputs, self._capture(launch), outputs

    def _capture(self, launch: Launch) -> Launch:
        cuda_graph = torch.cuda.CUDAGraph()
        try:
            # Other threads may be running their engines, which the default mode would take for errors.
            cuda_graph.capture_begin(capture_error_mode="thread_local")
            try:
                launch()
            finally:
                cuda_graph.capture_end()
        except RuntimeError as error:
            logger.warning("The %s network runs without a CUDA graph, which is slower: %s", self.graph.name, error)
            return launch
        return cuda_graph.replay

    def _run(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        count = len(arrays[0])
        inputs, launch, outputs = self._batches[min(size for size in self._batches if size >= count)]
        with self._lock, torch.cuda.stream(self._stream):
            inputs.upload(arrays)
            launch()
            outputs.download()
            self._stream.synchronize()
            return tuple(array[:count].copy() for array in outputs.arrays)
