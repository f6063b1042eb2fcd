import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from paper_data import WRITERS
from safetensors.torch import load_file

from tp2m_ros import Camera, Detection, InputError, Pipeline
from tp2m_ros.geometry.ellipsoid import sphere
from tp2m_ros.io.images import read_photo
from tp2m_ros.networks.layouts import COORDINATE_UNIT
from tp2m_ros.networks.model import KEYPOINT_WEIGHTS, MESH_WEIGHTS, Model
from tp2m_ros.paths import DEMO_PHOTO, SHIPPED_MODEL
from tp2m_ros.synthetic.assets import Assets
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.raster import lookup
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.training import loop
from tp2m_ros.training.config import TrainingConfig
from tp2m_ros.training.keypoint_loss import hourglass_losses
from tp2m_ros.training.mesh_loss import MeshWeights, StageLoss
from tp2m_ros.training.muon import Muon
from tp2m_ros.training.nearest import nearest
from tp2m_ros.training.presets import MESH_PRESETS
from tp2m_ros.training.sources import RenderedSource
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


def test_muon_takes_the_same_steps_as_torchs_own():
    torch.manual_seed(0)
    ours = [torch.nn.Parameter(torch.randn(shape)) for shape in ((48, 96), (48, 96), (96, 48), (64, 64))]
    start, theirs = [each.detach().clone() for each in ours], [torch.nn.Parameter(each.clone()) for each in ours]
    optimisers = (
        Muon(ours, torch.tensor(0.1), 0.05),
        torch.optim.Muon(theirs, 0.1, 0.05, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        for one, other in zip(ours, theirs, strict=True):
            one.grad = other.grad = torch.randn_like(one)
        for optimiser in optimisers:
            optimiser.step()
    for before, one, other in zip(start, ours, theirs, strict=True):
        assert (one - other).norm() < 0.05 * (other - before).norm()


@pytest.mark.parametrize("device", ["cpu", "cuda"][: 1 + torch.cuda.is_available()])
def test_the_nearest_points_are_found(device):
    torch.manual_seed(0)
    queries, points = torch.rand(2, 300, 3) - 0.5, torch.rand(2, 2466, 3) - 0.5
    distances = torch.cdist(queries.double(), points.double())
    rows = nearest(queries.to(device), points.to(device)).cpu()
    assert (distances.gather(2, rows[..., None])[..., 0] - distances.amin(dim=2)).max() < 1e-4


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


def test_going_on_from_other_networks_is_refused(tmp_path):
    with pytest.raises(InputError, match="other networks"):
        check_run(TrainingConfig(start_from=str(SHIPPED_MODEL), mesh_preset="all-gcn"), tmp_path)


def test_the_papers_schedule_drops_after_30_epochs_of_50():
    schedule = MESH_PRESETS["t-pixel2mesh"].schedule
    assert [schedule.rate(0, epoch / 50) for epoch in (0, 29.9, 30, 49)] == pytest.approx([5e-4, 5e-4, 1.5e-5, 1.5e-5])


def test_the_papers_networks_train_export_and_run(tmp_path, monkeypatch):
    monkeypatch.setenv("TP2M_CACHE", str(tmp_path / "cache"))
    presets = {"keypoint_preset": "hourglass", "mesh_preset": "t-pixel2mesh"}
    config = TrainingConfig(1e-5, 1e-5, shapes=1, batch=2, calibration_renders=2, **presets)
    train(config, ASSETS, tmp_path / "model")

    pipeline = Pipeline(model=tmp_path / "model", min_score=0, lss_steps=1)
    (obj,) = pipeline(read_photo(DEMO_PHOTO), Camera.assumed(741, 500), [Detection("motorbike", (92, 75, 685, 452))])
    assert pipeline.backend != "torch" and obj.camera_from_object[2, 3] > 0
    assert obj.mesh.vertices.shape == (9858, 3) and np.isfinite(obj.mesh.vertices).all()
    network, pretrained = pipeline.model.mesh_network(), pipeline.model.mesh_network(afresh=True)
    assert sum(layer.in_features for layer in network.head.coarse_features.narrow) + 3 == 3843
    statistics = [next(each.backbone.buffers()) for each in (network, pretrained)]
    assert not torch.allclose(*statistics, rtol=0.01), "the backbone learns, and is stored"


def test_the_hourglass_loss_is_least_for_the_true_maps():
    names = ["chair"]
    bank = ShapeBank([generate("chair", 0), generate("clutter", 0)], names, torch.device("cpu"))
    truth = RenderedSource(Renderer(bank, ASSETS.textures, 0)).for_keypoints(3)
    maps = torch.zeros(3, 4, 64, 64, requires_grad=True)
    optimiser = torch.optim.Adam([maps], 0.1, eps=1e-20)
    for _ in range(150):
        optimiser.zero_grad()
        sum(hourglass_losses([maps], truth).values()).backward()
        optimiser.step()
    assert truth.keypoints_seen.sum() > 5
    found = torch.stack([lookup(each, truth.view.project(truth.keypoints.nan_to_num())) for each in maps.unbind(1)], 2)
    seen = found[truth.keypoints_seen]
    assert seen[:, 0].min() > 0.8
    assert (COORDINATE_UNIT * seen[:, 1:] - truth.keypoints[truth.keypoints_seen]).abs().median() < 0.005


def test_a_data_set_trains_its_network_for_so_many_epochs_and_keeps_the_other(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TP2M_CACHE", str(tmp_path / "cache"))
    data = WRITERS["pascal3d"](tmp_path / "data")
    config = TrainingConfig(dataset="pascal3d", data=data, epochs=2, shapes=1, batch=2, calibration_renders=0)
    train(config, ASSETS, tmp_path / "model")
    assert "keypoints: 6 samples" in capsys.readouterr().out
    assert (tmp_path / "model" / MESH_WEIGHTS).read_bytes() == (SHIPPED_MODEL / MESH_WEIGHTS).read_bytes()


def test_two_processes_under_torchrun_learn_the_same_weights_from_different_renders(tmp_path):
    script = Path(__file__).with_name("team_member.py")
    launch = ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-m", *launch, script, tmp_path], env=environment, check=True, timeout=600)

    first, second = (load_file(tmp_path / f"{rank}.safetensors") for rank in range(2))
    assert not torch.equal(first.pop("images"), second.pop("images"))
    assert all(torch.equal(first[name], second[name]) for name in first)
    saved = Model.open(tmp_path / "model").keypoint_network().head.state_dict()
    assert all(torch.equal(saved[name], first[name].half().float()) for name in first)
    assert not torch.equal(saved["summary"], Model.open(SHIPPED_MODEL).keypoint_network().head.summary)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
