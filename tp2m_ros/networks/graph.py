"""What a backend needs to know about a network, without loading it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tp2m_ros.arrays import Array

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True)
class Graph:
    """A network with fixed shapes but for its first axis, the batch.

    The module takes uint8 and float32 tensors and returns a tuple of float32 tensors. It computes
    in the type of its parameters, and itself keeps in float32 whatever would overflow a half.
    """

    name: str
    fingerprint: str
    """Changes whenever the weights or the computation do."""
    load: Callable[[], "nn.Module"]
    """Builds the float32 module on the CPU. Slow, so it is called only when no engine is cached."""
    example: Callable[[int], tuple[Array, ...]]
    """Realistic inputs for a batch size: they fix the shapes, and engines are compared with torch on them."""
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    batch_sizes: tuple[int, ...]
