"""A rendered room of objects with known poses, which a camera can move through."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
import torch

from tp2m_ros.arrays import Array
from tp2m_ros.categories import shipped_categories
from tp2m_ros.evaluation.sequences import Sighting
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import about_axis, rigid
from tp2m_ros.perception.boxes import Box
from tp2m_ros.perception.objects import Frame
from tp2m_ros.synthetic.assets import gather_assets
from tp2m_ros.synthetic.bank import ABSENT, ShapeBank
from tp2m_ros.synthetic.finishes import Textures
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.library import HELD_OUT_SEED
from tp2m_ros.synthetic.scene import Scene, View, tensor
from tp2m_ros.synthetic.shading import Shader
from tp2m_ros.synthetic.shape import Shape
from tp2m_ros.synthetic.staging import SLOTS, Stage

SIDE_PX = 448
CAMERA = Camera.from_focal_length(380, SIDE_PX, SIDE_PX)

_CPU = torch.device("cpu")
_TEXTURE_STRIDE = 8  # a room needs few of the textures
_WALL_NORMALS = ((1, 0), (-1, 0), (0, 1), (0, -1))
_WALL_HEIGHT = 1e3
_MID_GREY, _EXPOSURE_PULL, _GAMMA = 0.2, 0.7, 2.2
_BLUR_PX, _NOISE, _JPEG_QUALITY = 0.6, 0.012, 92


@dataclass(frozen=True)
class Piece:
    """A shape in the room."""

    shape: Shape
    base_xyz: tuple[float, float, float]
    yaw: float
    scale: float = 1.0


@dataclass(frozen=True)
class Picture:
    frame: Frame
    boxes: list[Box | None]
    """Of each piece's visible pixels."""
    visible_shares: list[float]
    """Of each piece's outline: what neither another piece hides nor the image's border cuts off."""


class Room:
    """`seed` chooses the finishes and the light. Shadows reach about `unit_m` from the middle."""

    def __init__(self, pieces: Sequence[Piece], seed: int, unit_m: float = 1.5, half_width_m: float = 7.0) -> None:
        bank = ShapeBank([piece.shape for piece in pieces], list(shipped_categories()), _CPU)
        self.truths: list[Sighting] = []
        self._seed, self._unit_m = seed, unit_m
        solids, transforms = np.full((1, SLOTS), ABSENT), np.zeros((1, SLOTS, 3, 4))
        for index, piece in enumerate(pieces):
            diagonal = bank.diagonal_m[index] * piece.scale
            size, category = bank.extents[index] * diagonal, str(piece.shape.category)
            pose = rigid(about_axis(2, piece.yaw), np.add(piece.base_xyz, [0, 0, size[2] / 2]))
            self.truths.append(Sighting(f"{category} {index}", category, pose, size, int(bank.symmetry[index])))
            solids[0, index], transforms[0, index] = index, pose[:3] * [diagonal, diagonal, diagonal, 1] / unit_m
        walls = [(x, y, 0, -half_width_m / unit_m, _WALL_HEIGHT) for x, y in _WALL_NORMALS]
        stage = Stage(
            solids=solids,
            world_from_solid=transforms,
            camera_from_world=np.eye(3)[None],
            eye=np.zeros((1, 3)),
            planes=np.array([[(0, 0, 1, 0, 1), *walls]], float),
            outdoors=np.zeros(1, bool),
            extents=np.zeros((1, 3)),
            keypoints=np.zeros((1, 0, 3)),
        )
        self._scene = Scene.from_stage(bank, stage)

    @torch.no_grad()
    def picture(self, world_from_camera: Array, rng: np.random.Generator) -> Picture:
        """`rng` gives the sensor's noise."""
        view = View(
            tensor(world_from_camera[:3, :3].T.copy()[None], _CPU),
            tensor(world_from_camera[None, :3, 3] / self._unit_m, _CPU),
            tensor([2 * CAMERA.fx / SIDE_PX], _CPU),
        )
        nearest, nearness = self._scene.rasterize(view, SIDE_PX)
        shader = Shader(_textures())
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self._seed)  # the shader draws its finishes at each call
            light = shader(self._scene, view, nearest, nearness)[0].numpy()
        owners = torch.where(nearest >= 0, self._scene.triangles.instance[nearest], -1)[0].numpy()
        masks = [owners == index for index in range(len(self.truths))]
        return Picture(
            Frame(_photographed(light, rng), CAMERA, world_from_camera=world_from_camera),
            [_box(mask) for mask in masks],
            [min(mask.sum() / max(self._whole_area_px(index, view), 1), 1) for index, mask in enumerate(masks)],
        )

    def _whole_area_px(self, index: int, view: View) -> float:
        """Drawn alone, over twice the field of view and at a quarter of the resolution."""
        alone = self._scene.where(self._scene.triangles.instance == index)
        nearest, _ = alone.rasterize(replace(view, focal=view.focal / 2), SIDE_PX // 2)
        return float((nearest >= 0).sum()) * 4**2


def unseen_shape(category: str, index: int) -> Shape:
    """One that training never draws."""
    return generate(category, HELD_OUT_SEED + index)


@cache
def _textures() -> Textures:
    return Textures(gather_assets().textures[::_TEXTURE_STRIDE], _CPU)


def _photographed(light: Array, rng: np.random.Generator) -> Array:
    """Linear light as a webcam gives it: exposed, blurred, noisy and compressed."""
    exposed = (light * (_MID_GREY / light.mean()) ** _EXPOSURE_PULL).clip(0, 1) ** (1 / _GAMMA)
    noisy = cv2.GaussianBlur(exposed, (0, 0), _BLUR_PX) + rng.normal(0, _NOISE, light.shape)
    bgr = (255 * noisy.clip(0, 1)).astype(np.uint8)[..., ::-1]
    _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return cv2.cvtColor(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


def _box(mask: Array) -> Box | None:
    rows, columns = np.nonzero(mask)
    return (float(columns.min()), float(rows.min()), float(columns.max()), float(rows.max())) if len(rows) else None
