"""The networks that `tp2m train` can start afresh, each with its schedule: the default ones, and the papers'."""

from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeVar

from tp2m_ros.hub import PAPER_BACKBONE
from tp2m_ros.networks.architectures import BackboneSpec, HourglassSpec, KeypointSpec, MeshSpec, StageSpec

Spec = TypeVar("Spec", covariant=True)
Block = Literal["global", "local", "graph"]
_WARM_UP_STEPS = 60
_STEADY_SHARE = 0.3


@dataclass(frozen=True)
class Schedule:
    optimiser: Literal["muon", "adam"] = "muon"
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    drop: tuple[float, float] | None = None
    """The share of the run after which the rate drops, and to what share of itself. None lets it fall to zero."""
    batch: int = 0
    """0 leaves it to the device."""

    def rate(self, steps: int, progress: float) -> float:
        if self.drop:
            return self.learning_rate * (1 if progress < self.drop[0] else self.drop[1])
        return self.learning_rate * min((steps + 1) / _WARM_UP_STEPS, (1 - progress) / (1 - _STEADY_SHARE), 1)


@dataclass(frozen=True)
class Preset(Generic[Spec]):
    spec: Spec
    schedule: Schedule = Schedule()


BACKBONES = {"dinov2": BackboneSpec(), "resnet-50": BackboneSpec(PAPER_BACKBONE, (1, 2, 3, 4), trainable=True)}
# From 5e-4 to 1.5e-5 after 30 epochs of 50.
_PAPER_SCHEDULE = Schedule("adam", 5e-4, weight_decay=1e-6, drop=(30 / 50, 1.5e-5 / 5e-4), batch=48)


def _paper_mesh(*blocks: Block, upsampling: bool = True, graph_residual: bool = True) -> Preset[MeshSpec]:
    """A row of the ablation table. The paper gives no widths or depths: a graph stage has Pixel2Mesh's six blocks."""
    attending = (
        StageSpec("local", level=0, width=256, depth=3, neighbours=16, attention_width=64, graph_residual=False),
        StageSpec("local", level=1, width=128, depth=2, neighbours=16, attention_width=64, graph_residual=False),
        StageSpec("local", level=2, width=96, depth=1, neighbours=64, attention_width=24, graph_residual=False),
    )
    stages = []
    for block, stage in zip(blocks, attending, strict=True):
        others = StageSpec(block, stage.level, stage.width, stage.depth, graph_residual=graph_residual)
        stages.append({"local": stage, "global": others, "graph": replace(others, depth=6)}[block])
    if upsampling:
        stages.append(StageSpec("mlp", level=3, width=64, depth=1))
    return Preset(
        MeshSpec(BACKBONES["resnet-50"], tuple(stages), margin=0, mirror=False, detail=False, aim=False),
        _PAPER_SCHEDULE,
    )


KEYPOINT_PRESETS: dict[str, Preset[KeypointSpec | HourglassSpec]] = {
    "default": Preset(KeypointSpec()),
    "hourglass": Preset(HourglassSpec(), Schedule("adam", 1e-3, weight_decay=0, batch=32)),
}
MESH_PRESETS = {
    "default": Preset(MeshSpec()),
    "t-pixel2mesh": _paper_mesh("global", "local", "local"),
    "no-graph-residual": _paper_mesh("global", "local", "local", graph_residual=False),
    "all-local": _paper_mesh("local", "local", "local"),
    "all-gcn": _paper_mesh("graph", "graph", "graph"),
    "no-upsampling": _paper_mesh("global", "local", "local", upsampling=False),
    "all-local-no-upsampling": _paper_mesh("local", "local", "local", upsampling=False),
}


def mesh_preset(name: str, backbone: str = "") -> Preset[MeshSpec]:
    """On its own backbone, or on one of `BACKBONES`."""
    preset = MESH_PRESETS[name]
    if not backbone:
        return preset
    spec = BACKBONES[backbone]
    # The detail map is four times as fine as the last of the backbone's, which only DINOv2 makes 64 x 64.
    return replace(preset, spec=replace(preset.spec, backbone=spec, detail=preset.spec.detail and not spec.trainable))
