"""Runs the keypoint network on crops, and reads its maps as evidence for the matcher."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.engines.backends import load_engine
from tp2m_ros.geometry.crop import Crop, cell_centres
from tp2m_ros.networks import layouts
from tp2m_ros.networks.model import Model
from tp2m_ros.perception.objects import Detection, Frame, Silhouette

PADDING = 0.125
MOST_PEAKS = 20
_LEAST_PEAK = 0.12
_SURFACE_POINTS = 48
_CELLS = cell_centres(layouts.MAP_SIZE).reshape(-1, 2)
_WINDOW = np.array([(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1)])


@dataclass(frozen=True)
class Evidence:
    """What the network saw in one crop. A point is a row of u, v, canonical x, y, z, their spread, and its chance."""

    detection: Detection
    silhouette: Silhouette
    peaks: Array
    """(N, 7) keypoints, without names: the heatmap's peaks, strongest first."""
    surface: Array
    """(M, 7) points spread over the mask."""
    viewpoint: tuple[Array, ...]
    """Chances of the azimuth, elevation and roll bins."""
    categories: Array
    """(C + 1,) chances; the last is for no known category."""
    symmetries: Array
    """Chances of `layouts.SYMMETRIES`."""
    extents: Array
    """(3,), of length 1."""
    placement: Array
    """(3,): the centre's crop coordinates, and the log of the diagonal's apparent length."""

    @property
    def symmetry(self) -> int:
        return layouts.SYMMETRIES[self.symmetries.argmax()]


class KeypointFinder:
    def __init__(self, model: Model, backend: str) -> None:
        self._model = model
        self._engine = load_engine(model.keypoint_graph(), backend)

    def __call__(self, frame: Frame, detections: Sequence[Detection], crops: Sequence[Crop]) -> list[Evidence]:
        outputs = self._engine(
            np.stack([crop.image(frame.rgb, frame.camera) for crop in crops]),
            np.array([crop.half_box for crop in crops], np.float32),
            self._model.one_hot([detection.category for detection in detections]),
        )
        return [read_evidence(*each) for each in zip(detections, crops, *outputs, strict=True)]


def read_evidence(
    detection: Detection, crop: Crop, maps: Array, viewpoint: Array, category: Array, symmetry: Array, box: Array
) -> Evidence:
    """From one sample's `KeypointOutput`."""
    heat, visible, whole = 0.5 + 0.5 * np.tanh(maps[[layouts.HEAT, layouts.VISIBLE, layouts.WHOLE]] / 2)
    coordinates = layouts.COORDINATE_UNIT * maps[layouts.COORDINATES]

    def points(cells: Array, uv: Array, chance: Array) -> Array:
        spread = layouts.LEAST_SPREAD + layouts.COORDINATE_UNIT * np.exp(
            np.minimum(maps[layouts.SPREAD].flat[cells], 2)
        )
        return np.column_stack([uv, coordinates.reshape(3, -1)[:, cells].T, spread, chance.flat[cells]])

    covered = _spread_over(visible)
    extents = np.exp(box[:3].astype(float))
    ends = np.cumsum([0] + [bins.count for bins in layouts.VIEWPOINT_BINS])
    return Evidence(
        detection=detection,
        silhouette=Silhouette(crop, visible, whole, coordinates),
        peaks=points(*_peaks(heat, whole), heat),
        surface=points(covered, _CELLS[covered], visible),
        viewpoint=tuple(_softmax(viewpoint[start:end]) for start, end in pairwise(ends)),
        categories=_softmax(category),
        symmetries=_softmax(symmetry),
        extents=extents / np.linalg.norm(extents),
        placement=box[3:].astype(float),
    )


def _softmax(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(), dtype=float)
    return np.asarray(weights / weights.sum())


def _spread_over(mask: Array) -> Array:
    """Cells drawn evenly from the mask; none if it is empty."""
    cells = np.flatnonzero(mask > min(0.5, max(0.6 * mask.max(), 0.1)))
    # Golden-ratio steps fall evenly along the rows without lining up in columns.
    return np.asarray(
        np.unique(cells[(np.arange(min(len(cells), _SURFACE_POINTS)) * 0.6180339887 % 1 * len(cells)).astype(int)])
    )


def _peaks(heat: Array, whole: Array) -> tuple[Array, Array]:
    """For each peak, the cell whose coordinates it takes and its own crop coordinates, finer than a cell.

    Many keypoints lie on the outline, and coordinates are learnt only within it, so a neighbour may serve better.
    """
    cells = np.flatnonzero((heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > _LEAST_PEAK))
    cells = cells[np.argsort(-heat.flat[cells])[:MOST_PEAKS]]
    around = (np.stack(np.divmod(cells, layouts.MAP_SIZE), axis=1)[:, None] + _WINDOW).clip(0, layouts.MAP_SIZE - 1)
    window = around @ (layouts.MAP_SIZE, 1)
    near = heat.ravel()[window]
    weights = (near - 0.95 * near.min(axis=1, keepdims=True))[..., None]
    best = (near * np.minimum(whole.ravel()[window], 0.5)).argmax(axis=1)
    return window[np.arange(len(cells)), best], (weights * _CELLS[window]).sum(axis=1) / weights.sum(axis=1)
