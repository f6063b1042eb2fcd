"""T-Pixel2Mesh's ablation table at one equal budget: the same frozen backbone, samples, losses and schedule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
import torch
from tqdm import tqdm

from tp2m_ros.evaluation.experiments.finding import Finding
from tp2m_ros.evaluation.meshes import MeshBench, Trial
from tp2m_ros.evaluation.staged import PLAIN
from tp2m_ros.geometry.ellipsoid import topology
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.networks.mesh import MeshNetwork
from tp2m_ros.networks.model import Model
from tp2m_ros.networks.precision import mixed_precision
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.reconstruct import padded_crops, search_paddings
from tp2m_ros.synthetic.assets import Assets
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.library import generated_shapes
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.training.lessons import Exercise, frozen_maps
from tp2m_ros.training.loop import Course, kept_renders
from tp2m_ros.training.mesh_lesson import MeshLesson
from tp2m_ros.training.presets import MESH_PRESETS, Schedule, mesh_preset
from tp2m_ros.training.sources import RenderedSource, Source

_CPU_BATCH, _GPU_BATCH, _REUSE, _VIEWS = 8, 24, 4, 3
_SCHEDULE = Schedule(learning_rate=3e-3)
# Few samples go through the two finest levels.
_SHARES = (1, 1, 1 / _CPU_BATCH, 1 / _CPU_BATCH)


class _Repeated(MeshLesson):
    """Takes its exercises in turn from a list that all rows share."""

    def __init__(self, network: MeshNetwork, source: Source, categories: int, exercises: list[Exercise]) -> None:
        super().__init__(network, source, categories, _SHARES)
        self._exercises = cycle(exercises)

    def exercise(self, batch: int) -> Exercise:
        return next(self._exercises)


@dataclass(frozen=True)
class _Question:
    trial: Trial
    maps: list[torch.Tensor]
    inputs: list[torch.Tensor]


def ablations(pipeline: Pipeline, assets: Assets, samples: int) -> Finding:
    """Each row starts afresh, and is scored at one padding from the poses that `pipeline` estimates."""
    bench = MeshBench(pipeline, assets.held_out, assets.training, assets.textures)
    networks = list(_trained(replace(pipeline.model, added=0), assets, samples, bench.bank.device))
    questions = [_question(pipeline, networks[0], trial) for trial in bench.trials(PLAIN, _VIEWS)]
    levels = [preset.spec.stages[-1].level for preset in MESH_PRESETS.values()]
    chamfers, f_scores = zip(*(_score(*row, questions) for row in zip(networks, levels, strict=True)), strict=True)
    notes = {"F-score": [f"{each:.2f}" for each in f_scores]}
    return Finding("Preset", list(MESH_PRESETS), "Chamfer-L1", {f"After {samples:,} samples": chamfers}, notes, 2)


def _trained(model: Model, assets: Assets, samples: int, device: torch.device) -> Iterator[MeshNetwork]:
    names, renders = [category.name for category in model.categories], min(samples // _REUSE, kept_renders(device))
    bank = ShapeBank([*generated_shapes(names, renders), *assets.training], names, device)
    source = RenderedSource(Renderer(bank, assets.textures, seed=0))
    exercises: list[Exercise] = []
    on_gpu = device.type == "cuda"
    batch = _GPU_BATCH if on_gpu else _CPU_BATCH
    for name in tqdm(MESH_PRESETS, "Training each preset"):
        torch.manual_seed(0)
        network = replace(model, mesh_spec=mesh_preset(name, "dinov2").spec).mesh_network(afresh=True).to(device)
        if not exercises:
            plain = MeshLesson(network, source, len(names))
            exercises = [plain.exercise(batch) for _ in range(max(1, renders // batch))]
        lesson = _Repeated(network, source, len(names), exercises)
        course = Course(name, lesson, _SCHEDULE, 0, batch, 1, samples, graphed=on_gpu)
        rng = np.random.default_rng(0)
        while course.progress < 1:
            course.step(rng)
        yield network.eval()


def _question(pipeline: Pipeline, network: MeshNetwork, trial: Trial) -> _Question:
    images, projections = padded_crops(trial.frame, trial.match, search_paddings(1))
    floats = projections, trial.match.extents[None], pipeline.model.one_hot([trial.match.category])
    arrays = [images, *(each.astype(np.float32) for each in floats)]
    inputs = [torch.tensor(array, device=network.head.sphere.device) for array in arrays]
    return _Question(trial, frozen_maps(network.backbone, inputs[0]), inputs)


@torch.no_grad()
def _score(network: MeshNetwork, level: int, questions: list[_Question]) -> tuple[float, float]:
    results = []
    for question in questions:
        with mixed_precision(network.head.sphere.device):
            vertices = network.head(question.maps, *question.inputs).stages[-1][0].cpu().numpy()
        results.append(question.trial.score(Mesh(vertices, topology(level).faces)))
    chamfer, f_score = np.mean(results, axis=0)
    return float(chamfer), float(f_score)
