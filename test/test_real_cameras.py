"""One real scene, as many cameras would send it, through the shipped networks."""

import cv2
import numpy as np
import pytest
from camera_messages import COLOUR_ENCODINGS, camera_info, compressed_message, image_message

from tp2m_ros.cli.main import main
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import OUTSIDE_GREY, box_landmarks
from tp2m_ros.geometry.rotations import angle_between
from tp2m_ros.io.images import read_photo, rgb_from_message
from tp2m_ros.io.results import read_results
from tp2m_ros.paths import DEMO_CALIBRATION, DEMO_PHOTO
from tp2m_ros.perception.objects import Detection
from tp2m_ros.perception.pipeline import Pipeline

MAX_ANGLE_DEG, MAX_SHIFT = 3.0, 0.03
# YUV needs an even width.
RGB, CAMERA = read_photo(DEMO_PHOTO)[:, :740], Camera.from_yaml(DEMO_CALIBRATION).cropped(0, 0, 740, 500)
MOTORBIKE_BOX = (90, 75, 688, 452)  # without its mirrors
# A shorter focal length, and far more distortion than real lenses have at this narrow view, so that a fault shows.
WIDE = [[800, 0, 330], [0, 810, 245], [0, 0, 1]]
LENSES = {
    "plumb_bob": [-0.7, 0.6, 0.004, -0.003, 0],
    "rational_polynomial": [0.5, -0.3, 0.002, 0.001, 0.1, 1.3, -0.2, 0.05],
    "equidistant": [-0.4, 0.2, 0, 0],
}


@pytest.fixture(scope="module")
def error_of():
    """Degrees and the share of its distance by which the pose from two messages differs from the plain image's."""
    pipeline = Pipeline(min_score=0)

    def pose(rgb, camera, box):
        (motorbike,) = pipeline(rgb, camera, [Detection("motorbike", box)], meshes=False)
        return motorbike.camera_from_object

    plain = pose(RGB, CAMERA, MOTORBIKE_BOX)

    def error_of(image, info, true_camera=CAMERA, rectified=False):
        _, left, right, top, bottom = true_camera.project(CAMERA.rays(box_landmarks(MOTORBIKE_BOX)))
        box = (left[0], top[1], right[0], bottom[1])
        found = pose(rgb_from_message(image), Camera.from_camera_info(info, rectified), box)
        shift = np.linalg.norm(found[:3, 3] - plain[:3, 3]) / np.linalg.norm(plain[:3, 3])
        return np.degrees(angle_between(found[:3, :3], plain[:3, :3])), shift

    return error_of


def assert_same_pose(error):
    angle_deg, shift = error
    print(f"{angle_deg:.2f} degrees, {shift:.2%}")
    assert angle_deg <= MAX_ANGLE_DEG
    assert shift <= MAX_SHIFT


def seen_by(camera):
    pixels = np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), axis=-1)
    source = CAMERA.project(camera.rays(pixels)).astype(np.float32)
    # Beyond the photo there is the grey that its own crop shows, so that only the lens differs.
    return image_message(cv2.remap(RGB, source, None, cv2.INTER_LINEAR, borderValue=(OUTSIDE_GREY,) * 3), "rgb8")


@pytest.mark.parametrize("encoding", [*COLOUR_ENCODINGS, "mono8", "mono16"])
def test_each_encoding(error_of, encoding):
    assert_same_pose(error_of(image_message(RGB, encoding, padding=4), camera_info(CAMERA)))


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_compressed(error_of, suffix):
    assert_same_pose(error_of(compressed_message(RGB[..., ::-1], suffix, suffix[1:]), camera_info(CAMERA)))


@pytest.mark.parametrize("model", LENSES)
def test_each_lens(error_of, model):
    camera = Camera.from_matrix(WIDE, 660, 490, LENSES[model], model)
    assert_same_pose(error_of(seen_by(camera), camera_info(camera), camera))


def test_a_lens_that_is_ignored_would_show(error_of):
    camera = Camera.from_matrix(WIDE, 660, 490, [-1.2, 1.5, 0, 0, 0])
    assert error_of(seen_by(camera), camera_info(camera, d=[0] * 5), camera)[1] > MAX_SHIFT


def test_rectified(error_of):
    raw, rectified = Camera.from_matrix(WIDE, 660, 490, LENSES["plumb_bob"]), Camera(700, 700, 300, 250, 660, 490)
    info = camera_info(raw, p=camera_info(rectified).p)
    assert_same_pose(error_of(seen_by(rectified), info, rectified, rectified=True))


@pytest.mark.parametrize(
    ("binning", "roi"),
    [
        ((2, 2), (0, 0, 740, 500)),
        ((2, 1), (0, 0, 740, 500)),
        ((1, 2), (0, 0, 740, 500)),
        ((1, 1), (40, 20, 700, 480)),
        ((2, 2), (40, 20, 700, 480)),
    ],
    ids=str,
)
def test_binning_and_region_of_interest(error_of, binning, roi):
    left, top, width, height = roi
    size = width // binning[0], height // binning[1]
    rgb = cv2.resize(RGB[top : top + height, left : left + width], size, interpolation=cv2.INTER_AREA)
    true_camera = CAMERA.cropped(*roi).resized(*size)
    assert_same_pose(error_of(image_message(rgb, "rgb8"), camera_info(CAMERA, binning, roi), true_camera))


def test_the_demo_finds_the_motorbike_and_a_replay_repeats_itself(tmp_path):
    assert main(["demo", "--out", str(tmp_path / "demo")]) == 0
    motorbike = next(row for row in read_results(tmp_path / "demo") if row["id"] == "motorbike_0")
    np.testing.assert_allclose(CAMERA.project(motorbike["position"]), box_landmarks(MOTORBIKE_BOX)[0], atol=70)
    assert (tmp_path / "demo" / motorbike["mesh"]).is_file()

    replay = ["replay", str(DEMO_PHOTO), f"--camera={DEMO_CALIBRATION}", "--no-meshes", "--no-video", "--settle-s=0"]
    for run in ("first", "second"):
        assert main([*replay, "--out", str(tmp_path / run)]) == 0
    first, second = ((tmp_path / run / "objects.jsonl").read_text() for run in ("first", "second"))
    assert "motorbike_0" in first
    assert first == second
