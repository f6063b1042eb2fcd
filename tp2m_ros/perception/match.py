"""Deformable model matching: select candidate wireframes in 3D, validate them in the image, keep the best."""

from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.networks.architectures import HourglassSpec
from tp2m_ros.networks.model import Model
from tp2m_ros.perception import solver, viewpoint
from tp2m_ros.perception.confidence import confidence
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.objects import Match, Wireframe
from tp2m_ros.perception.solver import POSE, UNMATCHED, Fit, Trust

_CANDIDATES = 3
# A class whose selection cost exceeds the best by this much cannot win.
_HOPELESS = 8.0
_PLACEMENT_SPREAD = np.array([0.08, 0.08, 0.1])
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
        self._edges = [np.array(category.edges) for category in model.categories]

    def __call__(self, evidence: Evidence) -> Match:
        return self.describe(evidence, self.best_fit(evidence))

    def best_fit(self, evidence: Evidence) -> Fit:
        starts = viewpoint.modes(evidence.viewpoint) if self._trust.viewpoint else _BLIND_STARTS
        fits = [
            self._validate(evidence, category, weights, start)
            for category, weights in self._select(evidence)
            for start in starts
        ]
        best = min(fits, key=lambda fit: fit.cost)
        if not evidence.symmetry:
            return best
        period = 2 * np.pi / evidence.symmetry
        rivals = (fit for fit in fits if abs(viewpoint.wrapped(fit.state[0] - best.state[0], period)) > _RIVAL_TURN)
        return replace(best, lead=min((fit.cost - best.cost for fit in rivals), default=np.inf))

    def _select(self, evidence: Evidence) -> list[tuple[int, Array]]:
        """Candidate categories and their wireframes' weights. A detection that names its category leaves one."""
        named = evidence.detection.category
        categories = list(self._index.values()) if named is None else [self._index[named]]
        half = evidence.extents / 2
        fits = [solver.select(*self._arrays[category], evidence.peaks, half, self._trust) for category in categories]
        costs = np.array([cost for cost, _ in fits]) + _surprise(evidence.categories[categories])
        return [
            (categories[i], fits[i][1]) for i in costs.argsort()[:_CANDIDATES] if costs[i] < costs.min() + _HOPELESS
        ]

    def _validate(self, evidence: Evidence, category: int, weights: Array, mode: Array) -> Fit:
        trust = self._trust
        start = np.concatenate([mode[:3], evidence.placement, weights])
        precision = np.concatenate([(trust.viewpoint or 1) / mode[3:6] ** 2, trust.placement / _PLACEMENT_SPREAD**2])
        cost, state, information, owners, misfit = solver.validate(
            *self._arrays[category],
            evidence.peaks,
            evidence.surface,
            evidence.extents / 2,
            evidence.silhouette.crop.focal,
            start,
            precision,
            trust,
        )
        cost += float(_surprise(mode[6]) + _surprise(evidence.categories[category]))
        return Fit(category, cost, state, information, owners, misfit)

    def describe(self, evidence: Evidence, fit: Fit) -> Match:
        crop, category = evidence.silhouette.crop, self._model.categories[fit.category]
        rotation, axes = solver.orientation(fit.state)
        scale = np.exp(fit.state[5])
        position = np.array([*fit.state[3:5], crop.focal]) / scale
        points, extents = self._shape(evidence, fit, rotation, position)
        flipped = fit.state[:3] + np.array([np.pi, 0, 0])
        symmetry = evidence.symmetry
        flip_chance = viewpoint.mass_near(evidence.viewpoint, flipped, 1, np.pi / 2) if symmetry == 1 else 0.0

        by_state = np.zeros((6, POSE))
        by_state[:3, 3:] = np.column_stack([np.eye(3)[:, :2] / scale, -position])
        by_state[3:, :3] = axes.T
        by_state = (crop.camera_from_crop @ by_state.reshape(2, 3, POSE)).reshape(6, POSE)
        inflation = np.repeat(self._model.calibration.inflation, 3)
        spread = np.linalg.inv(fit.information)[:POSE, :POSE] * np.outer(inflation, inflation)
        spread[0, 0] += np.pi**2 * flip_chance if symmetry else _UNSEEN_YAW_VARIANCE
        return Match(
            detection=evidence.detection,
            category=category.name,
            score=confidence(evidence, fit, self._model.calibration.weights),
            camera_from_object=rigid(crop.camera_from_crop @ rotation, crop.camera_from_crop @ position),
            covariance=by_state @ spread @ by_state.T,
            extents=extents,
            wireframe=Wireframe(points, self._edges[fit.category], category.keypoints, fit.owners != UNMATCHED),
            symmetry=symmetry,
            flip_chance=flip_chance,
            silhouette=evidence.silhouette,
        )

    def _shape(self, evidence: Evidence, fit: Fit, rotation: Array, position: Array) -> tuple[Array, Array]:
        """Keypoints and extents. Each leaves the principal components' span as far as its evidence warrants."""
        model, trust = self._model.wireframes[fit.category], self._trust
        points, extents = model.deformed(fit.state[POSE:])
        variance = model.residual**2
        extents += (evidence.extents - extents) * variance[-1] / (variance[-1] + trust.extent_spread**2)
        extents = np.maximum(extents, np.minimum(evidence.extents / 2, model.mean[-1]))

        seen = np.flatnonzero(fit.owners != UNMATCHED)
        in_crop = points[seen] @ rotation.T + position
        per_unit = in_crop[:, 2:] / evidence.silhouette.crop.focal
        gain = variance[seen, None] / (variance[seen, None] + (trust.peak_spread * per_unit) ** 2)
        points[seen] += gain * (evidence.peaks[fit.owners[seen], :2] * per_unit - in_crop[:, :2]) @ rotation[:2]
        extents /= np.linalg.norm(extents)
        return points.clip(-extents / 2, extents / 2), extents


def _surprise(chance: Array) -> Array:
    return np.asarray(-np.log(chance + 1e-9))
