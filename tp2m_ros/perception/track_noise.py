"""How far a view may be off. Lengths are in diagonals of the object's box, and spreads are standard deviations."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.perception.objects import Match, PerceivedObject

LEAST_SCALE_SPREAD = 0.01

_SCORED_ANGLE = math.radians(30)  # a score is the chance of being this close
_SCORE_LIMITS = (0.1, 0.999)
# A view that is unsure of its yaw is unsure of the outline too. These are for each radian of the yaw's spread.
_LATERAL_PER_YAW, _RELATIVE_RANGE_PER_YAW = 0.1, 0.2
_CENTRE_SPREAD = 0.1
_LEAST_TURN = math.radians(2)
_TINY = 1e-9 * np.eye(3)


@dataclass(frozen=True)
class Standing:
    """What a track knows about a view that the view itself cannot say."""

    trusted: bool = True
    """Only such views can show that the object has moved. The others weigh less in its position."""
    echo: bool = False
    """It was found in the track's own box while a detector also gives boxes, so its position is hardly news."""


def view_covariance(view: PerceivedObject, position: Array) -> Array:
    """(6, 6) error of such a view of an object at `position`.

    A match's covariance says how well the model fits the network's maps. The score says how far the maps may be off.
    """
    seen, yaw_spread = position_in_diagonals(view), _yaw_spread(view.score)
    moved = swing(seen, position) * np.linalg.norm(position) / np.linalg.norm(seen)
    covariance = np.diag(np.repeat([(_LATERAL_PER_YAW * yaw_spread) ** 2, _LEAST_TURN**2], 3))
    covariance[:3, :3] += moved @ view.match.covariance[:3, :3] @ moved.T
    covariance[:3, :3] += (_RELATIVE_RANGE_PER_YAW * yaw_spread) ** 2 * np.outer(position, position)
    # A view's doubt between front and back is in its yaw variance, but a track settles that by a vote.
    z_axis, turn = view.camera_from_object[:3, 2], view.covariance[3:, 3:]
    flip_variance = min(math.pi**2 * view.match.flip_chance, 1 / (z_axis @ np.linalg.solve(turn + _TINY, z_axis)))
    covariance[3:, 3:] += turn + (yaw_spread**2 - flip_variance) * np.outer(z_axis, z_axis)
    return covariance


def position_in_diagonals(view: PerceivedObject) -> Array:
    return np.asarray(view.camera_from_object[:3, 3] / np.linalg.norm(view.size))


def range_variance(posed: PerceivedObject | Match) -> float:
    """Of the logarithm of the distance."""
    position = posed.camera_from_object[:3, 3]
    return max(position @ posed.covariance[:3, :3] @ position / (position @ position) ** 2, LEAST_SCALE_SPREAD**2)


def measured_variance(view: PerceivedObject) -> float:
    """The same for a distance from depth or the ground. They find the near side, and the centre is partly a guess."""
    return range_variance(view) + float(_CENTRE_SPREAD / np.linalg.norm(position_in_diagonals(view))) ** 2


def swing(start: Array, end: Array) -> Array:
    """The smallest rotation from one direction to another."""
    start, end = start / np.linalg.norm(start), end / np.linalg.norm(end)
    skew = np.outer(end, start) - np.outer(start, end)
    return np.asarray(np.eye(3) + skew + skew @ skew / max(1 + start @ end, 1e-9))


def _yaw_spread(score: float) -> float:
    """Of the normal distribution that has this score."""
    low, high = _SCORE_LIMITS
    return _SCORED_ANGLE / NormalDist().inv_cdf((1 + min(max(score, low), high)) / 2)
