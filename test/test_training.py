import numpy as np
import pytest
import torch

from tp2m_ros.errors import InputError
from tp2m_ros.geometry.ellipsoid import sphere
from tp2m_ros.networks.model import KEYPOINT_WEIGHTS, MESH_WEIGHTS, Model
from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.synthetic.assets import Assets
from tp2m_ros.training import loop
from tp2m_ros.training.config import TrainingConfig
from tp2m_ros.training.mesh_loss import MeshWeights, StageLoss
from tp2m_ros.training.train import check_run, train

ASSETS = Assets((), (), np.random.default_rng(0).integers(256, size=(3, 16, 16, 3), dtype=np.uint8))


def test_the_mesh_loss_draws_the_ellipsoid_to_the_surface():
    torch.manual_seed(0)
    normals = torch.nn.functional.normalize(torch.randn(1, 1536, 3), dim=2)
    vertices = torch.nn.Parameter(torch.tensor(sphere())[None] * torch.tensor([0.1, 0.4, 0.2]))
    loss, optimiser = StageLoss(0, MeshWeights()), torch.optim.Adam([vertices], 0.01)
    for _ in range(80):
        optimiser.zero_grad()
        sum(loss(vertices, 0.3 * normals, normals).values()).backward()
        optimiser.step()
    assert (vertices.norm(dim=2) - 0.3).abs().mean() < 0.015


def test_a_killed_run_resumes_and_gives_a_model_that_opens(tmp_path, monkeypatch):
    config, folder = (
        TrainingConfig(keypoint_minutes=1, mesh_minutes=1, shapes=1, batch=2, calibration_renders=4),
        tmp_path / "model",
    )
    steps, step = [], loop.Course.step

    def half_a_minute_each(course, rng):
        if len(steps) == 3:
            steps.append("killed")
            raise KeyboardInterrupt
        step(course, rng)
        course.spent_s = 30.0 * course.steps
        steps.append((course.weights_file, course.steps))

    monkeypatch.setattr(loop, "_SAVE_EVERY_S", 0)
    monkeypatch.setattr(loop.Course, "step", half_a_minute_each)
    with pytest.raises(KeyboardInterrupt):
        train(config, ASSETS, folder)
    before = (folder / MESH_WEIGHTS).read_bytes()
    with pytest.raises(InputError, match="batch=2"):
        check_run(config.changed({"batch": 4}), folder)
    train(config, ASSETS, folder)

    assert steps == [(KEYPOINT_WEIGHTS, 1), (MESH_WEIGHTS, 1), (KEYPOINT_WEIGHTS, 2), "killed", (MESH_WEIGHTS, 2)]
    assert (folder / MESH_WEIGHTS).read_bytes() != before
    assert sorted(path.name for path in folder.iterdir()) == [KEYPOINT_WEIGHTS, MESH_WEIGHTS, "model.json"]
    assert all(parameter.isfinite().all() for parameter in Model.open(folder).mesh_network().parameters())


def test_training_never_overwrites_a_model():
    with pytest.raises(InputError, match="never overwrites"):
        check_run(TrainingConfig(), SHIPPED_MODEL)
