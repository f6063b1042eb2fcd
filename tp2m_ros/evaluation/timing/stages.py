"""Splits a run's time among the stages, by wrapping them where they are, so that the pipeline holds no clocks."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Sized
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from tp2m_ros.engines.engine import Engine
from tp2m_ros.evaluation.timing.figures import ENGINE, OTHER, Run
from tp2m_ros.perception import keypoints, pipeline, reconstruct
from tp2m_ros.perception.detect import Detector
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.track import Tracker

STAGES = (
    (Detector, "__call__", "detect"),
    (keypoints, "crop_images", "crop"),
    (reconstruct, "crop_images", "crop"),
    (Engine, "__call__", ENGINE),
    (keypoints, "read_evidence", "read the maps"),
    (Matcher, "__call__", "match"),
    (pipeline, "place", "place"),
    (pipeline.Pipeline, "locate", OTHER),
    (Tracker, "update", "track"),
    (pipeline.Pipeline, "reconstruct", "reconstruct"),
)
_CANVAS_IN_NAME = re.compile(r"-\d+x\d+$")


class _Stopwatch:
    """Charges each moment to the innermost stage that is running."""

    def __init__(self) -> None:
        self.stages_ms: dict[str, float] = defaultdict(float)
        self._stage, self._since = OTHER, time.perf_counter()

    def switch_to(self, stage: str) -> str:
        """Returns the stage that was running."""
        now, previous = time.perf_counter(), self._stage
        self.stages_ms[previous] += 1000 * (now - self._since)
        self._stage, self._since = stage, now
        return previous

    def wrapped(self, function: Callable[..., Any], stage: str) -> Callable[..., Any]:
        def timed(*arguments: Any, **options: Any) -> Any:
            outer = self.switch_to(_engine_stage(arguments[0]) if stage == ENGINE else stage)
            result = function(*arguments, **options)
            self.switch_to(outer)
            return result

        return timed


def _engine_stage(engine: Engine) -> str:
    return f"{_CANVAS_IN_NAME.sub('', engine.graph.name)} {ENGINE}"


def timed_runs(work: Callable[[], Sized]) -> Generator[Run, None, None]:
    """Runs `work`, which returns the objects that it worked on, without end. Close it to unwrap the stages."""
    stopwatch = _Stopwatch()
    with ExitStack() as patches:
        for owner, name, stage in STAGES:
            patches.enter_context(patch.object(owner, name, stopwatch.wrapped(getattr(owner, name), stage)))
        while True:
            stopwatch.switch_to(OTHER)
            stopwatch.stages_ms.clear()
            found = len(work())
            stopwatch.switch_to(OTHER)
            yield Run(sum(stopwatch.stages_ms.values()), found, dict(stopwatch.stages_ms))
