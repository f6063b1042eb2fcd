"""What a fitted state says of the object: its pose, its covariance and its shape, compiled."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled
from tp2m_ros.perception.algebra import inverted, product, propagated
from tp2m_ros.perception.solver import POSE, UNMATCHED, Trust


@compiled
def pose(state: Array, rotation: Array, focal: float, camera_from_crop: Array) -> tuple[Array, Array]:
    """The (3, 4) crop-from-object and (4, 4) camera-from-object transforms of a state with this orientation."""
    in_crop, turn = np.zeros((4, 4)), np.zeros((4, 4))
    in_crop[3, 3] = turn[3, 3] = 1
    for i in range(3):
        in_crop[i, 3] = (state[3 + i] if i < 2 else focal) / np.exp(state[5])
        for j in range(3):
            in_crop[i, j], turn[i, j] = rotation[i, j], camera_from_crop[i, j]
    return in_crop[:3], product(turn, in_crop)


@compiled
def covariance(
    information: Array,
    inflation: Array,
    yaw_variance: float,
    state: Array,
    axes: Array,
    camera_from_object: Array,
    camera_from_crop: Array,
) -> Array:
    """`Match.covariance` from the state's `information`, inflated in rotation and position, with more doubt in yaw."""
    spread, inflated, by_state = inverted(information), np.empty((POSE, POSE)), np.zeros((6, POSE))
    for i in range(POSE):
        for j in range(POSE):
            inflated[i, j] = spread[i, j] * inflation[i // 3] * inflation[j // 3]
    inflated[0, 0] += yaw_variance
    for i in range(3):
        for j in range(2):
            by_state[i, 3 + j] = camera_from_crop[i, j] / np.exp(state[5])
        by_state[i, 5] = -camera_from_object[i, 3]
        for j in range(3):
            for k in range(3):
                by_state[3 + i, j] += camera_from_crop[i, k] * axes[j, k]
    return propagated(by_state, inflated)


@compiled
def extents(rows: Array, mean: Array, residual: Array, measured: Array, trust: Trust) -> Array:
    """Of length 1. They leave those of the deformed wireframe's `rows` as far as the network's measure warrants."""
    sides, squared = np.empty(3), 0.0
    gain = residual[-1] ** 2 / (residual[-1] ** 2 + trust.extent_spread**2)
    for axis in range(3):
        side = 2 * rows[-1, axis] + gain * (measured[axis] - 2 * rows[-1, axis])
        sides[axis] = max(side, min(measured[axis] / 2, mean[-1, axis]))
        squared += sides[axis] ** 2
    for axis in range(3):
        sides[axis] /= np.sqrt(squared)
    return sides


@compiled
def keypoints(
    rows: Array, residual: Array, sides: Array, peaks: Array, owners: Array, in_crop: Array, focal: float, trust: Trust
) -> Array:
    """(K, 3), within the box. Each leaves the principal components' span as far as its peak warrants."""
    points, seen = rows[:-1].copy(), np.empty(3)
    for node, peak in enumerate(owners):
        if peak != UNMATCHED:
            for i in range(3):
                seen[i] = in_crop[i, 3]
                for axis in range(3):
                    seen[i] += in_crop[i, axis] * rows[node, axis]
            per_unit = seen[2] / focal
            gain = residual[node] ** 2 / (residual[node] ** 2 + (trust.peak_spread * per_unit) ** 2)
            for i in range(2):
                for axis in range(3):
                    points[node, axis] += gain * (peaks[peak, i] * per_unit - seen[i]) * in_crop[i, axis]
        for axis in range(3):
            points[node, axis] = min(max(points[node, axis], -sides[axis] / 2), sides[axis] / 2)
    return points
