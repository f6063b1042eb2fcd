"""When a tracked object was last seen, detected and reported, and whether it is therefore lost."""

import math

from tp2m_ros.geometry.camera import Camera
from tp2m_ros.perception.boxes import Box
from tp2m_ros.perception.objects import PerceivedObject
from tp2m_ros.perception.track_boxes import carried, projected_boxes
from tp2m_ros.perception.track_estimate import Estimate
from tp2m_ros.perception.track_meshes import TrackMesh
from tp2m_ros.perception.track_noise import Standing

_SETTLED_DOUBT = 0.05
_SILENT_RUNS = 2.5  # detector periods without a word, after which it has stopped seeing an object


class Life:
    def __init__(self, estimate: Estimate, stamp_s: float, by_own_detector: bool) -> None:
        self.estimate = estimate
        self.mesh = TrackMesh(estimate)
        self.name: str | None = None
        self.seen_s = self.detected_s = self.reported_s = stamp_s
        self.seen = True
        self.lost = False
        self.box: Box | None = None
        """Where it is expected in this frame."""
        self.obscured = False
        """It is still, and expected to be partly hidden. Such views are too poor to show that it has moved."""
        self._born_s = stamp_s
        self._detector_period_s = math.inf
        self._known_to_own_detector = by_own_detector
        self._missed = False
        self._last_boxes: tuple[Box, Box] | None = None  # its last detection's, and its own in that frame

    def note_detection(self, stamp_s: float, by_own_detector: bool) -> None:
        if stamp_s > self.detected_s:
            self._detector_period_s = min(self._detector_period_s, stamp_s - self.detected_s)
        self.detected_s, self._missed = stamp_s, False
        self._known_to_own_detector |= by_own_detector

    def note_miss(self, by_own_detector: bool) -> None:
        """The pipeline's detector has no say about an object that it never found: it may not know the class."""
        self._missed |= self._known_to_own_detector or not by_own_detector

    def take_in(self, view: PerceivedObject | None, stamp_s: float, min_score: float, patience_s: float) -> None:
        """This frame's view, if there is one."""
        trusted = view is not None and view.score >= min_score and not (self._missed or self.obscured)
        echo = self.detected_s < stamp_s and math.isfinite(self._detector_period_s)
        self.seen = self.estimate.update(view, Standing(trusted, echo), reported=self.name is not None)
        if self.seen:
            if self.lost:
                self.estimate.front.fade(stamp_s - self.seen_s)
            self.seen_s = stamp_s
        self.lost = stamp_s - self.seen_s >= patience_s or self.is_disowned(stamp_s, patience_s)

    def note_box(self, detected: Box, camera: Camera) -> None:
        """After this frame's detection has been taken in."""
        (expected,) = projected_boxes(camera, [self.estimate.outermost_points()])
        self._last_boxes = (detected, expected) if expected else None

    def box_to_search(self, camera: Camera, stamp_s: float, patience_s: float) -> Box | None:
        """A recent detection's box, moved as the estimate has since. The estimate's own would echo its errors."""
        if self.lost and self.is_disowned(stamp_s, patience_s):
            return None  # but no detector will find again an object that was given by a single box
        if self.box and self._last_boxes and stamp_s - self.detected_s < patience_s:
            return carried(*self._last_boxes, self.box, camera)
        return self.box

    def is_disowned(self, stamp_s: float, patience_s: float) -> bool:
        """Whether its detector has stopped finding it. Matches in the track's own boxes cannot overrule that."""
        waited_s = stamp_s - self.detected_s
        return waited_s >= patience_s and (self._missed or waited_s > _SILENT_RUNS * self._detector_period_s)

    def is_settled(self, stamp_s: float, settle_s: float) -> bool:
        """Whether this frame saw it, and its front is clear or has had its time."""
        waited = stamp_s - self._born_s >= settle_s and self.estimate.view_agrees
        return self.seen and (waited or self.estimate.front.doubt <= _SETTLED_DOUBT)
