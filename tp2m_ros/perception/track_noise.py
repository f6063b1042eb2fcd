"""How far a view may be off. Lengths are in diagonals of the object's box, and spreads are standard deviations."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import Matrix, Vector, kernel
from tp2m_ros.perception.algebra import add_identity, add_matrix, add_outer, length, propagated, swing
from tp2m_ros.perception.objects import Match, PerceivedObject

LEAST_SCALE_SPREAD = 0.01

_SCORED_ANGLE = math.radians(30)  # a score is the chance of being this close
_SCORE_LIMITS = (0.1, 0.999)
# A view that is unsure of its yaw is unsure of the outline too. These are for each radian of the yaw's spread.
_LATERAL_PER_YAW, _RELATIVE_RANGE_PER_YAW = 0.1, 0.2
_CENTRE_SPREAD = 0.1
_LEAST_TURN = math.radians(2)
_NORMAL = NormalDist()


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
    seen, z_axis = position_in_diagonals(view), view.camera_from_object[:3, 2]
    # A view's doubt between front and back is in its yaw variance, but a track settles that by a vote.
    shift, turn = view.match.covariance[:3, :3], view.covariance_without_flip[3:, 3:]
    return _view_covariance(position, seen, z_axis, shift, turn, _yaw_spread(view.score))


@kernel
def _view_covariance(
    position: Vector, seen: Vector, z_axis: Vector, shift: Matrix, turn: Matrix, yaw_spread: float
) -> Matrix:
    covariance = np.zeros((6, 6))
    of_position, of_turn = covariance[:3, :3], covariance[3:, 3:]
    add_matrix(of_position, propagated(swing(seen, position), shift), (length(position) / length(seen)) ** 2)
    add_identity(of_position, (_LATERAL_PER_YAW * yaw_spread) ** 2)
    add_outer(of_position, position, position, (_RELATIVE_RANGE_PER_YAW * yaw_spread) ** 2)
    add_matrix(of_turn, turn, 1.0)
    add_identity(of_turn, _LEAST_TURN**2)
    add_outer(of_turn, z_axis, z_axis, yaw_spread**2)
    return covariance


def position_in_diagonals(view: PerceivedObject) -> Array:
    return np.asarray(view.camera_from_object[:3, 3] / length(view.size))


def range_variance(posed: PerceivedObject | Match) -> float:
    """Of the logarithm of the distance."""
    position = posed.camera_from_object[:3, 3]
    return max(position @ posed.covariance[:3, :3] @ position / (position @ position) ** 2, LEAST_SCALE_SPREAD**2)


def measured_variance(view: PerceivedObject) -> float:
    """The same for a distance from depth or the ground. They find the near side, and the centre is partly a guess."""
    return range_variance(view) + (_CENTRE_SPREAD / length(position_in_diagonals(view))) ** 2


def _yaw_spread(score: float) -> float:
    """Of the normal distribution that has this score."""
    low, high = _SCORE_LIMITS
    return _SCORED_ANGLE / _NORMAL.inv_cdf((1 + min(max(score, low), high)) / 2)
