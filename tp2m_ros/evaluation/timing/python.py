"""Times the pipeline through Python, and a plain implementation of the same."""

import os
from collections.abc import Callable, Iterator, Sized
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from itertools import count

import numpy as np

from tp2m_ros.config import PipelineConfig, TrackerConfig
from tp2m_ros.evaluation.baselines import hill_climb
from tp2m_ros.evaluation.timing import figures as names
from tp2m_ros.evaluation.timing.figures import Figure, Memory, MemoryGauge, Run, sample
from tp2m_ros.evaluation.timing.scene import FRAME_PERIOD_S, HEADLINE, Case
from tp2m_ros.evaluation.timing.stages import timed_runs
from tp2m_ros.io.messages import header
from tp2m_ros.io.messages_outputs import OutputEncoder
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.reconstruct import search_paddings
from tp2m_ros.perception.track import Tracker

Work = Callable[[], Sized]


def time_python(pipeline: Pipeline, gauge: MemoryGauge, case: Case, seconds: float) -> Iterator[Figure]:
    for task, work in _tasks(pipeline, case):
        runs = _sample(work, seconds)
        yield Figure.of(names.PYTHON, task, case, runs, gauge.read(os.getpid()))


def time_baseline(config: PipelineConfig, seconds: float) -> Iterator[Figure]:
    """The same weights in eager float32 torch, one object and one padding at a time, with the paper's hill climbing."""
    eager = Pipeline(**asdict(config) | {"backend": "torch"})
    frame, detections = HEADLINE.scene()
    match = eager.locate(frame, detections[:1])[0].match
    evidence = eager.observe(frame, [replace(detections[0], category=None)])[0]
    climb = partial(hill_climb, wireframes=eager.model.wireframes, rng=np.random.default_rng(0))

    def poses() -> Sized:
        return [climb(eager.observe(frame, [detection])[0]) for detection in detections]

    def mesh() -> Sized:
        return [[eager.reconstructor(frame, match, [padding]) for padding in search_paddings(config.lss_steps)]]

    tasks: dict[str, Work] = {
        names.FRAME: partial(_after_detecting, eager, frame, poses),
        names.TRACKED_FRAME: poses,
        names.MESH: mesh,
        names.MATCHING: lambda: [climb(evidence)],
    }
    for task, work in tasks.items():
        yield Figure.of(names.BASELINE, task, HEADLINE, _sample(work, seconds), Memory())


def _sample(work: Work, seconds: float) -> list[Run]:
    with closing(timed_runs(work)) as runs:
        return sample(runs, seconds)


def _tasks(pipeline: Pipeline, case: Case) -> Iterator[tuple[str, Work]]:
    frame, detections = case.scene()
    yield names.FRAME, partial(_after_detecting, pipeline, frame, partial(pipeline.locate, frame, detections))
    tracker = Tracker(pipeline, TrackerConfig(settle_s=0))
    stamps = count(0.0, FRAME_PERIOD_S)
    tracker.update(frame, next(stamps), detections, meshes=False)
    yield names.TRACKED_FRAME, lambda: tracker.update(frame, next(stamps), meshes=False, detect=False)
    if case == HEADLINE:
        yield from _object_tasks(pipeline, frame, detections[0])
        tracks, encoder = tracker.update(frame, next(stamps), detections), OutputEncoder()

        def fill() -> Sized:
            list(encoder.encode(header(0, "camera"), tracks))
            return tracks

        yield names.MESSAGES, fill


def _object_tasks(pipeline: Pipeline, frame: Frame, detection: Detection) -> Iterator[tuple[str, Work]]:
    (located,) = pipeline.locate(frame, [detection])
    yield names.MESH, lambda: [pipeline.reconstruct(frame, located)]
    (unnamed,) = pipeline.observe(frame, [replace(detection, category=None)])
    matcher = Matcher(pipeline.model)
    yield names.MATCHING, lambda: [matcher(unnamed)]


def _after_detecting(pipeline: Pipeline, frame: Frame, work: Work) -> Sized:
    """The detector's boxes are set aside, so that the number of objects is the case's."""
    pipeline.detect(frame.rgb)
    return work()
