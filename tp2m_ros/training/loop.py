"""Trains by the clock, and resumes where a killed run stopped."""

import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn
from tqdm import tqdm

from tp2m_ros.files import write_whole
from tp2m_ros.networks.weights import stored_state
from tp2m_ros.training import team
from tp2m_ros.training.graphed import GraphedSteps, Losses
from tp2m_ros.training.lessons import Exercise, Lesson
from tp2m_ros.training.muon import Muon
from tp2m_ros.training.presets import Schedule

CHECKPOINT = "checkpoint.pt"
_SAVE_EVERY_S = 45.0
_LONGEST_STEP_S = 10.0
_RENDER_BYTES = 1_200_000
_KEPT_ON_CPU, _KEPT_SHARE_OF_GPU = 4000, 0.25
_FEWEST_KEPT = 8


@dataclass
class Course:
    """One network's training."""

    weights_file: str
    lesson: Lesson
    schedule: Schedule
    seconds: float
    batch: int
    """For each process."""
    reuse: int
    """How many steps learn from each exercise, on average."""
    samples: int = 0
    """If not 0, the course ends after this many, however long that takes."""
    graphed: bool = False
    """Whether the steps can be one CUDA graph: a single GPU, and the same shapes in every exercise."""
    spent_s: float = 0.0
    steps: int = 0

    def __post_init__(self) -> None:
        device = next(self.lesson.trained.parameters()).device
        self._exercises: deque[Exercise] = deque(maxlen=max(_FEWEST_KEPT, kept_renders(device) // self.batch))
        self._recent: dict[str, list[Tensor]] = defaultdict(list)
        self._rate = torch.zeros((), device=device)
        self._optimisers = _optimisers(self.lesson.trained.train(), self.schedule, self._rate)
        self._graph = GraphedSteps(self.lesson.exercise, self._learn) if self.graphed else None

    @property
    def seen(self) -> int:
        return self.steps * self.batch * team.size()

    @property
    def progress(self) -> float:
        return self.seen / self.samples if self.samples else self.spent_s / self.seconds

    def step(self, rng: np.random.Generator) -> None:
        started = time.monotonic()
        self._rate.fill_(self.schedule.rate(self.steps, self.progress))
        learn = self._graph.learn if self._graph else self._learn
        for name, loss in learn(self._exercise(rng)).items():
            self._recent[name].append(loss)
        self.steps += 1
        # A step that compiles is no part of the schedule. A team keeps one clock, so that all end together.
        took_s = torch.tensor(min(time.monotonic() - started, _LONGEST_STEP_S))
        team.average([took_s])
        self.spent_s += took_s.item()

    def _exercise(self, rng: np.random.Generator) -> Exercise:
        if self.steps % self.reuse and len(self._exercises) >= _FEWEST_KEPT:
            return self._exercises[rng.integers(len(self._exercises))]
        exercise = self._graph.make(self.batch) if self._graph else self.lesson.exercise(self.batch)
        if self.reuse > 1:
            self._exercises.append(exercise)
        return exercise

    def _learn(self, exercise: Exercise) -> Losses:
        losses = self.lesson.losses(exercise)
        torch.stack(list(losses.values())).sum().backward()
        parameters = [parameter for parameter in self.lesson.trained.parameters() if parameter.requires_grad]
        if team.size() > 1:  # Others may have run a stage that this process skipped.
            for parameter in (each for each in parameters if each.grad is None):
                parameter.grad = torch.zeros_like(parameter)
        # One degenerate sample must not end a run.
        team.average([each.grad.nan_to_num_(0, 0, 0) for each in parameters if each.grad is not None])
        nn.utils.clip_grad_norm_(parameters, 1.0)
        for optimiser in self._optimisers:
            optimiser.step()
            optimiser.zero_grad()
        return {name: loss.detach() for name, loss in losses.items()}

    def report(self) -> str:
        """The mean of each loss since the last report."""
        means = " ".join(f"{name} {torch.stack(values).nanmean():.4g}" for name, values in self._recent.items())
        self._recent.clear()
        return f"{Path(self.weights_file).stem}: {self.seen} samples in {self.spent_s:.0f} s; {means}"

    def weights(self) -> bytes:
        state = stored_state(self.lesson.trained)
        return save({name: (it.half() if it.is_floating_point() else it).contiguous() for name, it in state.items()})

    def state(self) -> dict[str, Any]:
        return {
            "trained": {name: value.cpu() for name, value in self.lesson.trained.state_dict().items()},
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
            "spent_s": self.spent_s,
            "steps": self.steps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.lesson.trained.load_state_dict(state["trained"])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
            optimiser.param_groups[0].update(lr=self._rate, capturable=self._rate.is_cuda)
        self.spent_s, self.steps = state["spent_s"], state["steps"]


def kept_renders(device: torch.device) -> int:
    """How many renders a course holds on to, to learn from again."""
    if device.type != "cuda":
        return _KEPT_ON_CPU
    return int(_KEPT_SHARE_OF_GPU * torch.cuda.get_device_properties(device).total_memory / _RENDER_BYTES)


def _optimisers(trained: nn.Module, schedule: Schedule, rate: Tensor) -> list[torch.optim.Optimizer]:
    """Muon is for the hidden layers' matrices, which it trains in fewer steps. AdamW then takes the rest."""
    options: dict[str, Any] = {"lr": rate, "fused": True, "capturable": rate.is_cuda}
    if schedule.optimiser == "adam":
        return [torch.optim.Adam(trained.parameters(), weight_decay=schedule.weight_decay, **options)]
    hidden = [m.weight for m in trained.modules() if isinstance(m, nn.Linear) and min(m.weight.shape) >= 48]
    others = [parameter for parameter in trained.parameters() if not any(parameter is weight for weight in hidden)]
    return [
        Muon(hidden, rate, schedule.weight_decay),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, **options),
    ]


def run_courses(courses: Sequence[Course], rng: np.random.Generator, folder: Path) -> None:
    """Takes turns until each has had its time. The weights in `folder` can be used from the first save on.

    `rng` should be the one that the lessons' source draws from: a resumed run moves it on to new scenes.
    """
    for course, state in zip(courses, team.from_leader(lambda: _states(courses, folder)), strict=True):
        course.restore(state)
    rng.bit_generator.advance(sum(course.steps for course in courses) << 32)  # type: ignore[attr-defined]

    saved_at = time.monotonic()
    form = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc="Training", total=100, mininterval=5, bar_format=form, disable=not team.leads()) as bar:
        while (course := min(courses, key=lambda c: c.progress)).progress < 1:
            bar.update(int(100 * course.progress) - bar.n)
            course.step(rng)
            if time.monotonic() - saved_at > _SAVE_EVERY_S:
                _save(courses, folder)
                saved_at = time.monotonic()
    _save(courses, folder)


def _states(courses: Sequence[Course], folder: Path) -> list[dict[str, Any]]:
    if not (folder / CHECKPOINT).exists():
        return [course.state() for course in courses]
    states = torch.load(folder / CHECKPOINT, map_location="cpu", weights_only=True)
    return [states[course.weights_file] for course in courses]


def _save(courses: Sequence[Course], folder: Path) -> None:
    reports = [course.report() for course in courses]
    if not team.leads():
        return
    with write_whole(folder / CHECKPOINT) as draft:
        torch.save({course.weights_file: course.state() for course in courses}, draft)
    for course, report in zip(courses, reports, strict=True):
        with write_whole(folder / course.weights_file) as draft:
            draft.write_bytes(course.weights())
        tqdm.write(report)
