"""Keeps a GPU busy. A step has thousands of small kernels, which Python launches slower than they run."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, is_dataclass
from typing import Any

import torch
from torch import Tensor

from tp2m_ros.training.lessons import Exercise

Losses = dict[str, Tensor]
# The first runs choose and compile kernels and set up the optimisers, which a capture forbids.
_WARM_UP_STEPS = 3


@dataclass(frozen=True)
class _Capture:
    inputs: list[Tensor]
    graph: torch.cuda.CUDAGraph
    losses: Losses


class GraphedSteps:
    """Replays `learn` as a CUDA graph, and runs `make` beside it on a stream of its own."""

    def __init__(self, make: Callable[[int], Exercise], learn: Callable[[Exercise], Losses]) -> None:
        self._make, self._learn = make, learn
        # Making an exercise waits for many small results, so its kernels go first.
        self._making, self._capturing = torch.cuda.Stream(priority=-1), torch.cuda.Stream()
        self._making.wait_stream(torch.cuda.current_stream())
        self._warm_up_steps = _WARM_UP_STEPS
        self._capture: _Capture | None = None

    def make(self, batch: int) -> Exercise:
        with torch.cuda.stream(self._making):
            exercise = self._make(batch)
        torch.cuda.current_stream().wait_stream(self._making)
        for tensor in _tensors(exercise):
            tensor.record_stream(torch.cuda.current_stream())
        return exercise

    def learn(self, exercise: Exercise) -> Losses:
        """Every exercise must have the same shapes."""
        if self._warm_up_steps:
            self._warm_up_steps -= 1
            torch.cuda.synchronize()
            with torch.cuda.stream(self._capturing):
                losses = self._learn(exercise)
            torch.cuda.synchronize()
            return losses
        self._capture = self._capture or self._captured(deepcopy(exercise))
        for staged, tensor in zip(self._capture.inputs, _tensors(exercise), strict=True):
            staged.copy_(tensor)
        self._capture.graph.replay()
        return dict(zip(self._capture.losses, torch.stack(list(self._capture.losses.values())), strict=True))

    def _captured(self, exercise: Exercise) -> _Capture:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self._capturing):
            losses = self._learn(exercise)
        return _Capture(list(_tensors(exercise)), graph, losses)


def _tensors(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple) or is_dataclass(value):
        for part in vars(value).values() if is_dataclass(value) else value:
            yield from _tensors(part)
