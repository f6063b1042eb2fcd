"""The tracker's compiled loops, against numpy and SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from simulated_world import CAMERA, SimulatedStages, orbit, thing, true_match

from tp2m_ros.compiled import load_kernels
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import cell_centres
from tp2m_ros.perception import track_kalman as kalman
from tp2m_ros.perception.algebra import chi_squared, from_rotation_vector, swing, turn_between
from tp2m_ros.perception.boxes import iou
from tp2m_ros.perception.track import Tracker
from tp2m_ros.perception.track_association import without_repeats
from tp2m_ros.perception.track_boxes import outline_boxes

FISHEYE = Camera.from_matrix(CAMERA.matrix, 640, 480, [0.05, 0.01, 0, 0], "equidistant")


@pytest.fixture(autouse=True)
def kernels():
    load_kernels()


def random_covariance(rng, size):
    root = rng.normal(size=(size, 2 * size))
    return root @ root.T


@pytest.mark.parametrize("angle", [0, 1e-12, 1e-5, 1, np.pi - 1e-5, np.pi])
def test_rotation_vectors_agree_with_scipy_up_to_a_half_turn(angle):
    for start in Rotation.random(20, random_state=0).as_matrix():
        turn = Rotation.from_rotvec(angle * start[0]).as_matrix()
        np.testing.assert_allclose(from_rotation_vector(angle * start[0]), turn, atol=1e-9)
        found = turn_between(start, turn @ start)
        np.testing.assert_allclose(Rotation.from_rotvec(found).as_matrix(), turn, atol=1e-8)


def test_a_swing_joins_two_directions_about_their_normal():
    start, end = np.random.default_rng(0).normal(size=(2, 3))
    np.testing.assert_allclose(swing(start, end) @ start / np.linalg.norm(start), end / np.linalg.norm(end))
    np.testing.assert_allclose(swing(start, end) @ np.cross(start, end), np.cross(start, end))


@pytest.mark.parametrize("rows", [1, 6])
def test_a_correction_is_the_textbooks(rows):
    rng = np.random.default_rng(0)
    state, covariance = rng.normal(size=kalman.SIZE), random_covariance(rng, kalman.SIZE)
    observation, residual = rng.normal(size=(rows, kalman.SIZE)), rng.normal(size=rows)
    noise = random_covariance(rng, rows)
    gain = covariance @ observation.T @ np.linalg.inv(observation @ covariance @ observation.T + noise)
    new_state, new_covariance = kalman.corrected(state, covariance, observation, residual, noise, False)
    np.testing.assert_allclose(new_state, state + gain @ residual)
    np.testing.assert_allclose(new_covariance, covariance - gain @ observation @ covariance, atol=1e-9)
    assert chi_squared(residual, noise) == pytest.approx(residual @ np.linalg.solve(noise, residual))


@pytest.mark.parametrize("camera", [CAMERA, FISHEYE])
def test_an_outline_leaves_out_specks_as_a_quantile_of_all_its_cells_does(camera):
    silhouette = true_match(thing("chair", 0, 1, yaw=0.4), orbit(0)).silhouette
    silhouette.visible[0, 0] = silhouette.visible[-1, -1] = 1
    pixels = camera.project(silhouette.crop.rays(cell_centres(64)[silhouette.visible > 0.5]))
    empty, box = outline_boxes(camera, [replace(silhouette, visible=0 * silhouette.visible), silhouette])
    assert empty is None
    assert box == pytest.approx(np.quantile(pixels, [0.002, 0.998], axis=0).ravel(), abs=0.1)


def test_only_a_view_of_the_same_class_in_the_same_place_is_a_repeat():
    stages = SimulatedStages([thing("chair a", 0, -1), thing("chair b", 0, 1)], noise=0)
    left, right = stages.locate(frame := stages.frame(orbit(0)), stages.detect(frame.rgb))
    assert without_repeats([left, left], [left, right, replace(left, category="sofa"), right]) == [1, 2]


def test_whole_stamps_and_single_precision_poses_are_tracked():
    stages = SimulatedStages([thing("chair", 0, 0)], noise=0)
    tracker = Tracker(stages)
    for stamp in (0, 1, np.float32(2)):
        assert len(tracker.update(stages.frame(orbit(0).astype(np.float32)), stamp)) == 1


def test_boxes_of_half_precision_overlap_as_others_do():
    a, b = np.array([(0, 0, 600, 400), (300, 0, 900, 400)], np.float16)
    assert iou(a, b) == pytest.approx(1 / 3)
