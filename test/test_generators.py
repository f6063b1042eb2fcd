"""Laws that every generated shape obeys."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial import KDTree

from tp2m_ros.categories import shipped_categories
from tp2m_ros.errors import InputError
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.generators.parts import person
from tp2m_ros.synthetic.shape import Symmetry

CATEGORIES = shipped_categories()
SEEDS = range(40)
MAX_FACES, MAX_CLUTTER_FACES, MAX_PERSON_FACES = 9000, 2500, 1500
# PASCAL3D+ names these as seen from behind.
NAMED_FROM_BEHIND = {"car": ("rearwindow", "back_trunk"), "train": ("tail_",)}
# The middle of a lampshade's open top.
IN_THE_AIR = {"shade_top"}

every_category = pytest.mark.parametrize("name", CATEGORIES)
every_generator = pytest.mark.parametrize("name", [*CATEGORIES, "clutter"])


@cache
def shapes(name):
    return [generate(name, seed) for seed in SEEDS]


def extent(solid):
    return np.ptp(solid.vertices, axis=0)


def distances_to_surface(solid, points):
    """Slightly too large, since the surface is sampled."""
    rng = np.random.default_rng(0)
    corners = solid.vertices[solid.faces].astype(float)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    chosen = corners[rng.choice(len(areas), 5000, p=areas / areas.sum())]
    samples = np.einsum("nc,ncd->nd", rng.dirichlet(np.ones(3), len(chosen)), chosen)
    return KDTree(np.vstack([samples, solid.vertices])).query(points)[0]


@every_generator
def test_the_seed_decides_the_shape(name):
    for seed in range(4):
        first, again, other = shapes(name)[seed], generate(name, seed), shapes(name)[seed + 1]
        np.testing.assert_array_equal(again.solid.vertices, first.solid.vertices)
        np.testing.assert_array_equal(again.keypoints, first.keypoints)
        assert again.solid.materials == first.solid.materials
        assert not np.array_equal(other.solid.vertices, first.solid.vertices)


@every_generator
def test_solids_are_well_formed_and_within_budget(name):
    for shape in shapes(name):
        assert len(shape.solid.faces) <= (MAX_CLUTTER_FACES if name == "clutter" else MAX_FACES)
        for solid in filter(None, [shape.solid, shape.load]):
            assert np.isfinite(solid.vertices).all()
            assert 0 <= solid.faces.min() <= solid.faces.max() < len(solid.vertices)
            assert solid.face_materials.shape == (len(solid.faces),)
            assert solid.face_materials.max() < len(solid.materials)
            shares = np.array([[*m.rgb, m.gloss, m.recolour, m.texture, m.glow] for m in solid.materials])
            assert 0 <= shares.min() <= shares.max() <= 1


@pytest.mark.parametrize("name", ["pallet", "parts", "car.design"])
def test_a_category_without_a_generator_is_named(name):
    with pytest.raises(InputError, match=name):
        generate(name, 0)


def test_clutter_has_no_category_or_keypoints():
    assert {(shape.category, shape.keypoints.shape) for shape in shapes("clutter")} == {(None, (0, 3))}


@every_category
def test_a_shape_has_its_categorys_keypoints(name):
    expected = (name, (len(CATEGORIES[name].keypoints), 3))
    assert {(shape.category, shape.keypoints.shape) for shape in shapes(name)} == {expected}


@every_category
def test_keypoints_lie_near_the_surface(name):
    """A few lie in the air by design, such as the one between twin fins."""
    gaps = [distances_to_surface(s.solid, s.keypoints) / np.linalg.norm(extent(s.solid)) for s in shapes(name)]
    on_surface = [keypoint not in IN_THE_AIR for keypoint in CATEGORIES[name].keypoints]
    assert np.median(gaps, axis=0)[on_surface].max() < 0.04
    assert np.max(gaps) < 0.2


@every_category
def test_left_keypoints_are_on_the_left_of_a_viewer_facing_them(name):
    names = CATEGORIES[name].keypoints
    y = np.array([shape.keypoints[:, 1] for shape in shapes(name)])
    lefts = [keypoint for keypoint in names if "left" in keypoint]
    assert lefts
    for left in lefts:
        towards_right = -1 if any(part in left for part in NAMED_FROM_BEHIND.get(name, ())) else 1
        across = y[:, names.index(left.replace("left", "right"))] - y[:, names.index(left)]
        assert (across * towards_right > 0).all(), left


@every_category
def test_the_typical_size_agrees_with_the_prior(name):
    typical = np.median([extent(shape.solid) for shape in shapes(name)], axis=0)
    deviations = np.log(typical / CATEGORIES[name].size_m) / CATEGORIES[name].size_spread
    assert np.abs(deviations).max() < 2, typical


def test_a_reversible_train_has_the_same_corners_at_both_ends():
    reversible = [shape for shape in shapes("train") if shape.symmetry == Symmetry.HALF_TURN]
    assert reversible
    for shape in reversible:
        corners = shape.keypoints[1:] - shape.keypoints[1:].mean(axis=0) * [1, 1, 0]
        assert KDTree(corners).query(corners * [-1, -1, 1])[0].max() < 1e-3


@pytest.mark.parametrize("seed", range(10))
def test_people_reach_what_they_rest_on(seed):
    rng = np.random.default_rng(seed)
    hands, feet = [[0.65, 0.25, 1.0], [0.65, -0.25, 1.0]], [[0.3, 0.12, 0.25], [0.15, -0.12, 0.45]]
    rider = person.rider(rng, (0, 0, 0.9), hands, feet, helmet=seed % 2 == 0)
    sitter, walker = person.seated(rng, (1, 2, 0.75), floor_z=0.3), person.standing(rng)
    assert distances_to_surface(rider, hands + feet).max() < 0.07
    assert sitter.vertices[:, 2].min() == pytest.approx(0.3, abs=0.03)
    assert walker.vertices[:, 2].min() == pytest.approx(0.0, abs=0.03)
    assert max(len(figure.faces) for figure in (rider, sitter, walker)) < MAX_PERSON_FACES
