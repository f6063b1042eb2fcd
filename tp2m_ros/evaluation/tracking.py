"""Tracking with the real networks: through a rendered room, and round one object in a real recording."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.reports import table
from tp2m_ros.evaluation.room import Picture, Piece, Room, unseen_shape
from tp2m_ros.evaluation.sequences import Sighting, TrackingScores, looking_at, score_tracking, sightings, steadiness
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io.images import read_photo
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.track import Track, Tracker

TUM_CABINET = Detection("cabinet", (212, 10, 532, 388))
"""In the first frame of the TUM RGB-D benchmark's freiburg3_cabinet. Model-labelled."""

_RATE_HZ = 30
_DETECTABLE_SHARE = 0.4
_BOX_NOISE = 0.02  # of a box's side
_SINGLE_EVERY = 10  # frames from one pair of neighbours that is also posed alone to the next


def sequence_report(pipeline: Pipeline, frames: int = 1000, scene: int = 0) -> str:
    """One circuit of two chairs, a table and a sofa, which hide each other in turn. `scene` chooses their shapes."""
    room, rng = furnished_room(scene), np.random.default_rng(scene)
    pictures = (room.picture(pose, rng) for pose in tqdm(swaying_circuit(frames), unit="frame", disable=None))
    with _grounded(pipeline, False):
        tracked, single = score_sequence(pipeline, room.truths, pictures)
    errors = [
        ("Position jitter", tracked.position_jitter_m * 100, single.position_jitter_m * 100, " cm"),
        ("Rotation jitter", tracked.rotation_jitter_deg, single.rotation_jitter_deg, "°"),
        ("Position error", tracked.position_error_m * 100, single.position_error_m * 100, " cm"),
        ("Median rotation error", tracked.rotation_error_deg, single.rotation_error_deg, "°"),
        ("Share within 30°", tracked.right_share, single.right_share, ""),
    ]
    return table(
        (f"{frames} frames", "Tracked", "Single frames", "Ratio"),
        [
            ("Id switches", tracked.id_switches, "", ""),
            ("Flips", tracked.flips, "", ""),
            ("Reports of no object", tracked.ghosts, "", ""),
            ("Objects reported, hidden ones counted", f"{tracked.coverage:.2f}", "", ""),
            *((name, f"{a:.2f}{unit}", f"{b:.2f}{unit}", f"{a / b:.2f}") for name, a, b, unit in errors),
        ],
    )


def circuit_report(pipeline: Pipeline, folder: Path, first: Detection = TUM_CABINET) -> str:
    """How steadily one still object is reported, given only its `first` box, with and without the ground at z = 0."""
    recording, rows = _read_circuit(folder), []
    for use_ground in (True, False):
        tracker, seen = Tracker(pipeline), []
        with _grounded(pipeline, use_ground):
            for index, (stamp_s, frame, world_from_camera) in enumerate(recording):
                tracks = tracker.update(frame, stamp_s, None if index else [first], meshes=False, detect=False)
                seen += sightings(tracks, world_from_camera)
        result = steadiness(seen)
        rows.append(
            (
                "the ground" if use_ground else "the prior, then motion",
                f"{len(seen)} of {len(recording)}",
                result.names,
                f"{result.position_std_m * 100:.1f} cm",
                f"{result.yaw_std_deg:.1f}°",
            )
        )
    return table(("Scale from", "Frames with a pose", "Ids", "Position's deviation", "Yaw's deviation"), rows)


def furnished_room(scene: int) -> Room:
    places = [
        ("chair", (1.0, 0.4, 0.0), 1.0, 1.1),
        ("chair", (-1.0, 0.3, 0.0), 2.5, 0.9),
        ("table", (0.0, -1.1, 0.0), 0.3, 1.0),
        ("sofa", (0.0, 1.7, 0.0), -1.4, 1.0),
    ]
    pieces = [
        Piece(unseen_shape(category, index), base_xyz, yaw + scene, scale)
        for index, (category, base_xyz, yaw, scale) in enumerate(places, 1 + scene * len(places))
    ]
    return Room(pieces, seed=3 + scene)


def swaying_circuit(frames: int) -> list[Array]:
    """World-from-camera for one lap, on which distance, height and gaze all wander."""
    poses = []
    for angle in np.linspace(0, 2 * np.pi, frames):
        radius, height = 4.2 + 0.4 * np.sin(3 * angle), 1.1 + 0.15 * np.sin(4 * angle)
        target = (0.3 * np.sin(7 * angle), 0.3 + 0.3 * np.cos(5 * angle), 0.4)
        poses.append(looking_at(target, (radius * np.cos(angle), radius * np.sin(angle), height)))
    return poses


def score_sequence(
    pipeline: Pipeline, truths: Sequence[Sighting], pictures: Iterable[Picture]
) -> tuple[TrackingScores, TrackingScores]:
    """The tracker's scores, and those of single frames that have the same boxes and camera poses."""
    tracker, rng = Tracker(pipeline), np.random.default_rng(1)
    tracked, single = [], []
    for index, picture in enumerate(pictures):
        frame, boxes = picture.frame, _detections(picture, truths, rng)
        assert frame.world_from_camera is not None
        given = None if index % tracker.config.detect_every else boxes
        tracks = tracker.update(frame, index / _RATE_HZ, given, meshes=False, detect=False)
        alone = pipeline.locate(frame, boxes) if index % _SINGLE_EVERY < 2 else []
        tracked.append(sightings(tracks, frame.world_from_camera))
        single.append(sightings([Track("", each) for each in alone], frame.world_from_camera))
    return score_tracking([truths] * len(tracked), tracked), score_tracking([truths] * len(single), single)


@contextmanager
def _grounded(pipeline: Pipeline, use_ground: bool) -> Iterator[None]:
    """With or without the ground at z = 0, for a while."""
    before = pipeline.config
    pipeline.config = replace(before, use_ground=use_ground, ground_z=0.0)
    try:
        yield
    finally:
        pipeline.config = before


def _detections(picture: Picture, truths: Sequence[Sighting], rng: np.random.Generator) -> list[Detection]:
    """In a detector's place: a noisy box round the visible pixels of each object that shows enough of itself."""
    detections = []
    for truth, box, share in zip(truths, picture.boxes, picture.visible_shares, strict=True):
        if box and share > _DETECTABLE_SHARE:
            sides = np.tile(np.subtract(box[2:], box[:2]), 2)
            detections.append(Detection(truth.category, tuple(box + _BOX_NOISE * sides * rng.normal(size=4))))
    return detections


def _read_circuit(folder: Path) -> list[tuple[float, Frame, Array]]:
    """Each stamp, frame and camera pose of `sequence.json`, which `docs/tracking.md` describes."""
    path = folder / "sequence.json"
    try:
        listed = json.loads(path.read_bytes())
        camera = Camera.from_matrix(listed["K"], listed["width"], listed["height"])
        rows = [(float(row["stamp"]), row["image"], np.array(row["T_world_optical"])) for row in listed["frames"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a list of frames with camera poses: {error!r}") from error
    return [(stamp_s, Frame(read_photo(folder / name), camera, None, pose), pose) for stamp_s, name, pose in rows]
