"""Measures of tracking over a sequence of frames."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.outcomes import RIGHT_DEG
from tp2m_ros.geometry.rotations import angle_allowing_symmetry, angle_between, from_viewpoint, rigid
from tp2m_ros.perception.track import Track

FLIP = math.radians(45)
"""A reported frame that turns this far against the truth from one report to the next has flipped."""
REACH = 1.5
"""Diagonals within which a report can stand for a true object."""


@dataclass(frozen=True)
class Sighting:
    """One object in one frame, true or reported."""

    name: str
    category: str
    world_from_object: Array
    size: Array
    symmetry: int = 1
    """Of a true object, as `Match.symmetry`."""


@dataclass(frozen=True)
class TrackingScores:
    """Jitter is the root mean square change of the error from one frame to the next, flips aside."""

    id_switches: int
    flips: int
    """A symmetric object's jump to an equal-looking pose counts too."""
    coverage: float
    """Share of the true sightings that were reported."""
    ghosts: int
    """Reports with no true object."""
    position_jitter_m: float
    rotation_jitter_deg: float
    position_error_m: float
    """Root mean square."""
    rotation_error_deg: float
    """Median, allowing for symmetry."""
    right_share: float
    """Of the reports of true objects: those within 30 degrees. A front that is wrong for good never flips."""


@dataclass(frozen=True)
class Steadiness:
    """How the reports of one still object scatter about their own mean, for sequences with no truth."""

    names: int
    position_std_m: float
    """Root mean square distance from the mean position."""
    yaw_std_deg: float


def looking_at(target: ArrayLike, eye: ArrayLike) -> Array:
    """World-from-camera, with no roll."""
    x, y, z = np.subtract(eye, target)
    return rigid(from_viewpoint(np.arctan2(y, x), np.arctan2(z, np.hypot(x, y)), 0).T, eye)


def sightings(tracks: Iterable[Track], world_from_camera: Array) -> list[Sighting]:
    return [
        Sighting(
            track.name, track.object.category, world_from_camera @ track.object.camera_from_object, track.object.size
        )
        for track in tracks
    ]


def score_tracking(truths: Sequence[Sequence[Sighting]], reports: Sequence[Sequence[Sighting]]) -> TrackingScores:
    """Both hold a list for each frame. A measure with nothing to measure is NaN."""
    histories: dict[str, list[_Error]] = defaultdict(list)
    angles_deg = []
    for index, (true, reported) in enumerate(zip(truths, reports, strict=True)):
        for truth, report in _pairs(true, reported):
            a, b = truth.world_from_object, report.world_from_object
            histories[truth.name].append(_Error(index, report.name, b[:3, 3] - a[:3, 3], a[:3, :3].T @ b[:3, :3]))
            angles_deg.append(math.degrees(angle_allowing_symmetry(a[:3, :3], b[:3, :3], truth.symmetry)))
    errors = [error for history in histories.values() for error in history]
    steps = [(a, b, angle_between(a.turn, b.turn)) for history in histories.values() for a, b in pairwise(history)]
    smooth = [(a, b, angle) for a, b, angle in steps if b.frame == a.frame + 1 and angle < FLIP]
    true_count = sum(map(len, truths))
    return TrackingScores(
        id_switches=sum(a.name != b.name for a, b, _ in steps),
        flips=sum(bool(angle >= FLIP) for _, _, angle in steps),
        coverage=len(errors) / true_count if true_count else math.nan,
        ghosts=sum(map(len, reports)) - len(errors),
        position_jitter_m=_rms([b.shift - a.shift for a, b, _ in smooth]),
        rotation_jitter_deg=math.degrees(_rms([angle for _, _, angle in smooth])),
        position_error_m=_rms([error.shift for error in errors]),
        rotation_error_deg=float(np.median(angles_deg)) if errors else math.nan,
        right_share=float(np.less(angles_deg, RIGHT_DEG).mean()) if errors else math.nan,
    )


def steadiness(reports: Sequence[Sighting]) -> Steadiness:
    if not reports:
        return Steadiness(0, math.nan, math.nan)
    poses = np.array([report.world_from_object for report in reports])
    headings = poses[:, 0, 0] + 1j * poses[:, 1, 0]
    return Steadiness(
        names=len({report.name for report in reports}),
        position_std_m=_rms(poses[:, :3, 3] - poses[:, :3, 3].mean(axis=0)),
        yaw_std_deg=_angular_std_deg(headings),
    )


@dataclass(frozen=True)
class _Error:
    frame: int
    name: str
    shift: Array
    turn: Array


def _pairs(truths: Sequence[Sighting], reports: Sequence[Sighting]) -> list[tuple[Sighting, Sighting]]:
    """Each frame is paired afresh, by distance, so that a name's past cannot hide a switch."""
    distances = np.full((len(truths), len(reports)), REACH)
    for row, truth in enumerate(truths):
        for column, report in enumerate(reports):
            if report.category == truth.category:
                offset = report.world_from_object[:3, 3] - truth.world_from_object[:3, 3]
                distances[row, column] = min(np.linalg.norm(offset) / np.linalg.norm(truth.size), REACH)
    chosen = zip(*linear_sum_assignment(distances), strict=True)
    return [(truths[row], reports[column]) for row, column in chosen if distances[row, column] < REACH]


def _angular_std_deg(headings: Array) -> float:
    """Of complex numbers' angles."""
    return math.degrees(np.angle(headings * np.conj(headings.mean())).std())


def _rms(values: ArrayLike) -> float:
    """Of the lengths of N numbers or vectors."""
    values = np.asarray(values)
    return math.sqrt(np.square(values).sum() / len(values)) if len(values) else math.nan
