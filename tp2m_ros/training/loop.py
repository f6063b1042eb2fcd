"""Trains by the clock, and resumes where a killed run stopped."""

import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor, nn
from tqdm import tqdm

from tp2m_ros.errors import Tp2mError
from tp2m_ros.files import write_whole
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.training.lessons import Exercise, Lesson

CHECKPOINT = "checkpoint.pt"
_SAVE_EVERY_S = 45.0
_LONGEST_STEP_S = 10.0
# About 1.2 MB each.
_KEPT_RENDERS = 4000
_FEWEST_KEPT = 8
_WARM_UP_STEPS = 60
_STEADY_SHARE = 0.3


@dataclass
class Course:
    """One network's training."""

    weights_file: str
    lesson: Lesson
    seconds: float
    batch: int
    learning_rate: float
    reuse: int
    """How many steps learn from each exercise, on average."""
    spent_s: float = 0.0
    steps: int = 0
    _recent: dict[str, list[Tensor]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self._exercises: deque[Exercise] = deque(maxlen=max(_FEWEST_KEPT, _KEPT_RENDERS // self.batch))
        self._optimisers = _optimisers(self.lesson.head.train())

    @property
    def progress(self) -> float:
        return self.spent_s / self.seconds

    def step(self, renderer: Renderer) -> None:
        started = time.monotonic()
        schedule = min((self.steps + 1) / _WARM_UP_STEPS, (1 - self.progress) / (1 - _STEADY_SHARE), 1)
        if self.steps % self.reuse == 0 or len(self._exercises) < _FEWEST_KEPT:
            self._exercises.append(exercise := self.lesson.exercise(renderer, self.batch))
        else:
            exercise = self._exercises[renderer.rng.integers(len(self._exercises))]
        losses = self.lesson.losses(exercise, renderer.rng)
        torch.stack(list(losses.values())).sum().backward()
        parameters = list(self.lesson.head.parameters())
        for gradient in (parameter.grad for parameter in parameters if parameter.grad is not None):
            gradient.nan_to_num_(0, 0, 0)  # One degenerate sample must not end a run.
        nn.utils.clip_grad_norm_(parameters, 1.0)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self.learning_rate * schedule
            optimiser.step()
            optimiser.zero_grad()
        for name, loss in losses.items():
            self._recent[name].append(loss.detach())
        self.steps += 1
        # A step that compiles is no part of the schedule.
        self.spent_s += min(time.monotonic() - started, _LONGEST_STEP_S)

    def report(self) -> str:
        """The mean of each loss since the last report."""
        means = " ".join(f"{name} {torch.stack(values).nanmean():.4g}" for name, values in self._recent.items())
        self._recent.clear()
        return f"{Path(self.weights_file).stem}: {self.steps * self.batch} samples in {self.spent_s:.0f} s; {means}"

    def weights(self) -> bytes:
        return save({name: value.half().contiguous() for name, value in self.lesson.head.state_dict().items()})

    def state(self) -> dict[str, Any]:
        optimisers = [optimiser.state_dict() for optimiser in self._optimisers]
        return {
            "head": self.lesson.head.state_dict(),
            "optimisers": optimisers,
            "spent_s": self.spent_s,
            "steps": self.steps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.lesson.head.load_state_dict(state["head"])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.spent_s, self.steps = state["spent_s"], state["steps"]


def _optimisers(head: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers' matrices, which it trains in fewer steps, and AdamW for the rest."""
    if not hasattr(torch.optim, "Muon"):
        raise Tp2mError(f"Training needs torch 2.9 or later, and this is {torch.__version__}.")
    hidden = [m.weight for m in head.modules() if isinstance(m, nn.Linear) and min(m.weight.shape) >= 48]
    others = [parameter for parameter in head.parameters() if not any(parameter is weight for weight in hidden)]
    return [
        torch.optim.Muon(hidden, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
    ]


def run_courses(courses: Sequence[Course], renderer: Renderer, folder: Path) -> None:
    """Takes turns until each has had its time. The weights in `folder` can be used from the first save on."""
    checkpoint = folder / CHECKPOINT
    if checkpoint.exists():
        states = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for course in courses:
            course.restore(states[course.weights_file])
        # Or else the scenes from before the kill would come again.
        renderer.rng.bit_generator.advance(sum(course.steps for course in courses) << 32)  # type: ignore[attr-defined]

    saved_at = time.monotonic()
    with tqdm(desc="Training", total=round(sum(course.seconds for course in courses)), unit="s", mininterval=5) as bar:
        while (course := min(courses, key=lambda c: c.progress)).progress < 1:
            course.step(renderer)
            bar.update(round(sum(min(c.spent_s, c.seconds) for c in courses)) - bar.n)
            if time.monotonic() - saved_at > _SAVE_EVERY_S:
                _save(courses, folder)
                saved_at = time.monotonic()
    _save(courses, folder)


def _save(courses: Sequence[Course], folder: Path) -> None:
    with write_whole(folder / CHECKPOINT) as draft:
        torch.save({course.weights_file: course.state() for course in courses}, draft)
    for course in courses:
        with write_whole(folder / course.weights_file) as draft:
            draft.write_bytes(course.weights())
        tqdm.write(course.report())
