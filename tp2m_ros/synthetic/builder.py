"""Assembles a solid from simple parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from transforms3d.euler import euler2mat

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.mesh import grid_quads
from tp2m_ros.synthetic.shape import Material, Solid

_CUBE_CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_CUBE_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


class _Part(NamedTuple):
    vertices: Array
    faces: Array
    material: Material


def _triangles(quads: Array) -> Array:
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def circle(sides: int, squareness: float = 2.0) -> Array:
    """(sides, 2) points on the unit superellipse: 2 is a circle, 10 nearly a square."""
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.asarray(np.sign(points) * np.abs(points) ** (2 / squareness))


class Builder:
    """Collects parts; `solid()` joins them. Parts may overlap."""

    def __init__(self) -> None:
        self._parts: list[_Part] = []

    def add(self, vertices: ArrayLike, faces: ArrayLike, material: Material) -> None:
        """Any triangles."""
        self._parts.append(_Part(np.asarray(vertices, float), np.asarray(faces), material))

    def quads(self, points: ArrayLike, material: Material, corners: Array | None = None) -> None:
        """Quadrilaterals with (N, 4) `corners` among the (..., 3) points, or else one for each four points."""
        vertices = np.reshape(points, (-1, 3))
        if corners is None:
            corners = np.arange(len(vertices)).reshape(-1, 4)
        self.add(vertices, corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), material)

    def include(self, solid: Solid) -> None:
        """A finished solid, with its own materials."""
        for index, material in enumerate(solid.materials):
            used, faces = np.unique(solid.faces[solid.face_materials == index], return_inverse=True)
            self.add(solid.vertices[used], faces.reshape(-1, 3), material)

    @contextmanager
    def placed(self, at: ArrayLike = (0, 0, 0), rpy: tuple[float, float, float] = (0, 0, 0)) -> Iterator[None]:
        """Parts added inside are turned by roll, pitch and yaw (radians), then moved to `at`."""
        first = len(self._parts)
        yield
        rotation = euler2mat(*rpy)
        self._parts[first:] = [part._replace(vertices=part.vertices @ rotation.T + at) for part in self._parts[first:]]

    @contextmanager
    def mirrored(self, axis: int = 1) -> Iterator[None]:
        """Parts added inside also appear on the other side of `axis` = 0."""
        first = len(self._parts)
        yield
        flip = np.where(np.arange(3) == axis, -1.0, 1.0)
        self._parts += [part._replace(vertices=part.vertices * flip) for part in self._parts[first:]]

    def box(self, centre: ArrayLike, size: ArrayLike, material: Material) -> None:
        corners = (_CUBE_CORNERS * size + centre)[_CUBE_SIDES].reshape(-1, 3)
        self.add(corners, _triangles(np.arange(24).reshape(6, 4)), material)

    def polygon(self, outline: ArrayLike, material: Material) -> None:
        """A sheet within (N, 3) points, all of which can be seen from their mean."""
        points = np.asarray(outline, float)
        index = np.arange(len(points))
        fan = np.stack([index, np.roll(index, -1), np.full_like(index, len(points))], axis=1)
        self.add(np.vstack([points, points.mean(axis=0)]), fan, material)

    def sheet(self, grid: ArrayLike, material: Material, closed: bool = False) -> None:
        """A surface through (rows, columns, 3) points; `closed` joins the last column to the first."""
        points = np.asarray(grid, float)
        index = np.arange(points[..., 0].size).reshape(points.shape[:2])
        if closed:
            index = np.hstack([index, index[:, :1]])
        self.add(points.reshape(-1, 3), _triangles(grid_quads(index)), material)

    def loft(self, rings: ArrayLike, material: Material) -> None:
        """A capped skin through (rings, points, 3) cross-sections. Two rings make a prism."""
        sections = np.asarray(rings, float)
        self.sheet(sections, material, closed=True)
        self.polygon(sections[0], material)
        self.polygon(sections[-1], material)

    def lathe(self, profile: ArrayLike, material: Material, sides: int = 16, squareness: float = 2.0) -> None:
        """(radius, z) points turned about the z axis, open where the radius does not reach 0."""
        radius, height = np.asarray(profile, float).T
        around = radius[:, None, None] * circle(sides, squareness)
        self.sheet(np.dstack([around, np.repeat(height[:, None], sides, axis=1)]), material, closed=True)

    def blob(self, centre: ArrayLike, size: ArrayLike, material: Material, squareness: float = 2.0) -> None:
        """An ellipsoid, or a cushion or rounded box as `squareness` grows to about 10."""
        meridian = circle(16, squareness)[np.arange(-4, 5)]
        around = meridian[:, :1, None] * circle(16, squareness)
        unit = np.dstack([around, np.repeat(meridian[:, 1:], 16, axis=1)])
        self.sheet(unit * size / 2 + centre, material, closed=True)

    def tube(self, path: ArrayLike, radius: ArrayLike, material: Material, sides: int = 8) -> None:
        """A capped rod along (N, 3) points, with one radius or N. Four sides make a square bar."""
        points = np.asarray(path, float)
        tangents = np.gradient(points, axis=0)
        tangents /= np.linalg.norm(tangents, axis=1, keepdims=True) + 1e-12
        across = np.cross(tangents, np.eye(3)[np.abs(tangents).max(axis=0).argmin()])
        across /= np.linalg.norm(across, axis=1, keepdims=True) + 1e-12
        angles = (np.arange(sides)[:, None] + 0.5) * 2 * np.pi / sides
        spokes = np.cos(angles) * across[:, None] + np.sin(angles) * np.cross(tangents, across)[:, None]
        self.loft(points[:, None] + np.reshape(radius, (-1, 1, 1)) * spokes, material)

    def solid(self) -> Solid:
        vertices, faces, materials = zip(*self._parts, strict=True)
        numbers = {material: number for number, material in enumerate(dict.fromkeys(materials))}
        starts = np.cumsum([0, *map(len, vertices[:-1])])
        return Solid(
            vertices=np.concatenate(vertices).astype(np.float32),
            faces=np.concatenate([each + start for each, start in zip(faces, starts, strict=True)]).astype(np.int32),
            face_materials=np.repeat([numbers[each] for each in materials], list(map(len, faces))).astype(np.int32),
            materials=tuple(numbers),
        )
