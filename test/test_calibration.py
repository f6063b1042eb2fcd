import os

import cv2
import numpy as np
import pytest

from tp2m_ros.errors import InputError
from tp2m_ros.geometry import calibration
from tp2m_ros.geometry.camera import Camera

CLEAN = """\
image_width: 640
image_height: 480
camera_name: front
camera_matrix:
  rows: 3
  cols: 3
  data: [500.0, 0.0, 321.5, 0.0, 501.0, 238.0, 0.0, 0.0, 1.0]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.25, 0.08, 0.00001, 0.0, 0.0]
projection_matrix:
  rows: 3
  cols: 4
  data: [450.0, 0.0, 322.0, 0.0, 0.0, 450.0, 237.0, 0.0, 0.0, 0.0, 1.0, 0.0]
"""
K, DISTORTION = np.array([[500, 0, 321.5], [0, 501, 238], [0, 0, 1]]), np.array([[-0.25, 0.08, 1e-5, 0, 0]])
EXPECTED = Camera.from_matrix(K, 640, 480, DISTORTION)
ECHOED = """\
header:
  stamp: {sec: 12, nanosec: 0}
  frame_id: front
height: 480
width: 640
distortion_model: plumb_bob
d: [-0.25, 0.08, 1.0e-05, 0.0, 0.0]
k: [500.0, 0.0, 321.5, 0.0, 501.0, 238.0, 0.0, 0.0, 1.0]
p: [450.0, 0.0, 322.0, 0.0, 0.0, 450.0, 237.0, 0.0, 0.0, 0.0, 1.0, 0.0]
binning_x: 0
binning_y: 0
roi: {x_offset: 0, y_offset: 0, height: 0, width: 0, do_rectify: false}
---
"""
SAME = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "integers for floats": CLEAN.replace(".0,", ",").replace(".0]", "]"),
    "floats for integers": CLEAN.replace("640", "640.0"),
    "bare exponent": CLEAN.replace("0.00001", "1e-05"),
    "quoted numbers": CLEAN.replace("640", '"640"'),
    "opencv's directive": "%YAML:1.0\n" + CLEAN,
    "no model": CLEAN.replace("distortion_model: plumb_bob\n", ""),
    "model in capitals": CLEAN.replace("plumb_bob", "Plumb Bob"),
    "rows as lists": CLEAN.replace("[500.0, 0.0, 321.5, 0.0,", "[[500.0, 0.0, 321.5], [0.0,").replace(
        "238.0, 0.0, 0.0, 1.0]", "238.0], [0.0, 0.0, 1.0]]"
    ),
    "ros2 topic echo": ECHOED,
    "rostopic echo": ECHOED.replace("\nd:", "\nD:").replace("\nk:", "\nK:").replace("\np:", "\nP:"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "camera.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
        return Camera.from_yaml(tmp_path / "camera.yaml", **options)

    return read


@pytest.mark.parametrize("form", SAME)
def test_files_as_people_save_them(read, form):
    assert read(SAME[form]) == EXPECTED


def test_utf16_from_a_windows_shell(read):
    assert read(CLEAN.encode("utf-16")) == EXPECTED


@pytest.mark.parametrize("fisheye", [False, True])
def test_a_file_that_opencv_wrote(tmp_path, fisheye):
    path, distortion = str(tmp_path / "camera.yml"), DISTORTION[:, :4] / 10
    storage = cv2.FileStorage(path, cv2.FILE_STORAGE_WRITE)
    fields = {"image_width": 640, "image_height": 480, "camera_matrix": K, "distortion_coefficients": distortion}
    for key, value in {**fields, "fisheye_model": int(fisheye)}.items():
        storage.write(key, value)
    storage.release()
    assert Camera.from_yaml(path) == Camera.from_matrix(
        K, 640, 480, distortion, "equidistant" if fisheye else "plumb_bob"
    )


def test_rectified(read):
    assert read(CLEAN, rectified=True) == Camera(450, 450, 322, 237, 640, 480)


def test_an_echoed_message_keeps_its_binning(read):
    assert read(ECHOED.replace("binning_x: 0", "binning_x: 2")) == EXPECTED.binned(2, 1)


def test_a_fisheye_marked_plumb_bob_is_named(read):
    fisheye = CLEAN.replace("500.0", "230.0").replace("501.0", "230.0")
    fisheye = fisheye.replace("-0.25, 0.08, 0.00001, 0.0, 0.0", "-0.03, -0.02, 0.002, 0.001")
    with pytest.raises(InputError, match="set distortion_model to equidistant"):
        read(fisheye)
    assert read(fisheye.replace("plumb_bob", "equidistant")).distorted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a calibration"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF", "YAML"),
        ("[" * 5000, "YAML"),
        ("#" * 2_000_000, "at most"),
        (CLEAN.replace("  rows", "\trows"), "line 5"),
        (CLEAN.replace("camera_matrix", "camera_matirx"), "no camera_matrix.*camera_matirx"),
        (CLEAN.replace("distortion_model: plumb_bob", "distortion_modle: equidistant"), "distortion_modle"),
        (CLEAN.replace("distortion_coefficients", "dist"), "no distortion_coefficients"),
        (CLEAN.replace("321.5", "321,5"), "not 10"),
        (CLEAN.replace("321.5", "cx"), "camera_matrix must hold numbers"),
        (CLEAN.replace("640", "640.5"), "image_width must be a whole number"),
        (CLEAN.replace("640", "1920").replace("480", "1080"), "stated size is 1920 x 1080"),
        (CLEAN.replace("640", "!!python/object/apply:os.getpid []"), "image_width"),
        (CLEAN.replace("image_width: 640", "a: &a [1, 1]\nimage_width: [*a, *a]"), "image_width"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_refused_with_its_name_and_cause(read, text, cause):
    with pytest.raises(InputError, match=f"camera.yaml: .*{cause}"):
        read(text)


def test_a_pipe_has_the_same_limit_as_a_file(monkeypatch):
    monkeypatch.setattr(calibration, "MAX_FILE_BYTES", len(CLEAN) - 1)
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w") as pipe:
        pipe.write(CLEAN)
        pipe.close()
        with pytest.raises(InputError, match="at most"):
            Camera.from_yaml(f"/dev/fd/{reading}")


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        Camera.from_yaml(tmp_path / "absent.yaml")
