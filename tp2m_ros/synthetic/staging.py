"""Random scenes: one subject, its surroundings and a camera.

The world is the subject's canonical frame, so its box is centred on the origin with a diagonal of 1.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.synthetic.bank import ABSENT, ShapeBank
from tp2m_ros.synthetic.habitats import CLUTTER, habitat
from tp2m_ros.synthetic.shape import Symmetry

SUBJECT, LOAD, PARTNER, PARTNER_LOAD, TWIN = range(5)
OCCLUDERS = slice(5, 7)
SLOTS = 12
WALLS = 2
_STRETCH = 0.11
_ARTIST_WEIGHT = 2
_MOST_FROM_ARTISTS = 0.38


@dataclass(frozen=True)
class Stage:
    """A batch of B scenes."""

    solids: Array
    """(B, SLOTS) solids of the bank, or ABSENT."""
    world_from_solid: Array
    """(B, SLOTS, 3, 4)."""
    camera_from_world: Array
    """(B, 3, 3) for a camera that looks at the origin."""
    eye: Array
    """(B, 3) the camera's position."""
    planes: Array
    """(B, 1 + WALLS, 5): the floor, then the walls, as normal, offset along it, and the height where it ends."""
    outdoors: Array
    """(B,) bool."""
    extents: Array
    """(B, 3) of the subject."""
    keypoints: Array
    """(B, K, 3) of the subject, padded with NaN."""


class Stagehand:
    """Draws subjects from a bank and arranges scenes around them."""

    def __init__(self, bank: ShapeBank, rng: np.random.Generator) -> None:
        self._bank, self._rng = bank, rng
        names = (*bank.categories, CLUTTER)
        self._habitats = [habitat(name) for name in names]
        self._faces = np.array([names.index(h.faces) if h.faces in names else ABSENT for h in self._habitats])
        self._members = [np.flatnonzero(bank.category == index) for index in range(len(names))]
        self._weights = np.zeros(len(bank.category))
        for name, members, place in zip(names, self._members, self._habitats, strict=True):
            artists = bank.by_artist[members]
            generated = max(1, (~artists).sum())
            most = _MOST_FROM_ARTISTS / (1 - _MOST_FROM_ARTISTS) * generated / max(1, artists.sum())
            # Indoor clutter comes only from artists.
            weights = np.where(artists, most if name == CLUTTER else min(_ARTIST_WEIGHT, most), 1.0)
            self._weights[members] = place.share * weights / weights.sum()
        self._clutter = bank.category == len(bank.categories)

    def subjects(self, count: int, clutter: bool) -> Array:
        return self._draw(self._weights * (clutter | ~self._clutter), count)

    def stage(self, subjects: Array, crowded: float = 1.0, varied: bool = True) -> Stage:
        """In a `crowded` share of scenes things may stand on and before the subject; `varied` stretches it."""
        rng, bank, count = self._rng, self._bank, len(subjects)
        stretch, spin = self._variation(subjects) if varied else (np.ones((count, 3)), np.zeros(count))
        extents = bank.extents[subjects] * np.abs(stretch)
        outdoors = self._chance("outdoors", subjects)
        grounded = self._chance("grounded", subjects)
        floor = -extents[:, 2] / 2 - np.where(grounded, 0, rng.uniform(2, 30, count))
        viewpoints, distance = self._viewpoints(subjects, floor)
        rotations = np.stack([from_viewpoint(*viewpoint) for viewpoint in viewpoints])
        eye = -distance[:, None] * rotations[:, 2]

        solids, position, yaw, scale = self._neighbours(subjects, extents, outdoors, viewpoints[:, 0], distance)
        solids[:, SUBJECT] = subjects
        solids[:, LOAD] = np.where(self._chance("loaded", subjects), bank.load[subjects], ABSENT)
        solids[~grounded, PARTNER:] = ABSENT
        solids[rng.random(count) >= crowded, LOAD : OCCLUDERS.stop] = ABSENT
        yaw[:, SUBJECT] = spin
        turns = Rotation.from_rotvec(yaw.reshape(-1, 1) * (0, 0, 1)).as_matrix().reshape(count, SLOTS, 3, 3)
        heights = floor[:, None] + scale * bank.extents[np.minimum(solids, len(bank.extents) - 1), 2] / 2
        transforms = np.concatenate([turns * scale[..., None, None], np.dstack([position, heights])[..., None]], axis=3)
        transforms[:, SUBJECT] = np.dstack([stretch[..., None] * turns[:, SUBJECT], np.zeros((count, 3))])
        transforms[:, LOAD], transforms[:, PARTNER_LOAD] = transforms[:, SUBJECT], transforms[:, PARTNER]
        planes = self._planes(extents, floor, eye, outdoors)
        return Stage(
            solids, transforms, rotations, eye, planes, outdoors, extents, bank.keypoints[subjects] * stretch[:, None]
        )

    def _draw(self, weights: Array, size: int | tuple[int, int]) -> Array:
        cumulative = np.cumsum(weights)
        return np.asarray(np.searchsorted(cumulative, self._rng.random(size) * cumulative[-1], side="right"))

    def _habit(self, field: str, shapes: Array) -> Array:
        return np.asarray(np.array([getattr(place, field) for place in self._habitats])[self._bank.category[shapes]])

    def _chance(self, field: str, shapes: Array) -> Array:
        return np.asarray(self._rng.random(len(shapes)) < self._habit(field, shapes))

    def _variation(self, subjects: Array) -> tuple[Array, Array]:
        """A stretch that keeps the symmetry and the diagonal, and a spin for round shapes."""
        rng, symmetry = self._rng, self._bank.symmetry[subjects]
        stretch = np.exp(rng.normal(0, _STRETCH, (len(subjects), 3)))
        square = np.isin(symmetry, [Symmetry.ROUND, Symmetry.QUARTER_TURN])
        stretch[square, 1] = stretch[square, 0]
        stretch /= np.linalg.norm(self._bank.extents[subjects] * stretch, axis=1, keepdims=True)
        stretch[:, 1] *= rng.choice([-1, 1], len(subjects))
        return stretch, rng.uniform(-np.pi, np.pi, len(subjects)) * (symmetry == Symmetry.ROUND)

    def _viewpoints(self, subjects: Array, floor: Array) -> tuple[Array, Array]:
        rng, count = self._rng, len(subjects)
        distance = np.exp(rng.uniform(*np.log(self._habit("distance", subjects)).T))
        azimuth = np.where(
            self._chance("frontal", subjects), rng.normal(0, 0.75, count), rng.uniform(-np.pi, np.pi, count)
        )
        # A round shape has no front of its own: its x axis points at the camera.
        azimuth[self._bank.symmetry[subjects] == Symmetry.ROUND] = 0
        mean, spread = np.radians(self._habit("elevation_deg", subjects)).T
        elevation = np.where(rng.random(count) < 0.07, rng.uniform(0, 1.2, count), rng.normal(mean, spread))
        lowest = np.arcsin(np.clip(0.7 * floor / distance, -0.65, 0))
        elevation = np.minimum(lowest + np.abs(elevation - lowest), 1.3)
        roll = rng.normal(0, np.where(rng.random(count) < 0.08, 0.35, np.radians(self._habit("roll_deg", subjects))))
        return np.stack([azimuth, elevation, roll.clip(-0.95, 0.95)], axis=1), distance

    def _neighbours(
        self, subjects: Array, extents: Array, outdoors: Array, azimuth: Array, distance: Array
    ) -> tuple[Array, Array, Array, Array]:
        """Solid, (x, y), yaw and scale for every slot."""
        rng, bank, count = self._rng, self._bank, len(subjects)
        shape = (count, SLOTS)
        outside = self._habit("outdoors", np.arange(len(bank.category)))
        weights = self._weights * np.where(self._clutter, 10, 1)
        solids = np.where(
            outdoors[:, None], self._draw(weights * outside, shape), self._draw(weights * (1 - outside), shape)
        )
        faces = self._faces[bank.category[subjects]]
        for i, (own, faced) in enumerate(zip(bank.category[subjects], faces, strict=True)):
            solids[i, TWIN] = subjects[i] if rng.random() < 0.4 else rng.choice(self._members[own])
            if faced != ABSENT and len(self._members[faced]):
                solids[i, PARTNER] = rng.choice(self._members[faced])
            else:
                faces[i] = ABSENT
        scale = bank.diagonal_m[solids] / bank.diagonal_m[subjects, None]
        scale = np.clip(scale, rng.uniform(0.15, 0.5, shape), rng.uniform(1.8, 3, shape))
        scale[:, OCCLUDERS] = np.minimum(scale[:, OCCLUDERS], 1.5)
        half = bank.extents[solids, :2] * scale[..., None] / 2

        bearing = azimuth[:, None] + np.pi + rng.normal(0, 0.75, shape)
        bearing[:, OCCLUDERS] = azimuth[:, None] + rng.normal(0, 0.6, (count, 2))
        direction = np.stack([np.cos(bearing), np.sin(bearing)], axis=-1)
        touching = (extents[:, None, :2] / 2 / np.maximum(np.abs(direction), 1e-6)).min(axis=-1) + half.max(axis=-1)
        gap = rng.exponential(0.7, shape)
        gap[:, OCCLUDERS] *= 0.15
        position = direction * (touching + gap)[..., None]
        yaw = np.where(
            rng.random(shape) < 0.5, rng.uniform(-np.pi, np.pi, shape), rng.integers(4, size=shape) * np.pi / 2
        )

        # Its like stands in a row with it, and what it faces may overlap it, as a table does a chair's seat.
        axis = (rng.random(count) < 0.75).astype(int)
        apart = (extents[:, :2] / 2 + half[:, TWIN]) * rng.uniform(1.05, 1.6, (count, 1))
        position[:, TWIN] = np.eye(2)[axis] * apart * rng.choice([-1, 1], (count, 1)) + rng.normal(0, 0.03, (count, 2))
        yaw[:, TWIN] = rng.normal(0, 0.1, count) + np.pi * (rng.random(count) < 0.25)
        position[:, PARTNER, 0] = half[:, PARTNER, 0] + extents[:, 0] * rng.uniform(-0.3, 0.8, count)
        position[:, PARTNER, 1] = half[:, PARTNER, 1] * rng.uniform(-0.7, 0.7, count)
        yaw[:, PARTNER] = rng.normal(0, 0.15, count)

        chance = np.full(shape, 0.75)
        chance[:, PARTNER], chance[:, TWIN], chance[:, OCCLUDERS] = 0.45 * (faces != ABSENT), 0.33, 0.22
        solids[(rng.random(shape) > chance) | (self._too_near(position, half, azimuth, distance))] = ABSENT
        laid = (solids[:, PARTNER] != ABSENT) & (rng.random(count) < 0.5)
        solids[:, PARTNER_LOAD] = np.where(laid, bank.load[solids[:, PARTNER]], ABSENT)
        return solids, position, yaw, scale

    @staticmethod
    def _too_near(position: Array, half: Array, azimuth: Array, distance: Array) -> Array:
        camera = distance[:, None] * np.stack([np.cos(azimuth), np.sin(azimuth)], axis=1)
        return np.asarray(np.linalg.norm(position - camera[:, None], axis=-1) < half.max(axis=-1) + 0.1)

    def _planes(self, extents: Array, floor: Array, eye: Array, outdoors: Array) -> Array:
        rng, count = self._rng, len(floor)
        # The walls stand on the two sides away from the camera, usually square to the subject.
        twist = np.where(rng.random(count) < 0.5, 0, rng.uniform(-np.pi, np.pi, count))
        heading = twist[:, None] + (0, np.pi / 2)
        normals = np.stack([np.cos(heading), np.sin(heading), np.zeros_like(heading)], axis=-1)
        normals *= np.where((normals * eye[:, None]).sum(axis=-1, keepdims=True) < 0, -1, 1)
        gap = rng.exponential(np.where(outdoors, 4.0, 0.8)[:, None], (count, WALLS))
        offset = -((np.abs(normals) * extents[:, None]).sum(axis=-1) / 2 + gap + 0.01)
        height = np.where(outdoors[:, None], rng.exponential(0.2, (count, WALLS)) * (1 + gap), 1e3)
        walls = np.dstack([normals, offset, floor[:, None] + height])
        ground = np.stack([np.zeros(count), np.zeros(count), np.ones(count), floor, floor + 1], axis=1)
        return np.concatenate([ground[:, None], walls], axis=1)
