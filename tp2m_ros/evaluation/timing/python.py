"""Times the pipeline through Python, and a plain implementation of the same."""

import os
import time
from collections.abc import Callable, Iterator, Sized
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, count

import numpy as np

from tp2m_ros.config import PipelineConfig, TrackerConfig
from tp2m_ros.evaluation.baselines import hill_climb
from tp2m_ros.evaluation.timing import figures as names
from tp2m_ros.evaluation.timing.figures import Figure, Memory, MemoryGauge, Run, sample
from tp2m_ros.evaluation.timing.scene import CROWD, FRAME_PERIOD_S, HEADLINE, Case
from tp2m_ros.evaluation.timing.stages import timed_runs
from tp2m_ros.io.messages import header
from tp2m_ros.io.messages_outputs import OutputEncoder
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Frame
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.reconstruct import search_paddings
from tp2m_ros.perception.track import Tracker

Work = Callable[[], Sized]


def time_python(pipeline: Pipeline, gauge: MemoryGauge, case: Case, seconds: float) -> Iterator[Figure]:
    for task, work in chain(_frame_tasks(pipeline, case), _part_tasks(pipeline) if case == HEADLINE else ()):
        runs = _sample(work, seconds)
        yield Figure.of(names.PYTHON, task, case, runs, gauge.read(os.getpid()))


def time_in_turns(pipeline: Pipeline, seconds: float) -> Iterator[Figure]:
    """Few objects and many, each for as long as the other, so that a machine whose speed drifts slows both alike."""
    for (task, few), (_, many) in zip(_frame_tasks(pipeline, HEADLINE), _frame_tasks(pipeline, CROWD), strict=True):
        few(), many()
        runs: dict[Case, list[Run]] = {HEADLINE: [], CROWD: []}
        deadline = time.perf_counter() + seconds
        while len(runs[CROWD]) < names.FEWEST_RUNS or time.perf_counter() < deadline:
            with closing(timed_runs(many)) as crowded:
                runs[CROWD].append(next(crowded))
            runs[HEADLINE] += _sample(few, runs[CROWD][-1].ms / 1000)
        yield from (Figure.of(names.IN_TURNS, task, case, taken, Memory()) for case, taken in runs.items())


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


def _frame_tasks(pipeline: Pipeline, case: Case) -> Iterator[tuple[str, Work]]:
    frame, detections = case.scene()
    yield names.FRAME, partial(_after_detecting, pipeline, frame, partial(pipeline.locate, frame, detections))
    tracker = Tracker(pipeline, TrackerConfig(settle_s=0))
    stamps = count(0.0, FRAME_PERIOD_S)
    tracker.update(frame, next(stamps), detections, meshes=False)
    yield names.TRACKED_FRAME, lambda: tracker.update(frame, next(stamps), meshes=False, detect=False)


def _part_tasks(pipeline: Pipeline) -> Iterator[tuple[str, Work]]:
    frame, detections = HEADLINE.scene()
    (located,) = pipeline.locate(frame, detections[:1])
    yield names.MESH, lambda: [pipeline.reconstruct(frame, located)]
    (unnamed,) = pipeline.observe(frame, [replace(detections[0], category=None)])
    matcher = Matcher(pipeline.model)
    yield names.MATCHING, lambda: [matcher(unnamed)]
    tracks, encoder = Tracker(pipeline, TrackerConfig(settle_s=0)).update(frame, 0.0, detections), OutputEncoder()

    def fill() -> Sized:
        list(encoder.encode(header(0, "camera"), tracks))
        return tracks

    yield names.MESSAGES, fill


def _after_detecting(pipeline: Pipeline, frame: Frame, work: Work) -> Sized:
    """The detector's boxes are set aside, so that the number of objects is the case's."""
    pipeline.detect(frame.rgb)
    return work()
