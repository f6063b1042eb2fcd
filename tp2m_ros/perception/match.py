"""Deformable model matching: select candidate wireframes in 3D, validate them in the image, keep the best."""

import math
from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.networks.architectures import HourglassSpec
from tp2m_ros.networks.model import Model
from tp2m_ros.perception import solution, solver, viewpoint
from tp2m_ros.perception.confidence import confidence
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.objects import Match, Wireframe, flip_variance
from tp2m_ros.perception.solver import POSE, UNMATCHED, Fit, Trust

_CANDIDATES = 3
# A class whose selection cost exceeds the best by this much cannot win.
_HOPELESS = 8.0
_PLACEMENT_SPREAD = (0.08, 0.08, 0.1)
# Without the viewpoint distribution: starts all round, under a prior too weak to matter.
_BLIND_STARTS = np.array([(azimuth, 0.25, 0, 2, 0.7, 0.5, 1) for azimuth in np.arange(8) * np.pi / 4])
_RIVAL_TURN = np.radians(30)
_UNSEEN_YAW_VARIANCE = np.pi**2 / 3
# The hourglass gives keypoints and nothing else, and the box is only a rough guide to where the object is.
_FOUR_MAPS = Trust(surface=0.0, viewpoint=0.0, placement=0.1, extent_spread=10.0)


class Matcher:
    def __init__(self, model: Model, trust: Trust | None = None) -> None:
        self._model = model
        self._trust = trust or (_FOUR_MAPS if isinstance(model.keypoint_spec, HourglassSpec) else Trust())
        self._index = {category.name: index for index, category in enumerate(model.categories)}
        self._arrays = [(w.mean, w.components, w.residual) for w in model.wireframes]
        self._inflation = np.array(model.calibration.inflation, float)
        self._edges = [np.array(category.edges) for category in model.categories]

    def __call__(self, evidence: Evidence) -> Match:
        return self.describe(evidence, self.best_fit(evidence))

    def best_fit(self, evidence: Evidence) -> Fit:
        starts = viewpoint.modes(evidence.viewpoint) if self._trust.viewpoint else _BLIND_STARTS
        half = evidence.extents / 2
        fits = [
            self._validate(evidence, half, category, weights, start)
            for category, weights in self._select(evidence, half)
            for start in starts.tolist()
        ]
        best = min(fits, key=lambda fit: fit.cost)
        if len(fits) == 1 or not evidence.symmetry:
            return best
        period = 2 * np.pi / evidence.symmetry
        rivals = (fit for fit in fits if abs(viewpoint.wrapped(fit.state[0] - best.state[0], period)) > _RIVAL_TURN)
        return replace(best, lead=min((fit.cost - best.cost for fit in rivals), default=np.inf))

    def _select(self, evidence: Evidence, half: Array) -> list[tuple[int, Array]]:
        """Candidate categories and their wireframes' weights. A detection that names its category leaves one."""
        named = evidence.detection.category
        categories = list(self._index.values()) if named is None else [self._index[named]]
        fits = [solver.select(*self._arrays[category], evidence.peaks, half, self._trust) for category in categories]
        chances = evidence.categories.tolist()
        costs = [cost + _surprise(chances[category]) for category, (cost, _) in zip(categories, fits, strict=True)]
        best = sorted(range(len(costs)), key=costs.__getitem__)[:_CANDIDATES]
        return [(categories[i], fits[i][1]) for i in best if costs[i] < costs[best[0]] + _HOPELESS]

    def _validate(self, evidence: Evidence, half: Array, category: int, weights: Array, mode: list[float]) -> Fit:
        trust = self._trust
        precision = [(trust.viewpoint or 1) / spread**2 for spread in mode[3:6]]
        precision += [trust.placement / spread**2 for spread in _PLACEMENT_SPREAD]
        cost, state, information, owners, misfit = solver.validate(
            *self._arrays[category],
            evidence.peaks,
            evidence.surface,
            half,
            evidence.silhouette.crop.focal,
            np.array(mode[:3] + evidence.placement.tolist() + weights.tolist()),
            np.array(precision),
            trust,
        )
        cost += _surprise(mode[6]) + _surprise(evidence.categories[category])
        return Fit(category, cost, state, information, owners, misfit)

    def describe(self, evidence: Evidence, fit: Fit) -> Match:
        crop, category = evidence.silhouette.crop, self._model.categories[fit.category]
        rotation, axes = solver.orientation(fit.state)
        in_crop, in_camera = solution.pose(fit.state, rotation, crop.focal, crop.camera_from_crop)
        points, extents = self._shape(evidence, fit, in_crop)
        symmetry, (azimuth, elevation, roll) = evidence.symmetry, fit.state[:3].tolist()
        flipped = (azimuth + math.pi, elevation, roll)
        flip_chance = viewpoint.mass_near(evidence.viewpoint, flipped, 1, math.pi / 2) if symmetry == 1 else 0.0

        yaw_variance = flip_variance(flip_chance) if symmetry else _UNSEEN_YAW_VARIANCE
        return Match(
            detection=evidence.detection,
            category=category.name,
            score=confidence(evidence, fit, self._model.calibration.weights),
            camera_from_object=in_camera,
            covariance=solution.covariance(
                fit.information, self._inflation, yaw_variance, fit.state, axes, in_camera, crop.camera_from_crop
            ),
            extents=extents,
            wireframe=Wireframe(points, self._edges[fit.category], category.keypoints, fit.owners != UNMATCHED),
            symmetry=symmetry,
            flip_chance=flip_chance,
            silhouette=evidence.silhouette,
        )

    def _shape(self, evidence: Evidence, fit: Fit, in_crop: Array) -> tuple[Array, Array]:
        """Keypoints and extents."""
        model, trust, focal = self._model.wireframes[fit.category], self._trust, evidence.silhouette.crop.focal
        rows = model.rows(fit.state[POSE:])
        sides = solution.extents(rows, model.mean, model.residual, evidence.extents, trust)
        return solution.keypoints(rows, model.residual, sides, evidence.peaks, fit.owners, in_crop, focal, trust), sides


def _surprise(chance: float) -> float:
    return -math.log(chance + 1e-9)
