"""A recording's shots through the tracker, in order and on one thread."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from itertools import chain

from tqdm import tqdm

from tp2m_ros.cli import options
from tp2m_ros.config import InputConfig, TrackerConfig
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.transforms import TransformBuffer, TransformError
from tp2m_ros.heap import reuse_image_memory
from tp2m_ros.io.messages import NANOSECONDS, add_transforms, label_categories, read_detections
from tp2m_ros.io.pairing import TF_TOLERANCE_S
from tp2m_ros.io.recorder import record_tracks
from tp2m_ros.io.shot import Shot, Source
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.perception.track import Tracker

UNUSABLE, NO_POSE, NO_DEPTH = "could not be used", "had no camera pose", "had no depth"
NO_DETECTIONS, UNKNOWN_LABELS = "had no usable detections", "had unknown labels"
BAD_TF = "came with a bad transform"

_log = logging.getLogger(__name__)


class _Problems:
    """Each kind is logged when it first happens, and counted."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def note(self, kind: str, shot: Shot, detail: object) -> None:
        if not self.counts[kind]:
            _log.warning("Frame %s %s: %s", shot.name, kind, detail)
        self.counts[kind] += 1


def run_replay(source: Source, inputs: InputConfig, args: argparse.Namespace) -> None:
    reuse_image_memory()
    tracking = options.settings_from(args, TrackerConfig)
    problems = _Problems()
    frames = _usable_frames(source, inputs.fixed_frame, problems)
    first = next(frames, None)
    if first is None:
        raise InputError(f"No frame of {args.recording} could be used.")
    boxes = options.detections_from(args)
    options.check_boxes(boxes, first[1].camera)
    pipeline = options.pipeline_from(args)
    categories = label_categories(pipeline.categories.values(), inputs.categories_by_label())
    own_detector = not (args.box or args.detections_topic)
    used = 0
    names: set[str] = set()
    with (
        closing(Tracker(pipeline, tracking, background_meshes=False)) as tracker,
        record_tracks(args.out, args.mesh_format, source.rate_hz if args.video else None) as recorder,
    ):
        for shot, frame in tqdm(chain([first], frames), total=len(source), unit="frame", disable=None):
            if args.depth_topic and frame.depth is None:
                problems.note(NO_DEPTH, shot, f"none is stamped within {inputs.depth_tolerance_s:g} s of it")
            if args.detections_topic:
                boxes = _recorded_boxes(shot, categories, problems)
            tracks = tracker.update(frame, shot.stamp_ns / NANOSECONDS, boxes, args.meshes, own_detector)
            recorder.add(shot, frame, tracks)
            names.update(track.name for track in tracks)
            boxes, used = None, used + 1
        for kind in (NO_POSE, NO_DEPTH, NO_DETECTIONS):
            if problems.counts[kind] == used:
                raise InputError(f"All {used} frames {kind}, although the options ask for it.")
    if len(names) < len(args.box or ()):
        _log.warning(options.BOX_WITHOUT_POSE)
    for kind, count in problems.counts.items():
        _log.warning("%d of %d frames %s.", count, used + problems.counts[UNUSABLE], kind)
    print(f"{used} frames, with {', '.join(sorted(names)) or 'no objects'}. Results: {args.out}")


def _recorded_boxes(shot: Shot, categories: Mapping[str, str | None], problems: _Problems) -> list[Detection] | None:
    if shot.detections is None:
        problems.note(NO_DETECTIONS, shot, "no message has its stamp")
        return None
    try:
        boxes, unknown = read_detections(shot.detections, categories)
    except InputError as error:
        problems.note(NO_DETECTIONS, shot, error)
        return None
    if unknown:
        problems.note(UNKNOWN_LABELS, shot, f"{sorted(unknown)}; --label-map gives them categories")
    return boxes


def _usable_frames(shots: Iterable[Shot], fixed_frame: str, problems: _Problems) -> Iterator[tuple[Shot, Frame]]:
    transforms = TransformBuffer()
    for shot in shots:
        for static, messages in ((True, shot.static_transforms), (False, shot.transforms)):
            if fixed_frame and (failure := add_transforms(transforms, messages, static)):
                problems.note(BAD_TF, shot, failure)
        try:
            frame = shot.load()
        except InputError as error:
            problems.note(UNUSABLE, shot, error)
            continue
        if fixed_frame:
            try:
                pose = transforms.lookup(fixed_frame, shot.frame_id, shot.stamp_ns / NANOSECONDS, TF_TOLERANCE_S)
                frame = replace(frame, world_from_camera=pose)
            except TransformError as error:
                problems.note(NO_POSE, shot, error)
        yield shot, frame
