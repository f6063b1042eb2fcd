"""Boxes around the objects of known categories."""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.categories import Category
from tp2m_ros.engines.backends import choose_backend, load_engine
from tp2m_ros.engines.engine import Engine
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.resize import stretched
from tp2m_ros.networks.detector_model import DetectorModel, Size
from tp2m_ros.perception.objects import Detection

# Chairs in a row overlap by half, so only boxes that nearly coincide are taken for one object.
DUPLICATE_OVERLAP = 0.7
SMALLEST_SIDE_PIXELS = 2.0
_CORNERS_FROM_CENTRE_AND_SIZE = np.array([[1, 0, 1, 0], [0, 1, 0, 1], [-0.5, 0, 0.5, 0], [0, -0.5, 0, 0.5]])


class Detector:
    """`model` is the hub id or folder of a `transformers` object detector. `min_score` may be changed at any time."""

    def __init__(self, model: str, backend: str, categories: Mapping[str, Category], min_score: float) -> None:
        choose_backend(backend)
        self.min_score = min_score
        self._backend = backend
        self._model = DetectorModel.open(model)
        self._engines: dict[Size, Engine] = {}
        self.categories, self._membership = _known_classes(self._model.labels, categories)
        if not self.categories:
            raise InputError(f"None of the labels of the detector {model!r} is one of: {', '.join(categories)}.")

    def prepare(self, width: int, height: int) -> Engine:
        """The engine for images of this size. Without this call, the first such image waits for it to load or build."""
        canvas = self._canvas(width, height)
        if canvas not in self._engines:
            self._engines[canvas] = load_engine(self._model.graph(canvas), self._backend)
        return self._engines[canvas]

    def __call__(self, rgb: Array) -> list[Detection]:
        """The objects in an (H, W, 3) uint8 image, best first, with boxes clipped to it."""
        if rgb.ndim != 3 or rgb.shape[2] != 3 or rgb.dtype != np.uint8 or rgb.size == 0:
            raise InputError(f"The detector needs an (H, W, 3) uint8 image, not {rgb.dtype} {rgb.shape}.")
        height, width = rgb.shape[:2]
        # DETR misses more objects beside padding than in a stretched image.
        canvas = stretched(rgb, self._canvas(width, height))
        (logits,), (boxes,) = self.prepare(width, height)(canvas[None])

        by_category = _class_chances(logits, len(self._model.labels)) @ self._membership
        best, scores = by_category.argmax(axis=1), np.minimum(by_category.max(axis=1), 1.0)
        boxes_xyxy = (boxes @ _CORNERS_FROM_CENTRE_AND_SIZE).clip(0, 1) * (width, height, width, height)
        return [
            Detection(self.categories[best[index]], tuple(boxes_xyxy[index].tolist()), float(scores[index]))
            for index in distinct_boxes(boxes_xyxy, scores, self.min_score)
        ]

    def _canvas(self, width: int, height: int) -> Size:
        return min(self._model.canvases, key=lambda size: abs(math.log(size[0] / size[1] * height / width)))


def distinct_boxes(boxes_xyxy: Array, scores: Array, min_score: float) -> list[int]:
    """The indices of the boxes worth keeping, best first. A chair that is also called a sofa is kept once."""
    sides = boxes_xyxy[:, 2:] - boxes_xyxy[:, :2]
    usable = np.flatnonzero((scores >= min_score) & (sides.min(axis=1) >= SMALLEST_SIDE_PIXELS))
    boxes_xywh = np.hstack([boxes_xyxy[usable, :2], sides[usable]])
    kept = cv2.dnn.NMSBoxes(boxes_xywh.tolist(), scores[usable].tolist(), 0.0, DUPLICATE_OVERLAP)
    return [int(usable[index]) for index in kept]


def _known_classes(labels: Sequence[str], categories: Mapping[str, Category]) -> tuple[list[str], Array]:
    """The categories that the detector has a label for, and a (labels, categories) matrix of which means which."""
    membership = np.array(
        [[label.lower() in (category.name, *category.labels) for category in categories.values()] for label in labels],
        dtype=np.float32,
    )
    known = np.flatnonzero(membership.any(axis=0))
    names = [category.name for category in categories.values()]
    return [names[index] for index in known], membership[:, known]


def _class_chances(logits: Array, label_count: int) -> Array:
    """DETR shares each box's chance among the labels and an extra "nothing"; later detectors score each label alone."""
    if logits.shape[1] == label_count:
        return 0.5 + 0.5 * np.tanh(logits / 2)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds[:, :label_count] / odds.sum(axis=1, keepdims=True)
