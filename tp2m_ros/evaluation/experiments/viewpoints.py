"""The wireframe paper's experiments, on the clean objects of labelled photos."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.baselines import hill_climb, least_squares_rotation
from tp2m_ros.evaluation.experiments.finding import Finding
from tp2m_ros.evaluation.labels import Label, LabelledPhoto, evenly
from tp2m_ros.evaluation.outcomes import RIGHT_DEG
from tp2m_ros.evaluation.poses import KEYPOINTS_ALONE, clean_objects, distribution_rotation, viewpoint_error_deg
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import OUTSIDE_GREY
from tp2m_ros.networks.model import Model
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Frame
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.solver import CHANCE, SPREAD, XYZ

Method = Callable[[Evidence], Array]
"""Gives a (3, 3) camera-from-object rotation."""

MEDIAN = "Median error, degrees"
# Table 1 of the wireframe paper: the median error, and the share under 30 degrees.
PAPER = {
    "airplane": (10.4, 0.81),
    "bicycle": (14.6, 0.80),
    "boat": (23.0, 0.52),
    "bottle": (8.9, 0.93),
    "bus": (3.2, 0.97),
    "car": (6.3, 0.93),
    "chair": (10.8, 0.81),
    "display": (12.2, 0.84),
    "motorbike": (13.9, 0.89),
    "sofa": (10.9, 0.92),
    "table": (14.0, 0.63),
    "train": (7.1, 0.78),
    "all": (10.0, 0.829),
}
_FALSE_PERCENT = (0, 10, 20, 30, 40, 50)
_HIDDEN_PERCENT = (0, 15, 30, 45, 60)
_CLASS_COUNTS = (2, 4, 8, 12, 17)
_TIMED_OBJECTS = 12


@dataclass(frozen=True)
class _Seen:
    label: Label
    camera: Camera
    evidence: Evidence

    @classmethod
    def by(cls, pipeline: Pipeline, frame: Frame, label: Label) -> "_Seen":
        return cls(label, frame.camera, pipeline.observe(frame, [label.detection])[0])

    def error_deg(self, method: Method) -> float:
        return viewpoint_error_deg(method(self.evidence), self.label, self.camera)


def per_class(pipeline: Pipeline, photos: Iterable[LabelledPhoto]) -> Finding:
    """Beside the paper's table. Its figures are for PASCAL3D+, so other sources are left out where there is that."""
    seen, matched = _observed(pipeline, photos), _matching(Matcher(pipeline.model))
    seen = [each for each in seen if each.label.source == "pascal3d"] or seen
    errors = {
        name: [each.error_deg(matched) for each in group]
        for name in PAPER
        if (group := [each for each in seen if name in (each.label.detection.category, "all")])
    }
    medians = {"tp2m_ros": [*map(_median, errors.values())], "The paper": [PAPER[name][0] for name in errors]}
    notes = {
        "Under 30°": [_share(each) for each in errors.values()],
        "The paper's": [f"{PAPER[name][1]:.2f}" for name in errors],
        "Objects": [str(len(each)) for each in errors.values()],
    }
    return Finding("Class", list(errors), MEDIAN, medians, notes)


def false_keypoints(pipeline: Pipeline, photos: Iterable[LabelledPhoto]) -> Finding:
    """As in the paper, false keypoints are put among those that the network found."""
    seen, rng, model = _observed(pipeline, photos), np.random.default_rng(0), pipeline.model
    methods: dict[str, Method] = {
        "Matcher": _matching(Matcher(model)),
        "Matcher, keypoints alone": _matching(Matcher(model, KEYPOINTS_ALONE)),
        "Hill climbing": partial(_climbed, model, rng),
        "Least squares": lambda evidence: evidence.silhouette.crop.camera_from_crop @ least_squares_rotation(evidence),
    }
    cases = [[replace(s, evidence=with_false_peaks(s.evidence, p / 100, rng)) for s in seen] for p in _FALSE_PERCENT]
    return Finding("False keypoints, %", _FALSE_PERCENT, MEDIAN, *_compared(methods, cases))


def with_false_peaks(evidence: Evidence, share: float, rng: np.random.Generator) -> Evidence:
    """A false peak lies anywhere in the box, in the image and in 3D, and looks as strong and sure as a true one."""
    peaks = evidence.peaks
    count = int(len(peaks) * share / (1 - share) + rng.random())
    false = peaks[rng.integers(max(len(peaks), 1), size=count)]
    false[:, :XYZ] = rng.uniform(-1, 1, (count, 2)) * evidence.silhouette.crop.half_box
    false[:, XYZ:SPREAD] = rng.uniform(-0.5, 0.5, (count, 3)) * evidence.extents
    mixed = rng.permutation(np.vstack([peaks, false]))
    return replace(evidence, peaks=mixed[np.argsort(-mixed[:, CHANCE], kind="stable")])


def occlusion(pipeline: Pipeline, photos: Iterable[LabelledPhoto]) -> Finding:
    """A grey strip hides a share of each box, from one of its sides."""
    cases: list[list[_Seen]] = [[] for _ in _HIDDEN_PERCENT]
    for index, (frame, label) in enumerate(clean_objects(photos, pipeline.categories)):
        for case, percent in zip(cases, _HIDDEN_PERCENT, strict=True):
            rgb = hidden(frame.rgb, label.detection.box_xyxy, percent / 100, side=index % 4)
            case.append(_Seen.by(pipeline, replace(frame, rgb=rgb), label))
    methods: dict[str, Method] = {
        "Matcher": _matching(Matcher(pipeline.model)),
        "Distribution alone": distribution_rotation,
        "Matcher, keypoints alone": _matching(Matcher(pipeline.model, KEYPOINTS_ALONE)),
    }
    return Finding("Box hidden, %", _HIDDEN_PERCENT, MEDIAN, *_compared(methods, cases))


def hidden(rgb: Array, box_xyxy: Sequence[float], share: float, side: int) -> Array:
    """`side` counts left, top, right, bottom."""
    strip, opposite = np.array(box_xyxy), (side + 2) % 4
    strip[opposite] = strip[side] + share * (strip[opposite] - strip[side])
    x0, y0, x1, y1 = strip.clip(0).round().astype(int)
    covered = rgb.copy()
    covered[y0:y1, x0:x1] = OUTSIDE_GREY
    return covered


def classes(pipeline: Pipeline, photos: Iterable[LabelledPhoto]) -> Finding:
    """The time to match an object that comes with no class, against the first few wireframes."""
    objects = evenly(list(clean_objects(photos, pipeline.categories)), _TIMED_OBJECTS)
    unnamed = [pipeline.observe(frame, [replace(label.detection, category=None)])[0] for frame, label in objects]
    rng, times = np.random.default_rng(0), []
    for count in _CLASS_COUNTS:
        model = replace(
            pipeline.model, categories=pipeline.model.categories[:count], wireframes=pipeline.model.wireframes[:count]
        )
        times.append([_median_ms(way, unnamed) for way in (_matching(Matcher(model)), partial(_climbed, model, rng))])
    series = dict(zip(("Matcher", "Hill climbing"), zip(*times, strict=True), strict=True))
    return Finding("Classes", _CLASS_COUNTS, "Milliseconds for each object", series, digits=2, logarithmic=True)


def _observed(pipeline: Pipeline, photos: Iterable[LabelledPhoto]) -> list[_Seen]:
    return [_Seen.by(pipeline, *each) for each in clean_objects(photos, pipeline.categories)]


def _matching(matcher: Matcher) -> Method:
    return lambda evidence: matcher(evidence).camera_from_object[:3, :3]


def _climbed(model: Model, rng: np.random.Generator, evidence: Evidence) -> Array:
    """Like the matcher, it takes the detection's class where there is one."""
    pairs = zip(model.categories, model.wireframes, strict=True)
    wireframes = [wireframe for category, wireframe in pairs if evidence.detection.category in (None, category.name)]
    return np.asarray(evidence.silhouette.crop.camera_from_crop @ hill_climb(evidence, wireframes, rng)[1])


def _compared(
    methods: dict[str, Method], cases: Sequence[Sequence[_Seen]]
) -> tuple[dict[str, list[float]], dict[str, list[str]]]:
    errors = {name: [[seen.error_deg(method) for seen in case] for case in cases] for name, method in methods.items()}
    shares = [", ".join(map(_share, case)) for case in zip(*errors.values(), strict=True)]
    return {name: [*map(_median, each)] for name, each in errors.items()}, {"Under 30°, in that order": shares}


def _median_ms(method: Method, evidences: Sequence[Evidence]) -> float:
    method(evidences[0])
    times = []
    for evidence in evidences:
        started = time.thread_time()
        method(evidence)
        times.append(time.thread_time() - started)
    return 1000 * _median(times)


def _median(values: Sequence[float]) -> float:
    return float(np.median(values))


def _share(errors_deg: Sequence[float]) -> str:
    return f"{np.mean(np.less(errors_deg, RIGHT_DEG)):.2f}"
