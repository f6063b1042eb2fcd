"""Where a track's scale comes from, and what it can fall back on. The scale itself is in the filter's state."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from tp2m_ros.perception.objects import PerceivedObject, ScaleSource
from tp2m_ros.perception.track_noise import LEAST_SCALE_SPREAD, range_variance

_WIDE_SPREAD = 0.2
_TRIAL_S = 2.0  # scale learned this shortly before an object was seen to move is not trusted
_MAX_PRIOR_SIGMAS = 4.0
_RANK: dict[ScaleSource, int] = {"prior": 0, "motion": 0, "ground": 1, "depth": 2}


class Scale(NamedTuple):
    diagonal_m: float
    spread: float
    """Relative standard deviation."""


class ScaleHistory:
    def __init__(self, view: PerceivedObject) -> None:
        self.source = view.scale_source
        # What placing added to the match's doubt along the ray is the prior's spread. A measured scale starts wide,
        # since its range is about to be taken in.
        added = max(range_variance(view) - range_variance(view.match), LEAST_SCALE_SPREAD**2)
        spread = math.sqrt(added) if self.source == "prior" else _WIDE_SPREAD
        self.first = Scale(float(np.linalg.norm(view.size)), spread)
        self._recent: deque[tuple[float, Scale]] = deque()

    @property
    def proven(self) -> Scale:
        """The latest scale that has stood its trial."""
        return self._recent[0][1] if self._recent else self.first

    def note(self, now_s: float, scale: Scale) -> None:
        self._recent.append((now_s, scale))
        while len(self._recent) > 1 and self._recent[1][0] < now_s - _TRIAL_S:
            self._recent.popleft()

    def forget(self) -> None:
        self._recent.clear()

    def allows(self, inverse_diagonal: float) -> bool:
        """Whether an object of its class could have this size."""
        ratio = inverse_diagonal * self.first.diagonal_m
        return ratio > 0 and (self.source != "prior" or abs(math.log(ratio)) <= _MAX_PRIOR_SIGMAS * self.first.spread)

    def yields_to(self, view: PerceivedObject) -> bool:
        return _RANK[view.scale_source] > _RANK[self.source]

    def source_of(self, scale: Scale) -> ScaleSource:
        """`motion` once the camera's motion has halved the doubt that the prior left."""
        return "motion" if self.source == "prior" and scale.spread < self.first.spread / 2 else self.source
