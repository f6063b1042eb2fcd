"""Times the pipeline beside its floor, the engines alone, and beside a plain implementation."""

import resource
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from unittest.mock import patch

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.engines.engine import Engine
from tp2m_ros.evaluation.baselines import hill_climb
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io.images import read_photo
from tp2m_ros.paths import DATA
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.reconstruct import best_agreeing, search_paddings

RESOLUTIONS = {"480p": (640, 480), "720p": (1280, 720), "4K": (3840, 2160)}
_MOTORBIKE_XYXY = np.array([0.15, 0.15, 0.93, 0.91])
_FEWEST_RUNS = 3


FRAME, TRACKED_FRAME = "Frame with the detector", "Frame with given boxes"
MESH, MATCHING = "One mesh", "Matching one object, all classes"


@dataclass(frozen=True)
class Clocked:
    median_ms: float
    p99_ms: float
    engines_ms: float
    """The median time inside the networks' own calls, with their transfers."""


def peak_host_memory_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def scene(resolution: str, objects: int) -> tuple[Frame, list[Detection]]:
    """The demo photo at this size, with boxes from the whole motorbike down to a quarter of its width."""
    size = RESOLUTIONS[resolution]
    camera = Camera.from_yaml(DATA / "demo" / "camera.yaml").resized(*size)
    rgb = cv2.resize(read_photo(DATA / "demo" / "motorbike.jpg"), size)
    boxes = [(0.5 + (_MOTORBIKE_XYXY - 0.5) * share) * (size * 2) for share in np.linspace(1, 0.25, objects)]
    return Frame(rgb, camera), [Detection("motorbike", tuple(box)) for box in boxes]


def clock(work: Callable[[], object], seconds: float) -> Clocked:
    """Runs `work` once to warm it, and then for about that long."""
    inside = [0.0]
    call = Engine.__call__

    def timed_call(engine: Engine, *arrays: Array) -> tuple[Array, ...]:
        started = time.perf_counter()
        outputs = call(engine, *arrays)
        inside[0] += time.perf_counter() - started
        return outputs

    work()
    runs: list[tuple[float, float]] = []
    deadline = time.perf_counter() + seconds
    with patch.object(Engine, "__call__", timed_call):
        while len(runs) < _FEWEST_RUNS or time.perf_counter() < deadline:
            inside[0], started = 0.0, time.perf_counter()
            work()
            runs.append((time.perf_counter() - started, inside[0]))
    whole, engines = 1000 * np.array(runs).T
    return Clocked(float(np.median(whole)), float(np.percentile(whole, 99)), float(np.median(engines)))


def tasks(pipeline: Pipeline, frame: Frame, detections: Sequence[Detection]) -> dict[str, Callable[[], object]]:
    """What users wait for. The detector's own boxes are set aside, so that the number of objects is the given one."""
    obj = pipeline.locate(frame, detections)[0]
    unnamed = pipeline.observe(frame, [replace(detections[0], category=None)])[0]
    matcher = Matcher(pipeline.model)
    return {
        FRAME: lambda: (pipeline.detect(frame.rgb), pipeline.locate(frame, detections)),
        TRACKED_FRAME: lambda: pipeline.locate(frame, detections),
        MESH: lambda: pipeline.reconstruct(frame, obj),
        MATCHING: lambda: matcher(unnamed),
    }


def baseline_tasks(eager: Pipeline, frame: Frame, detections: Sequence[Detection]) -> dict[str, Callable[[], object]]:
    """The same, one object and one padding at a time, with the paper's hill climbing."""
    match = eager.locate(frame, detections[:1])[0].match
    evidence = eager.observe(frame, detections[:1])[0]
    climb = partial(hill_climb, wireframes=eager.model.wireframes, rng=np.random.default_rng(0))
    paddings = search_paddings(eager.config.lss_steps)

    def poses() -> object:
        return [climb(eager.observe(frame, [detection])[0]) for detection in detections]

    return {
        FRAME: lambda: (eager.detect(frame.rgb), poses()),
        TRACKED_FRAME: poses,
        MESH: lambda: best_agreeing([eager.reconstructor.candidates(frame, match, [s])[0] for s in paddings], match),
        MATCHING: lambda: climb(evidence),
    }
