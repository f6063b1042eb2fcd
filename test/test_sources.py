import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from recordings import (
    PERIOD_NS,
    camera_records,
    depth_record,
    detections_record,
    image_record,
    info_record,
    square_image,
    stamp_ns,
    tf_record,
    write_ros1_bag,
    write_ros2_bag,
)
from simulated_world import CAMERA

from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io import messages
from tp2m_ros.io.bag_reader import BagTopics
from tp2m_ros.io.images import write_photo
from tp2m_ros.io.shot import NoCalibrationError
from tp2m_ros.io.sources import open_source
from tp2m_ros.io.video_writer import VideoWriter

ZOOMED = Camera.from_focal_length(700, 640, 480)


def humble_bag(folder):
    """Its database has no message definitions."""
    path = write_ros2_bag(folder / "bag", camera_records())
    with closing(sqlite3.connect(path / "bag.db3")) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3;")
    return path


BAGS = {
    "db3": lambda folder: write_ros2_bag(folder / "bag", camera_records()),
    "mcap": lambda folder: write_ros2_bag(folder / "bag", camera_records(), "MCAP"),
    "db3 file": lambda folder: write_ros2_bag(folder / "bag", camera_records()) / "bag.db3",
    "mcap file": lambda folder: write_ros2_bag(folder / "bag", camera_records(), "MCAP") / "bag.mcap",
    "folder named like a ROS 1 bag": lambda folder: write_ros2_bag(folder / "run.bag", camera_records()),
    "humble": humble_bag,
    "ros1": lambda folder: write_ros1_bag(folder / "run.bag", camera_records()),
}


@pytest.fixture
def shots(tmp_path):
    def shots(records, camera=None, **topics):
        return list(open_source(write_ros2_bag(tmp_path / "bag", records), camera, BagTopics(**topics)))

    return shots


@pytest.mark.parametrize("kind", BAGS)
def test_every_kind_of_bag_gives_every_frame_each_time(tmp_path, kind):
    source = open_source(BAGS[kind](tmp_path))
    assert len(source) == 4
    assert source.rate_hz == pytest.approx(10, rel=0.01)
    for _ in range(2):
        assert [(shot.stamp_ns, shot.frame_id) for shot in source] == [(stamp_ns(i), "front") for i in range(4)]
    for index, shot in enumerate(source):
        assert shot.load().camera == CAMERA
        np.testing.assert_array_equal(shot.load().rgb, square_image(300 + index))


def test_several_cameras_are_listed(shots):
    with pytest.raises(InputError, match=r"several cameras.*: /front/image_raw, /rear/image_raw\.$"):
        shots([*camera_records(1), image_record(0, "/rear/image_raw"), depth_record(0, 900)])


def test_the_chosen_camera_gets_its_own_calibration(shots):
    rear = [image_record(0, "/rear/image_raw/compressed"), info_record(0, ZOOMED, "/rear/camera_info")]
    (shot,) = shots([*camera_records(), *rear], image="rear/image_raw/compressed")
    assert shot.load().camera == ZOOMED


def test_depth_and_a_compressed_copy_are_not_other_cameras(shots):
    assert len(shots([*camera_records(2), image_record(0, "/front/image_raw/compressed"), depth_record(0, 900)])) == 2


def test_another_cameras_calibration_is_never_assumed(shots):
    with pytest.raises(NoCalibrationError, match=r"no /front/camera_info.*/rear/camera_info"):
        shots([image_record(0), info_record(0, topic="/rear/camera_info")])


def test_a_given_camera_overrides_the_bags(shots):
    assert shots([image_record(0), info_record(0, k=np.zeros(9))], ZOOMED)[0].load().camera == ZOOMED


def test_camera_info_that_is_late_and_then_changes(shots):
    images = [image_record(index) for index in (0, 30, 80, 90, 91)]
    infos = [info_record(20), info_record(90, ZOOMED, late_ns=PERIOD_NS // 2)]
    assert [shot.load().camera for shot in shots(images + infos)] == [CAMERA, CAMERA, CAMERA, ZOOMED, ZOOMED]


def test_a_topic_named_image_rect_is_rectified(shots):
    (shot,) = shots([image_record(0, "/front/image_rect_color"), info_record(0, d=[-0.2, 0.1, 0, 0, 0])])
    assert shot.load().camera == CAMERA


def test_an_image_with_no_frame_takes_its_camera_infos(shots):
    (shot,) = shots([image_record(0, header=messages.header(stamp_ns(0), "")), info_record(0)])
    assert shot.frame_id == "front"


def test_late_depth_and_detections_find_their_image(shots):
    late = [
        depth_record(0, 1000, late_ns=3 * PERIOD_NS),
        depth_record(2, 3000),
        detections_record(1, "a", 5 * PERIOD_NS),
    ]
    found = shots(camera_records(3) + late, depth="/front/depth", detections="/boxes")
    assert [None if (depth := shot.load().depth) is None else depth[0, 0] for shot in found] == pytest.approx(
        [1, None, 3]
    )
    assert [shot.detections is not None for shot in found] == [False, True, False]


def test_unregistered_depth_is_refused(shots):
    (shot,) = shots([*camera_records(1), depth_record(0, 1000, "infrared")], depth="/front/depth")
    with pytest.raises(InputError, match="not registered"):
        shot.load()


def test_transforms_come_once_and_ahead_of_their_image(shots):
    timed = [tf_record(index, "odom", "base", np.eye(4), late_ns=PERIOD_NS // 2) for index in range(32)]
    static = tf_record(25, "base", "front", np.eye(4), "/tf_static")
    found = shots([info_record(0), *(image_record(index) for index in (0, 15, 30)), *timed, static])
    assert [len(shot.static_transforms) for shot in found] == [1, 0, 0]
    stamps = [[messages.stamp_ns(each.header.stamp) for each in shot.transforms] for shot in found]
    assert [stamp for some in stamps for stamp in some] == [stamp_ns(index) for index in range(32)]
    assert all(some[-1] > shot.stamp_ns for some, shot in zip(stamps, found, strict=True))


def test_bad_messages_spoil_only_their_own_shots(shots):
    garbled = image_record(1)
    garbled.content = b"\x00\x01\x00\x00\xff"
    found = shots([info_record(0), image_record(0, data=np.zeros(9, np.uint8)), garbled, image_record(2)])
    for shot, cause in zip(found, ["has 9", "damaged"], strict=False):
        with pytest.raises(InputError, match=cause):
            shot.load()
    assert found[2].load().rgb.max() == 255


@pytest.mark.parametrize("kind", ["db3 file", "mcap file", "ros1"])
def test_a_cut_bag_is_an_input_error(tmp_path, kind):
    path = BAGS[kind](tmp_path)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="cannot be read"):
        list(open_source(path))


def test_a_bag_without_its_metadata_names_the_way_on(tmp_path):
    (BAGS["db3"](tmp_path) / "metadata.yaml").unlink()
    with pytest.raises(InputError, match="Give one of its"):
        open_source(tmp_path / "bag")
    assert len(list(open_source(tmp_path / "bag" / "bag.db3"))) == 4


def test_photos_need_no_bag_library():
    code = "import sys, tp2m_ros.cli.photo_run, tp2m_ros.io.photos; assert 'rosbags' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[1])


def test_a_folder_is_read_in_natural_order(tmp_path):
    for name in ("10.png", "9.JPG", "1.jpg", "._1.jpg"):
        write_photo(tmp_path / name, square_image())
    (tmp_path / "notes.txt").write_text("")
    found = list(open_source(tmp_path, CAMERA, rate_hz=2))
    assert [shot.name for shot in found] == ["1.jpg", "9.JPG", "10.png"]
    assert np.diff([shot.stamp_ns for shot in found]).tolist() == [500_000_000] * 2


def test_a_video_comes_back_frame_for_frame(tmp_path):
    with closing(VideoWriter(tmp_path / "clip.mp4", 25)) as video:
        for left in (100, 200, 300):
            video.write(square_image(left))
    source = open_source(tmp_path / "clip.mp4", CAMERA)
    assert (len(source), source.rate_hz) == (3, 25)
    assert [np.argmax(shot.load().rgb[240, :, 0] > 150) for shot in source] == [100, 200, 300]


def test_a_video_that_is_cut_short_says_so(tmp_path, caplog):
    path = tmp_path / "clip.avi"
    with closing(VideoWriter(path, 25)) as video:
        for rgb in np.random.default_rng(0).integers(0, 255, (10, 96, 128, 3), np.uint8):
            video.write(rgb)
    assert len(list(open_source(path, CAMERA))) == 10 and not caplog.text
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert f"after {len(list(open_source(path, CAMERA)))} of 10 frames" in caplog.text


@pytest.mark.parametrize(("name", "cause"), [("clip.mp4", "damaged"), ("absent.jpg", "No such"), (".", "no photos")])
def test_what_is_no_source(tmp_path, name, cause):
    (tmp_path / "clip.mp4").write_text("text")
    with pytest.raises(InputError, match=cause):
        open_source(tmp_path / name, CAMERA)
