"""From a folder of meshes and a model to a model that knows one more category."""

import logging
import math
import re
from dataclasses import asdict, replace
from pathlib import Path

import torch

from tp2m_ros.categories import shipped_categories
from tp2m_ros.errors import InputError
from tp2m_ros.files import write_whole
from tp2m_ros.io.images import write_photo
from tp2m_ros.networks.architectures import HourglassSpec
from tp2m_ros.networks.model import KEYPOINT_WEIGHTS, MESH_WEIGHTS, Model
from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.habitats import CLUTTER
from tp2m_ros.synthetic.library import HELD_OUT_SEED, generated_shapes
from tp2m_ros.synthetic.patterns import pattern_textures
from tp2m_ros.synthetic.user_category import UserCategory
from tp2m_ros.training import team
from tp2m_ros.training.add_config import AddConfig
from tp2m_ros.training.add_lessons import NewcomerLesson, as_clutter, newcomer_renderer
from tp2m_ros.training.add_report import report
from tp2m_ros.training.growth import grown_keypoint_network, grown_mesh_network
from tp2m_ros.training.lessons import Lesson
from tp2m_ros.training.loop import Course, run_courses
from tp2m_ros.training.mesh_lesson import MeshLesson
from tp2m_ros.training.presets import Schedule
from tp2m_ros.training.run_folder import check_folder, mark_begun, mark_finished
from tp2m_ros.training.sources import RenderedSource, Source

logger = logging.getLogger(__name__)

SHEET, REPORT = "contact_sheet.png", "report.md"
# Safe as a TF frame and a file name. Lower case, because detectors' labels are compared in it.
_NAME = r"[a-z][a-z0-9_]{0,39}"
_SURROUNDINGS = 150
_TEXTURES = 200
# No decay, which would wear away the adapters of categories added earlier.
_SCHEDULE = Schedule("adam", learning_rate=3e-3, weight_decay=0.0)
_KEYPOINT_BATCH, _MESH_BATCH = 8, 4
_REUSE = 4


def add_category(name: str, meshes: Path, config: AddConfig, folder: Path, sheet_only: bool = False) -> None:
    """Writes the contact sheet, then the model and its report. Call it again with the same arguments to resume."""
    start = Model.open(config.start_from or SHIPPED_MODEL)
    _check_addition(name, start)
    settings = {"add": name, "meshes": str(meshes.resolve()), **asdict(config)}
    if team.leads():
        check_folder(folder, settings, redrawn=[SHEET])
    user = UserCategory.from_folder(name, meshes, config)
    if team.leads():
        with write_whole(folder / SHEET) as draft:
            write_photo(draft, user.sheet())
        logger.info("Look at %s. If an object lies down or faces away, change --up or --front.", folder / SHEET)
    if sheet_only:
        return

    grown = replace(
        start,
        folder=folder,
        categories=(*start.categories, user.category),
        wireframes=(*start.wireframes, user.wireframe()),
        added=start.added + 1,
    )
    # These stand around the subjects. The start has seen none of them, so they also show what it knew before.
    shipped = generated_shapes(list(shipped_categories()), _SURROUNDINGS, HELD_OUT_SEED)
    with team.joined() as device:
        torch.manual_seed(seed := config.seed * team.size() + team.rank())
        bank = ShapeBank([*user.training, *as_clutter(shipped)], [each.name for each in grown.categories], device)
        renderer = newcomer_renderer(bank, pattern_textures(_TEXTURES, seed=0), seed)
        courses = _courses(start, grown, config, RenderedSource(renderer), device)
        if team.leads():
            mark_begun(folder, settings)
            grown.write_manifest()
        run_courses(courses, renderer.rng, folder)
    if team.leads():
        with write_whole(folder / REPORT) as draft:
            text = report(start, grown, user, shipped, pattern_textures(_TEXTURES, seed=1), config.scoring_renders)
            draft.write_text(text, "utf-8", "backslashreplace")
        mark_finished(folder)


def _check_addition(name: str, start: Model) -> None:
    if not re.fullmatch(_NAME, name):
        raise InputError(
            f"{name!r} cannot name a category, since it would go into TF frames and file names. "
            "Use up to 40 lower-case letters, digits and _, with a letter first, such as euro_pallet."
        )
    if name in (CLUTTER, *(category.name for category in start.categories)):
        raise InputError(f"The name {name!r} is taken in {start.folder}. Choose another, such as my_{name}.")
    keypoints, mesh = start.keypoint_spec, start.mesh_spec
    if isinstance(keypoints, HourglassSpec) or keypoints.backbone.trainable or mesh.backbone.trainable:
        raise InputError(f"{start.folder} holds one of the papers' networks. Categories are added to the default ones.")


def _courses(start: Model, grown: Model, config: AddConfig, source: Source, device: torch.device) -> list[Course]:
    def course(file: str, lesson: Lesson, batch: int, samples: int) -> Course:
        return Course(file, lesson, _SCHEDULE, math.inf, math.ceil(batch / team.size()), _REUSE, samples)

    keypoints = NewcomerLesson(grown_keypoint_network(start, grown).to(device), source)
    mesh = MeshLesson(grown_mesh_network(start, grown).to(device), source, len(grown.categories))
    return [
        course(KEYPOINT_WEIGHTS, keypoints, _KEYPOINT_BATCH, config.keypoint_samples),
        course(MESH_WEIGHTS, mesh, _MESH_BATCH, config.mesh_samples),
    ]
