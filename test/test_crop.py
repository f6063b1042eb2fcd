import cv2
import numpy as np
import pytest

from tp2m_ros import Camera
from tp2m_ros.geometry.crop import CROP_SIZE, OUTSIDE_GREY, Crop, box_landmarks, cell_centres, crop_images
from tp2m_ros.geometry.rotations import from_viewpoint, rigid, transformed
from tp2m_ros.geometry.warp import MARGIN, NODE_SPACING, packed, warp
from tp2m_ros.perception.reconstruct import projection

K = [[500, 0, 330], [0, 520, 235], [0, 0, 1]]
CAMERAS = {
    "pinhole": Camera.from_matrix(K, 640, 480),
    "plumb_bob": Camera.from_matrix(K, 640, 480, [-0.25, 0.08, 0.002, -0.001, 0]),
    "equidistant": Camera.from_matrix(K, 640, 480, [0.03, -0.01, 0, 0], "equidistant"),
}


@pytest.mark.parametrize("camera", CAMERAS.values(), ids=CAMERAS)
@pytest.mark.parametrize("box", [(480, 20, 620, 130), (30, 60, 470, 450)])
def test_cropping_then_projecting_equals_projecting_then_cropping(camera, box):
    crop = Crop.from_box(camera, box, 0.125)
    pixel = np.round(box_landmarks(box)[0] + (31, -22))
    dot = np.zeros((480, 640), np.float32)
    dot[int(pixel[1]), int(pixel[0])] = 1
    dot = cv2.GaussianBlur(dot, (0, 0), 3)
    rgb = np.dstack([dot / dot.max() * 255, 0 * dot, 0 * dot]).astype(np.uint8)

    view = crop.image(rgb, camera).astype(float)
    weights = (view[..., 0] - view[..., 1])[..., None]
    found = (weights * cell_centres(CROP_SIZE)).sum(axis=(0, 1)) / weights.sum()
    np.testing.assert_allclose(found, crop.project(camera.rays(pixel)), atol=0.2 * 2 / CROP_SIZE)


@pytest.mark.parametrize("camera", CAMERAS.values(), ids=CAMERAS)
@pytest.mark.parametrize("times", [1, 6])
@pytest.mark.parametrize("box", [(480, 20, 620, 130), (30, 60, 470, 450), (0, 0, 640, 480)])
def test_every_pixel_comes_from_its_own_ray(camera, times, box):
    large = camera.resized(640 * times, 480 * times)
    crop = Crop.from_box(large, np.multiply(box, times), 0.125)
    expected = large.project(crop.rays(cell_centres(CROP_SIZE)))
    step = np.linalg.norm(expected[112, 113] - expected[112, 112])
    inside = ((expected > 2 * step) & (expected < np.array([large.width, large.height]) - 2 * step - 1)).all(axis=2)
    assert inside.mean() > 0.3
    # The three colours are the three phases of a wave, from which a position can be read to a fraction of a pixel.
    phases, per_pixel = np.arange(3) * 2 * np.pi / 3, 2 * np.pi / (16 * step)
    for axis, length in enumerate((large.width, large.height)):
        wave = np.round(128 + 127 * np.cos(per_pixel * np.arange(length)[:, None] - phases)).astype(np.uint8)
        rgb = np.broadcast_to(np.expand_dims(wave, axis), (large.height, large.width, 3))
        found = crop.image(rgb, large)[inside] @ np.exp(1j * phases)
        errors = np.angle(found * np.exp(-1j * per_pixel * expected[inside, axis])) / per_pixel
        assert np.abs(errors).max() < 0.15 * step


@pytest.mark.parametrize("size", [(1, 1), (2, 7), (40, 30)])
def test_the_compiled_warp_is_opencvs_and_stays_within_the_image(size):
    rgb = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    steps, out = np.arange(0, 65, NODE_SPACING, dtype=np.float32), np.empty((64, 64, 3), np.uint8)
    matrix = np.array([[0.75, 0.125, -6], [-0.25, 0.875, 2]])
    nodes = np.tensordot(matrix, [*np.meshgrid(steps, steps), np.ones((9, 9))], 1).astype(np.float32)
    words = packed(rgb, slice(0, None), 1, 77)
    warp(words, nodes + MARGIN, out)
    expected = cv2.warpAffine(rgb, matrix, (64, 64), None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, 0, (77,) * 3)
    assert np.abs(out - expected.astype(int)).max() <= 1 and (out != 77).any()
    for wild in (np.nan, np.inf, -np.inf, 1e30):
        warp(words, np.full_like(nodes, wild), out)
        assert (out == 77).all()


@pytest.mark.parametrize("block", [1, 2, 8])
def test_packing_averages_blocks(block):
    rgb = np.random.default_rng(0).integers(0, 256, (16, 45, 3), np.uint8)[..., ::-1]
    colours = packed(rgb, slice(8, 32), block, 77)[..., None].view(np.uint8)[..., :3]
    means = rgb[:, 8:32].reshape(16 // block, block, -1, block, 3).mean(axis=(1, 3))
    expected = np.pad(means, [(MARGIN, MARGIN + 1)] * 2 + [(0, 0)], constant_values=77)
    np.testing.assert_allclose(colours, expected, atol=np.log2(block) / 2)


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (2, 900), (1283, 961), (3840, 2160)])
def test_an_images_layout_in_memory_changes_no_crop(size):
    (width, height), camera = size, Camera.assumed(*size)
    rgb = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    shares = np.array([(0, 0, 1, 1), (0.6, 0.5, 1, 1), (0, 0, 0.05, 0.05)])
    crops = Crop.from_boxes(camera, shares * [width, height, width, height], 0.125)
    expected = crop_images(crops, rgb, camera)
    assert rgb.flags.writeable and (expected != OUTSIDE_GREY).any()
    for same in (
        rgb[..., ::-1].copy()[..., ::-1],
        rgb[::-1].copy()[::-1],
        np.asfortranarray(rgb),
        np.pad(rgb, [(0, 0), (0, 5), (0, 1)])[:, :width, :3],
        np.frombuffer(rgb.tobytes(), np.uint8).reshape(rgb.shape),
    ):
        np.testing.assert_array_equal(crop_images(crops, same, camera), expected)


@pytest.mark.parametrize("box", [(0, 0, 639, 479), (580, 200, 639, 280), (520, 400, 580, 460), (490, 390, 530, 430)])
def test_a_crop_faces_its_box_where_a_fisheye_sees_behind_itself(box):
    camera = Camera.from_matrix([[160, 0, 319.5], [0, 160, 239.5], [0, 0, 1]], 640, 480, [0] * 4, "equidistant")
    crop = Crop.from_box(camera, box, 0.125)
    assert camera.project(crop.camera_from_crop[:, 2]) == pytest.approx(box_landmarks(box)[0], abs=3)
    assert crop.image(np.zeros((480, 640, 3), np.uint8), camera)[CROP_SIZE // 2, CROP_SIZE // 2].max() == 0


@pytest.mark.parametrize("camera", CAMERAS.values(), ids=CAMERAS)
def test_a_batch_gives_the_crops_that_come_one_at_a_time(camera):
    camera, rng = camera.resized(1283, 961), np.random.default_rng(1)
    rgb = rng.integers(0, 256, (961, 1283, 3), np.uint8)
    rgb.flags.writeable = False
    corners = np.sort(rng.uniform(0, (1283, 961), (12, 2, 2)), axis=1).reshape(-1, 4)
    crops = Crop.from_boxes(camera, [*corners, (0, 0, 30, 30), (1250, 930, 1283, 961)], 0.125)
    crops += [crops[0].padded(padding) for padding in (0.2, 0.3, 0.4)]
    singly = np.array([crop.image(rgb, camera) for crop in crops], int)
    assert np.abs(crop_images(crops, rgb, camera) - singly).max() <= 2


@pytest.mark.parametrize("side", [700, 1100, 1900])
def test_detail_too_fine_for_the_crop_does_not_alias(side):
    stripes = np.zeros((2160, 3840, 3), np.uint8)
    stripes[:, ::2] = 255
    camera = Camera.assumed(3840, 2160)
    view = Crop.from_box(camera, (1900 - side / 2, 1080 - side / 2, 1900 + side / 2, 1080 + side / 2), 0)
    assert view.image(stripes, camera).std() < 10


@pytest.mark.parametrize("padding", [0.0, 0.2, 0.4])
def test_the_border_is_s_times_the_squares_side(padding):
    camera, box = CAMERAS["pinhole"], (230, 185, 430, 285)
    crop = Crop.from_box(camera, box, padding)
    side = 2 * crop.project(camera.rays([430, 235]))[0]
    assert (2 - side) / 2 == pytest.approx(padding * side, abs=1e-9)


@pytest.mark.parametrize("camera", CAMERAS.values(), ids=CAMERAS)
def test_beyond_the_image_is_grey(camera):
    view = Crop.from_box(camera, (0, 0, 100, 100), 0.4).image(np.zeros((480, 640, 3), np.uint8), camera)
    assert (view[0, 0] == OUTSIDE_GREY).all() and (view[112, 112] == 0).all()


def test_the_mesh_networks_projection_is_the_crops():
    crop = Crop.from_box(CAMERAS["pinhole"], (400, 50, 600, 200), 0.3)
    pose = rigid(from_viewpoint(0.7, 0.3, 0.1), [1.0, -0.6, 3.0])
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (20, 3))
    image = transformed(projection(crop, pose), points)
    np.testing.assert_allclose(image[:, :2] / image[:, 2:], crop.project(transformed(pose, points)))
