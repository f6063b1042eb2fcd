"""Follow objects from frame to frame. `docs/tracking.md` describes the behaviour."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Protocol

import numpy as np

from tp2m_ros.arrays import Array, inverse
from tp2m_ros.compiled import load_kernels
from tp2m_ros.config import PipelineConfig, TrackerConfig
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.perception.boxes import Box, iou
from tp2m_ros.perception.duplicates import is_duplicate
from tp2m_ros.perception.objects import Detection, Frame, PerceivedObject
from tp2m_ros.perception.track_association import associate, without_repeats
from tp2m_ros.perception.track_boxes import is_obscured, outline_boxes, projected_boxes
from tp2m_ros.perception.track_estimate import Estimate
from tp2m_ros.perception.track_life import Life
from tp2m_ros.perception.track_meshes import MeshMaker
from tp2m_ros.perception.track_noise import Standing
from tp2m_ros.perception.track_slots import Slots

MAX_TRACKS = 256
"""Reported and remembered together. It also bounds each category's slots."""

_COVERED_OVERLAP = 0.3  # a detection that overlaps a track's box this much stands in for it
_DUPLICATE_OVERLAP = 0.7
_FILLING_OVERLAP = 0.5  # of a view's outline and the box that it was given
_RIGID_SLACK = 1e-3
_MIN_VIEW_SCORE = 0.1  # a view too unsure of the front to be reported alone still shows where the object is
_STAMP_JITTER_S = 0.1  # a stamp may be this much before the last without the clock having gone back
_MAX_POSITION_SPREAD = 1.5  # diagonals: a lost track that is vaguer could claim any object


class Stages(Protocol):
    """What a tracker needs of a `Pipeline`."""

    @property
    def config(self) -> PipelineConfig: ...

    def detect(self, rgb: Array) -> list[Detection]: ...

    def locate(self, frame: Frame, detections: Sequence[Detection], min_score: float) -> list[PerceivedObject]: ...

    def reconstruct(self, frame: Frame, obj: PerceivedObject) -> Mesh: ...


@dataclass(frozen=True)
class Track:
    name: str
    """`<category>_<slot>`."""
    object: PerceivedObject
    """Filtered, in the frame of this image's camera."""
    mesh_version: int = 0
    """Changes whenever `object.mesh` does, and is never used twice. 0 until there is a mesh."""
    seen: bool = True
    """False if this image gave no view: the pose is predicted, and `object.detection` and `.match` are older."""
    front_yaw: float = 0.0
    """Radians about z from the frame's x axis to the front. Not 0 only for a frame that `hold_frames` has kept."""


class Tracker:
    """Owns all state between frames. Without `background_meshes`, the same frames always give the same tracks."""

    def __init__(
        self,
        pipeline: Stages,
        config: TrackerConfig = TrackerConfig(),  # noqa: B008 (frozen)
        background_meshes: bool = False,
    ) -> None:
        load_kernels()
        self.pipeline = pipeline
        self.config = config
        """May be replaced between updates, as may `pipeline`."""
        self._mesh_maker = MeshMaker(lambda frame, obj: self.pipeline.reconstruct(frame, obj), background_meshes)
        self._mesh_versions = count(1)
        self._slots = Slots(MAX_TRACKS)
        self._lives: list[Life] = []
        self._stamp_s = -math.inf
        self._world_from_camera: Array | None = None
        self._detector_ran_s = -math.inf
        self._frames_since_detector = 0

    def update(
        self,
        frame: Frame,
        stamp_s: float,
        detections: Sequence[Detection] | None = None,
        meshes: bool = True,
        detect: bool = True,
    ) -> list[Track]:
        """The objects in view at `stamp_s`, oldest first. A stamp well before the last one starts afresh.

        `detections`, even when empty, are your own detector's result for this frame. With None, the pipeline's
        detector runs every few frames, unless `detect` is False. Between results, tracks give the boxes.
        """
        _check(frame, stamp_s)
        if self._stamp_s - _STAMP_JITTER_S < stamp_s < self._stamp_s:
            stamp_s = self._stamp_s
        self._advance(frame, stamp_s)
        by_own_detector = detections is None and detect and self._detector_is_due()
        if by_own_detector:
            detections = self.pipeline.detect(frame.rgb)
            self._detector_ran_s, self._frames_since_detector = stamp_s, 0
        self._expect(frame)
        self._observe(frame, detections, by_own_detector)
        reported = self._reported()
        self._mesh_maker.collect()
        if meshes:
            self._mesh_maker.make(frame, [life.mesh for _, life in reported if life.seen])
        return [self._track(name, life) for name, life in reported]

    def reset(self) -> None:
        """Forget every object. Their names still rest before they are used again."""
        self._forget(self._lives)
        self._detector_ran_s = -math.inf

    def close(self) -> None:
        """Wait for the mesh in the making, and end the background thread."""
        self._mesh_maker.close()

    def _advance(self, frame: Frame, stamp_s: float) -> None:
        """Predict every track into this frame."""
        if stamp_s < self._stamp_s:
            self.reset()
            self._slots = Slots(MAX_TRACKS)  # TF listeners empty their caches too
        camera_from_previous = None
        if frame.world_from_camera is not None and self._world_from_camera is not None:
            camera_from_previous = inverse(frame.world_from_camera) @ self._world_from_camera
        self._forget([life for life in self._lives if stamp_s - life.seen_s > self.config.remember_s])
        for life in self._lives:
            life.estimate.filter.predict(stamp_s - self._stamp_s, camera_from_previous)
        self._forget([life for life in self._lives if life.lost and _is_vague(life.estimate)])
        self._stamp_s = stamp_s
        self._world_from_camera = None if frame.world_from_camera is None else frame.world_from_camera.astype(float)
        self._frames_since_detector += 1

    def _detector_is_due(self) -> bool:
        # At a low frame rate, counting frames alone would leave a removed object's track alive for too long.
        overdue = self._stamp_s - self._detector_ran_s >= self.config.lost_after_s / 2
        return overdue or self._frames_since_detector >= self.config.detect_every

    def _expect(self, frame: Frame) -> None:
        boxes = projected_boxes(frame.camera, [life.estimate.outermost_points() for life in self._lives])
        for life, box in zip(self._lives, boxes, strict=True):
            life.box = box
        nearer: list[Box] = []
        for life in sorted(self._lives, key=lambda life: life.estimate.filter.camera_from_object[2, 3]):
            anchored = frame.world_from_camera is not None and not life.estimate.filter.moving
            life.obscured = anchored and life.box is not None and is_obscured(life.box, nearer, frame.camera)
            if life.box and (anchored or not life.lost):
                nearer.append(life.box)

    def _observe(self, frame: Frame, detections: Sequence[Detection] | None, by_own_detector: bool) -> None:
        """Locate the detections and the tracks' own boxes, and give each view to its track."""
        detected, followed = self._locate(frame, detections or [], self._own_boxes(frame, detections or []))
        followed, outlines = self._look_again(frame, followed)
        # Bare floor can score as much as an object's blank side, but it has no outline.
        min_score = self.pipeline.config.min_score
        followed = {
            life: view for life, view in followed.items() if view.score >= min_score or _fills_box(view, outlines[life])
        }

        confirmed, newcomers = self._pair(detected)
        views = _with_followed(confirmed, followed)
        for life in self._lives:
            if life in confirmed:
                life.note_detection(self._stamp_s, by_own_detector)
            elif detections is not None:
                life.note_miss(by_own_detector)
            life.take_in(views.get(life), self._stamp_s, min_score, self.config.lost_after_s)
        for life, view in confirmed.items():
            life.note_box(view, frame.camera)
        for view in sorted(newcomers, key=lambda view: -view.score * view.detection.score):
            self._start(view, frame, by_own_detector)

    def _look_again(
        self, frame: Frame, views: dict[Life, PerceivedObject]
    ) -> tuple[dict[Life, PerceivedObject], dict[Life, Box | None]]:
        """The views and their outlines, with a new one, from the outline's box, for each whose box did not fit.

        The networks lean on their box, so a track that is off would otherwise hear its own error back.
        """
        outlines = _outlines(views, frame)
        better_boxes = {
            life: replace(views[life].detection, box_xyxy=outline)
            for life, outline in outlines.items()
            if outline and not life.judge_box(views[life].detection.box_xyxy, outline, frame.camera)
        }
        if not better_boxes:
            return views, outlines
        _, again = self._locate(frame, [], better_boxes)
        return views | again, outlines | _outlines(again, frame)

    def _pair(self, views: Sequence[PerceivedObject]) -> tuple[dict[Life, PerceivedObject], list[PerceivedObject]]:
        """The views that show a known object, and the others."""
        estimates, lost = [life.estimate for life in self._lives], [life.lost for life in self._lives]
        pairs = associate(estimates, lost, [life.box if life.obscured else None for life in self._lives], views)
        others = [view for index, view in enumerate(views) if index not in pairs]
        return {self._lives[life]: views[view] for view, life in pairs.items()}, others

    def _locate(
        self, frame: Frame, detections: Sequence[Detection], own_boxes: dict[Life, Detection]
    ) -> tuple[list[PerceivedObject], dict[Life, PerceivedObject]]:
        """The views of both, from one batch."""
        boxes = [*detections, *own_boxes.values()]
        min_score = min(self.pipeline.config.min_score, _MIN_VIEW_SCORE)
        views = self.pipeline.locate(frame, boxes, min_score) if boxes else []
        owners = {id(box): life for life, box in own_boxes.items()}
        followed = {owners[id(view.detection)]: view for view in views if id(view.detection) in owners}
        return [view for view in views if id(view.detection) not in owners], followed

    def _own_boxes(self, frame: Frame, detections: Sequence[Detection]) -> dict[Life, Detection]:
        boxes = {}
        for life in self._lives:
            box = life.box_to_search(frame.camera, self._stamp_s, self.config.lost_after_s)
            category = life.estimate.category
            rivals = [each.box_xyxy for each in detections if each.category in (category, None)]
            if box and not any(iou(box, rival) > _COVERED_OVERLAP for rival in rivals):
                boxes[life] = Detection(category, box, life.estimate.view.detection.score)
        return boxes

    def _start(self, view: PerceivedObject, frame: Frame, by_own_detector: bool) -> None:
        enough = min(view.score, self.pipeline.config.min_score)
        present = [life.estimate for life in self._lives if life.seen and not life.lost]
        taken = [estimate.view.detection.box_xyxy for estimate in present if estimate.score >= enough]
        if any(iou(view.detection.box_xyxy, box) > _DUPLICATE_OVERLAP for box in taken):
            return  # detectors often call one object both a chair and a sofa
        if is_duplicate(view, (estimate.view for estimate in present if estimate.score >= enough)):
            return
        if len(self._lives) >= MAX_TRACKS:
            self._forget(sorted((life for life in self._lives if life.lost), key=lambda life: life.seen_s)[:1])
        if len(self._lives) < MAX_TRACKS:
            distance = view.camera_from_object[2, 3]
            nearer = [each.view.detection.box_xyxy for each in present if each.camera_from_object[2, 3] < distance]
            standing = Standing(trusted=not is_obscured(view.detection.box_xyxy, nearer, frame.camera))
            estimate = Estimate(view, standing, camera_is_tracked=frame.world_from_camera is not None)
            self._lives.append(life := Life(estimate, self._stamp_s, by_own_detector))
            life.note_box(view, frame.camera)

    def _reported(self) -> list[tuple[str, Life]]:
        """Name the tracks whose front is settled, or has had its time, and list the named ones that are sure enough."""
        reported = []
        for life in self._lives:
            if life.lost or life.estimate.score < self.pipeline.config.min_score:
                continue
            if life.name is None and life.is_settled(self._stamp_s, self.config.settle_s):
                life.name = self._slots.take(life.estimate.category, self._stamp_s)
            if life.name:
                life.reported_s, life.estimate.hold_frame = self._stamp_s, self.config.hold_frames
                reported.append((life.name, life))
        return reported

    def _track(self, name: str, life: Life) -> Track:
        life.mesh.fit(self._mesh_versions)
        return Track(
            name, life.estimate.perceived(life.mesh.mesh), life.mesh.version, life.seen, life.estimate.front_yaw
        )

    def _forget(self, lives: list[Life]) -> None:
        for life in lives:
            if life.name:
                self._slots.release(life.name, life.reported_s)
        self._lives = [life for life in self._lives if life not in lives]


def _check(frame: Frame, stamp_s: float) -> None:
    """Before any state changes: one NaN would spoil every track for good."""
    if not math.isfinite(stamp_s):
        raise InputError(f"A frame's stamp must be a finite number of seconds, not {stamp_s}.")
    frame.camera.check_image(frame.rgb)
    pose = frame.world_from_camera
    if pose is None:
        return
    if pose.shape != (4, 4) or not np.isfinite(pose).all() or abs(np.linalg.det(pose) - 1) > _RIGID_SLACK:
        raise InputError(f"The camera's pose must be a rigid 4 x 4 transform, not {pose.tolist()}.")


def _with_followed(
    confirmed: dict[Life, PerceivedObject], followed: dict[Life, PerceivedObject]
) -> dict[Life, PerceivedObject]:
    """A hidden object's box shows what hides it. The track that the detector confirmed last keeps that view."""
    lives = [
        life for life, view in followed.items() if life not in confirmed and view.category == life.estimate.category
    ]
    lives.sort(key=lambda life: -life.detected_s)
    distinct = without_repeats([*confirmed.values()], [followed[life] for life in lives])
    return confirmed | {lives[index]: followed[lives[index]] for index in distinct}


def _outlines(views: dict[Life, PerceivedObject], frame: Frame) -> dict[Life, Box | None]:
    boxes = outline_boxes(frame.camera, [view.match.silhouette for view in views.values()])
    return dict(zip(views, boxes, strict=True))


def _fills_box(view: PerceivedObject, outline: Box | None) -> bool:
    return outline is not None and iou(outline, view.detection.box_xyxy) >= _FILLING_OVERLAP


def _is_vague(estimate: Estimate) -> bool:
    """Doubt along the ray grows with distance alone, so the best-known direction decides."""
    return bool(np.linalg.eigvalsh(estimate.filter.position_covariance)[0] > _MAX_POSITION_SPREAD**2)
