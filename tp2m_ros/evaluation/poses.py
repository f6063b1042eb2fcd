"""Scores poses on labelled photos."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.labels import Label, LabelledPhoto
from tp2m_ros.evaluation.outcomes import NO_ANSWER_DEG, Outcome
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import box_landmarks
from tp2m_ros.geometry.rotations import (
    angle_allowing_symmetry,
    from_viewpoint,
    looking_along,
    nearest_alike,
    transformed,
)
from tp2m_ros.perception.boxes import overlap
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
    """The geodesic angle to the label, least over its ambiguity."""
    return float(np.degrees(angle_allowing_symmetry(rotation, *_true_rotation(label, camera))))


def _true_rotation(label: Label, camera: Camera) -> tuple[Array, int]:
    """Camera from object, and its symmetry. Data sets disagree on a table's axes, so that has quarter turns."""
    ray = camera.rays(box_landmarks(label.detection.box_xyxy)[0])
    step = label.yaw_ambiguity_deg
    symmetry = 0 if step == 360 else 4 if label.detection.category == "table" else round(360 / (step or 360))
    return looking_along(ray) @ label.rotation if label.relative_to_ray else label.rotation, symmetry


def rotation_distance(match: Match, truth: Array, symmetry: int) -> float | None:
    """The squared Mahalanobis distance to the true rotation, or None if that is round."""
    if not symmetry:
        return None
    rotation = match.camera_from_object[:3, :3]
    error = Rotation.from_matrix(nearest_alike(rotation, truth, symmetry) @ rotation.T).as_rotvec()
    return squared_distance(error, match.covariance[3:, 3:])


def squared_distance(error: Array, covariance: Array) -> float:
    return float(error @ np.linalg.solve(covariance, error))


def clean_objects(photos: Iterable[LabelledPhoto], categories: Collection[str]) -> Iterator[tuple[Frame, Label]]:
    """Those of these categories that are neither occluded nor truncated."""
    found = False
    for photo in photos:
        if labels := [label for label in photo.labels if label.clean and label.detection.category in categories]:
            found, frame = True, photo.frame()
            yield from ((frame, label) for label in labels)
    if not found:
        raise InputError(f"The photos hold no whole, unoccluded object of these classes: {', '.join(categories)}.")


def distribution_rotation(evidence: Evidence) -> Array:
    return np.asarray(evidence.silhouette.crop.camera_from_crop @ from_viewpoint(*modes(evidence.viewpoint)[0, :3]))


def score_photos(pipeline: Pipeline, photos: Iterable[LabelledPhoto], detector: bool) -> list[Outcome]:
    """Objects of categories that the model lacks are left out."""
    matcher, blind = Matcher(pipeline.model), Matcher(pipeline.model, KEYPOINTS_ALONE)
    outcomes = []
    for photo in photos:
        frame = photo.frame()
        found = [obj.match for obj in pipeline.find(frame, min_score=0)] if detector else []
        for label in photo.labels:
            if label.detection.category not in pipeline.categories:
                continue
            outcome = Outcome(photo.path.name, label.source, str(label.detection.category), label.clean)
            if detector and label.detection.category in pipeline.detector.categories:
                outcome = _with_detection(outcome, found, label, frame.camera)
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
    outcome = replace(outcome, rotation_distance=rotation_distance(match, *_true_rotation(label, frame.camera)))
    if label.position is not None:
        placed = place(match, pipeline.categories[match.category], frame, None)
        miss = placed.camera_from_object[:3, 3] - label.position
        outcome = replace(
            outcome,
            position_error=float(np.linalg.norm(miss) / np.linalg.norm(label.position)),
            position_distance=squared_distance(miss, placed.covariance[:3, :3]),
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


def _with_detection(outcome: Outcome, found: list[Match], label: Label, camera: Camera) -> Outcome:
    """Scores the detection that is this object, which is then taken out of `found`."""
    overlaps = [
        overlap(m.detection.box_xyxy, label.detection.box_xyxy).item() * (m.category == label.detection.category)
        for m in found
    ]
    if max(overlaps, default=0) < _SAME_OBJECT_OVERLAP:
        return replace(outcome, detected_error_deg=NO_ANSWER_DEG)
    match = found.pop(int(np.argmax(overlaps)))
    return replace(outcome, detected_error_deg=_error_deg(match, label, camera), detected_score=match.score)
