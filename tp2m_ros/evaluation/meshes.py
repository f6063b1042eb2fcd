"""Scores meshes on renders of shapes that were never trained on, from the pipeline's own poses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.spatial import KDTree
from tqdm import tqdm

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.outcomes import MeshOutcome
from tp2m_ros.evaluation.staged import staged_photos
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.geometry.rotations import about_axis
from tp2m_ros.networks.precision import best_device
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Frame, Match
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.reconstruct import search_paddings
from tp2m_ros.perception.webs import without_webs
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.synthetic.shape import Shape
from tp2m_ros.synthetic.surface import area_vectors, outer_surface, points_within

PREDICTED_POINTS = 2048
TRUE_POINTS = 30_000
F_SCORE_REACH = 5.0


class TrueSurface:
    """A shape's outer surface, in canonical space."""

    def __init__(self, points: Array, symmetry: int) -> None:
        self._tree = KDTree(points)
        self._unit = np.linalg.norm(points, axis=1).max() / 100
        turns = symmetry or 8
        self._turns = [about_axis(2, 2 * np.pi * turn / turns) for turn in range(turns)]

    def compare(self, predicted: Array) -> tuple[float, float]:
        """Chamfer-L1 and F-score of (N, 3) points. A symmetric shape has several frames, and the best counts."""
        turned = [predicted @ turn for turn in self._turns]
        points, outwards = min(((p, self._tree.query(p)[0]) for p in turned), key=lambda pair: pair[1].mean())
        distances = outwards / self._unit, KDTree(points).query(self._tree.data)[0] / self._unit
        precision, recall = (np.mean(each < F_SCORE_REACH) for each in distances)
        return float(np.mean([each.mean() for each in distances])), float(
            2 * precision * recall / (precision + recall + 1e-9)
        )


def sample_mesh(vertices: Array, faces: Array) -> Array:
    corners = torch.tensor(vertices[faces])
    return points_within(corners[torch.multinomial(area_vectors(corners).norm(dim=1), PREDICTED_POINTS, True)]).numpy()


def surface_points(bank: ShapeBank, shape: int, count: int) -> Array:
    triangles = bank.triangles(torch.tensor([shape], device=bank.device), torch.eye(3, 4, device=bank.device)[None])
    return outer_surface(triangles.corners, triangles.instance, 1, count)[0][0].cpu().numpy()


@dataclass(frozen=True)
class Trial:
    """One view of a held-out shape, and the pose that the pipeline gives it."""

    shape: int
    frame: Frame
    match: Match
    truth: TrueSurface

    def score(self, mesh: Mesh) -> tuple[float, float]:
        """Chamfer-L1 and F-score. The same random numbers draw the points on each mesh, so that near ties are fair."""
        with torch.random.fork_rng(devices=()):
            torch.default_generator.manual_seed(self.shape)
            return self.truth.compare(sample_mesh(mesh.vertices, mesh.faces))


class MeshBench:
    """Held-out shapes, ready to be rendered among the `others`."""

    def __init__(self, pipeline: Pipeline, held_out: Sequence[Shape], others: Sequence[Shape], textures: Array) -> None:
        torch.manual_seed(0)
        self._pipeline, self._textures = pipeline, textures
        self.bank = bank = ShapeBank([*held_out, *others], list(pipeline.categories), best_device())
        subjects = [index for index, shape in enumerate(held_out) if shape.category is not None]
        self.truths = {i: TrueSurface(surface_points(bank, i, TRUE_POINTS), bank.symmetry[i]) for i in subjects}

    def trials(self, framing: Framing, views: int) -> Iterator[Trial]:
        subjects, matcher = list(self.truths) * views, Matcher(self._pipeline.model)
        photos = staged_photos(Renderer(self.bank, self._textures, seed=0), subjects, framing, crowded=0)
        for photo in tqdm(photos, "Scoring meshes", len(subjects), mininterval=2):
            match = matcher(self._pipeline.observe(photo.frame, [photo.detection])[0])
            yield Trial(photo.shape, photo.frame, match, self.truths[photo.shape])

    def mesh(self, trial: Trial, paddings: Sequence[float] | Array = ()) -> Mesh:
        """From a search over these paddings, or else over the pipeline's."""
        paddings = paddings if len(paddings) else search_paddings(self._pipeline.config.lss_steps)
        return self._pipeline.reconstructor(trial.frame, trial.match, paddings)


def score_meshes(
    pipeline: Pipeline,
    held_out: Sequence[Shape],
    training: Sequence[Shape],
    textures: Array,
    framing: Framing,
    views: int,
) -> list[MeshOutcome]:
    """The `training` shapes are the background, and the rivals for the best single shape."""
    bench, outcomes = MeshBench(pipeline, held_out, training, textures), []
    single = _best_single_shapes(bench.bank, bench.truths, len(held_out))
    for trial in bench.trials(framing, views):
        mesh, rival = bench.mesh(trial), single[trial.shape]
        opened = trial.score(without_webs(mesh, trial.match))[1]
        outcomes.append(MeshOutcome(trial.shape, trial.match.category, *trial.score(mesh), opened, rival))
    return outcomes


def _best_single_shapes(bank: ShapeBank, truths: dict[int, TrueSurface], first_rival: int) -> dict[int, float]:
    """Each held-out shape's Chamfer-L1 to its category's best rival, which is chosen with the answers in hand."""
    chamfers: dict[int, float] = {}
    for category in tqdm(np.unique(bank.category[list(truths)]), "Comparing single shapes"):
        members = np.flatnonzero(bank.category == category)
        own = members[members < first_rival].tolist()
        rivals = (surface_points(bank, rival, PREDICTED_POINTS) for rival in members[members >= first_rival])
        best = min(([truths[shape].compare(points)[0] for shape in own] for points in rivals), key=sum)
        chamfers.update(zip(own, best, strict=True))
    return chamfers
