"""Laws that remixed shapes obey."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial import KDTree
from test_generators import distances_to_surface, extent

from tp2m_ros.geometry.rotations import about_axis
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.halves import halved
from tp2m_ros.synthetic.remixes import remixed_shapes
from tp2m_ros.synthetic.shape import Material, Shape, Symmetry

WOOD = Material((0.5, 0.3, 0.1))
RIM = np.array([[1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1]])


@cache
def originals(category):
    return [replace(generate(category, seed), name=str(seed)) for seed in range(8)]


def table(name, half, inset, symmetry=Symmetry.HALF_TURN):
    """Its top fills 0.7 to 0.75 m."""
    builder, foot = Builder(), np.subtract(half, inset)
    builder.box((0, 0, 0.725), (*np.multiply(half, 2), 0.05), WOOD)
    with builder.mirrored(0), builder.mirrored(1):
        builder.box((*foot, 0.35), (0.04, 0.04, 0.7), WOOD)
    keypoints = np.vstack([np.insert(RIM * half, 2, 0.75, axis=1), np.insert(RIM[::2] * foot, 2, 0, axis=1)])
    return Shape("table", builder.solid(), keypoints, symmetry, name=name)


def area(solid):
    a, b, c = solid.vertices[solid.faces].astype(float).swapaxes(0, 1)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def test_the_seed_decides_the_remixes_and_clutter_has_none():
    shapes = [generate("clutter", 0), *originals("chair")]
    first, again, other = (remixed_shapes(shapes, 20, seed) for seed in (0, 0, 1))
    assert [shape.category for shape in first] == ["chair"] * 20
    assert all(shape.name for shape in first)
    for a, b, c in zip(first, again, other, strict=True):
        np.testing.assert_array_equal(a.solid.vertices, b.solid.vertices)
        assert not np.array_equal(a.keypoints, c.keypoints)
    assert remixed_shapes(shapes[:1], 20, 0) == []


@pytest.mark.parametrize("category", ["chair", "table", "lamp", "sofa", "bench", "cabinet", "car"])
def test_keypoints_stay_as_near_the_surface_as_they_were(category):
    def gaps(shapes):
        return [distances_to_surface(s.solid, s.keypoints) / np.linalg.norm(extent(s.solid)) for s in shapes]

    before, after = gaps(originals(category)), gaps(remixed_shapes(originals(category), 16, 0))
    assert (np.max(after, axis=0) < 1.5 * np.max(before, axis=0) + 0.02).all()


@pytest.mark.parametrize(("symmetry", "width"), [(Symmetry.HALF_TURN, 0.8), (Symmetry.QUARTER_TURN, 0.4)])
def test_symmetry_is_kept(symmetry, width):
    tables = [table("a", (0.4, width), 0.03, symmetry), table("b", (0.5, width * 1.25), 0.1, symmetry)]
    for shape in remixed_shapes(tables, 12, 0):
        corners = shape.solid.vertices[np.abs(shape.solid.vertices[:, 2] - shape.keypoints[0, 2]) < 1e-5]
        for transform in (np.diag([1, -1, 1]), about_axis(2, 2 * np.pi / symmetry)):
            for points in (corners, shape.keypoints):
                assert KDTree(points).query(points @ transform.T)[0].max() < 1e-4


def test_cutting_loses_no_surface():
    for shape in originals("chair"):
        halves = halved(shape)
        assert area(halves.whole().solid) == pytest.approx(area(shape.solid), rel=1e-4)
        assert halves.base.vertices[:, 2].max() <= halves.waist_z + 1e-6 <= halves.top.vertices[:, 2].min() + 2e-6


def test_a_borrowed_base_stands_where_the_old_one_did():
    small, large = halved(table("small", (0.4, 0.6), 0.03)), halved(table("large", (0.5, 0.9), 0.1))
    assert 0.68 < small.waist_z < 0.7
    crossed = small.standing_on(large)
    assert crossed.name == "small on large"
    np.testing.assert_allclose(crossed.keypoints, small.shape.keypoints, atol=0.01)
    assert small.standing_on(halved(table("huge", (0.5, 2.0), 0.1))) is None


def test_wheels_stay_round():
    for car, remix in zip(originals("car"), remixed_shapes(originals("car"), 8, 0), strict=True):
        hub = car.keypoints[8]
        wheel = np.linalg.norm(car.solid.vertices - hub, axis=1) < 0.9 * hub[2]
        before, after = (np.ptp(shape.solid.vertices[wheel], axis=0)[::2] for shape in (car, remix))
        np.testing.assert_allclose(after, before, rtol=0.01)
        assert not np.allclose(extent(remix.solid), extent(car.solid), rtol=0.005)
