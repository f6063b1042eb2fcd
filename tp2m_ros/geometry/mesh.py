"""A triangle mesh."""

from dataclasses import dataclass

from tp2m_ros.arrays import Array


@dataclass(frozen=True)
class Mesh:
    vertices: Array
    """(V, 3) float32."""
    faces: Array
    """(F, 3) int32, anticlockwise from outside."""
