"""The shipped model on the demo photo, through the public names."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import trimesh

from tp2m_ros import Camera, Detection, InputError, Pipeline
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.io.images import read_photo
from tp2m_ros.networks.mesh import MaskDisagreement
from tp2m_ros.paths import DEMO_CALIBRATION, DEMO_PHOTO, SHIPPED_MODEL
from tp2m_ros.perception.objects import Frame
from tp2m_ros.perception.reconstruct import mask_inputs, search_paddings
from tp2m_ros.perception.webs import without_webs

RGB = read_photo(DEMO_PHOTO)
CAMERA = Camera.from_yaml(DEMO_CALIBRATION)
BOX = (92.0, 15.0, 685.0, 452.0)  # Up to the tip of the far mirror.
# Model-labelled from the photo.
HUBS = {"front_wheel": (585, 378), "back_wheel": (200, 318)}


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


@pytest.fixture(scope="module")
def motorbike(pipeline):
    (found,) = (obj for obj in pipeline(RGB, CAMERA) if obj.category == "motorbike")
    return found


def pixels(obj, points):
    return CAMERA.project(transformed(obj.camera_from_object, points))


def test_the_wireframe_lies_on_the_motorbike(motorbike):
    seen = dict(zip(motorbike.wireframe.names, pixels(motorbike, motorbike.wireframe.points), strict=True))
    for wheel, hub in HUBS.items():
        assert np.linalg.norm(seen[f"left_{wheel}"] - hub) < 35
    front, _, up = motorbike.camera_from_object[:3, :3].T
    assert front[0] > 0.8 and up[1] < -0.9


def test_the_mesh_is_closed_lies_on_the_motorbike_and_agrees_with_its_size(motorbike):
    mesh = trimesh.Trimesh(motorbike.mesh.vertices, motorbike.mesh.faces, process=False)
    assert len(mesh.vertices) == 9858 and mesh.is_watertight and mesh.volume > 0
    np.testing.assert_allclose(mesh.extents, motorbike.size, rtol=0.1)
    assert (np.abs(motorbike.wireframe.points) <= 0.55 * motorbike.size).all()
    outline = pixels(motorbike, mesh.vertices)
    np.testing.assert_allclose([*outline.min(axis=0), *outline.max(axis=0)], BOX, atol=0.1 * (BOX[2] - BOX[0]))


def test_the_matcher_finds_the_class_when_none_is_given(pipeline):
    detection = Detection(None, BOX)
    (obj,) = pipeline(RGB, CAMERA, [detection], meshes=False)
    assert (obj.category, obj.detection, obj.mesh) == ("motorbike", detection, None)


@pytest.mark.parametrize("detection", [Detection(None, (250, 455, 450, 498)), Detection("airplane", BOX)])
def test_bare_floor_and_a_wrong_class_get_no_pose(pipeline, detection):
    assert pipeline(RGB, CAMERA, [detection]) == []


def test_scale_search_prefers_the_mesh_that_fits_the_mask(pipeline, motorbike):
    coarse = pipeline.reconstructor(Frame(RGB, CAMERA), motorbike.match, search_paddings(5)).vertices[:156]
    rivals = torch.tensor(np.array([0.75 * coarse, coarse, 1.3 * coarse, coarse + 0.1]))
    mask = [torch.tensor(each[None]).float() for each in mask_inputs(motorbike.match)]
    assert MaskDisagreement()(rivals, *mask).argmin() == 1
    np.testing.assert_allclose(search_paddings(5), [0.2, 0.25, 0.3, 0.35, 0.4])


def test_opening_webs_drops_the_faces_over_a_gap_in_the_mask_and_their_mirror_images(pipeline, motorbike):
    match, mesh = motorbike.match, pipeline.reconstructor(Frame(RGB, CAMERA), motorbike.match, search_paddings(5))

    def opened(whole):
        return without_webs(mesh, replace(match, silhouette=replace(match.silhouette, whole=whole))).faces

    whole = np.ones((64, 64), np.float32)
    assert len(opened(whole)) == len(opened(0 * whole)) == len(mesh.faces)
    whole[28:40, 26:38] = 0
    centres = mesh.vertices[opened(whole)].mean(axis=1)
    assert 0.5 * len(mesh.faces) < len(centres) < 0.99 * len(mesh.faces)
    for side in (1, -1):
        uv = match.silhouette.crop.project(transformed(match.camera_from_object, centres * (1, side, 1)))
        assert not (np.abs((uv + 1) * 32 - (32, 34)) < 4.9).all(axis=1).any()


def test_the_detectors_box_on_a_part_of_an_object_gives_no_second_one(motorbike):
    pipeline, part = Pipeline(), Detection("motorbike", (200, 60, 685, 452), score=0.6)
    pipeline.detect = lambda rgb: [part, motorbike.detection]
    assert len(pipeline(RGB, CAMERA, pipeline.detect(RGB), meshes=False)) == 2
    assert [obj.detection for obj in pipeline(RGB, CAMERA, meshes=False)] == [motorbike.detection]


def test_a_given_size_sets_the_distance(motorbike):
    half = ",".join(str(extent / 2) for extent in motorbike.size)
    (obj,) = Pipeline(sizes=[f"motorbike={half}"])(RGB, CAMERA, [motorbike.detection], meshes=False)
    np.testing.assert_allclose(obj.camera_from_object[:3, 3], motorbike.camera_from_object[:3, 3] / 2, atol=0.02)


def test_a_size_in_centimetres_is_refused_and_a_toys_is_not():
    with pytest.raises(InputError, match="in metres"):
        Pipeline(sizes=["motorbike=200,80,110"])
    pipeline = Pipeline(sizes=["motorbike=0.04,0.02,0.02"])
    pipeline.config = replace(pipeline.config, sizes=("motorbike=2,0.8,1.1",))
    assert pipeline.categories["motorbike"].size_m == (2, 0.8, 1.1)


@pytest.mark.parametrize(
    ("camera", "detections", "cause"),
    [(CAMERA.matrix, [], "a Camera"), (CAMERA, [BOX], "list of"), (CAMERA, Detection(None, BOX), "list of")],
)
def test_an_argument_of_the_wrong_kind_is_named(pipeline, camera, detections, cause):
    with pytest.raises(InputError, match=cause):
        pipeline(RGB, camera, detections)


def test_an_empty_frame_and_a_box_outside_the_image_give_nothing(pipeline, caplog):
    assert pipeline(np.zeros_like(RGB), CAMERA) == []
    assert len(pipeline(RGB, CAMERA, [Detection("chair", (900, 0, 990, 80)), Detection(None, BOX)], meshes=False)) == 1
    assert "900" in caplog.text


def test_slivers_and_blank_boxes_stay_finite():
    boxes = [(0, 0, 2, 2), (0, 0, 741, 3), (-1e9, -1e9, 1e9, 1e9)]
    objects = Pipeline(min_score=0)(np.zeros_like(RGB), CAMERA, [Detection("sofa", box) for box in boxes])
    assert len(objects) == 3
    for obj in objects:
        assert all(np.isfinite(a).all() for a in (obj.camera_from_object, obj.covariance, obj.size, obj.mesh.vertices))


def test_only_the_best_scored_boxes_are_kept():
    detections = [Detection("motorbike", BOX, score) for score in (0.2, 0.9, 0.1, 0.8)]
    objects = Pipeline(max_objects=2)(RGB, CAMERA, detections, meshes=False)
    assert [obj.detection.score for obj in objects] == [0.9, 0.8]


@pytest.mark.parametrize(
    ("detection", "message"),
    [
        (Detection("chiar", BOX), "did you mean 'chair'"),
        (Detection("chair", (0, 0, np.nan, 5)), "finite"),
        (Detection("chair", (50, 50, 10, 10)), "x0 <= x1"),
    ],
)
def test_a_bad_detection_is_named(pipeline, detection, message):
    with pytest.raises(InputError, match=message):
        pipeline(RGB, CAMERA, [detection])


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("model.json", lambda data: data[:100], "model.json"),
        ("model.json", lambda data: json.dumps(json.loads(data) | {"version": 99}).encode(), "version 99"),
        ("keypoints.safetensors", lambda data: data[:1000], "keypoints.safetensors is damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_named(tmp_path, file, damage, message):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(InputError, match=message):
        Pipeline(model=folder)(RGB, CAMERA, [Detection(None, BOX)])


def test_the_readmes_example_runs_as_written(capsys):
    readme = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    exec(readme.split("```python\n")[1].split("```")[0], {})
    assert "motorbike" in capsys.readouterr().out
