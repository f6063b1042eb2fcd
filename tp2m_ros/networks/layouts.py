"""The sizes and meanings of the networks' outputs, for code that runs without torch."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array

MAP_SIZE = 64
SYMMETRIES = (1, 2, 4, 0)
"""The order of the symmetry scores: turns about z that look alike, with 0 for round."""

# Channels of the keypoint network's maps. The first four are the paper's.
HEAT = 0
COORDINATES = slice(1, 4)
VISIBLE = 4
WHOLE = 5
SPREAD = 6
CHANNELS = 7
COORDINATE_UNIT = 0.2
"""Canonical length of one unit of the coordinate channels, and of the exponential of the spread channel."""
LEAST_SPREAD = 0.004


@dataclass(frozen=True)
class Bins:
    """Equal bins over one angle of the viewpoint."""

    first_deg: float
    step_deg: float
    count: int

    @property
    def centres(self) -> Array:
        """Radians."""
        return np.radians(self.first_deg + self.step_deg * np.arange(self.count))


AZIMUTH = Bins(-180, 5, 72)
ELEVATION = Bins(-42, 3, 42)
ROLL = Bins(-60, 3, 41)
VIEWPOINT_BINS = (AZIMUTH, ELEVATION, ROLL)

MASK_POINTS = 128
"""How many points of a mask the mesh network compares its coarse meshes with."""
