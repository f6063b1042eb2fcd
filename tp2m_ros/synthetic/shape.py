"""A training shape: a coloured mesh with its keypoints."""

from dataclasses import dataclass
from enum import IntEnum

from tp2m_ros.arrays import Array


class Symmetry(IntEnum):
    """How many turns about z leave a shape looking the same."""

    ROUND = 0
    NONE = 1
    HALF_TURN = 2
    QUARTER_TURN = 4


@dataclass(frozen=True)
class Material:
    """A surface's usual look, and how freely each render may depart from it."""

    rgb: tuple[float, float, float]
    """sRGB, 0 to 1."""
    gloss: float = 0.2
    """0 is cloth, 1 is glass or chrome."""
    recolour: float = 0.5
    """Chance of a random colour: high for paint and cloth, near 0 for tyres and tail lights."""
    texture: float = 0.3
    """Chance of a random picture or pattern: high for wood, cloth, screens and labels."""
    glow: float = 0.0
    """Share of the colour that is emitted, whatever the light."""


@dataclass(frozen=True)
class Solid:
    """Triangles in metres, x front, y left, z up. Winding does not matter.

    Faces that share a vertex are shaded smoothly unless they meet at a sharp angle.
    """

    vertices: Array
    """(V, 3) float32."""
    faces: Array
    """(F, 3) int32."""
    face_materials: Array
    """(F,) indices into `materials`."""
    materials: tuple[Material, ...]


@dataclass(frozen=True)
class Shape:
    """One object, at its real size. The origin may be anywhere."""

    category: str | None
    """None for a thing of no known category, which serves as clutter and as a negative."""
    solid: Solid
    keypoints: Array
    """(K, 3) in the category's order; empty without a category."""
    symmetry: Symmetry = Symmetry.NONE
    load: Solid | None = None
    """What is sometimes on it without being part of it: a rider, a sitter, dishes. In the same frame."""
    name: str = ""
    """Names an artist's model; empty for a generated shape."""
