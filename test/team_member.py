"""What torchrun starts in the test of it: a short run that also leaves each process's weights and last renders."""

import sys
from pathlib import Path

import numpy as np
from safetensors.torch import save_file

from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.synthetic.assets import Assets
from tp2m_ros.training import loop, team
from tp2m_ros.training.config import TrainingConfig
from tp2m_ros.training.train import train


def recorded_step(course, rng, step=loop.Course.step):
    course.samples = 12
    step(course, rng)
    state = course.lesson.trained.state_dict() | {"images": course._exercises[-1].truth.images}
    save_file(state, Path(sys.argv[1]) / f"{team.rank()}.safetensors")


if __name__ == "__main__":
    loop.Course.step = recorded_step
    config = TrainingConfig(1, 0, SHIPPED_MODEL, shapes=1, batch=2, learning_rate=0.1, calibration_renders=0)
    train(config, Assets((), (), np.full((1, 4, 4, 3), 128, np.uint8)), Path(sys.argv[1]) / "model")
