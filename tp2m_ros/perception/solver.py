"""The two stages of deformable model matching, compiled: robust Gauss-Newton in place of random hill climbing.

A state is azimuth, elevation, roll, the centre's crop coordinates, the log of the diagonal's apparent
length, and then the wireframe's weights. Points are rows of `Evidence`. Costs are negative log likelihoods.
Inner loops index whole arrays, because a slice costs more than the arithmetic on it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled, inlined
from tp2m_ros.perception.algebra import solved

POSE = 6
UNMATCHED = -1
# Columns of a point.
XYZ, SPREAD, CHANCE = 2, 5, 6
# A peak further than this from every node, in squared standard deviations, is a false keypoint.
_GATE = 25.0
_TAIL = 4.0
_ITERATIONS = 7
_LEAST_NODE_SPREAD = 0.02  # canonical lengths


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


@inlined
def _penalty(squared: float) -> float:
    """Student's t: the cost of a squared residual."""
    return float(0.5 * (_TAIL + 2) * np.log(1 + squared / _TAIL))


@inlined
def _weight(squared: float) -> float:
    """The weight in the normal equations that goes with `_penalty`."""
    return (_TAIL + 2) / (_TAIL + squared)


@inlined
def _accumulate(hessian: Array, gradient: Array, row: Array, residual: float, weight: float) -> None:
    for i in range(len(row)):
        scaled = weight * row[i]
        gradient[i] += scaled * residual
        for j in range(len(row)):
            hessian[i, j] += scaled * row[j]


@inlined
def _deform(mean: Array, components: Array, weights: Array, nodes: Array) -> None:
    for node in range(len(mean)):
        for axis in range(3):
            nodes[node, axis] = mean[node, axis]
            for k in range(len(weights)):
                nodes[node, axis] += weights[k] * components[k, node, axis]


@inlined
def _squared_3d(nodes: Array, residual: Array, node: int, peaks: Array, peak: int) -> tuple[float, float]:
    """The distance from a node to a peak's canonical coordinates in squared deviations, and one deviation squared."""
    variance = 2 * peaks[peak, SPREAD] ** 2 + residual[node] ** 2 + _LEAST_NODE_SPREAD**2
    squared = 0.0
    for axis in range(3):
        squared += (nodes[node, axis] - peaks[peak, XYZ + axis]) ** 2
    return squared / variance, variance


@inlined
def _squared_2d(seen_at: Array, index: int, points: Array, point: int) -> float:
    return float((seen_at[0, index] - points[point, 0]) ** 2 + (seen_at[1, index] - points[point, 1]) ** 2)


@inlined
def _pull_shape(
    components: Array, nodes: Array, node: int, target: Array, weight: float, hessian: Array, gradient: Array
) -> None:
    for i in range(len(components)):
        for axis in range(3):
            scaled = weight * components[i, node, axis]
            gradient[i] += scaled * (nodes[node, axis] - target[axis])
            for j in range(len(components)):
                hessian[i, j] += scaled * components[j, node, axis]


@compiled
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


@compiled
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
        for peak in range(len(peaks)):
            best, least, variance = UNMATCHED, _GATE, 1.0
            for node in range(len(nodes) - 1):
                squared, own = _squared_3d(nodes, residual, node, peaks, peak)
                if squared < least:
                    best, least, variance = node, squared, own
            strength = trust.keypoints * peaks[peak, CHANCE]
            cost += strength * _penalty(least)
            if best != UNMATCHED:
                weight = strength * _weight(least) / variance
                _pull_shape(components, nodes, best, peaks[peak, XYZ:], weight, hessian, gradient)
        step = solved(hessian, gradient)
        for k in range(count):
            weights[k] -= step[k]
    return cost, weights


@compiled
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


@compiled
def _project(points: Array, first: np.int64, state: Array, focal: float) -> tuple[Array, Array]:
    """Of N rows with x, y and z from column `first` on: (2, N) u and v, and their (2, POSE + 3, N) Jacobians.

    Those are by the pose, and then by the point. A plain integer for `first` would be compiled once for each value.
    """
    (rotation, axes), scale = orientation(state), np.exp(state[5])
    seen_at, jacobians = np.empty((2, len(points))), np.empty((2, POSE + 3, len(points)))
    for index in range(len(points)):
        a, b, c = points[index, first], points[index, first + 1], points[index, first + 2]
        x = rotation[0, 0] * a + rotation[0, 1] * b + rotation[0, 2] * c
        y = rotation[1, 0] * a + rotation[1, 1] * b + rotation[1, 2] * c
        z = rotation[2, 0] * a + rotation[2, 1] * b + rotation[2, 2] * c
        nearness = 1 / max(1 + scale * z / focal, 0.1)
        seen_at[0, index], seen_at[1, index] = (scale * x + state[3]) * nearness, (scale * y + state[4]) * nearness
        for row in range(2):
            gain = scale * nearness
            dx, dy, dz = gain * (row == 0), gain * (row == 1), -seen_at[row, index] * gain / focal
            for k in range(3):
                jacobians[row, k, index] = (
                    axes[k, 0] * (y * dz - z * dy) + axes[k, 1] * (z * dx - x * dz) + axes[k, 2] * (x * dy - y * dx)
                )
                jacobians[row, POSE + k, index] = dx * rotation[0, k] + dy * rotation[1, k] + dz * rotation[2, k]
            jacobians[row, 3, index], jacobians[row, 4, index] = nearness * (row == 0), nearness * (row == 1)
            jacobians[row, 5, index] = dx * x + dy * y + dz * z
    return seen_at, jacobians


@compiled
def _pull_surface(surface: Array, state: Array, focal: float, trust: float, hessian: Array, gradient: Array) -> Array:
    """Adds the surface points to the normal equations, and returns their residuals in squared deviations."""
    count, scale = len(surface), np.exp(state[5])
    misses, jacobians = _project(surface, np.int64(XYZ), state, focal)
    squared, weights = np.empty(count), np.empty(count)
    for index in range(count):
        variance = 2 * (scale * surface[index, SPREAD]) ** 2
        squared[index] = _squared_2d(misses, index, surface, index) / variance
        weights[index] = _weight(squared[index]) * trust / count / variance
        for row in range(2):
            misses[row, index] -= surface[index, row]
    for row in range(2):
        for i in range(POSE):
            gradient[i] += _weighted_sum(weights, jacobians[row, i], misses[row])
            for j in range(i + 1):
                hessian[i, j] += _weighted_sum(weights, jacobians[row, i], jacobians[row, j])
                hessian[j, i] = hessian[i, j]
    return squared


@inlined
def _weighted_sum(weights: Array, a: Array, b: Array) -> float:
    total = 0.0
    for index in range(len(weights)):
        total += weights[index] * a[index] * b[index]
    return total


@compiled
def _associate(nodes: Array, residual: Array, seen_at: Array, variances: Array, peaks: Array, owners: Array) -> None:
    """Gives each peak, strongest first, the free node that is nearest in 3D and in the image together."""
    owners[:] = UNMATCHED
    for peak in range(len(peaks)):
        best, least = UNMATCHED, _GATE
        for node in range(len(owners)):
            in_image = _squared_2d(seen_at, node, peaks, peak) / variances[node]
            squared = _squared_3d(nodes, residual, node, peaks, peak)[0] + in_image
            if squared < least and owners[node] == UNMATCHED:
                best, least = node, squared
        if best != UNMATCHED:
            owners[best] = peak


@compiled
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
    nodes, owners, variances, row = np.empty_like(mean), np.empty(count, np.int64), np.empty(count), np.empty(size)
    for iteration in range(_ITERATIONS):
        hessian, gradient = np.zeros((size, size)), np.zeros(size)
        of_shape, by_shape = hessian[POSE:, POSE:], gradient[POSE:]
        _deform(mean, components, state[POSE:], nodes)
        cost = _shape_prior(components, residual, nodes, state[POSE:], half_extents, trust, of_shape, by_shape)
        for k in range(POSE):
            hessian[k, k] += precision[k]
            gradient[k] += precision[k] * (state[k] - start[k])
            cost += 0.5 * precision[k] * (state[k] - start[k]) ** 2
        off_surface = _pull_surface(surface, state, focal, trust.surface, hessian, gradient)

        seen_at, jacobians = _project(nodes, np.int64(0), state, focal)
        # The first passes are lenient, so that a rough start still finds its keypoints.
        scale, leniency = np.exp(state[5]), max(1.0, 4.0 ** (3 - iteration))
        for node in range(count):
            variances[node] = (trust.peak_spread**2 + (scale * residual[node]) ** 2) * leniency
        _associate(nodes, residual, seen_at, variances, peaks, owners)
        for node, peak in enumerate(owners):
            if peak == UNMATCHED:
                continue
            in_space, variance = _squared_3d(nodes, residual, node, peaks, peak)
            squared = in_space + _squared_2d(seen_at, node, peaks, peak) / variances[node]
            strength = trust.keypoints * peaks[peak, CHANCE]
            cost += strength * (_penalty(squared) - _penalty(_GATE))
            weight = strength * _weight(squared)
            _pull_shape(components, nodes, node, peaks[peak, XYZ:], weight / variance, of_shape, by_shape)
            for k in range(2):
                for j in range(POSE):
                    row[j] = jacobians[k, j, node]
                for j in range(size - POSE):
                    row[POSE + j] = 0.0
                    for axis in range(3):
                        row[POSE + j] += jacobians[k, POSE + axis, node] * components[j, node, axis]
                _accumulate(hessian, gradient, row, seen_at[k, node] - peaks[peak, k], weight / variances[node])
        if iteration < _ITERATIONS - 1:
            _descend(state, solved(hessian, gradient))

    misfit = 0.0
    for squared in off_surface:
        misfit += _penalty(squared) / len(surface)
    for peak in range(len(peaks)):
        cost += trust.keypoints * peaks[peak, CHANCE] * _penalty(_GATE)
    return cost + trust.surface * misfit, state, hessian, owners, misfit


@compiled
def _descend(state: Array, step: Array) -> None:
    """Takes the step, or as much of it as moves no part of the pose by more than a half."""
    excess = 1.0
    for k in range(POSE):
        excess = max(excess, 2 * abs(step[k]))
    for k in range(len(state)):
        state[k] -= step[k] / excess
