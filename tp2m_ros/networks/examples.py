"""Realistic inputs from the demo photo, on which each engine is compared with torch."""

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.crop import CROP_SIZE, cell_centres
from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.networks.layouts import MAP_SIZE, MASK_POINTS
from tp2m_ros.paths import DEMO_PHOTO


def keypoint_inputs(categories: int, batch: int) -> tuple[Array, ...]:
    return _crops(batch), np.tile(np.array([0.8, 0.6], np.float32), (batch, 1)), _categories(categories, batch)


def mesh_inputs(categories: int, steps: int, batch: int) -> tuple[Array, ...]:
    """The crops are alike, so that rounding cannot tip the choice between them."""
    rows = np.hstack([from_viewpoint(-1.2, 0.3, 0.0) * np.array([[1.6], [1.6], [0.4]]), [[0], [0], [1]]])
    cells, around = cell_centres(MAP_SIZE), np.linspace(0, 2 * np.pi, MASK_POINTS)
    floats = (
        [rows] * steps,
        [0.8, 0.33, 0.5],
        _categories(categories, 1)[0],
        rows,
        0.4 * np.stack([np.cos(around), np.sin(around)], axis=1),
        np.maximum(np.linalg.norm(cells, axis=2) - 0.5, 0)[None],
    )
    return np.array([[_crops(1)[0]] * steps] * batch), *(np.array([each] * batch, np.float32) for each in floats)


def _crops(batch: int) -> Array:
    photo = cv2.cvtColor(cv2.imread(str(DEMO_PHOTO)), cv2.COLOR_BGR2RGB)
    views = [photo[4 * index :, 8 * index :] for index in range(batch)]
    return np.stack([cv2.resize(view, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_AREA) for view in views])


def _categories(categories: int, batch: int) -> Array:
    return np.eye(categories, dtype=np.float32)[np.arange(batch) % categories]
