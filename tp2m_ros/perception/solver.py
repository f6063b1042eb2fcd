"""The two stages of deformable model matching, compiled: robust Gauss-Newton in place of random hill climbing.

A state is azimuth, elevation, roll, the centre's crop coordinates, the log of the diagonal's apparent
length, and then the wireframe's weights. Points are rows of `Evidence`. Costs are negative log likelihoods.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from tp2m_ros.arrays import Array

POSE = 6
UNMATCHED = -1
# Columns of a point.
XYZ, SPREAD, CHANCE = 2, 5, 6
# A peak further than this from every node, in squared standard deviations, is a false keypoint.
_GATE = 25.0
_TAIL = 4.0
_ITERATIONS = 7
_compiled = njit(cache=True, fastmath=True, nogil=True)


class Trust(NamedTuple):
    """How much each kind of evidence counts. Neighbouring points share their errors, so each counts for little."""

    keypoints: float = 1.0
    """For each peak."""
    surface: float = 1.5
    """For all the surface points together."""
    viewpoint: float = 1.0
    placement: float = 0.3
    peak_spread: float = 0.035
    """Standard deviation of a peak's position, in crop coordinates."""
    extent_spread: float = 0.02
    """Standard deviation of half an extent, in canonical lengths."""


@dataclass(frozen=True)
class Fit:
    """One wireframe, fitted from one start."""

    category: int
    cost: float
    state: Array
    information: Array
    owners: Array
    """(K,) the peak that each node owns, or UNMATCHED."""
    misfit: float
    """The mean cost of a surface point."""
    lead: float = np.inf
    """How much more the best fit that faces another way costs."""


@_compiled
def _robust(squared: float) -> tuple[float, float]:
    """Student's t: the cost of a squared residual, and its weight in the normal equations."""
    return 0.5 * (_TAIL + 2) * np.log1p(squared / _TAIL), (_TAIL + 2) / (_TAIL + squared)


@_compiled
def _accumulate(hessian: Array, gradient: Array, row: Array, residual: float, weight: float) -> None:
    for i in range(len(row)):
        scaled = weight * row[i]
        gradient[i] += scaled * residual
        for j in range(len(row)):
            hessian[i, j] += scaled * row[j]


@_compiled
def _deform(mean: Array, components: Array, weights: Array, nodes: Array) -> None:
    for node in range(len(mean)):
        for axis in range(3):
            nodes[node, axis] = mean[node, axis]
            for k in range(len(weights)):
                nodes[node, axis] += weights[k] * components[k, node, axis]


@_compiled
def _squared_3d(nodes: Array, residual: Array, node: int, peak: Array) -> tuple[float, float]:
    """The distance from a node to a peak's canonical coordinates in squared deviations, and one deviation squared."""
    variance = 2 * peak[SPREAD] ** 2 + residual[node] ** 2 + 0.02**2
    squared = 0.0
    for axis in range(3):
        squared += (nodes[node, axis] - peak[XYZ + axis]) ** 2
    return squared / variance, variance


@_compiled
def _pull_shape(
    components: Array, nodes: Array, node: int, target: Array, weight: float, hessian: Array, gradient: Array
) -> None:
    for axis in range(3):
        _accumulate(hessian, gradient, components[:, node, axis], nodes[node, axis] - target[axis], weight)


@_compiled
def _shape_prior(
    components: Array,
    residual: Array,
    nodes: Array,
    weights: Array,
    half_extents: Array,
    trust: Trust,
    hessian: Array,
    gradient: Array,
) -> float:
    """The weights' own prior, and the network's measure of the box."""
    cost, variance = 0.0, trust.extent_spread**2 + residual[-1] ** 2
    for k in range(len(weights)):
        hessian[k, k] += 1
        gradient[k] += weights[k]
        cost += 0.5 * weights[k] ** 2
    _pull_shape(components, nodes, len(nodes) - 1, half_extents, 1 / variance, hessian, gradient)
    for axis in range(3):
        cost += 0.5 * (nodes[-1, axis] - half_extents[axis]) ** 2 / variance
    return cost


@_compiled
def _solve(hessian: Array, gradient: Array) -> Array:
    """Gaussian elimination. At this size LAPACK's call costs more than the work."""
    a, x = hessian.copy(), gradient.copy()
    for i in range(len(x)):
        for j in range(i + 1, len(x)):
            factor = a[j, i] / a[i, i]
            x[j] -= factor * x[i]
            for k in range(i, len(x)):
                a[j, k] -= factor * a[i, k]
    for i in range(len(x) - 1, -1, -1):
        for j in range(i + 1, len(x)):
            x[i] -= a[i, j] * x[j]
        x[i] /= a[i, i]
    return x


@_compiled
def select(
    mean: Array, components: Array, residual: Array, peaks: Array, half_extents: Array, trust: Trust
) -> tuple[float, Array]:
    """Model selection, equation 3: the least cost of explaining the 3D keypoints by this wireframe, and its weights."""
    count = len(components)
    weights, nodes, cost = np.zeros(count), np.empty_like(mean), 0.0
    for _ in range(3):
        hessian, gradient = np.zeros((count, count)), np.zeros(count)
        _deform(mean, components, weights, nodes)
        cost = _shape_prior(components, residual, nodes, weights, half_extents, trust, hessian, gradient)
        for peak in peaks:
            best, least, variance = UNMATCHED, _GATE, 1.0
            for node in range(len(nodes) - 1):
                squared, own = _squared_3d(nodes, residual, node, peak)
                if squared < least:
                    best, least, variance = node, squared, own
            penalty, weight = _robust(least)
            cost += trust.keypoints * peak[CHANCE] * penalty
            if best != UNMATCHED:
                weight *= trust.keypoints * peak[CHANCE] / variance
                _pull_shape(components, nodes, best, peak[XYZ:], weight, hessian, gradient)
        weights -= _solve(hessian, gradient)
    return cost, weights


@_compiled
def orientation(state: Array) -> tuple[Array, Array]:
    """`rotations.from_viewpoint` of a state, and as rows the camera-frame axes about which its three angles turn."""
    ca, ce, cr = np.cos(state[0]), np.cos(state[1]), np.cos(state[2])
    sa, se, sr = np.sin(state[0]), np.sin(state[1]), np.sin(state[2])
    right, down, forward = (-sa, ca, 0.0), (se * ca, se * sa, -ce), (-ce * ca, -ce * sa, -se)
    rotation, axes = np.empty((3, 3)), np.zeros((3, 3))
    for i in range(3):
        rotation[0, i], rotation[1, i], rotation[2, i] = (
            cr * right[i] - sr * down[i],
            sr * right[i] + cr * down[i],
            forward[i],
        )
    for i in range(3):
        axes[0, i] = -rotation[i, 2]
    axes[1, 0], axes[1, 1], axes[2, 2] = cr, sr, 1.0
    return rotation, axes


@_compiled
def _project(
    point: Array, state: Array, rotation: Array, axes: Array, focal: float, uv: Array, jacobian: Array
) -> None:
    """Fills `uv`, and the (2, POSE + 3) `jacobian` by the pose and then by the point."""
    x = rotation[0, 0] * point[0] + rotation[0, 1] * point[1] + rotation[0, 2] * point[2]
    y = rotation[1, 0] * point[0] + rotation[1, 1] * point[1] + rotation[1, 2] * point[2]
    z = rotation[2, 0] * point[0] + rotation[2, 1] * point[1] + rotation[2, 2] * point[2]
    scale = np.exp(state[5])
    nearness = 1 / max(1 + scale * z / focal, 0.1)
    uv[0], uv[1] = (scale * x + state[3]) * nearness, (scale * y + state[4]) * nearness
    for row in range(2):
        dx, dy, dz = scale * nearness * (row == 0), scale * nearness * (row == 1), -uv[row] * scale * nearness / focal
        for k in range(3):
            jacobian[row, k] = (
                axes[k, 0] * (y * dz - z * dy) + axes[k, 1] * (z * dx - x * dz) + axes[k, 2] * (x * dy - y * dx)
            )
            jacobian[row, POSE + k] = dx * rotation[0, k] + dy * rotation[1, k] + dz * rotation[2, k]
        jacobian[row, 3], jacobian[row, 4] = nearness * (row == 0), nearness * (row == 1)
        jacobian[row, 5] = dx * x + dy * y + dz * z


@_compiled
def _associate(nodes: Array, residual: Array, seen_at: Array, variances: Array, peaks: Array, owners: Array) -> None:
    """Gives each peak, strongest first, the free node that is nearest in 3D and in the image together."""
    owners[:] = UNMATCHED
    for index in range(len(peaks)):
        peak, best, least = peaks[index], UNMATCHED, _GATE
        for node in range(len(owners)):
            in_image = ((seen_at[node, 0] - peak[0]) ** 2 + (seen_at[node, 1] - peak[1]) ** 2) / variances[node]
            squared = _squared_3d(nodes, residual, node, peak)[0] + in_image
            if owners[node] == UNMATCHED and squared < least:
                best, least = node, squared
        if best != UNMATCHED:
            owners[best] = index


@_compiled
def validate(
    mean: Array,
    components: Array,
    residual: Array,
    peaks: Array,
    surface: Array,
    half_extents: Array,
    focal: float,
    start: Array,
    precision: Array,
    trust: Trust,
) -> tuple[float, Array, Array, Array, float]:
    """Model validation, equations 4 and 5, from a `start` whose pose is also a prior with this `precision`.

    Returns:
        The cost, the state, its information matrix, the peak that each node owns, and the mean
        cost of a surface point, which says how well any rigid body explains the network's maps.
    """
    state, size, count = start.copy(), len(start), len(mean) - 1
    nodes, seen_at, jacobians = np.empty_like(mean), np.empty((count, 2)), np.empty((count, 2, POSE + 3))
    owners, uv, jacobian, row = np.empty(count, np.int64), np.empty(2), np.empty((2, POSE + 3)), np.empty(size)
    hessian, cost, misfit = np.zeros((size, size)), 0.0, 0.0
    for iteration in range(_ITERATIONS):
        hessian, gradient = np.zeros((size, size)), np.zeros(size)
        of_shape, by_shape = hessian[POSE:, POSE:], gradient[POSE:]
        rotation, axes = orientation(state)
        scale = np.exp(state[5])
        _deform(mean, components, state[POSE:], nodes)
        cost = _shape_prior(components, residual, nodes, state[POSE:], half_extents, trust, of_shape, by_shape)
        for k in range(POSE):
            hessian[k, k] += precision[k]
            gradient[k] += precision[k] * (state[k] - start[k])
            cost += 0.5 * precision[k] * (state[k] - start[k]) ** 2

        misfit = 0.0
        for point in surface:
            _project(point[XYZ:], state, rotation, axes, focal, uv, jacobian)
            variance = 2 * (scale * point[SPREAD]) ** 2
            penalty, weight = _robust(((uv[0] - point[0]) ** 2 + (uv[1] - point[1]) ** 2) / variance)
            misfit += penalty / len(surface)
            for k in range(2):
                _accumulate(
                    hessian,
                    gradient,
                    jacobian[k, :POSE],
                    uv[k] - point[k],
                    weight * trust.surface / len(surface) / variance,
                )
        cost += trust.surface * misfit

        for node in range(count):
            _project(nodes[node], state, rotation, axes, focal, seen_at[node], jacobians[node])
        # The first passes are lenient, so that a rough start still finds its keypoints.
        variances = (trust.peak_spread**2 + (scale * residual) ** 2) * max(1.0, 4.0 ** (3 - iteration))
        _associate(nodes, residual, seen_at, variances, peaks, owners)
        cost += trust.keypoints * peaks[:, CHANCE].sum() * _robust(_GATE)[0]
        for node in range(count):
            if owners[node] == UNMATCHED:
                continue
            peak = peaks[owners[node]]
            in_space, variance = _squared_3d(nodes, residual, node, peak)
            in_image = ((seen_at[node, 0] - peak[0]) ** 2 + (seen_at[node, 1] - peak[1]) ** 2) / variances[node]
            penalty, weight = _robust(in_space + in_image)
            cost += trust.keypoints * peak[CHANCE] * (penalty - _robust(_GATE)[0])
            weight *= trust.keypoints * peak[CHANCE]
            _pull_shape(components, nodes, node, peak[XYZ:], weight / variance, of_shape, by_shape)
            for k in range(2):
                for j in range(POSE):
                    row[j] = jacobians[node, k, j]
                for j in range(size - POSE):
                    row[POSE + j] = 0.0
                    for axis in range(3):
                        row[POSE + j] += jacobians[node, k, POSE + axis] * components[j, node, axis]
                _accumulate(hessian, gradient, row, seen_at[node, k] - peak[k], weight / variances[node])

        if iteration < _ITERATIONS - 1:
            step = _solve(hessian, gradient)
            state -= step / max(1.0, 2 * np.abs(step[:POSE]).max())
    return cost, state, hessian, owners, misfit
