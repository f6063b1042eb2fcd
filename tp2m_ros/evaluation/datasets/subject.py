"""What every reader gives: objects, each with a shape and some images."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.perception.objects import Frame

TEST_VIEWS = 5
"""How many images of one object are scored at most, as in Pixel2Mesh's test list."""


@dataclass(frozen=True)
class Sample:
    """One object in one image. Pixel centres are at whole numbers."""

    path: Path
    frame: Frame
    box_xyxy: Array
    camera_from_file: Array
    """(4, 4) rigid, from the axes and units of the shape's file to the optical frame."""
    clean: bool = True
    """Neither occluded nor truncated."""
    mask: Array | None = None
    """(H, W) uint8, 255 on the object. Given for training, where the data set has masks."""
    keypoints: Mapping[str, Array] = field(default_factory=dict)
    """The pixels of those that can be seen."""


@dataclass(frozen=True)
class Subject:
    """One object. Its functions read files, and can be sent to another process."""

    category: str
    shape_file: Path
    shape: Callable[[], TrueShape]
    views: int
    sample: Callable[[int], Sample]
    """Takes an index below `views`."""
