"""A category's deformable wireframe: the paper's mean plus principal components."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array

COMPONENTS = 3


@dataclass(frozen=True)
class WireframeModel:
    """In canonical space. The row after the K keypoints is half the box's extents, which keypoints do not span."""

    mean: Array
    """(K + 1, 3)."""
    components: Array
    """(r, K + 1, 3), scaled so that each weight has a standard deviation of 1."""
    residual: Array
    """(K + 1,) standard deviation, along each axis, of what the components leave unexplained."""

    def __post_init__(self) -> None:
        # The matcher's compiled loops trust these shapes, and a model's manifest may have been edited.
        shapes, rows = (self.mean.shape, self.components.shape, self.residual.shape), (self.residual.size, 3)
        if self.mean.shape != rows or self.components.shape[1:] != rows or self.residual.ndim != 1:
            raise ValueError(f"a wireframe's mean, components and residual do not fit together, with shapes {shapes}")

    @classmethod
    def fit(cls, keypoints: Array, extents: Array, components: int = COMPONENTS) -> "WireframeModel":
        """From (N, K, 3) keypoints and (N, 3) extents."""
        shapes = np.concatenate([keypoints, extents[:, None] / 2], axis=1)
        mean = shapes.mean(axis=0)
        centred = (shapes - mean).reshape(len(shapes), -1)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(shapes))
        variances, axes = np.maximum(variances[::-1][:components], 0), axes.T[::-1][:components]
        left = (centred - centred @ axes.T @ axes).reshape(shapes.shape)
        scaled = np.sqrt(variances)[:, None] * axes
        return cls(mean, scaled.reshape(components, -1, 3), np.sqrt((left**2).mean(axis=(0, 2))))

    def deformed(self, weights: Array) -> tuple[Array, Array]:
        """(K, 3) keypoints and (3,) extents: equation 6."""
        rows = self.rows(weights)
        return rows[:-1], 2 * rows[-1]

    def rows(self, weights: Array) -> Array:
        """(K + 1, 3): `mean`, moved by these weights."""
        return np.asarray(self.mean + np.dot(weights, self.components.swapaxes(0, 1)))
