"""The commands, with a stand-in for the networks. `test_real_cameras.py` runs the real ones."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import trimesh
from recordings import (
    WORLD_FROM_CAMERA,
    SquarePipeline,
    camera_records,
    chair_at,
    depth_record,
    detections_record,
    image_record,
    info_record,
    square_image,
    stamp_ns,
    tf_record,
    write_ros2_bag,
)
from rosbags.highlevel import AnyReader
from scipy.spatial.transform import Rotation
from simulated_world import CAMERA

from tp2m_ros.cli import doctor, options
from tp2m_ros.cli.main import main, parse
from tp2m_ros.config import PipelineConfig
from tp2m_ros.io.images import read_photo, write_photo
from tp2m_ros.io.mesh_files import GLTF_FROM_OPTICAL, file_stem
from tp2m_ros.io.results import read_results
from tp2m_ros.io.sources import open_source
from tp2m_ros.networks.detector_model import CANVASES
from tp2m_ros.paths import DEMO_CALIBRATION

FOCAL = "--focal-px 400"


@pytest.fixture
def pipeline(monkeypatch):
    pipeline = SquarePipeline()
    monkeypatch.setattr(options, "pipeline_from", lambda args: pipeline)
    return pipeline


@pytest.fixture
def tp2m(pipeline, tmp_path, monkeypatch, capsys, caplog):
    """Runs a command line in a folder that holds `a.png`, checks its status, and gives all that it said."""
    monkeypatch.chdir(tmp_path)
    write_photo(Path("a.png"), square_image())

    def run(line, status=0):
        caplog.clear()
        try:
            result = main(line.split())
        except SystemExit as stop:
            result = stop.code
        said = "".join(capsys.readouterr()) + caplog.text
        assert result == status, said
        return said

    return run


def test_help_imports_no_numerical_library():
    code = "import sys; from tp2m_ros.cli.main import parse; parse(sys.argv[1:]); assert 'numpy' not in sys.modules"
    for line in ("demo", "infer a.jpg", "replay bag", "build-engines", "doctor"):
        subprocess.run([sys.executable, "-c", code, *line.split()], check=True, cwd=Path(__file__).parents[1])


@pytest.mark.parametrize("command", ["infer", "replay", "build-engines", "doctor"])
def test_the_manual_names_every_option(tp2m, command):
    manual = (Path(__file__).parents[1] / "docs" / "command-line.md").read_text()
    named = set(re.findall(r"--[a-z][a-z-]+", manual)) | {"--help", "--no-use-ground"}
    assert set(re.findall(r"\[(--[a-z-]+)", tp2m(f"{command} --help"))) <= named


def test_settings_become_options():
    args = parse(["replay", "bag", "--min-score=0.2", "--use-ground", "--sizes", "chair=1,1,1", "--sizes=car=4,2,1"])
    expected = PipelineConfig(min_score=0.2, use_ground=True, sizes=("chair=1,1,1", "car=4,2,1"))
    assert options.settings_from(args, PipelineConfig) == expected


def test_infer_writes_the_pose_the_mesh_and_the_overlay(tp2m):
    assert "chair_0" in tp2m(f"infer a.png {FOCAL}")
    (row,), chair = read_results(Path("out")), chair_at()
    np.testing.assert_allclose(row["position"], chair.camera_from_object[:3, 3], atol=1e-5)
    rotation = Rotation.from_quat(row["quaternion_xyzw"]).as_matrix()
    np.testing.assert_allclose(rotation, chair.camera_from_object[:3, :3], atol=1e-5)
    np.testing.assert_allclose(row["covariance"], chair.covariance, rtol=1e-5)
    np.testing.assert_allclose(trimesh.load(Path("out", row["mesh"])).extents, row["size"], rtol=1e-5)
    assert np.abs(read_photo("out/a/overlay.jpg")[280, 320].astype(int) - 40).max() > 30


def test_the_scene_holds_the_object_where_the_camera_sees_it(tp2m):
    tp2m(f"infer a.png {FOCAL} --mesh-format glb")
    scene, chair = trimesh.load("out/a/scene.glb"), chair_at()
    np.testing.assert_allclose(scene.graph["chair_0"][0], GLTF_FROM_OPTICAL @ chair.camera_from_object, atol=1e-5)
    assert set(scene.geometry) == {"chair_0", "chair_0_wireframe", "photo", "frustum"}
    data = Path("out/a/scene.glb").read_bytes()
    gltf = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    assert gltf["cameras"][0]["perspective"]["yfov"] == pytest.approx(2 * np.arctan(240 / 400))
    assert gltf["cameras"][0]["perspective"]["aspectRatio"] == pytest.approx(640 / 480)
    np.testing.assert_allclose(trimesh.load("out/a/chair_0.glb").extents, chair.size[[0, 2, 1]], rtol=1e-5)


def test_a_window_that_cannot_open_costs_no_result(tp2m, monkeypatch):
    monkeypatch.setitem(sys.modules, "open3d", None)
    assert "--show needs open3d" in tp2m(f"infer a.png {FOCAL} --show", status=1)
    assert [row["id"] for row in read_results(Path("out"))] == ["chair_0"]


def test_a_field_of_view_gives_the_focal_length(tp2m, pipeline):
    tp2m("infer a.png --fov-deg 90 --no-meshes")
    assert pipeline.frames[0].camera.fx == pytest.approx(320)
    assert read_results(Path("out"))[0]["mesh"] is None


def test_given_boxes_replace_the_detector(tp2m, pipeline):
    tp2m(f"infer a.png {FOCAL} --box chair=1,2,30,40 --box 5,6,70,80")
    rows = read_results(Path("out"))
    assert [(row["id"], row["box_xyxy"]) for row in rows] == [("chair_0", [1, 2, 30, 40]), ("chair_1", [5, 6, 70, 80])]
    assert pipeline.detector_runs == 0


def test_a_photo_of_nothing_gives_an_empty_result(tp2m):
    write_photo(Path("dark.png"), square_image() // 2)
    assert "no objects" in tp2m(f"infer dark.png {FOCAL}")
    assert read_results(Path("out")) == []


@pytest.mark.parametrize("command", ["infer", "replay"])
def test_a_box_that_gives_no_pose_is_not_dropped_in_silence(tp2m, command):
    write_photo(Path("dark.png"), square_image() // 2)
    assert "--min-score" in tp2m(f"{command} dark.png {FOCAL} --box 1,1,90,90")
    assert "--min-score" not in tp2m(f"{command} a.png {FOCAL} --box chair=250,180,390,330")


@pytest.mark.parametrize("command", ["infer", "replay"])
@pytest.mark.parametrize("box", ["700,10,900,200", "0.1,0.2,0.6,0.9"])
def test_a_box_off_the_image_or_in_shares_is_refused_and_keeps_earlier_results(tp2m, command, box):
    tp2m(f"infer a.png {FOCAL}")
    assert f"--box {box} covers next to none of the 640 x 480" in tp2m(f"{command} a.png {FOCAL} --box {box}", status=1)
    assert read_results(Path("out"))


def test_a_bad_photo_does_not_stop_a_folder_and_namesakes_do_not_clash(tp2m):
    write_photo(Path("a.jpg"), square_image(400))
    Path("0.jpg").write_text("text")
    assert "0.jpg: The data is not" in tp2m(f"infer . {FOCAL}", status=1)
    assert [row["mesh"] for row in read_results(Path("out"))] == ["a/chair_0.ply", "a-2/chair_0.ply"]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("infer a.png", 1, "needs the camera's calibration. Give --camera FILE, or else --focal-px"),
        (
            f"infer a.png --camera {DEMO_CALIBRATION}",
            1,
            "a.png: The image is 640 x 480 but the calibration is for 741 x 500",
        ),
        ("infer a.png --camera absent.yaml", 1, "absent.yaml: Cannot read"),
        (f"infer absent.png {FOCAL}", 1, "absent.png: No such file"),
        (f"infer {DEMO_CALIBRATION} {FOCAL}", 1, "not a JPEG"),
        (f"infer a.png {FOCAL} --out a.png", 1, "a.png"),
        (f"infer a.png a.png {FOCAL} --box 1,1,9,9", 1, "for one photo"),
        (f"infer a.png {FOCAL} --box 9,9,1,1", 2, "left, top, right and bottom"),
        ("infer a.png --focal-px nan", 2, "not a number from"),
        ("infer a.png --min-scor 1", 2, "did you mean --min-score?"),
        ("replay a.png", 1, "--camera FILE"),
        (f"replay a.png {FOCAL} --depth-topic /depth", 1, "not a bag"),
        (f"replay a.png {FOCAL} --use-ground", 1, "needs --fixed-frame"),
        (f"replay a.png {FOCAL} --expect out", 1, "another --out"),
        (f"replay a.png {FOCAL} --expect a.png", 1, "line 1 is not a result"),
        (f"replay out/overlay.mp4 {FOCAL}", 1, "replace the video that it reads"),
        ("evaluate . --rough-boxes", 1, "--rough-boxes with --meshes"),
        ("evaluate . --out a.png", 1, "File exists"),
        ("experiment per-class . --out a.png", 1, "File exists"),
    ],
)
def test_a_mistake_is_named_and_costs_no_earlier_result(tp2m, line, status, cause):
    tp2m(f"infer a.png {FOCAL} --no-meshes")
    earlier = Path("out/objects.jsonl").read_bytes()
    said = tp2m(line, status)
    assert cause in said
    assert status == 2 or said.count("\n") == 1
    assert Path("out/objects.jsonl").read_bytes() == earlier
    assert sorted(path.name for path in Path("out").iterdir()) == ["a", "objects.jsonl"]


@pytest.mark.parametrize("name", ["..", "../../x", "/etc/x", "a\\b", "", "x" * 999])
def test_a_name_stays_inside_the_folder(tmp_path, name):
    (tmp_path / file_stem(name)).touch()
    assert len(list(tmp_path.iterdir())) == 1


def test_replay_writes_results_a_bag_and_a_video(tp2m):
    write_ros2_bag(Path("bag"), camera_records(6))
    assert "6 frames, with chair_0" in tp2m("replay bag")
    rows = read_results(Path("out"))
    assert [(row["id"], row["stamp_ns"]) for row in rows] == [("chair_0", stamp_ns(index)) for index in range(6)]
    assert all(Path("out", row["mesh"]).is_file() for row in rows)
    assert len(list(open_source("out/overlay.mp4", CAMERA))) == 6
    with AnyReader([Path("out/bag")]) as reader:
        assert reader.topics["/tf"].msgcount == 6
        assert reader.topics["/perception_node/meshes"].msgcount == 1
        *_, (connection, _, data) = reader.messages(reader.topics["/perception_node/objects"].connections)
        position = reader.deserialize(data, connection.msgtype).detections[0].bbox.center.position
    np.testing.assert_allclose([position.x, position.y, position.z], rows[-1]["position"], atol=1e-5)


def test_replay_gives_the_same_result_each_time(tp2m):
    write_ros2_bag(Path("bag"), camera_records())
    tp2m("replay bag --out first")
    for _ in range(2):
        assert "All 4 poses agree" in tp2m("replay bag --expect first --max-angle-deg 0 --max-position-percent 0")
    assert Path("first/objects.jsonl").read_bytes() == Path("out/objects.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("change", "status", "verdict"),
    [
        (lambda row: [{**row, "position": [1.02 * each for each in row["position"]]}], 0, "agree"),
        (lambda row: [{**row, "quaternion_xyzw": [-each for each in row["quaternion_xyzw"]]}], 0, "agree"),
        (lambda row: [{**row, "position": [1.05 * each for each in row["position"]]}], 3, "moved by 4.8%"),
        (lambda row: [{**row, "quaternion_xyzw": [0, 0, 0, 1]}], 3, "turned by"),
        (lambda row: [{**row, "size": [1.25 * each for each in row["size"]]}], 3, "changed size by 20.0%"),
        (lambda row: [{**row, "id": "chair_7"}], 3, "chair_7 is now called chair_0"),
        (lambda row: [], 3, "chair_0 was not expected"),
        (lambda row: [{**row, "id": "chair_1", "position": [9, 9, 9]}, row], 3, "chair_1 is missing"),
        (lambda row: [{**row, "version": 2}], 1, "format version 2"),
        (lambda row: [{**row, "position": [1, 2, float("nan")]}], 1, "finite"),
    ],
)
def test_expect_sets_the_status(tp2m, change, status, verdict):
    tp2m(f"replay a.png {FOCAL} --no-video --no-meshes")
    rows = change(json.loads(Path("out/objects.jsonl").read_text()))
    Path("expected.jsonl").write_text("".join(json.dumps(row) + "\r\n" for row in rows), encoding="utf-8-sig")
    assert verdict in tp2m(f"replay a.png {FOCAL} --no-video --no-meshes --expect expected.jsonl", status)


def test_replay_passes_on_depth_the_cameras_pose_and_your_boxes(tp2m, pipeline):
    records = [*camera_records(3), tf_record(0, "base", "front", WORLD_FROM_CAMERA, "/tf_static")]
    for index in range(3):
        records += [
            depth_record(index, 2400),
            detections_record(index, "56"),
            tf_record(index, "odom", "base", np.eye(4)),
        ]
    write_ros2_bag(Path("bag"), records)
    tp2m("replay bag --fixed-frame odom --depth-topic /front/depth --detections-topic /boxes --label-map 56=chair")
    assert [row["scale_source"] for row in read_results(Path("out"))] == ["depth"] * 3
    np.testing.assert_allclose(pipeline.frames[-1].world_from_camera, WORLD_FROM_CAMERA, atol=1e-9)
    assert pipeline.detector_runs == 0


def test_a_fixed_frame_that_the_bag_lacks_is_an_error(tp2m):
    write_ros2_bag(Path("bag"), [*camera_records(2), tf_record(0, "odom", "front", np.eye(4), "/tf_static")])
    said = tp2m("replay bag --fixed-frame map", status=1)
    assert "'odom'" in said
    assert not Path("out/objects.jsonl").exists()


@pytest.mark.parametrize(("topic", "distorted"), [("image_raw", True), ("image_rect", False)])
def test_a_calibration_file_undistorts_no_rectified_topic(tp2m, pipeline, topic, distorted):
    calibration = {
        "image_width": 640,
        "image_height": 480,
        "camera_matrix": {"data": CAMERA.matrix.ravel().tolist()},
        "projection_matrix": {"data": np.c_[CAMERA.matrix, np.zeros(3)].ravel().tolist()},
        "distortion_model": "plumb_bob",
        "distortion_coefficients": {"data": [-0.2, 0.1, 0, 0, 0]},
    }
    Path("camera.yaml").write_text(json.dumps(calibration))
    write_ros2_bag(Path("bag"), [image_record(0, f"/front/{topic}")])
    tp2m("replay bag --camera camera.yaml --no-video --no-meshes")
    assert (pipeline.frames[0].camera != CAMERA) == distorted


def test_a_bad_box_costs_a_replay_only_its_frames_detections(tp2m):
    boxes = [detections_record(index, "chair") for index in range(3)]
    boxes[1].content["detections"][0]["bbox"]["size_x"] = float("nan")
    write_ros2_bag(Path("bag"), [*camera_records(3), *boxes])
    assert "1 of 3 frames had no usable detections" in tp2m("replay bag --detections-topic /boxes --no-video")


def test_a_failed_replay_leaves_the_earlier_video(tp2m):
    write_ros2_bag(Path("bag"), camera_records(2))
    tp2m(f"replay a.png {FOCAL} --no-meshes")
    earlier = Path("out/overlay.mp4").read_bytes()
    tp2m("replay bag --fixed-frame map --no-meshes", status=1)
    assert Path("out/overlay.mp4").read_bytes() == earlier


@pytest.mark.parametrize("command", ["infer", "replay"])
def test_results_never_replace_labels(tp2m, command):
    labels = '{"image": "a.png", "category": "chair", "box_xyxy": [1, 1, 9, 9], "R": [1, 0, 0, 0, 1, 0, 0, 0, 1]}'
    Path("objects.jsonl").write_text(labels)
    assert "not from an earlier run" in tp2m(f"{command} . {FOCAL} --out .", status=1)
    assert Path("objects.jsonl").read_text() == labels


def test_a_photo_may_be_named_in_another_encoding(tp2m):
    Path("a.png").rename(os.fsdecode("Küche.png".encode("cp1252")))
    assert "chair_0" in tp2m(f"infer . {FOCAL}")


def test_replay_counts_bad_frames_and_goes_on(tp2m):
    write_ros2_bag(Path("bag"), [info_record(0), image_record(0, encoding="h264"), image_record(1), image_record(2)])
    assert "1 of 3 frames could not be used" in tp2m("replay bag")
    assert [row["image"] for row in read_results(Path("out"))] == ["000001", "000002"]


def test_replay_never_replaces_a_bag_that_it_did_not_write(tp2m):
    write_ros2_bag(Path("bag"), camera_records(2))
    assert "Move it" in tp2m("replay bag --out .", status=1)
    assert len(open_source("bag")) == 2


@pytest.mark.parametrize(
    ("flags", "sizes", "meshes"),
    [("", CANVASES, True), ("--image-size 1280x720", [(1280, 720)], True), ("--no-detector --no-meshes", [], False)],
)
def test_build_engines_builds_what_is_asked_for(tp2m, pipeline, flags, sizes, meshes):
    pipeline.warm_up, pipeline.detector = Mock(), Mock()
    tp2m(f"build-engines {flags}")
    pipeline.warm_up.assert_called_once_with(detector=False, meshes=meshes)
    assert [call.args for call in pipeline.detector.prepare.call_args_list] == list(sizes)


def test_doctor_names_a_missing_library_and_its_fix(tp2m, monkeypatch):
    monkeypatch.setattr(doctor, "LIBRARIES", {"numpy": "numpy", "no_such_module": "some-package"})
    said = tp2m("doctor", status=1)
    assert "No module named 'no_such_module'" in said
    assert f"install --upgrade some-package numpy=={np.__version__}" in said


def test_doctor_names_each_fault(tp2m, monkeypatch):
    monkeypatch.setattr(doctor, "LIBRARIES", {"numpy": "numpy"})
    monkeypatch.setenv("TP2M_CACHE", "a.png/cache")
    said = tp2m("doctor --model absent --detector . --camera a.png", status=1)
    assert re.findall(r"^FAIL +(\w+)", said, re.MULTILINE) == ["cache", "model", "detector", "calibration"]


@pytest.mark.parametrize(
    ("environment", "advised"),
    [
        ({}, True),
        ({"FASTRTPS_DEFAULT_PROFILES_FILE": "missing.xml"}, True),
        ({"FASTDDS_DEFAULT_PROFILES_FILE": __file__}, False),
        ({"RMW_IMPLEMENTATION": "rmw_zenoh_cpp"}, False),
    ],
)
def test_doctor_offers_the_profile_only_for_a_fast_dds_that_has_none(monkeypatch, environment, advised):
    monkeypatch.setattr(doctor.os, "environ", environment)
    assert ["fastdds.xml" in finding.fix for finding in doctor._transport()] == [True] * advised


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr("tp2m_ros.cli.doctor.run", Mock(side_effect=ModuleNotFoundError(name="fast_simplification")))
    assert main(["doctor"]) == 1
    assert '".[train]"' in capsys.readouterr().err
