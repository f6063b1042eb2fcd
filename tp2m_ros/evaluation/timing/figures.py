"""From single timed runs to the figures that a benchmark reports."""

import logging
import re
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tp2m_ros.evaluation.timing.scene import Case

PYTHON, BASELINE, COMMAND_LINE, ROS = "Python", "Baseline", "Command line", "ROS"
IN_TURNS = "Python, in turns"
"""Figures that serve only for their ratio."""
FRAME, TRACKED_FRAME, GIVEN_BOXES = "Frame with the detector", "Tracked frame", "Frame with given boxes"
WITH_OVERLAY, WITHOUT_PROFILE = "The same, overlay read", "The same, no DDS profile"
MESH, MATCHING, MESSAGES = "One mesh", "Matching one object, all classes", "Filling the messages"
PHOTO, START, HELP = "Photo to files", "Start to first pose", "tp2m --help"
ENGINE = "engine"
"""The last word of each stage that is a network's own call."""
ROS_SHARE, OTHER = "convert, fill and publish", "other"
TRACKER, ROUND_TRIP = "tracker", "round trip less the tracker"

FEWEST_RUNS = 3
_GPU_QUERY = ("nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits")
_MB_IN_KIB = 1024 / 1e6

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    ms: float
    found: int
    """How many objects it worked on."""
    stages_ms: Mapping[str, float] = field(default_factory=dict)
    """No stage's time includes another's, but for `ROUND_TRIP`."""


@dataclass(frozen=True)
class Times:
    median_ms: float
    p99_ms: float

    @classmethod
    def of(cls, milliseconds: Sequence[float]) -> "Times":
        return cls(float(np.median(milliseconds)), float(np.percentile(milliseconds, 99)))


@dataclass(frozen=True)
class Memory:
    """None where the machine does not tell."""

    host_mb: float | None = None
    gpu_mb: float | None = None


@dataclass(frozen=True)
class Figure:
    interface: str
    task: str
    resolution: str
    objects: int
    found: int
    runs: int
    whole: Times
    engines: Times
    """Inside the networks' own calls, with their transfers: the floor. Zero where another process makes the calls."""
    stages: Mapping[str, Times]
    memory: Memory

    @classmethod
    def of(cls, interface: str, task: str, case: Case, runs: Sequence[Run], memory: Memory) -> "Figure":
        names = dict.fromkeys(name for run in runs for name in run.stages_ms)
        stages = {name: Times.of([run.stages_ms.get(name, 0.0) for run in runs]) for name in names}
        engines = Times.of([sum(ms for name, ms in run.stages_ms.items() if name.endswith(ENGINE)) for run in runs])
        whole, found = Times.of([run.ms for run in runs]), min(run.found for run in runs)
        logger.info("%s, %s, %s, objects %d: %.2f ms", interface, task, *case, whole.median_ms)
        return cls(interface, task, *case, found, len(runs), whole, engines, stages, memory)


def sample(runs: Iterator[Run], seconds: float) -> list[Run]:
    """Passes over one run to warm up, and then takes runs for that long."""
    next(runs)
    deadline = time.perf_counter() + seconds
    taken: list[Run] = []
    while len(taken) < FEWEST_RUNS or time.perf_counter() < deadline:
        taken.append(next(runs))
    return taken


def more_starts(seconds: float) -> int:
    """How often to start a process again, only to time that."""
    return FEWEST_RUNS - 1 if seconds else 0


class MemoryGauge:
    """Make it before the process loads anything. In a container, the driver tells only what the whole GPU holds."""

    def __init__(self) -> None:
        self._gpu_before_mb = _gpu_in_use_mb()

    def read(self, process_id: int) -> Memory:
        """The most that the living process has held so far on the host, and what the GPU holds beyond what it did."""
        # `getrusage` would count the parent's peak as the child's.
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process_id}/status").read_text())
        before, now = self._gpu_before_mb, _gpu_in_use_mb()
        return Memory(
            int(peak[1]) * _MB_IN_KIB if peak else None, None if before is None or now is None else now - before
        )


def _gpu_in_use_mb() -> float | None:
    if shutil.which(_GPU_QUERY[0]) is None:
        return None
    # A Jetson's GPU shares the host's memory, and answers "[N/A]".
    mebibytes = subprocess.run(_GPU_QUERY, capture_output=True, text=True).stdout.split()
    return sum(map(int, mebibytes)) * 1024 * _MB_IN_KIB if mebibytes and all(map(str.isdigit, mebibytes)) else None
