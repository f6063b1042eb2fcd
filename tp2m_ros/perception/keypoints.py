"""Runs the keypoint network on crops, and reads its maps as evidence for the matcher."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled, inlined
from tp2m_ros.engines.backends import load_engine
from tp2m_ros.errors import BackendError
from tp2m_ros.geometry.crop import Crop, crop_images
from tp2m_ros.networks import layouts
from tp2m_ros.networks.model import Model
from tp2m_ros.perception.objects import Detection, Frame, Silhouette
from tp2m_ros.perception.solver import CHANCE, SPREAD, XYZ

PADDING = 0.125
MOST_PEAKS = 20
_LEAST_PEAK = 0.12
_WINDOW = 3 * 3
_SURFACE_POINTS = 48
# Golden-ratio steps fall evenly along the rows without lining up in columns.
_SURFACE_STEP = 0.6180339887
_CHANCE_MAPS = np.array([layouts.HEAT, layouts.VISIBLE, layouts.WHOLE])
_VIEWPOINT_PARTS = [slice(*ends) for ends in pairwise([0, *accumulate(b.count for b in layouts.VIEWPOINT_BINS)])]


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
            crop_images(crops, frame.rgb, frame.camera),
            np.array([crop.half_box for crop in crops], np.float32),
            self._model.one_hot([detection.category for detection in detections]),
        )
        if not all(np.isfinite(output).all() for output in outputs):
            raise BackendError("The keypoint network gave NaN or infinity. Try another backend, or check the model.")
        return [read_evidence(*each) for each in zip(detections, crops, *outputs, strict=True)]


def read_evidence(
    detection: Detection, crop: Crop, maps: Array, viewpoint: Array, category: Array, symmetry: Array, box: Array
) -> Evidence:
    """From one sample's `KeypointOutput`."""
    heat, visible, whole = _sigmoid(maps.take(_CHANCE_MAPS, axis=0))
    coordinates, spread = layouts.COORDINATE_UNIT * maps[layouts.COORDINATES], maps[layouts.SPREAD]
    extents = np.exp(box[:3], dtype=float)
    return Evidence(
        detection=detection,
        silhouette=Silhouette(crop, visible, whole, coordinates),
        peaks=_points(*_peaks(heat, whole), coordinates, spread, heat),
        surface=_points(*_spread_over(visible, visible.max()), coordinates, spread, visible),
        viewpoint=tuple([_softmax(viewpoint[part]) for part in _VIEWPOINT_PARTS]),
        categories=_softmax(category),
        symmetries=_softmax(symmetry),
        extents=extents / math.hypot(*extents.tolist()),
        placement=box[3:].astype(float),
    )


def _sigmoid(scores: Array) -> Array:
    """In place, and through tanh, which cannot overflow."""
    scores *= 0.5
    np.tanh(scores, out=scores)
    scores += 1
    scores *= 0.5
    return scores


@compiled
def _softmax(scores: Array) -> Array:
    weights, highest, total = np.empty(len(scores)), -np.inf, 0.0
    for score in scores:
        highest = max(highest, score)
    for index, score in enumerate(scores):
        weights[index] = math.exp(score - highest)
        total += weights[index]
    for index in range(len(scores)):
        weights[index] /= total
    return weights


@compiled
def _points(cells: Array, places: Array, coordinates: Array, spread: Array, chance: Array) -> Array:
    """Rows of `Evidence`, with the maps' values in (N,) cells, at (N, 2) columns and rows that need not be whole."""
    size, points = len(chance), np.empty((len(cells), CHANCE + 1))
    for index, cell in enumerate(cells):
        row, column = cell // size, cell % size
        for axis in range(2):
            points[index, axis] = (places[index, axis] + 0.5) * 2 / size - 1
        for axis in range(3):
            points[index, XYZ + axis] = coordinates[axis, row, column]
        points[index, SPREAD] = layouts.LEAST_SPREAD + layouts.COORDINATE_UNIT * math.exp(min(spread[row, column], 2))
        points[index, CHANCE] = chance[row, column]
    return points


@compiled
def _spread_over(mask: Array, highest: float) -> tuple[Array, Array]:
    """Cells drawn evenly from a mask with this highest value, and their places; none if it is empty."""
    least, covered, count = min(0.5, max(0.6 * highest, 0.1)), np.empty(mask.size, np.uint32), 0
    for cell, chance in enumerate(mask.reshape(-1)):
        covered[count] = cell
        count += chance > least

    cells, places, taken = np.empty(_SURFACE_POINTS, np.int64), np.empty((_SURFACE_POINTS, 2)), 0
    drawn = np.zeros(count, np.bool_)
    for step in range(min(count, _SURFACE_POINTS)):
        index = int(step * _SURFACE_STEP % 1 * count)
        if not drawn[index]:
            drawn[index], cells[taken] = True, covered[index]
            places[taken, 0], places[taken, 1] = cells[taken] % len(mask), cells[taken] // len(mask)
            taken += 1
    return cells[:taken], places[:taken]


@compiled
def _peaks(heat: Array, whole: Array) -> tuple[Array, Array]:
    """For each peak, the cell whose coordinates it takes and its own place, finer than a cell.

    Many keypoints lie on the outline, and coordinates are learnt only within it, so a neighbour may serve better.
    """
    size, cells = len(heat), _strongest_maxima(heat)
    places = np.zeros((len(cells), 2))
    for index, cell in enumerate(cells):
        lowest, total, best = 1.0, 0.0, -1.0
        for neighbour in range(_WINDOW):
            lowest = min(lowest, heat[_beside(cell, neighbour, size)])
        for neighbour in range(_WINDOW):
            row, column = _beside(cell, neighbour, size)
            weight, merit = heat[row, column] - 0.95 * lowest, heat[row, column] * min(whole[row, column], 0.5)
            places[index, 0] += weight * column
            places[index, 1] += weight * row
            total += weight
            if merit > best:
                best, cells[index] = merit, row * size + column
        places[index, 0] /= total
        places[index, 1] /= total
    return cells, places


@compiled
def _strongest_maxima(heat: Array) -> Array:
    """The cells that no neighbour exceeds, strongest first."""
    flat, cells, count = heat.reshape(-1), np.empty(MOST_PEAKS + 1, np.int64), 0
    for cell, strength in enumerate(flat):
        if strength > _LEAST_PEAK and _is_maximum(heat, cell):
            rank = count
            while rank and flat[cells[rank - 1]] < strength:
                cells[rank] = cells[rank - 1]
                rank -= 1
            cells[rank], count = cell, min(count + 1, MOST_PEAKS)
    return cells[:count]


@inlined
def _is_maximum(heat: Array, cell: int) -> bool:
    size, higher = len(heat), 0
    for neighbour in range(_WINDOW):
        higher += heat[_beside(cell, neighbour, size)] > heat[cell // size, cell % size]
    return not higher


@inlined
def _beside(cell: int, neighbour: int, size: int) -> tuple[int, int]:
    """The row and column of one of the 3 x 3 cells about this one. At the border, the border's own stand in."""
    row, column = cell // size + neighbour // 3 - 1, cell % size + neighbour % 3 - 1
    return min(max(row, 0), size - 1), min(max(column, 0), size - 1)
