"""T-Pixel2Mesh with Linear Scale Search."""

from collections.abc import Sequence

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.engines.backends import load_engine
from tp2m_ros.engines.engine import Engine
from tp2m_ros.geometry.crop import Crop, box_landmarks, cell_centres, crop_images
from tp2m_ros.geometry.ellipsoid import topology
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.networks.layouts import MAP_SIZE, MASK_POINTS
from tp2m_ros.networks.model import Model
from tp2m_ros.perception.objects import Frame, Match, Silhouette

PADDING_RANGE = (0.2, 0.4)
_LEAST_MASK_CELLS = 12
# Shares of an extent. A mesh that falls far short lacks a mast or an aerial, which stretching would not add.
_SIDE_SLACK, _MOST_SIDE_MOVE = 0.04, 0.15


def search_paddings(steps: int) -> Array:
    """Evenly spaced values of the paper's s; the middle one alone for a single step."""
    return np.linspace(*PADDING_RANGE, steps) if steps > 1 else np.array([np.mean(PADDING_RANGE)])


class Reconstructor:
    def __init__(self, model: Model, backend: str) -> None:
        self._model, self._backend = model, backend
        self._engines: dict[int, Engine] = {}
        self._faces = topology(model.mesh_spec.stages[-1].level).faces.astype(np.int32)
        self._faces.flags.writeable = False

    def prepare(self, steps: int) -> Engine:
        """Each number of paddings has an engine of its own."""
        if steps not in self._engines:
            self._engines[steps] = load_engine(self._model.mesh_graph(steps), self._backend)
        return self._engines[steps]

    def __call__(self, frame: Frame, match: Match, paddings: Sequence[float] | Array) -> Mesh:
        """In canonical space, by a search over these paddings."""
        images, projections = padded_crops(frame, match, paddings)
        inputs = images, projections, match.extents, self._model.one_hot([match.category])[0], *mask_inputs(match)
        (vertices,) = self.prepare(len(paddings))(*(each[None] for each in inputs))
        return held_to_box(Mesh(vertices[0], self._faces), match.extents)


def padded_crops(frame: Frame, match: Match, paddings: Sequence[float] | Array) -> tuple[Array, Array]:
    """(S, 224, 224, 3) crops around the mask, and the (S, 3, 4) projection into each."""
    around = crop_around_mask(match.silhouette)
    crops = [around.padded(padding) for padding in paddings]
    projections = np.array([projection(crop, match.camera_from_object) for crop in crops])
    return crop_images(crops, frame.rgb, frame.camera), projections


def mask_inputs(match: Match) -> tuple[Array, Array, Array]:
    """What `MaskDisagreement` takes of a mask. One that is faint all over counts where it is strongest."""
    silhouette = match.silhouette
    seen, whole = (chances >= chances.max() / 2 for chances in (silhouette.visible, silhouette.whole))
    cells = np.flatnonzero(seen)
    points = cell_centres(MAP_SIZE).reshape(-1, 2)[cells[np.arange(MASK_POINTS) * len(cells) // MASK_POINTS]]
    distance = cv2.distanceTransform((~whole).view(np.uint8), cv2.DIST_L2, 3) * (2 / MAP_SIZE)
    return projection(silhouette.crop, match.camera_from_object), points, distance[None]


def held_to_box(mesh: Mesh, extents: Array) -> Mesh:
    """Moves each side of the mesh to near the box's, so that mesh and `size` agree, unless that would maim it."""
    columns = np.ascontiguousarray(mesh.vertices.T)
    sides = np.stack([columns.min(axis=1), columns.max(axis=1)])
    gaps, slack, most = np.outer((-0.5, 0.5), extents) - sides, _SIDE_SLACK * extents, _MOST_SIDE_MOVE * extents
    moves = (gaps - gaps.clip(-slack, slack)).clip(-most, most)
    stretch = 1 + (moves[1] - moves[0]) / np.maximum(sides[1] - sides[0], 1e-6)
    shift = sides[0] + moves[0] - stretch * sides[0]
    return Mesh((columns * stretch[:, None] + shift[:, None]).T.astype(np.float32, order="C"), mesh.faces)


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
