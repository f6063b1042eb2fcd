"""The one interface to a network, whatever runs it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.networks.graph import Graph


class Engine(ABC):
    """Calls a graph on numpy arrays of any batch size. Threads may share one, and results are the caller's to keep."""

    backend: ClassVar[str]

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._example = graph.example(1)
        self._most_rows = max(graph.batch_sizes)

    @classmethod
    @abstractmethod
    def environment(cls) -> Mapping[str, str]:
        """The versions and hardware that the engine is valid for. Raises if they are not there."""

    def __call__(self, *arrays: Array) -> tuple[Array, ...]:
        arrays = self._conform(arrays)
        count, step = len(arrays[0]), self._most_rows
        if count == 0:
            return tuple(output[:0] for output in self._run(self._example))
        if count <= step:
            return self._run(arrays)
        chunks = [self._run(tuple(array[start : start + step] for array in arrays)) for start in range(0, count, step)]
        return tuple(np.concatenate(parts) for parts in zip(*chunks, strict=True))

    @abstractmethod
    def _run(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        """Runs at least one row, and no more than `_most_rows`."""

    def _conform(self, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
        # A copy into a fixed buffer would broadcast a wrong shape without a word.
        shapes = [array.shape for array in arrays]
        expected = [(len(arrays[0]), *example.shape[1:]) for example in self._example]
        if shapes != expected:
            raise ValueError(f"The {self.graph.name} network takes the shapes {expected}, not {shapes}.")
        return tuple(
            array.astype(example.dtype, order="C", casting="same_kind", copy=False)
            for array, example in zip(arrays, self._example, strict=True)
        )


class CompiledEngine(Engine):
    """An engine that might compute something else than torch does, so it is checked once and then cached."""

    tolerance: ClassVar[float]
    """See `agreement.check_agreement`."""

    def __init__(self, graph: Graph, folder: Path) -> None:
        """Loads what `build` left in the folder."""
        super().__init__(graph)

    @classmethod
    @abstractmethod
    def build(cls, graph: Graph, folder: Path) -> None:
        """Writes the engine's files into an empty folder."""
