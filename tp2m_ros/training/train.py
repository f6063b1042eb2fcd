"""From nothing to a model folder: gather shapes, fit the wireframes, train both heads."""

import json
import math
import shutil
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tp2m_ros.categories import Category, shipped_categories
from tp2m_ros.errors import InputError
from tp2m_ros.files import write_whole
from tp2m_ros.geometry.wireframe import WireframeModel
from tp2m_ros.networks.architectures import KeypointSpec, MeshSpec
from tp2m_ros.networks.keypoints import KeypointNetwork
from tp2m_ros.networks.mesh import MeshNetwork
from tp2m_ros.networks.model import KEYPOINT_WEIGHTS, MESH_WEIGHTS, Model
from tp2m_ros.synthetic.assets import Assets
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.library import HELD_OUT_SEED, generated_shapes
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.training.calibration import UNCALIBRATED, confidence_weights
from tp2m_ros.training.config import TrainingConfig
from tp2m_ros.training.lessons import KeypointLesson, MeshLesson
from tp2m_ros.training.loop import CHECKPOINT, Course, run_courses
from tp2m_ros.training.mesh_loss import MeshWeights

# Holds the settings while a run is under way, and so tells an unfinished folder from a model.
_UNFINISHED = "unfinished.json"
_MESH_BATCH_SHARE = 0.6
_SEEDS_PER_RUN = 200_000


def check_run(config: TrainingConfig, folder: Path) -> None:
    """Refuses, before any slow work, a run that would overwrite something or leave a network untrained."""
    if not (config.keypoint_minutes or config.mesh_minutes):
        raise InputError("keypoint_minutes and mesh_minutes are both 0, so there is nothing to train.")
    if config.start_from:
        Model.open(config.start_from)
    elif not (config.keypoint_minutes and config.mesh_minutes):
        raise InputError("A network that gets 0 minutes needs its weights from start_from.")
    if (folder / _UNFINISHED).exists():
        begun = json.loads((folder / _UNFINISHED).read_bytes())
        if changed := [
            f"{name}={begun.get(name)!r}" for name, value in asdict(config).items() if begun.get(name) != value
        ]:
            raise InputError(f"{folder} holds a run begun with {', '.join(changed)}. Repeat that to resume it.")
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty, and training never overwrites. Choose another folder.")


def train(config: TrainingConfig, assets: Assets, folder: Path) -> Model:
    """Call it again with the same arguments to resume."""
    check_run(config, folder)
    with write_whole(folder / _UNFINISHED) as draft:
        draft.write_text(json.dumps(asdict(config)))
    on_gpu = torch.cuda.is_available()
    device = torch.device("cuda" if on_gpu else "cpu")
    torch.manual_seed(config.seed)

    start = Model.open(config.start_from) if config.start_from else None
    categories = start.categories if start else tuple(shipped_categories().values())
    names = [category.name for category in categories]
    generated = generated_shapes(names, config.shapes or (16_000 if on_gpu else 2000), config.seed * _SEEDS_PER_RUN)
    bank = ShapeBank([*generated, *assets.training], names, device)
    wireframes = tuple(_wireframe(bank, category) for category in categories)
    if start:
        model = replace(start, folder=folder, wireframes=wireframes)
        keypoints, mesh = start.keypoint_network(), start.mesh_network()
        for name in (KEYPOINT_WEIGHTS, MESH_WEIGHTS):
            if not (folder / name).exists():
                with write_whole(folder / name) as draft:
                    shutil.copyfile(start.folder / name, draft)
    else:
        model = Model(folder, categories, wireframes, KeypointSpec(), MeshSpec(), np.array(UNCALIBRATED))
        keypoints, mesh = KeypointNetwork(model.keypoint_spec, len(names)), MeshNetwork(model.mesh_spec, len(names))
    model.write_manifest()

    batch = config.batch or (160 if on_gpu else 16)
    course = partial(Course, learning_rate=config.learning_rate, reuse=config.reuse or (3 if on_gpu else 8))
    mesh_lesson = MeshLesson(mesh.to(device), len(names), MeshWeights())
    courses = [
        course(KEYPOINT_WEIGHTS, KeypointLesson(keypoints.to(device)), 60 * config.keypoint_minutes, batch),
        course(MESH_WEIGHTS, mesh_lesson, 60 * config.mesh_minutes, math.ceil(batch * _MESH_BATCH_SHARE)),
    ]
    renderer = Renderer(bank, assets.textures, config.seed)
    if config.compile:
        renderer.shader.compile()
        for each in courses:
            each.lesson.compile()
    run_courses([each for each in courses if each.seconds], renderer, folder)
    if config.keypoint_minutes and config.calibration_renders:
        unseen = ShapeBank(generated_shapes(names, config.calibration_renders // 2, HELD_OUT_SEED), names, device)
        weights = confidence_weights(model, Renderer(unseen, assets.textures, config.seed), config.calibration_renders)
        model = replace(model, confidence=weights)
        model.write_manifest()
    (folder / CHECKPOINT).unlink()
    (folder / _UNFINISHED).unlink()
    return model


def _wireframe(bank: ShapeBank, category: Category) -> WireframeModel:
    members = bank.category == bank.categories.index(category.name)
    return WireframeModel.fit(bank.keypoints[members, : len(category.keypoints)], bank.extents[members])
