"""The networks' hyperparameters, which a model folder stores beside the weights."""

from dataclasses import dataclass
from typing import Literal

from tp2m_ros.hub import DEFAULT_BACKBONE


@dataclass(frozen=True)
class BackboneSpec:
    model: str = DEFAULT_BACKBONE
    """A hub id or folder."""
    stages: tuple[int, ...] = (4, 8, 10, 12)
    """The four blocks whose output is used."""
    trainable: bool = False
    """Whether it learns with the head. Its weights are then stored with the head's."""


@dataclass(frozen=True)
class KeypointSpec:
    backbone: BackboneSpec = BackboneSpec()
    width: int = 256
    depth: int = 4


@dataclass(frozen=True)
class HourglassSpec:
    """The wireframe paper's keypoint network."""

    stacks: int = 2
    width: int = 256


@dataclass(frozen=True)
class StageSpec:
    """One deformation: sample the image at each vertex, run some blocks, move the vertices."""

    block: Literal["global", "local", "graph", "mlp"]
    level: int
    """How often the ellipsoid has been unpooled."""
    width: int
    depth: int
    neighbours: int = 0
    """k of a local block."""
    attention_width: int = 0
    """Channels of a local block's vector attention."""
    graph_residual: bool = True
    """Whether an attention block has a graph residual block."""
    octaves: int = 3
    """Of the encoding of each vertex's position."""
    template: bool = False
    """Whether each category also has a move of its own for each vertex."""


@dataclass(frozen=True)
class MeshSpec:
    backbone: BackboneSpec = BackboneSpec()
    stages: tuple[StageSpec, ...] = (
        StageSpec("global", level=0, width=256, depth=3),
        StageSpec("global", level=0, width=256, depth=2),
        StageSpec("global", level=0, width=256, depth=1, template=True),
        StageSpec("local", level=1, width=128, depth=2, neighbours=16, attention_width=64),
        StageSpec("graph", level=1, width=128, depth=3, template=True),
        StageSpec("graph", level=2, width=96, depth=4, template=True),
        StageSpec("mlp", level=3, width=48, depth=1, octaves=1),
    )
    margin: int = 2
    """Cells along each side of the last map that global attention leaves out: they show only the crop's padding."""
    mirror: bool = True
    """Whether a vertex also reads the image where its mirror image lies."""
    detail: bool = True
    """Whether the fine stages also read a learnt 64 x 64 map."""
    aim: bool = True
    """Whether each coarse stage corrects the given projection, and vertices can also move along the camera's axes."""
