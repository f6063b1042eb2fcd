"""From nothing to a model folder: gather shapes, fit the wireframes, train both heads."""

import math
import shutil
import time
from collections.abc import Sized
from dataclasses import asdict, replace
from pathlib import Path

import torch

from tp2m_ros.categories import Category, shipped_categories
from tp2m_ros.errors import InputError
from tp2m_ros.files import write_whole
from tp2m_ros.geometry.wireframe import WireframeModel
from tp2m_ros.networks.hourglass import HourglassNetwork
from tp2m_ros.networks.model import KEYPOINT_WEIGHTS, MESH_WEIGHTS, Calibration, Model
from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.synthetic.assets import Assets
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.library import HELD_OUT_SEED, generated_shapes
from tp2m_ros.synthetic.remixes import remixed_shapes
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.training import team
from tp2m_ros.training.calibration import calibrated, sightings
from tp2m_ros.training.config import TrainingConfig
from tp2m_ros.training.lessons import HourglassLesson, KeypointLesson, Lesson
from tp2m_ros.training.loop import CHECKPOINT, Course, run_courses
from tp2m_ros.training.mesh_lesson import MeshLesson
from tp2m_ros.training.presets import KEYPOINT_PRESETS, Schedule, mesh_preset
from tp2m_ros.training.recorded import open_source
from tp2m_ros.training.run_folder import check_folder, mark_begun, mark_finished
from tp2m_ros.training.sources import RenderedSource, Source

_MESH_BATCH_SHARE = 0.8
_REMIX_SHARE = 0.2
_SEEDS_PER_RUN = 200_000


def check_run(config: TrainingConfig, folder: Path) -> None:
    """Refuses, before any slow work, a run that would overwrite something or cannot go on from its start."""
    if config.data and not Path(config.data).is_dir():
        raise InputError(f"{config.data} is not a folder.")
    _planned_model(config, folder)
    if team.leads():
        check_folder(folder, asdict(config))


def train(config: TrainingConfig, assets: Assets, folder: Path) -> None:
    """Call it again with the same arguments to resume."""
    check_run(config, folder)
    start, model = Model.open(config.start_from or SHIPPED_MODEL), _planned_model(config, folder)
    names = [category.name for category in model.categories]
    with team.joined() as device:
        torch.manual_seed(seed := config.seed * team.size() + team.rank())
        count = config.shapes or (16_000 if device.type == "cuda" else 2000)
        shapes = generated_shapes(names, count, config.seed * _SEEDS_PER_RUN)
        shapes += [*assets.training, *remixed_shapes(assets.training, int(_REMIX_SHARE * count), config.seed)]
        renderer = Renderer(ShapeBank(shapes, names, device), assets.textures, seed)
        model = replace(model, wireframes=tuple(_wireframe(renderer.bank, each) for each in model.categories))
        source: Source = RenderedSource(renderer)
        if config.dataset:
            # A resumed run must not begin with the same images again.
            seed += team.from_leader(lambda: time.time_ns() if (folder / CHECKPOINT).exists() else 0)
            source = open_source(config.dataset, Path(config.data), names, device, seed)
        if team.leads():
            _begin(config, model, start)
        courses = _courses(config, start if config.start_from else model, source, device)
        if config.compile:
            renderer.shader.compile()
            for course in courses:
                course.lesson.compile()
        run_courses(courses, renderer.rng, folder)
    if not team.leads():
        return
    if config.trains_keypoints and config.calibration_renders:
        unseen = ShapeBank(generated_shapes(names, config.calibration_renders // 2, HELD_OUT_SEED), names, device)
        seen = sightings(model, Renderer(unseen, assets.textures, config.seed), config.calibration_renders)
        calibrated(model, seen).write_manifest()
    mark_finished(folder)


def _planned_model(config: TrainingConfig, folder: Path) -> Model:
    """The model that the run will give. A network that gets no time is the start's, or else the shipped one."""
    model = replace(Model.open(config.start_from or SHIPPED_MODEL), folder=folder)
    keypoint_spec = KEYPOINT_PRESETS[config.keypoint_preset].spec if config.trains_keypoints else model.keypoint_spec
    mesh_spec = mesh_preset(config.mesh_preset, config.mesh_backbone).spec if config.trains_meshes else model.mesh_spec
    if not config.start_from:
        calibration = Calibration() if config.trains_keypoints else model.calibration
        return Model(folder, tuple(shipped_categories().values()), (), keypoint_spec, mesh_spec, calibration)
    if (keypoint_spec, mesh_spec) != (model.keypoint_spec, model.mesh_spec):
        raise InputError(f"{config.start_from} holds other networks. Give the presets that it was trained with.")
    if added := [each.name for each in model.categories if each.name not in shipped_categories()]:
        raise InputError(f"{config.start_from} would forget {', '.join(added)}. Train first, and add them after.")
    return model


def _begin(config: TrainingConfig, model: Model, start: Model) -> None:
    mark_begun(model.folder, asdict(config))
    for name, trained in ((KEYPOINT_WEIGHTS, config.trains_keypoints), (MESH_WEIGHTS, config.trains_meshes)):
        if not trained:
            with write_whole(model.folder / name) as draft:
                shutil.copyfile(start.folder / name, draft)
    model.write_manifest()


def _courses(config: TrainingConfig, start: Model, source: Source, device: torch.device) -> list[Course]:
    on_gpu, afresh = device.type == "cuda", not config.start_from
    reuse = config.reuse or (1 if config.dataset else 6 if on_gpu else 8)
    graphed = on_gpu and team.size() == 1 and not config.dataset
    samples = math.ceil(config.epochs * len(source)) if isinstance(source, Sized) else 0

    def course(file: str, lesson: Lesson, schedule: Schedule, minutes: float, batch_share: float) -> Course:
        batch = config.batch or math.ceil(schedule.batch / team.size() or batch_share * (160 if on_gpu else 16))
        schedule = replace(schedule, learning_rate=config.learning_rate or schedule.learning_rate)
        return Course(file, lesson, schedule, 60 * minutes, batch, reuse, samples, graphed)

    courses = []
    lesson: Lesson
    if config.trains_keypoints:
        network = start.keypoint_network(afresh).to(device)
        if isinstance(network, HourglassNetwork):
            lesson = HourglassLesson(network, source)
        else:
            lesson = KeypointLesson(network, source)
        schedule = KEYPOINT_PRESETS[config.keypoint_preset].schedule
        courses.append(course(KEYPOINT_WEIGHTS, lesson, schedule, config.keypoint_minutes, 1))
    if config.trains_meshes:
        lesson = MeshLesson(start.mesh_network(afresh).to(device), source, len(start.categories))
        schedule = mesh_preset(config.mesh_preset).schedule
        courses.append(course(MESH_WEIGHTS, lesson, schedule, config.mesh_minutes, _MESH_BATCH_SHARE))
    return courses


def _wireframe(bank: ShapeBank, category: Category) -> WireframeModel:
    members = bank.category == bank.categories.index(category.name)
    return WireframeModel.fit(bank.keypoints[members, : len(category.keypoints)], bank.extents[members])
