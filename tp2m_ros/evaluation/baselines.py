"""The matcher's rivals: the paper's random hill climbing, and a plain least-squares fit."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.geometry.wireframe import COMPONENTS, WireframeModel
from tp2m_ros.perception.keypoints import Evidence

SELECTION_STEPS = 40
VALIDATION_STEPS = 150
PROPOSALS = 32
_CANDIDATES = 3
# A keypoint further than this from every node counts as false, in canonical lengths and in crop coordinates.
_REACH_3D, _REACH_2D = 0.2, 0.2
_SHAPE_PRIOR = 2e-3
_FEWEST_PEAKS = 3


def least_squares_rotation(evidence: Evidence) -> Array:
    """(3, 3) crop from object: the scaled orthographic camera nearest to the affine one that fits every keypoint."""
    if len(evidence.peaks) < _FEWEST_PEAKS:
        return from_viewpoint(0, 0, 0)
    centred = evidence.peaks[:, :5] - evidence.peaks[:, :5].mean(axis=0)
    u, _, vt = np.linalg.svd(np.linalg.lstsq(centred[:, 2:], centred[:, :2], rcond=0.1)[0].T, full_matrices=False)
    right, down = u @ vt
    return np.stack([right, down, np.cross(right, down)])


def hill_climb(evidence: Evidence, wireframes: Sequence[WireframeModel], rng: np.random.Generator) -> tuple[int, Array]:
    """Equations 3 to 5 on the keypoints alone: the best wireframe's index, and the (3, 3) crop-from-object rotation."""
    start = least_squares_rotation(evidence)
    if len(evidence.peaks) < _FEWEST_PEAKS:
        return 0, start
    selected = sorted((*_select(evidence, model, rng), index) for index, model in enumerate(wireframes))
    results = []
    for selection_cost, weights, index in selected[:_CANDIDATES]:
        cost, rotation = _validate(evidence, wireframes[index], np.array(weights), start, rng)
        results.append((selection_cost + cost, index, rotation))
    _, index, rotation = min(results, key=lambda result: result[0])
    return index, rotation


def _climb(
    cost: Callable[[Array], Array], state: Array, strides: Array, steps: int, rng: np.random.Generator
) -> tuple[float, Array]:
    """Each step tries a batch of random moves and keeps the best, if it is better. The moves shrink as it goes."""
    least = cost(state[None])[0]
    for shrinking in np.geomspace(1, 0.03, steps):
        proposals = state + rng.normal(size=(PROPOSALS, len(state))) * strides * shrinking
        costs = cost(proposals)
        if costs.min() < least:
            least, state = costs.min(), proposals[costs.argmin()]
    return float(least), state


def _nodes(model: WireframeModel, weights: Array) -> Array:
    return np.asarray((model.mean + np.tensordot(weights, model.components, 1))[:, :-1])


def _squared_distances(nodes: Array, keypoints: Array) -> Array:
    """(proposals, keypoints, nodes)."""
    return np.asarray(((nodes[:, None] - keypoints[:, None]) ** 2).sum(axis=-1))


def _select(evidence: Evidence, model: WireframeModel, rng: np.random.Generator) -> tuple[float, list[float]]:
    def cost(weights: Array) -> Array:
        nearest = _squared_distances(_nodes(model, weights), evidence.peaks[:, 2:5]).min(axis=2)
        return np.asarray(np.minimum(nearest, _REACH_3D**2).sum(axis=1) + _SHAPE_PRIOR * (weights**2).sum(axis=1))

    least, weights = _climb(cost, np.zeros(COMPONENTS), np.ones(COMPONENTS), SELECTION_STEPS, rng)
    return least, weights.tolist()


def _validate(
    evidence: Evidence, model: WireframeModel, weights: Array, start: Array, rng: np.random.Generator
) -> tuple[float, Array]:
    """A state is a turn from `start`, the centre's crop coordinates, the log of the scale, and the weights."""
    peaks, focal = evidence.peaks, evidence.silhouette.crop.focal
    names = _squared_distances(_nodes(model, weights[None]), peaks[:, 2:5])[0].argmin(axis=1)

    def cost(states: Array) -> Array:
        rotations = Rotation.from_rotvec(states[:, :3]).as_matrix() @ start
        points = _nodes(model, states[:, 6:])[:, names] @ rotations.transpose(0, 2, 1) * np.exp(states[:, None, 5:6])
        seen_at = (points[..., :2] + states[:, None, 3:5]) / np.maximum(1 + points[..., 2:] / focal, 0.1)
        misses = np.minimum(((seen_at - peaks[:, :2]) ** 2).sum(axis=2), _REACH_2D**2)
        return np.asarray(misses.sum(axis=1) + _SHAPE_PRIOR * (states[:, 6:] ** 2).sum(axis=1))

    strides = np.array([0.4] * 3 + [0.1] * 3 + [0.5] * COMPONENTS)
    least, state = _climb(
        cost, np.concatenate([np.zeros(3), evidence.placement, weights]), strides, VALIDATION_STEPS, rng
    )
    return least, Rotation.from_rotvec(state[:3]).as_matrix() @ start
