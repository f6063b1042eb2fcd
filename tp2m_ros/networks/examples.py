"""Realistic inputs from the demo photo, on which each engine is compared with torch."""

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.crop import CROP_SIZE
from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.paths import DEMO_PHOTO


def keypoint_inputs(categories: int, batch: int) -> tuple[Array, ...]:
    return _crops(batch), np.tile(np.array([0.8, 0.6], np.float32), (batch, 1)), _categories(categories, batch)


def mesh_inputs(categories: int, batch: int) -> tuple[Array, ...]:
    rotations = np.stack([from_viewpoint(-1.2 + index, 0.3, 0.0) for index in range(batch)])
    projection = np.dstack([rotations * np.array([[1.6], [1.6], [0.4]]), np.tile([0, 0, 1], (batch, 1))])
    extents = np.tile(np.array([0.8, 0.33, 0.5], np.float32), (batch, 1))
    return _crops(batch), projection.astype(np.float32), extents, _categories(categories, batch)


def _crops(batch: int) -> Array:
    photo = cv2.cvtColor(cv2.imread(str(DEMO_PHOTO)), cv2.COLOR_BGR2RGB)
    views = [photo[4 * index :, 8 * index :] for index in range(batch)]
    return np.stack([cv2.resize(view, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_AREA) for view in views])


def _categories(categories: int, batch: int) -> Array:
    return np.eye(categories, dtype=np.float32)[np.arange(batch) % categories]
