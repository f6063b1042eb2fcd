"""Scores poses on labelled photos."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.labels import Label, LabelledPhoto
from tp2m_ros.evaluation.outcomes import NO_ANSWER_DEG, Outcome
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import box_landmarks
from tp2m_ros.geometry.rotations import angle_allowing_symmetry, from_viewpoint, looking_along, transformed
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Frame, Match
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.place import place
from tp2m_ros.perception.solver import Trust
from tp2m_ros.perception.viewpoint import modes

KEYPOINTS_ALONE = Trust(surface=0.0, viewpoint=0.0)
_KEYPOINT_REACH = 0.1
_SAME_OBJECT_OVERLAP = 0.5


def viewpoint_error_deg(rotation: Array, label: Label, camera: Camera) -> float:
    """The geodesic angle to the label, least over its ambiguity. Data sets disagree on a table's axes, so 90 there."""
    if label.relative_to_ray:
        rotation = looking_along(camera.rays(box_landmarks(label.detection.box_xyxy)[0])).T @ rotation
    step = label.yaw_ambiguity_deg
    symmetry = 0 if step == 360 else 4 if label.detection.category == "table" else round(360 / (step or 360))
    return float(np.degrees(angle_allowing_symmetry(rotation, label.rotation, symmetry)))


def distribution_rotation(evidence: Evidence) -> Array:
    return np.asarray(evidence.silhouette.crop.camera_from_crop @ from_viewpoint(*modes(evidence.viewpoint)[0, :3]))


def score_photos(pipeline: Pipeline, photos: Iterable[LabelledPhoto], detector: bool) -> list[Outcome]:
    """Objects of categories that the model lacks are left out."""
    matcher, blind = Matcher(pipeline.model), Matcher(pipeline.model, KEYPOINTS_ALONE)
    outcomes = []
    for photo in photos:
        frame = photo.frame()
        found = [obj.match for obj in pipeline.locate(frame, pipeline.detect(frame.rgb))] if detector else []
        for label in photo.labels:
            if label.detection.category not in pipeline.categories:
                continue
            outcome = Outcome(photo.path.name, label.source, str(label.detection.category), label.clean)
            if detector and label.detection.category in pipeline.detector.categories:
                outcome = replace(outcome, detected_error_deg=_claim(found, label, frame.camera))
            if evidence := pipeline.observe(frame, [label.detection, replace(label.detection, category=None)]):
                outcome = _with_match(outcome, matcher(evidence[0]), label, frame, pipeline)
                outcome = replace(
                    outcome,
                    distribution_error_deg=viewpoint_error_deg(distribution_rotation(evidence[0]), label, frame.camera),
                    keypoints_error_deg=_error_deg(blind(evidence[0]), label, frame.camera),
                    unhinted_category=matcher(evidence[-1]).category,
                )
            outcomes.append(outcome)
    return outcomes


def _error_deg(match: Match, label: Label, camera: Camera) -> float:
    return viewpoint_error_deg(match.camera_from_object[:3, :3], label, camera)


def _with_match(outcome: Outcome, match: Match, label: Label, frame: Frame, pipeline: Pipeline) -> Outcome:
    position = place(match, pipeline.categories[match.category], frame, None).camera_from_object[:3, 3]
    if label.position is not None:
        outcome = replace(
            outcome, position_error=float(np.linalg.norm(position - label.position) / np.linalg.norm(label.position))
        )
    points = frame.camera.project(transformed(match.camera_from_object, match.wireframe.points))
    pixels = dict(zip(match.wireframe.names, points, strict=True))
    x0, y0, x1, y1 = label.detection.box_xyxy
    reach = _KEYPOINT_REACH * max(x1 - x0, y1 - y0)
    right = sum(
        name in pixels and bool(np.linalg.norm(pixels[name] - xy) < reach) for name, xy in label.keypoints.items()
    )
    error_deg = _error_deg(match, label, frame.camera)
    return replace(
        outcome, error_deg=error_deg, score=match.score, keypoints=len(label.keypoints), keypoints_right=right
    )


def _claim(found: list[Match], label: Label, camera: Camera) -> float:
    """The error of the detection that is this object, which is then taken out of `found`."""
    overlaps = [
        _overlap(m.detection.box_xyxy, label.detection.box_xyxy) * (m.category == label.detection.category)
        for m in found
    ]
    if max(overlaps, default=0) < _SAME_OBJECT_OVERLAP:
        return NO_ANSWER_DEG
    return _error_deg(found.pop(int(np.argmax(overlaps))), label, camera)


def _overlap(a: Sequence[float], b: Sequence[float]) -> float:
    shared = np.prod(np.maximum(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]), 0))
    return float(shared / (np.prod(np.subtract(a[2:], a[:2])) + np.prod(np.subtract(b[2:], b[:2])) - shared))
