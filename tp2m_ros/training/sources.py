"""Where a lesson's labelled crops come from."""

from dataclasses import dataclass
from typing import Protocol

from torch import Tensor

from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.renderer import Renderer, Renders
from tp2m_ros.training.mesh_loss import TRUTH_POINTS

KEYPOINT_FRAMING = Framing(padding=(0.03, 0.22))
MESH_FRAMING = Framing(padding=(0.18, 0.42), cut=0.25, loose=0.03)


class Source(Protocol):
    def for_keypoints(self, batch: int) -> Renders: ...

    def for_meshes(self, batch: int) -> tuple[Renders, Tensor, Tensor]:
        """With (B, TRUTH_POINTS, 3) points on each subject's outer surface, and their unsigned normals."""


@dataclass(frozen=True)
class RenderedSource:
    renderer: Renderer

    def for_keypoints(self, batch: int) -> Renders:
        stagehand = self.renderer.stagehand
        return self.renderer.render(stagehand.stage(stagehand.subjects(batch, clutter=True)), KEYPOINT_FRAMING)

    def for_meshes(self, batch: int) -> tuple[Renders, Tensor, Tensor]:
        stagehand = self.renderer.stagehand
        stage = stagehand.stage(stagehand.subjects(batch, clutter=False), crowded=0.5)
        truth = self.renderer.render(stage, MESH_FRAMING)
        return truth, *truth.surface(TRUTH_POINTS)
