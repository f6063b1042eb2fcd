"""Labelled training crops, rendered afresh for each batch."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.crop import CROP_SIZE, OUTSIDE_GREY
from tp2m_ros.networks.layouts import MAP_SIZE
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.finishes import Textures
from tp2m_ros.synthetic.framing import Framing, frame, within
from tp2m_ros.synthetic.raster import lookup
from tp2m_ros.synthetic.scene import Scene, View, tensor
from tp2m_ros.synthetic.sensor import record
from tp2m_ros.synthetic.shading import Shader
from tp2m_ros.synthetic.staging import Stage, Stagehand
from tp2m_ros.synthetic.surface import outer_surface

_SUPERSAMPLED = 5 * MAP_SIZE
_KEYPOINT_DEPTH_TOLERANCE = 0.06
_EMPTY_SHARE = 0.25


@dataclass(frozen=True)
class Renders:
    """B crops and the truth about their subjects, in canonical space."""

    images: Tensor
    """(B, 224, 224, 3) uint8."""
    half_box: Tensor
    """(B, 2) in crop coordinates."""
    view: View
    category: Tensor
    symmetry: Tensor
    extents: Tensor
    visible: Tensor
    """(B, 64, 64) share of each cell that shows the subject."""
    whole: Tensor
    """(B, 64, 64) share that would, were nothing in front of it and the image unbounded."""
    coordinates: Tensor
    """(B, 3, 64, 64) over `whole`."""
    keypoints: Tensor
    """(B, K, 3), padded with NaN."""
    keypoints_seen: Tensor
    """(B, K) bool."""
    subjects: Scene | None = None
    """Crops from a data set have none."""

    def surface(self, count: int) -> tuple[Tensor, Tensor]:
        """(B, count, 3) points on each subject's outer surface, and their normals."""
        assert self.subjects is not None
        return outer_surface(self.subjects.triangles.corners, self.subjects.images, len(self.images), count)


class Renderer:
    def __init__(self, bank: ShapeBank, textures: Array, seed: int) -> None:
        self.bank = bank
        self.rng = np.random.default_rng(seed)
        self.stagehand = Stagehand(bank, self.rng)
        self.shader = Shader(Textures(textures, bank.device))

    @torch.no_grad()
    def render(self, stage: Stage, framing: Framing, enlargement: int = 1) -> Renders:
        """`enlargement` multiplies the images' side, for renders that are to be cropped again."""
        fine = _SUPERSAMPLED * enlargement
        size = CROP_SIZE * enlargement
        bank, device, shapes = self.bank, self.bank.device, stage.solids[:, 0]
        shot = frame(Scene.from_stage(bank, stage), framing, self.rng)
        scene, view = shot.scene, shot.view
        # A box with nothing in it must be rejected too, so some things of no category are left out.
        empty = (bank.category[shapes] == len(bank.categories)) & (self.rng.random(len(shapes)) < _EMPTY_SHARE)
        subjects = scene.where(scene.is_subject)
        if empty.any():
            scene = scene.where(~(scene.is_subject & torch.as_tensor(empty, device=device)[scene.images]))
        nearest, nearness = scene.rasterize(view, fine)
        images = record(self.shader(scene, view, nearest, nearness), size)
        images.masked_fill_(~within(shot.image_xyxy, size)[..., None], OUTSIDE_GREY)
        inside = within(shot.image_xyxy, fine)
        visible = (nearest >= 0) & scene.is_subject[nearest] & inside

        own = subjects.rasterize(view, 3 * MAP_SIZE)[1]
        points = view.eye[:, None, None] + view.rays(3 * MAP_SIZE) / own[..., None].clamp(min=1e-6)
        whole = avg_pool2d((own > 0).float()[:, None], 3)
        coordinates = avg_pool2d((points * (own > 0)[..., None]).permute(0, 3, 1, 2), 3) / whole.clamp(min=1e-3)

        keypoints = tensor(stage.keypoints, device)
        known = keypoints.nan_to_num()
        uv = view.project(known)
        in_front = lookup(nearness, uv) * (view.seen(known)[..., 2] - _KEYPOINT_DEPTH_TOLERANCE) < 1
        return Renders(
            images=images,
            half_box=shot.half_box,
            view=view,
            category=torch.as_tensor(bank.category[shapes], device=device),
            symmetry=torch.as_tensor(bank.symmetry[shapes], device=device),
            extents=tensor(stage.extents, device),
            visible=avg_pool2d(visible.float(), fine // MAP_SIZE),
            whole=whole[:, 0],
            coordinates=coordinates,
            keypoints=keypoints,
            keypoints_seen=in_front & (lookup(inside.float(), uv) > 0) & keypoints[..., 0].isfinite(),
            subjects=subjects,
        )
