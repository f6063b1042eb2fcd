import numpy as np
import pytest

from tp2m_ros.errors import InputError
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.landmarks import Labeller
from tp2m_ros.synthetic.shape import Material, Shape, Solid, Symmetry


def step(tread_height, size=(1, 1, 1), at=(0, 0, 0), symmetry=Symmetry.NONE):
    """A block with a backrest; the keypoints are the tread's front corners."""
    builder, grey = Builder(), Material((0.5, 0.5, 0.5))
    for centre, extent in [((0.5, 0.5, tread_height / 2), (1, 1, tread_height)), ((0.1, 0.5, 0.5), (0.2, 1, 1))]:
        builder.box(np.multiply(centre, size) + at, np.multiply(extent, size), grey)
    keypoints = np.array([(1, 0, tread_height), (1, 1, tread_height)]) * size + at
    return Shape("chair", builder.solid(), keypoints, symmetry)


def test_keypoints_follow_a_part_that_moved_within_the_box():
    size = np.array([0.5, 2.0, 1.0])
    target = step(0.55, size, at=(3, -1, 7))
    found = Labeller([step(0.4)])(target.solid)
    assert np.abs((found - target.keypoints) / size).max() < 0.04


def test_a_round_shape_takes_its_keypoints_from_round_examples():
    oblong, rounded = step(0.4), step(0.45, symmetry=Symmetry.ROUND)
    swapped = Shape("chair", rounded.solid, rounded.keypoints[::-1], Symmetry.ROUND)
    labeller = Labeller([oblong, swapped])
    np.testing.assert_allclose(labeller(oblong.solid), oblong.keypoints, atol=0.04)
    np.testing.assert_allclose(labeller(oblong.solid, Symmetry.ROUND), oblong.keypoints[::-1], atol=0.04)


def test_unseen_generated_chairs_get_about_their_true_keypoints():
    labeller = Labeller([generate("chair", seed) for seed in range(40)])
    errors = [
        np.linalg.norm(labeller(chair.solid) - chair.keypoints, axis=1)
        / np.linalg.norm(np.ptp(chair.solid.vertices, 0))
        for chair in (generate("chair", seed) for seed in range(100, 103))
    ]
    assert np.median(errors) < 0.04


def test_unusable_examples_and_meshes_are_refused():
    chair = step(0.4)
    for examples in ([], [chair, Shape("sofa", chair.solid, chair.keypoints)]):
        with pytest.raises(InputError, match="one category"):
            Labeller(examples)
    line = Solid(np.eye(3), np.array([[0, 1, 1]]), np.zeros(1, int), chair.solid.materials)
    with pytest.raises(InputError, match="no surface"):
        Labeller([chair])(line)
