"""Scores viewpoints and meshes on the papers' data sets, as far as each one's labels allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import torch
from tqdm import tqdm

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import DataSet
from tp2m_ros.evaluation.datasets.faults import Faults
from tp2m_ros.evaluation.datasets.subject import Sample, Subject
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.evaluation.labels import Label, evenly
from tp2m_ros.evaluation.meshes import TRUE_POINTS, TrueSurface, sample_mesh
from tp2m_ros.evaluation.outcomes import NO_ANSWER_DEG, RIGHT_DEG
from tp2m_ros.evaluation.poses import viewpoint_error_deg
from tp2m_ros.evaluation.reports import table
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import angle_allowing_symmetry
from tp2m_ros.perception.objects import Detection, Frame, Match
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.reconstruct import search_paddings

_AMBIGUITY_DEG = {0: 360, 1: 0, 2: 180, 4: 90}


@dataclass(frozen=True)
class RecordedOutcome:
    """One object in one image. What was not measured is None."""

    image: str
    category: str
    clean: bool
    error_deg: float | None = None
    strict_error_deg: float | None = None
    """With no allowance for symmetry, as in the wireframe paper's table."""
    relative_error_deg: float | None = None
    """Where no front is labelled: from the pose in the next image of the object, after the camera's own motion."""
    chamfer: float | None = None
    f_score: float | None = None


@dataclass(frozen=True)
class _Attempt:
    sample: Sample
    detection: Detection
    frame: Frame
    """As the pipeline got it."""
    match: Match | None

    @property
    def outcome(self) -> RecordedOutcome:
        return RecordedOutcome(str(self.sample.path), str(self.detection.category), self.sample.clean)


def score_subjects(
    pipeline: Pipeline, dataset: DataSet, subjects: Sequence[Subject], limit: int | None = None
) -> list[RecordedOutcome]:
    """From the labelled box and class, whatever the score. `limit` is the most objects of each category."""
    torch.manual_seed(0)
    by_category = groupby(sorted(subjects, key=lambda s: s.category), key=lambda s: s.category)
    chosen = [subject for _, group in by_category for subject in evenly(list(group), limit)]
    faults = Faults(len(chosen))
    outcomes: list[RecordedOutcome] = []
    for index, subject in enumerate(tqdm(chosen, f"Scoring {dataset.title}", mininterval=2)):
        attempts = (_attempt(pipeline, dataset, subject, view) for view in range(subject.views))
        try:
            shape = subject.shape()
            scored = (
                _aligned(pipeline, dataset, shape, attempts)
                if dataset.aligned
                else _unaligned(pipeline, shape, list(attempts))
            )
            outcomes += list(scored)
        except InputError as error:
            faults.note(index, str(error))
    return outcomes


def _attempt(pipeline: Pipeline, dataset: DataSet, subject: Subject, view: int) -> _Attempt:
    sample = subject.sample(view)
    frame = sample.frame
    if not dataset.calibrated:  # Such a camera would give away where the object is.
        frame = replace(frame, camera=Camera.assumed(frame.camera.width, frame.camera.height))
    detection = Detection(subject.category, tuple(sample.box_xyxy.tolist()))
    found = pipeline.locate(frame, [detection], min_score=0)
    return _Attempt(sample, detection, frame, found[0].match if found else None)


def _aligned(
    pipeline: Pipeline, dataset: DataSet, shape: TrueShape, attempts: Iterator[_Attempt]
) -> Iterator[RecordedOutcome]:
    truth = TrueSurface(shape.surface(TRUE_POINTS).points, shape.symmetry) if dataset.true_shapes else None
    for attempt in attempts:
        if attempt.match is None:
            yield replace(attempt.outcome, error_deg=NO_ANSWER_DEG, strict_error_deg=NO_ANSWER_DEG)
            continue
        label = Label(
            detection=attempt.detection,
            source=dataset.name,
            rotation=shape.pose(attempt.sample.camera_from_file)[:3, :3],
            relative_to_ray=not dataset.calibrated,
            position=None,
            yaw_ambiguity_deg=_AMBIGUITY_DEG[shape.symmetry],
            clean=attempt.sample.clean,
            keypoints={},
        )
        # Without its category, a table gets no allowance either.
        strict = replace(label, detection=replace(label.detection, category=None), yaw_ambiguity_deg=0)
        error, strict_error = (
            viewpoint_error_deg(attempt.match.camera_from_object[:3, :3], each, attempt.frame.camera)
            for each in (label, strict)
        )
        outcome = replace(attempt.outcome, error_deg=error, strict_error_deg=strict_error)
        yield _with_mesh(outcome, pipeline, attempt.frame, attempt.match, truth) if truth else outcome


def _unaligned(pipeline: Pipeline, cloud: TrueShape, attempts: Sequence[_Attempt]) -> Iterator[RecordedOutcome]:
    """The cloud is turned into each estimate's own axes, where its box gives it a centre and a scale."""
    turns = [_cloud_from_object(attempt, cloud) for attempt in attempts]
    for attempt, turn, following in zip(attempts, turns, [*turns[1:], turns[0]], strict=True):
        outcome = attempt.outcome
        if len(attempts) > 1:
            outcome = replace(outcome, relative_error_deg=_apart_deg(turn, following, cloud.symmetry))
        if attempt.match and turn is not None:
            truth = TrueSurface(TrueShape.from_points(outcome.category, turn.T, cloud.points).points, cloud.symmetry)
            outcome = _with_mesh(outcome, pipeline, attempt.frame, attempt.match, truth)
        yield outcome


def _cloud_from_object(attempt: _Attempt, cloud: TrueShape) -> Array | None:
    if attempt.match is None:
        return None
    return np.asarray(cloud.pose(attempt.sample.camera_from_file)[:3, :3].T @ attempt.match.camera_from_object[:3, :3])


def _apart_deg(a: Array | None, b: Array | None, symmetry: int) -> float:
    return NO_ANSWER_DEG if a is None or b is None else float(np.degrees(angle_allowing_symmetry(a, b, symmetry)))


def _with_mesh(
    outcome: RecordedOutcome, pipeline: Pipeline, frame: Frame, match: Match, truth: TrueSurface
) -> RecordedOutcome:
    mesh = pipeline.reconstructor(frame, match, search_paddings(pipeline.config.lss_steps))
    chamfer, f_score = truth.compare(sample_mesh(mesh.vertices, mesh.faces))
    return replace(outcome, chamfer=chamfer, f_score=f_score)


def recorded_report(outcomes: Sequence[RecordedOutcome]) -> str:
    """A row for each category, and a column for each measure that the data set allows."""
    names = sorted({o.category for o in outcomes})
    groups = [*([o for o in outcomes if o.category == name] for name in names), outcomes]
    clean = [[o for o in group if o.clean] for group in groups]
    columns = {
        "Images": [*(str(len(group)) for group in groups), ""],
        "Viewpoint": _column(groups, "error_deg"),
        "Relative viewpoint": _column(groups, "relative_error_deg"),
        "Chamfer-L1": _column(groups, "chamfer"),
        "F-score": _column(groups, "f_score"),
    }
    if not all(o.clean for o in outcomes):
        columns["Clean images"] = [*(str(len(group)) for group in clean), ""]
        columns["Viewpoint, clean"] = _column(clean, "error_deg")
        columns["Chamfer-L1, clean"] = _column(clean, "chamfer")
    columns["Viewpoint, clean, no symmetry"] = _column(clean, "strict_error_deg")
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    return table(("Category", *filled), zip([*names, "all", "mean of categories"], *filled.values(), strict=True))


def _column(groups: Sequence[Sequence[RecordedOutcome]], field: str) -> list[str]:
    """A cell for each category and one for all, and then the mean of the categories' figures, as the papers give."""
    angles = field.endswith("_deg")
    measured = ([value for o in group if (value := getattr(o, field)) is not None] for group in groups)
    figures = [_figures(values, angles) if values else () for values in measured]
    of_categories = [each for each in figures[:-1] if each]
    figures.append(tuple(np.mean(of_categories, axis=0)) if of_categories else ())
    return [("{:.1f}°, {:.2f}" if angles else "{:.2f}").format(*each) if each else "" for each in figures]


def _figures(values: Sequence[float], angles: bool) -> tuple[float, ...]:
    """Of angles, the median and the share that is right; of anything else, the mean."""
    return (
        (float(np.median(values)), float(np.mean(np.less(values, RIGHT_DEG)))) if angles else (float(np.mean(values)),)
    )
