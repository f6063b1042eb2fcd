"""The image that every interface is timed on."""

import math
from typing import NamedTuple

import numpy as np

from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.resize import stretched
from tp2m_ros.io.images import read_photo
from tp2m_ros.paths import DEMO_PHOTO
from tp2m_ros.perception.objects import Detection, Frame

RESOLUTIONS = {"480p": (640, 480), "720p": (1280, 720), "4K": (3840, 2160)}
OBJECT_COUNTS = (1, 4, 16, 64)
FRAME_PERIOD_S = 1 / 30
# In shares of the demo photo.
_MOTORBIKE_XYXY = np.array([0.15, 0.15, 0.93, 0.91])


class Case(NamedTuple):
    resolution: str
    objects: int

    def scene(self) -> tuple[Frame, list[Detection]]:
        """The demo photo once for each object, in a grid, and the motorbikes' boxes."""
        width, height = RESOLUTIONS[self.resolution]
        side = math.isqrt(self.objects)
        tile = (width // side, height // side)
        rgb = np.tile(stretched(read_photo(DEMO_PHOTO), tile), (side, side, 1))
        boxes = [(_MOTORBIKE_XYXY + (column, row) * 2) * (tile * 2) for row, column in np.ndindex(side, side)]
        camera = Camera.from_focal_length(width, width, height)
        return Frame(rgb, camera), [Detection("motorbike", tuple(box.tolist())) for box in boxes]


HEADLINE = Case("720p", 4)
CROWD = HEADLINE._replace(objects=max(OBJECT_COUNTS))
SWEEP = tuple(Case(resolution, count) for resolution in RESOLUTIONS for count in OBJECT_COUNTS)
