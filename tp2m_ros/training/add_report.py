"""How well a model knows the category that was added to it, and whether it still knows the shipped ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch
from tqdm import tqdm

from tp2m_ros.arrays import Array
from tp2m_ros.categories import shipped_categories
from tp2m_ros.evaluation.meshes import score_meshes
from tp2m_ros.evaluation.outcomes import Outcome
from tp2m_ros.evaluation.reports import accuracy, table
from tp2m_ros.evaluation.staged import PLAIN, StagedPhoto, staged_photos
from tp2m_ros.geometry.rotations import angle_allowing_symmetry
from tp2m_ros.networks.model import Model
from tp2m_ros.perception.keypoints import PADDING
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.synthetic.shape import Shape
from tp2m_ros.synthetic.user_category import UserCategory

_CLEAN = replace(PLAIN, padding=(PADDING, PADDING))
_ROUGH = Framing((PADDING, PADDING))
_POSES_FOR_EACH_MESH = 10


def report(
    start: Model, grown: Model, user: UserCategory, shipped: Sequence[Shape], textures: Array, renders: int
) -> str:
    """Markdown. `shipped` are shapes of the shipped categories that `start` has never seen."""
    torch.manual_seed(0)
    before, after = (Pipeline(model=model.folder, backend="torch", lss_steps=1) for model in (start, grown))
    scored = user.held_out or user.training
    shapes = [*scored, *shipped]
    renderer = Renderer(ShapeBank(shapes, list(after.categories), torch.device("cpu")), textures, seed=0)

    def photos(subjects: Sequence[int], clean: bool) -> Iterable[StagedPhoto]:
        framing = _CLEAN if clean else _ROUGH
        staged = staged_photos(renderer, np.resize(subjects, renders), framing, crowded=not clean, enlargement=1)
        return tqdm(staged, "Scoring poses", renders, mininterval=5)

    own = [
        _outcome(after, photo, shapes[photo.shape], clean)
        for clean in (True, False)
        for photo in photos(range(len(scored)), clean)
    ]
    known = renderer.rng.permutation([i for i, shape in enumerate(shapes) if shape.category in shipped_categories()])
    pairs = [
        [_outcome(pipeline, photo, shapes[photo.shape], False).error_deg for pipeline in (before, after)]
        for photo in photos(known.tolist(), clean=False)
    ]
    views = max(1, renders // (_POSES_FOR_EACH_MESH * len(scored)))
    meshes = score_meshes(after, scored, [*user.training, *shipped], textures, PLAIN, views)
    chamfer, rival = np.mean([(mesh.chamfer, mesh.single_shape_chamfer) for mesh in meshes], axis=0)

    which = "meshes that were set aside" if user.held_out else "the training meshes, as none was set aside"
    paragraphs = (
        f"# {user.category.name}",
        f"On new renders of {which}. A cell is the median rotation error and the share under 30°.",
        _pose_table(own),
        _given(own, after.config.min_score),
        f"Chamfer-L1 of {len(meshes)} reconstructions: {chamfer:.1f}, against {rival:.1f} for the best training mesh.",
        f"The shipped categories, on {len(pairs)} renders with occlusion:",
        table(("Before", "After"), [[accuracy(errors) for errors in zip(*pairs, strict=True)]]),
    )
    return "\n\n".join(paragraphs) + "\n"


def _outcome(pipeline: Pipeline, photo: StagedPhoto, shape: Shape, clean: bool) -> Outcome:
    outcome = Outcome(image="", source=shape.name, category=str(shape.category), clean=clean)
    for found in pipeline.locate(photo.frame, [photo.detection], min_score=0):
        rotations = found.camera_from_object[:3, :3], photo.camera_from_object[:3, :3]
        error_deg = float(np.degrees(angle_allowing_symmetry(*rotations, shape.symmetry)))
        outcome = replace(outcome, error_deg=error_deg, score=found.score)
    return outcome


def _pose_table(outcomes: Sequence[Outcome]) -> str:
    groups = {name: [o for o in outcomes if o.source == name] for name in sorted({o.source for o in outcomes})}
    return table(
        ("Mesh", "Renders", "Whole and in view", "With occlusion, cuts and loose boxes"),
        (
            (name, len(group), *(accuracy([o.error_deg for o in group if o.clean is clean]) for clean in (True, False)))
            for name, group in (groups | {"all": outcomes}).items()
        ),
    )


def _given(outcomes: Sequence[Outcome], min_score: float) -> str:
    errors_deg = [o.error_deg for o in outcomes if o.score >= min_score]
    return (
        f"At min_score {min_score:g}, {len(errors_deg)} of {len(outcomes)} get a pose: {accuracy(errors_deg) or '-'}."
    )
