"""How often a box around a thing of no known class gets no pose. The boxes are model-labelled, by the detector."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.experiments.finding import Finding
from tp2m_ros.evaluation.labels import LabelledPhoto
from tp2m_ros.perception.boxes import share_within
from tp2m_ros.perception.detect import Detector
from tp2m_ros.perception.objects import Detection
from tp2m_ros.perception.pipeline import Pipeline

STRANGERS = {
    "people": ("person",),
    "animals": ("bird", "cat", "cow", "dog", "horse", "sheep"),
    "plants": ("potted plant",),
}
_SURE, _POSSIBLE = 0.9, 0.3
_SMALLEST_SIDE = 40
# Of the box's own area. With more of a known object in it, a pose would be no mistake.
_MOST_SHARED = 0.15


def rejection(pipeline: Pipeline, photos: Iterable[LabelledPhoto]) -> Finding:
    any_category = pipeline.model.categories[0]
    strangers = {name: replace(any_category, name=name, labels=labels) for name, labels in STRANGERS.items()}
    config, rng = pipeline.config, np.random.default_rng(0)
    detector = Detector(config.detector, config.backend, {**pipeline.categories, **strangers}, _POSSIBLE)
    rejected: dict[str, list[bool]] = defaultdict(list)
    for photo in photos:
        frame = photo.frame()
        found = [*detector(frame.rgb), *(label.detection for label in photo.labels)]
        for kind, box in _stray_boxes(found, np.array([frame.camera.width, frame.camera.height]), rng):
            rejected[kind].append(not pipeline.locate(frame, [Detection(None, tuple(box))]))
    groups = {**rejected, "all": [each for group in rejected.values() for each in group]}
    shares = {f"min_score {config.min_score:g}": [float(np.mean(group)) for group in groups.values()]}
    counts = {"Boxes": [str(len(group)) for group in groups.values()]}
    return Finding("Boxes on", list(groups), "Share rejected", shares, counts, digits=2)


def _stray_boxes(found: Sequence[Detection], size: Array, rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
    """The sure strangers that stand clear of known objects, and one random box if it is clear of everything."""
    known = [each for each in found if each.category not in STRANGERS]
    for each in found:
        if each.category in STRANGERS and each.score >= _SURE and _clear(box := np.array(each.box_xyxy), known):
            yield str(each.category), box
    sides = rng.uniform(0.15, 0.45, 2) * size
    corner = rng.uniform(0, size - sides)
    if _clear(box := np.concatenate([corner, corner + sides]), found):
        yield "background", box


def _clear(box: Array, others: Sequence[Detection]) -> bool:
    shared = share_within(box, [other.box_xyxy for other in others]).sum()
    return bool((box[2:] - box[:2]).min() >= _SMALLEST_SIDE and shared <= _MOST_SHARED)
