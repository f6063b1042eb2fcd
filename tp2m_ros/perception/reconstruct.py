"""T-Pixel2Mesh with Linear Scale Search."""

from collections.abc import Sequence

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.engines.backends import load_engine
from tp2m_ros.geometry.crop import Crop, box_landmarks
from tp2m_ros.geometry.ellipsoid import topology
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.geometry.zbuffer import rasterize
from tp2m_ros.networks.layouts import MAP_SIZE
from tp2m_ros.networks.model import Model
from tp2m_ros.perception.objects import Frame, Match, Silhouette

PADDING_RANGE = (0.2, 0.4)
_LEAST_MASK_CELLS = 12
# Shares of an extent. A mesh that falls far short lacks a mast or an aerial, which stretching would not add.
_SIDE_SLACK, _MOST_SIDE_MOVE = 0.04, 0.15
# Unpooling keeps the old vertices, so the faces of this level index any finer mesh too.
_JUDGED_LEVEL = 1


def search_paddings(steps: int) -> Array:
    """Evenly spaced values of the paper's s; the middle one alone for a single step."""
    return np.linspace(*PADDING_RANGE, steps) if steps > 1 else np.array([np.mean(PADDING_RANGE)])


class Reconstructor:
    def __init__(self, model: Model, backend: str) -> None:
        self._model = model
        self._engine = load_engine(model.mesh_graph(), backend)
        self._faces = topology(model.mesh_spec.stages[-1].level).faces.astype(np.int32)
        self._faces.flags.writeable = False

    def __call__(self, frame: Frame, match: Match, steps: int) -> Mesh:
        """In canonical space: of the meshes from `steps` paddings, the one that best agrees with the mask."""
        candidates = self.candidates(frame, match, search_paddings(steps))
        return held_to_box(candidates[best_agreeing(candidates, match) if steps > 1 else 0], match.extents)

    def candidates(self, frame: Frame, match: Match, paddings: Sequence[float] | Array) -> list[Mesh]:
        """A mesh for each padding, from one batch of crops around the mask."""
        (vertices,) = self._engine(*network_inputs(self._model, frame, match, paddings))
        return [Mesh(each, self._faces) for each in vertices]


def network_inputs(model: Model, frame: Frame, match: Match, paddings: Sequence[float] | Array) -> tuple[Array, ...]:
    around = crop_around_mask(match.silhouette)
    crops = [around.padded(padding) for padding in paddings]
    return (
        np.stack([crop.image(frame.rgb, frame.camera) for crop in crops]),
        np.array([projection(crop, match.camera_from_object) for crop in crops], np.float32),
        np.array([match.extents] * len(crops), np.float32),
        model.one_hot([match.category] * len(crops)),
    )


def held_to_box(mesh: Mesh, extents: Array) -> Mesh:
    """Moves each side of the mesh to near the box's, so that mesh and `size` agree, unless that would maim it."""
    columns = np.ascontiguousarray(mesh.vertices.T)
    sides = np.stack([columns.min(axis=1), columns.max(axis=1)])
    gaps, slack, most = np.outer((-0.5, 0.5), extents) - sides, _SIDE_SLACK * extents, _MOST_SIDE_MOVE * extents
    moves = (gaps - gaps.clip(-slack, slack)).clip(-most, most)
    stretch = 1 + (moves[1] - moves[0]) / np.maximum(sides[1] - sides[0], 1e-6)
    shift = sides[0] + moves[0] - stretch * sides[0]
    return Mesh((columns * stretch[:, None] + shift[:, None]).T.astype(np.float32, order="C"), mesh.faces)


def best_agreeing(meshes: Sequence[Mesh], match: Match) -> int:
    return int(np.argmax([mask_agreement(mesh.vertices, topology(_JUDGED_LEVEL).faces, match) for mesh in meshes]))


def crop_around_mask(silhouette: Silhouette) -> Crop:
    """The mask bounds the object better than a loose box does. Where there is hardly any mask, the box must do."""
    mask = (silhouette.visible > 0.4).astype(np.uint8)
    if mask.sum() < _LEAST_MASK_CELLS:
        return silhouette.crop
    x, y, width, height = cv2.boundingRect(mask)
    box = np.array([x, y, x + width, y + height]) * 2 / MAP_SIZE - 1
    return Crop.from_rays(silhouette.crop.rays(box_landmarks(box)), 0.0)


def projection(crop: Crop, camera_from_object: Array) -> Array:
    """(3, 4) from canonical points to homogeneous crop coordinates, with a weight of 1 at the origin."""
    rows = crop.camera_from_crop.T @ camera_from_object[:3] * np.array([[crop.focal], [crop.focal], [1]])
    return np.asarray(rows / rows[2, 3])


def mask_agreement(vertices: Array, faces: Array, match: Match) -> float:
    """Intersection over union of the mesh's outline and the mask, leaving out what is hidden or cut off."""
    silhouette = match.silhouette
    uv = silhouette.crop.project(transformed(match.camera_from_object, vertices[: faces.max() + 1]))
    fine, ones = 2 * MAP_SIZE, np.ones(len(uv))
    drawn = cv2.resize(rasterize((uv + 1) * fine / 2 - 0.5, ones, ones, faces, fine, fine), (MAP_SIZE, MAP_SIZE))
    counted = 1 - np.maximum(silhouette.whole - silhouette.visible, 0)
    union = (counted * np.maximum(drawn, silhouette.visible)).sum()
    return float((counted * np.minimum(drawn, silhouette.visible)).sum() / (union + 1e-6))
