"""When a tracked object was last seen, detected and reported, whether it is therefore lost, and where to look."""

import math
from typing import NamedTuple

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.perception.algebra import dot
from tp2m_ros.perception.boxes import Box, iou
from tp2m_ros.perception.objects import PerceivedObject
from tp2m_ros.perception.track_boxes import carried, outline_boxes, projected_boxes
from tp2m_ros.perception.track_estimate import Estimate
from tp2m_ros.perception.track_meshes import TrackMesh
from tp2m_ros.perception.track_noise import Standing

_SETTLED_DOUBT = 0.05
_SILENT_RUNS = 2.5  # detector periods without a word, after which it has stopped seeing an object
# Overlaps of a view's outline. With its box: a good one, and a fair one, as a detector's has where the mask lacks thin
# parts. With an earlier outline: the same.
_FITTING_OVERLAP, _FAIR_OVERLAP, _SAME_OVERLAP = 0.8, 0.65, 0.9
_SAME_VIEW_COSINE = math.cos(math.radians(5))


class _Anchor(NamedTuple):
    """A track's last detection."""

    box: Box
    expected: Box
    """The track's own box in that frame."""
    outline: Box | None
    """What the network found in `box`, if that is a fair fit."""
    line_of_sight: Array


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
        self._anchor: _Anchor | None = None
        self._anchor_has_fitted = False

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

    def note_box(self, detected: PerceivedObject, camera: Camera) -> None:
        """After this frame's detection has been taken in."""
        box = detected.detection.box_xyxy
        (expected,) = projected_boxes(camera, [self.estimate.outermost_points()])
        (outline,) = outline_boxes(camera, [detected.match.silhouette])
        fair_outline = outline if outline and iou(outline, box) >= _FAIR_OVERLAP else None
        self._anchor = _Anchor(box, expected, fair_outline, self.estimate.filter.line_of_sight) if expected else None
        self._anchor_has_fitted = True

    def box_to_search(self, camera: Camera, stamp_s: float, patience_s: float) -> Box | None:
        """The last detection's box, moved as the estimate has since. The estimate's own would echo its errors.

        It serves while it is recent, and after that for as long as it fits and the viewpoint stays the same.
        """
        if self.lost and self.is_disowned(stamp_s, patience_s):
            return None  # but no detector will find again an object that was given by a single box
        if self._anchor and stamp_s - self.detected_s >= patience_s:
            same_view = dot(self._anchor.line_of_sight, self.estimate.filter.line_of_sight) > _SAME_VIEW_COSINE
            if self.lost or not (same_view and self._anchor_has_fitted):
                self._anchor = None
        if self.box and self._anchor:
            return carried(self._anchor.box, self._anchor.expected, self.box, camera)
        return self.box

    def judge_box(self, searched: Box, outline: Box, camera: Camera) -> bool:
        """Whether the box that was searched fits the outline found in it, or does so just as the detector's did."""
        fits = iou(outline, searched) >= _FITTING_OVERLAP
        if not fits and self._anchor and self._anchor.outline:
            as_before = carried(self._anchor.outline, self._anchor.box, searched, camera)
            fits = as_before is not None and iou(outline, as_before) >= _SAME_OVERLAP
        self._anchor_has_fitted &= fits
        return fits

    def is_disowned(self, stamp_s: float, patience_s: float) -> bool:
        """Whether its detector has stopped finding it. Matches in the track's own boxes cannot overrule that."""
        waited_s = stamp_s - self.detected_s
        return waited_s >= patience_s and (self._missed or waited_s > _SILENT_RUNS * self._detector_period_s)

    def is_settled(self, stamp_s: float, settle_s: float) -> bool:
        """Whether this frame saw it, and its front is clear or has had its time."""
        waited = stamp_s - self._born_s >= settle_s and self.estimate.view_agrees
        return self.seen and (waited or self.estimate.front.doubt <= _SETTLED_DOUBT)
