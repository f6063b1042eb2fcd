"""Which side of a tracked object is its front.

A track's filter keeps the frame of its first view for good. Each later view is some number of quarter turns from that
frame, and votes for that side.
"""

import math
from functools import cache

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import Matrix, Vector, kernel
from tp2m_ros.geometry.rotations import about_axis
from tp2m_ros.perception.algebra import add_vector, dot
from tp2m_ros.perception.objects import Match

QUARTER = math.pi / 2
QUARTER_TURNS = np.rint([about_axis(2, side * QUARTER) for side in range(4)])
"""(4, 3, 3): the track's first frame from the frame whose front is each side."""

_SECTORS = 12
_SECTOR_MEMORY = 30  # views
_SECTOR_WEIGHT = 2.0  # all the views from one direction are worth this many independent ones
_LEAST_FLIP_CHANCE = 0.02
_UNTRUSTED_FLIP_CHANCE = 0.25  # at least: a half-hidden object is often taken the wrong way round, and with confidence
_SWITCH_LEAD = 2.0  # log odds by which another side must lead to replace a front that has been reported
_UNSEEN_MEMORY_S = 10.0


@kernel
def yaw_between(view_rotation: Matrix, track_rotation: Matrix) -> float:
    """The yaw of the view's frame in the track's."""
    x, y, track_x, track_y = view_rotation[:, 0], view_rotation[:, 1], track_rotation[:, 0], track_rotation[:, 1]
    return math.atan2(dot(track_y, x) - dot(track_x, y), dot(track_x, x) + dot(track_y, y))


def nearest_side(view_rotation: Array, track_rotation: Array) -> int:
    """The side that a view takes for the front."""
    return round(yaw_between(view_rotation, track_rotation) / QUARTER) % 4


@cache
def alike(side: int, symmetry: int) -> tuple[bool, ...]:
    """For each of the four sides, whether it looks like `side`."""
    return tuple((other - side) * symmetry % 4 == 0 for other in range(4))


@kernel
def _log_odds(mean_votes: Matrix, views: Vector) -> Vector:
    """Of each side, from all the sectors."""
    log_odds = np.zeros(4)
    for sector in range(_SECTORS):
        add_vector(log_odds, mean_votes[sector], _SECTOR_WEIGHT * views[sector] / (views[sector] + _SECTOR_WEIGHT - 1))
    return log_odds


class FrontVote:
    """Votes are pooled by viewing direction, so that a long stay at a misleading one cannot outvote the others."""

    def __init__(self) -> None:
        self.side = 0
        self.doubt = 0.0
        """Chance that a side which looks different is the true front."""
        self._mean_votes = np.zeros((_SECTORS, 4))
        self._views = np.zeros(_SECTORS)

    def add(self, side: int, match: Match, track_rotation: Array, trusted: bool, reported: bool) -> None:
        azimuth = math.atan2(-track_rotation[2, 1], -track_rotation[2, 0])
        sector = math.floor(azimuth / math.tau * _SECTORS) % _SECTORS
        flip_chance = min(max(match.flip_chance, _LEAST_FLIP_CHANCE if trusted else _UNTRUSTED_FLIP_CHANCE), 0.5)
        # A quarter turn is never likelier than the half turn that the matcher weighed.
        vote = math.log((1 - flip_chance) / flip_chance)
        views = self._views[sector] = min(self._views[sector] + 1, _SECTOR_MEMORY)
        for each, is_alike in enumerate(alike(side, match.symmetry)):
            self._mean_votes[sector, each] += (vote * is_alike - self._mean_votes[sector, each]) / views

        log_odds = _log_odds(self._mean_votes, self._views).tolist()
        if log_odds[side] - log_odds[self.side] > (_SWITCH_LEAD if reported else 0):
            self.side = side
        rivals = [log_odds[each] for each, is_alike in enumerate(alike(self.side, match.symmetry)) if not is_alike]
        self.doubt = 1 / (1 + math.exp(log_odds[self.side] - max(rivals))) if rivals else 0.0

    def fade(self, unseen_s: float) -> None:
        """Someone may have turned the object while it was out of sight."""
        self._views *= math.exp(-unseen_s / _UNSEEN_MEMORY_S)
