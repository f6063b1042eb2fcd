import cv2
import numpy as np
import pytest
from camera_messages import camera_info

from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera

K = np.array([[520.0, 0, 330], [0, 515, 235], [0, 0, 1]])
LENSES = {
    "pinhole": ("plumb_bob", [0, 0, 0, 0, 0]),
    "four": ("plumb_bob", [-0.28, 0.07, 2e-4, 2e-5]),
    "plumb_bob": ("plumb_bob", [-0.3, 0.1, 0.002, -0.001, 0.01]),
    "rational": ("rational_polynomial", [0.5, -2.6, 7e-4, -3e-4, 1.5, 0.38, -2.4, 1.45]),
    "tilted": (
        "rational_polynomial",
        [-0.2, 0.05, 0.001, 0.002, 0, 0.1, 0, 0, 0.003, -0.001, 0.002, 0.001, 0.02, -0.03],
    ),
    "equidistant": ("equidistant", [-0.03, -0.02, 0.002, 0.001]),
}
each_lens = pytest.mark.parametrize("lens", LENSES)


def camera_with(lens):
    model, distortion = LENSES[lens]
    return Camera.from_matrix(K, 640, 480, distortion, model)


def points_in_view(count=500):
    rng = np.random.default_rng(0)
    return np.column_stack([rng.uniform(-0.5, 0.5, (count, 2)), np.ones(count)]) * rng.uniform(0.2, 30, (count, 1))


@each_lens
def test_projection_equals_opencvs(lens):
    (model, distortion), points, still = LENSES[lens], points_in_view(), np.zeros(3)
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    expected = project(points[:, None], still, still, K, np.array(distortion, float))[0][:, 0]
    np.testing.assert_allclose(camera_with(lens).project(points), expected, atol=1e-6)


@each_lens
def test_rays_undo_projection_all_over_the_image(lens):
    camera = camera_with(lens)
    pixels = np.stack(np.meshgrid(np.linspace(-0.5, 639.5, 33), np.linspace(-0.5, 479.5, 25)), axis=-1)
    rays = camera.rays(pixels)
    np.testing.assert_allclose(np.linalg.norm(rays, axis=-1), 1)
    np.testing.assert_allclose(camera.project(rays), pixels, atol=0.01)


@pytest.mark.parametrize("camera", [*map(camera_with, LENSES), Camera.from_matrix(K, 640, 480, [-0.25, 0, 0, 0, 0])])
def test_whatever_lands_in_the_image_is_really_there(camera):
    directions = np.random.default_rng(1).normal(size=(20_000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    pixels = camera.project(directions)
    inside = ((pixels > 0) & (pixels < [639, 479])).all(axis=1)
    assert np.isfinite(pixels).all()
    assert inside.sum() > 1000
    np.testing.assert_allclose(camera.rays(pixels[inside]), directions[inside], atol=2e-3)


@each_lens
def test_single_points_and_degenerate_ones(lens):
    camera = camera_with(lens)
    np.testing.assert_allclose(camera.project([0, 0, 2]), [330, 235])
    np.testing.assert_allclose(camera.rays([330, 235]), [0, 0, 1], atol=1e-9)
    assert (np.abs(camera.project([[0, 0, 0], [0, 0, -1]])).max(axis=1) > 1e4).all()
    assert camera.project(np.zeros((0, 3))).shape == (0, 2)
    assert np.isfinite(camera.rays([[-1e6, 1e6]])).all()


def test_skew_is_applied_and_undone():
    camera = Camera.from_matrix([[500, 4, 320], [0, 500, 240], [0, 0, 1]], 640, 480)
    np.testing.assert_allclose(camera.project([0, 0.5, 1]), [322, 490])
    np.testing.assert_allclose(camera.rays([322, 490]), np.array([0, 0.5, 1]) / np.sqrt(1.25))


@each_lens
def test_camera_info_gives_an_equal_camera(lens):
    camera = camera_with(lens)
    assert Camera.from_camera_info(camera_info(camera)) == camera
    assert camera.distorted == (lens != "pinhole")


def test_a_spot_is_where_the_cropped_and_binned_camera_says():
    full = camera_with("plumb_bob")
    image = np.zeros((480, 640), np.float32)
    image[200:204, 300:302] = 1
    binned = cv2.resize(image[40:440, 100:500], (200, 100), interpolation=cv2.INTER_AREA)
    camera = Camera.from_camera_info(camera_info(full, binning=(2, 4), roi=(100, 40, 400, 400)))
    assert (camera.height, camera.width) == binned.shape
    np.testing.assert_allclose(camera.project(full.rays([300.5, 201.5])), np.argwhere(binned == 1)[0][::-1], atol=1e-3)


def test_a_rectified_image_uses_p_and_no_distortion():
    message = camera_info(camera_with("plumb_bob"), p=[400, 0, 310, -48, 0, 400, 250, 0, 0, 0, 1, 0])
    assert Camera.from_camera_info(message, rectified=True) == Camera(400, 400, 310, 250, 640, 480)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"k": np.zeros(9)}, "not calibrated"),
        ({"k": np.full(9, np.nan)}, "finite"),
        ({"k": K.T.ravel()}, "centred at"),
        ({"k": K.ravel() * [-1, 1, 1, 1, 1, 1, 1, 1, 1]}, "positive"),
        ({"k": [1, 0, 320, 0, 1, 240, 0, 0, 1]}, "focal length"),
        ({"d": [np.nan] * 5}, "finite"),
        ({"d": [0.1, 0.1]}, "not 2"),
        ({"d": [-0.9, 0, 0, 0, 0]}, "folds back"),
        ({"distortion_model": "double_sphere"}, "double_sphere"),
        ({"distortion_model": "equidistant", "d": [0.1] * 5}, "not 5"),
        ({"width": 0, "height": 0}, "no pixels"),
        ({"width": 1280, "height": 960}, "about 660 x 470"),
        ({"width": 400, "height": 300}, "about 660 x 470"),
        ({"roi": (600, 0, 100, 100)}, "region of interest"),
        ({"binning": (1000, 1)}, "no pixels"),
    ],
)
def test_bad_camera_info_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        Camera.from_camera_info(camera_info(camera_with("pinhole"), **fields))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"p": np.zeros(12)}, "projection"), ({"roi": (8, 8, 64, 64), "do_rectify": True}, "raw image")],
)
def test_a_rectified_image_of_unknown_geometry_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Camera.from_camera_info(camera_info(camera_with("plumb_bob"), **fields), rectified=True)


@pytest.mark.parametrize(
    ("matrix", "size", "cause"),
    [
        (K.T, (640, 480), "must read"),
        (K[:2], (640, 480), "3 x 3"),
        ("K", (640, 480), "numbers"),
        (K, (20_000, 9), "limit"),
    ],
)
def test_a_bad_matrix_or_size_is_refused(matrix, size, cause):
    with pytest.raises(InputError, match=cause):
        Camera.from_matrix(matrix, *size)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.zeros((240, 320, 3), np.uint8), "320 x 240 but the calibration is for 640 x 480"),
        (np.zeros((480, 640), np.uint8), "uint8, not"),
        (np.zeros((480, 640, 3), np.float32), "float32"),
        (np.broadcast_to(np.uint8(0), (9000, 9000, 3)), "limit"),
        (None, "numpy array"),
    ],
)
def test_an_image_that_does_not_fit_is_refused(image, cause):
    with pytest.raises(InputError, match=cause):
        camera_with("pinhole").check_image(image)


def test_the_assumed_camera():
    assert Camera.assumed(400, 600) == Camera(900, 900, 199.5, 299.5, 400, 600)
