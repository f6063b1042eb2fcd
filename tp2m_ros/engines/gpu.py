"""What the GPU backends share: a call is one upload, one CUDA graph launch and one download."""

import logging
import threading
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path

from tp2m_ros.arrays import Array
from tp2m_ros.engines.agreement import HALF_TOLERANCE
from tp2m_ros.engines.driver import describe_gpu, on_gpu
from tp2m_ros.engines.engine import CompiledEngine
from tp2m_ros.engines.streams import Launch, Staging, Stream
from tp2m_ros.networks.graph import Graph

# The first runs choose and compile kernels, which a capture forbids.
WARM_UP_RUNS = 2

logger = logging.getLogger(__name__)


class GpuEngine(CompiledEngine):
    """Half precision, with fixed buffers and a CUDA graph for each batch size, on a stream of its own."""

    tolerance = HALF_TOLERANCE

    def __init__(self, graph: Graph, folder: Path) -> None:
        super().__init__(graph, folder)
        self._lock = threading.Lock()
        with on_gpu():
            self._stream = Stream()
            self._batches = {size: self._prepare(size) for size in sorted(graph.batch_sizes, reverse=True)}

    @classmethod
    def environment(cls) -> Mapping[str, str]:
        return describe_gpu()

    @abstractmethod
    def _bind(self, inputs: Staging) -> tuple[Staging, Launch]:
        """The outputs for these inputs, and a function that queues the work between them on this engine's stream."""

    def _capture(self, launch: Launch) -> Launch:
        return self._stream.captured(launch)

    def _prepare(self, batch_size: int) -> tuple[Staging, Launch, Staging]:
        example = self.graph.example(batch_size)
        inputs = Staging(example, self._stream)
        inputs.upload(example)
        outputs, launch = self._bind(inputs)
        for _ in range(WARM_UP_RUNS):
            launch()
        self._stream.wait()
        try:
            launch = self._capture(launch)
        except RuntimeError as error:
            logger.warning("The %s network runs with no CUDA graph, which is slower: %s", self.graph.name, str(error))
        return inputs, launch, outputs

    def _run(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        count = len(arrays[0])
        inputs, launch, outputs = self._batches[min(size for size in self._batches if size >= count)]
        with self._lock, on_gpu():
            inputs.upload(arrays)
            launch()
            outputs.download()
            self._stream.wait()
            return tuple(array[:count].copy() for array in outputs.arrays)
