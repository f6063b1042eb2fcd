"""Which side of a tracked object is its front.

A track's filter keeps the frame of its first view for good. Each later view is some number of quarter turns from that
frame, and votes for that side.
"""

import math

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import about_axis, to_viewpoint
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


def yaw_between(view_rotation: Array, track_rotation: Array) -> float:
    """The yaw of the view's frame in the track's."""
    relative = track_rotation.T @ view_rotation
    return math.atan2(relative[1, 0] - relative[0, 1], relative[0, 0] + relative[1, 1])


def nearest_side(view_rotation: Array, track_rotation: Array) -> int:
    """The side that a view takes for the front."""
    return round(yaw_between(view_rotation, track_rotation) / QUARTER) % 4


def alike(side: int, symmetry: int) -> Array:
    """(4,) bool: the sides that look like `side`."""
    return np.asarray((np.arange(4) - side) * symmetry % 4 == 0)


class FrontVote:
    """Votes are pooled by viewing direction, so that a long stay at a misleading one cannot outvote the others."""

    def __init__(self) -> None:
        self.side = 0
        self.doubt = 0.0
        """Chance that a side which looks different is the true front."""
        self._mean_votes = np.zeros((_SECTORS, 4))
        self._views = np.zeros(_SECTORS)

    def add(self, side: int, match: Match, track_rotation: Array, trusted: bool, reported: bool) -> None:
        sector = int(to_viewpoint(track_rotation)[0] / math.tau * _SECTORS // 1) % _SECTORS
        flip_chance = min(max(match.flip_chance, _LEAST_FLIP_CHANCE if trusted else _UNTRUSTED_FLIP_CHANCE), 0.5)
        # A quarter turn is never likelier than the half turn that the matcher weighed.
        vote = alike(side, match.symmetry) * math.log((1 - flip_chance) / flip_chance)
        self._views[sector] = min(self._views[sector] + 1, _SECTOR_MEMORY)
        self._mean_votes[sector] += (vote - self._mean_votes[sector]) / self._views[sector]

        log_odds = _SECTOR_WEIGHT * self._views / (self._views + _SECTOR_WEIGHT - 1) @ self._mean_votes
        if log_odds[side] - log_odds[self.side] > (_SWITCH_LEAD if reported else 0):
            self.side = side
        rivals = log_odds[~alike(self.side, match.symmetry)]
        self.doubt = 1 / (1 + math.exp(log_odds[self.side] - rivals.max())) if len(rivals) else 0.0

    def fade(self, unseen_s: float) -> None:
        """Someone may have turned the object while it was out of sight."""
        self._views *= math.exp(-unseen_s / _UNSEEN_MEMORY_S)
