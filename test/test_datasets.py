import json
import re
from functools import partial
from types import SimpleNamespace

import numpy as np
import paper_data
import pytest
import trimesh
from paper_data import ANCHORS, CHAIR, CHAIRS, WRITERS, canonical, outline
from PIL import Image

from tp2m_ros import InputError
from tp2m_ros.cli.main import main
from tp2m_ros.evaluation.datasets import DATASETS
from tp2m_ros.evaluation.datasets.files import read_pixels
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.evaluation.labels import evenly
from tp2m_ros.evaluation.recorded import RecordedOutcome, recorded_report, score_subjects
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.geometry.rotations import about_axis, looking_along, rigid, transformed
from tp2m_ros.paths import DEMO_PHOTO

LAST_MODEL = f"{CHAIRS}/{4:032x}"


def subjects_of(name, folder, split="test"):
    return DATASETS[name].subjects(folder, split, ["chair", "motorbike"])


def samples_of(subjects):
    return [(subject, subject.sample(view)) for subject in subjects for view in range(subject.views)]


def pose_of(name, subject, sample):
    """Camera from the chair's canonical space, by way of what the reader gave."""
    if name != "co3d":
        return subject.shape().pose(sample.camera_from_file)
    world_from_chair = rigid(paper_data.CO3D_TURN.as_matrix(), paper_data.co3d_world(CHAIR.bounds.mean(axis=0)))
    pose = sample.camera_from_file @ world_from_chair
    return rigid(pose[:3, :3], pose[:3, 3] / paper_data.CO3D_SCALE / np.linalg.norm(CHAIR.extents))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pascal3d", {}),
        *(("shapenet", {"shapes": shapes}) for shapes in ("model.obj", "model.xyz", "model_normal.xyz", "00.xyz")),
        ("pix3d", {}),
        *(("co3d", {"intrinsics_format": each}) for each in ("ndc_isotropic", "ndc_norm_image_bounds")),
    ],
)
def test_the_chair_in_our_axes_projects_onto_its_picture(tmp_path, name, options):
    for subject, sample in samples_of(subjects_of(name, WRITERS[name](tmp_path, **options))):
        camera = sample.frame.camera
        pixels = camera.project(transformed(pose_of(name, subject, sample), canonical(CHAIR.vertices)))
        drawn, red = outline(pixels, camera.width, camera.height) > 127, sample.frame.rgb[..., 1] < 143
        assert (drawn & red).sum() / (drawn | red).sum() > 0.975
        assert sample.box_xyxy == pytest.approx([*pixels.min(axis=0), *pixels.max(axis=0)], abs=2)


@pytest.mark.parametrize("shapes", ["model.obj", "model.xyz", "model_normal.xyz", "00.xyz"])
def test_surface_points_lie_on_the_chair_and_normals_are_its_faces(tmp_path, shapes):
    cloud = subjects_of("shapenet", WRITERS["shapenet"](tmp_path, shapes, views=1))[0].shape().surface(500)
    low, high = canonical(paper_data.PARTS).swapaxes(0, 1)
    beyond = np.maximum(low - cloud.points[:, None], cloud.points[:, None] - high).max(axis=2)
    assert cloud.points.shape == (500, 3) and np.abs(beyond).min(axis=1).max() < 0.002
    assert np.median(np.abs(cloud.normals).max(axis=1)) > 0.999


def test_a_tables_front_is_a_long_side():
    box = trimesh.creation.box((2, 1, 1))
    assert TrueShape.from_points("table", np.eye(3), box.vertices).extents == pytest.approx(
        np.array([1, 2, 1]) / 6**0.5
    )


def test_pascal_splits_flags_and_keypoints(tmp_path):
    ((subject, sample),) = samples_of(subjects_of("pascal3d", WRITERS["pascal3d"](tmp_path)))
    assert sample.path.name == "2008_000001.jpg" and not sample.clean
    shape = subject.shape()
    assert set(shape.keypoints) == set(ANCHORS) and set(sample.keypoints) == {"back_upper_left", "seat_lower_right"}
    for name, pixel in sample.keypoints.items():
        assert shape.keypoints[name] == pytest.approx(canonical(ANCHORS[name]))
        seen = transformed(shape.pose(sample.camera_from_file), shape.keypoints[name])
        assert sample.frame.camera.project(seen) == pytest.approx(pixel)
    training = [sample.path.name for _, sample in samples_of(subjects_of("pascal3d", tmp_path, "train"))]
    assert training == ["2008_000002.jpg", "n03001627_1.JPEG", "n03001627_2.JPEG"]


def test_shapenet_tests_on_five_views_of_the_last_fifth(tmp_path):
    WRITERS["shapenet"](tmp_path)
    for split, expected in (("train", [(0, 6), (1, 6), (2, 6), (3, 6)]), ("test", [(4, 5)])):
        assert [(int(s.shape_file.parent.name), s.views) for s in subjects_of("shapenet", tmp_path, split)] == expected


def test_pix3d_is_all_for_testing_unless_a_split_is_there(tmp_path):
    whole = samples_of(subjects_of("pix3d", WRITERS["pix3d"](tmp_path)))
    assert [sample.clean for _, sample in whole] == [True, False, True]
    with pytest.raises(InputError, match=r"no training split.*pix3d_s2_train\.json"):
        subjects_of("pix3d", tmp_path, "train")
    WRITERS["pix3d"](tmp_path, split=True)
    for split, expected in (("train", ["0000", "0001"]), ("test", ["0002"])):
        assert [sample.path.stem for _, sample in samples_of(subjects_of("pix3d", tmp_path, split))] == expected


def test_a_pix3d_photo_with_an_empty_exif_block_is_read(tmp_path):
    path = WRITERS["pix3d"](tmp_path) / "img/chair/0000.jpg"
    Image.open(path).copy().save(path, exif=b"Exif\0\0")
    assert subjects_of("pix3d", tmp_path)[0].sample(0).frame.rgb.shape == (240, 320, 3)


def test_co3d_leaves_out_blank_frames_unusable_videos_and_stray_points(tmp_path):
    (subject,) = subjects_of("co3d", WRITERS["co3d"](tmp_path))
    assert [sample.path.stem[-1] for _, sample in samples_of([subject])] == list("23456")
    upright = TrueShape.from_points("chair", paper_data.CO3D_TURN.as_matrix().T, subject.shape().points)
    assert upright.extents == pytest.approx(CHAIR.extents / np.linalg.norm(CHAIR.extents), abs=0.005)


def test_pickles_alone_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"00\.dat is a pickle.*ShapeNetCore"):
        subjects_of("shapenet", WRITERS["shapenet"](tmp_path, "00.dat", views=1))


@pytest.mark.parametrize("content", [b"", b"neither this nor that\n" * 20, "half", None])
@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("pascal3d", "Annotations/chair_pascal/2008_000001.mat"),
        ("pascal3d", "CAD/chair.mat"),
        ("pascal3d", "Images/chair_pascal/2008_000001.jpg"),
        ("shapenet", f"ShapeNetRendering/{LAST_MODEL}/rendering/rendering_metadata.txt"),
        ("shapenet", f"ShapeNetRendering/{LAST_MODEL}/rendering/00.png"),
        ("shapenet", f"ShapeNetCore.v1/{LAST_MODEL}/model.obj"),
        ("pix3d", "pix3d.json"),
        ("pix3d", "img/chair/0000.jpg"),
        ("co3d", "chair/frame_annotations.jgz"),
        ("co3d", "chair/sequence_annotations.jgz"),
        ("co3d", "chair/1_2_3/masks/frame000002.png"),
    ],
)
def test_a_damaged_or_missing_file_is_named(tmp_path, name, file, content):
    path = (partial(WRITERS[name], views=1) if name == "shapenet" else WRITERS[name])(tmp_path) / file
    if content is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2] if content == "half" else content)
    with pytest.raises(InputError, match=re.escape(str(path))):
        for subject, _ in samples_of(subjects_of(name, tmp_path)):
            subject.shape()


@pytest.mark.parametrize("name", DATASETS)
def test_the_wrong_folder_is_named(tmp_path, name):
    for folder in (tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match=re.escape(str(folder))):
            subjects_of(name, folder)


def test_a_png_with_a_broken_chunk_is_named(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8)).save(path := tmp_path / "a.png")
    path.write_bytes(bytes(4).join(path.read_bytes().rsplit(b"IDAT", 1)))
    with pytest.raises(InputError, match=r"a\.png cannot be used"):
        read_pixels(path, "RGB")


def test_a_limit_spreads_over_the_list():
    assert [evenly(range(9), limit) for limit in (3, 20, None)] == [[0, 3, 6], list(range(9)), list(range(9))]


class Oracle:
    """Stands in for the pipeline, and gives each image's true pose after a turn about the chair's z axis."""

    config = SimpleNamespace(lss_steps=1)

    def __init__(self, name, subjects, yaws_deg):
        self._name, self._answers = name, zip(samples_of(subjects), np.radians(yaws_deg), strict=False)

    def locate(self, frame, detections, min_score):
        (subject, sample), yaw = next(self._answers)
        rotation = pose_of(self._name, subject, sample)[:3, :3] @ about_axis(2, yaw)
        if self._name == "pascal3d":
            rotation = looking_along(frame.camera.rays(sample.box_xyxy.reshape(2, 2).mean(axis=0))) @ rotation
        return [SimpleNamespace(match=SimpleNamespace(camera_from_object=rigid(rotation, (0, 0, 3))))] * bool(
            yaw == yaw
        )

    def reconstructor(self, frame, match, steps):
        return Mesh(canonical(CHAIR.vertices), np.array(CHAIR.faces))


def scored(name, folder, yaws_deg):
    subjects = subjects_of(name, folder)
    return score_subjects(Oracle(name, subjects, yaws_deg), DATASETS[name], subjects)


def test_viewpoints_are_scored_against_the_labels_and_no_answer_counts(tmp_path):
    outcomes = scored("pix3d", WRITERS["pix3d"](tmp_path), [0, 40, np.nan])
    assert [o.error_deg for o in outcomes] == pytest.approx([0, 40, 180], abs=1e-3)
    assert outcomes[0].chamfer < 2 and outcomes[0].f_score > 0.9 and outcomes[2].chamfer is None
    assert re.search(r"chair +\| 3 +\| 40.0°, 0.33 .* 2 +\| 90.0°, 0.50", recorded_report(outcomes))


def test_the_mean_of_categories_weighs_each_alike():
    rows = [("car", 10, 1), ("car", 20, 2), ("car", 60, 3), ("sofa", 40, 10)]
    report = recorded_report([RecordedOutcome("", name, True, error, chamfer=value) for name, error, value in rows])
    assert re.search(r"all .* 30.0°, 0.50 \| 4.00 .*\n.*mean of categories .* 30.0°, 0.33 \| 6.00", report)


def test_a_rare_damaged_file_costs_an_evaluation_only_its_object(tmp_path, caplog, monkeypatch):
    subjects = subjects_of("pix3d", WRITERS["pix3d"](tmp_path))
    (tmp_path / "model/chair/IKEA_1/model.obj").unlink()
    with pytest.raises(InputError, match=r"IKEA_1/model\.obj is missing"):
        score_subjects(Oracle("pix3d", subjects, [0, 0]), DATASETS["pix3d"], subjects)
    monkeypatch.setattr("tp2m_ros.evaluation.datasets.faults.MOST_FAULTY_SHARE", 0.5)
    assert len(scored("pix3d", tmp_path, [0, 0])) == 2 and "IKEA_1/model.obj is missing" in caplog.text


def test_pascal_allows_for_symmetry_beside_a_strict_figure_and_scores_no_mesh(tmp_path):
    subjects = DATASETS["pascal3d"].subjects(WRITERS["pascal3d"](tmp_path, "train"), "test", ["train"])
    (outcome,) = score_subjects(Oracle("pascal3d", subjects, [170]), DATASETS["pascal3d"], subjects)
    assert (outcome.error_deg, outcome.strict_error_deg, outcome.chamfer) == (
        pytest.approx(10),
        pytest.approx(170),
        None,
    )


def test_co3d_scores_agreement_between_frames_and_meshes_in_the_estimates_axes(tmp_path):
    outcomes = scored("co3d", WRITERS["co3d"](tmp_path), [0, 0, 0, 90, 90])
    assert [o.relative_error_deg for o in outcomes] == pytest.approx([0, 0, 90, 0, 90], abs=1e-3)
    assert all(o.error_deg is None for o in outcomes)
    assert outcomes[0].chamfer < 2.5 and outcomes[3].chamfer > 7


def test_the_command_scores_a_real_photo_in_pascals_layout(tmp_path, capsys):
    folder = WRITERS["pascal3d"](tmp_path / "data", "motorbike")
    right = paper_data.pascal_object("motorbike", -68, bbox=[93, 76, 686, 453])
    right["viewpoint"] |= {"elevation": 18, "theta": 0}
    backwards = right | {"viewpoint": right["viewpoint"] | {"azimuth": 112}}
    rgb = np.array(Image.open(DEMO_PHOTO))
    paper_data.write_pascal_photo(folder, "motorbike_pascal", "2008_000001.jpg", [right, right, backwards, right], rgb)

    assert main(["evaluate", str(folder), "--dataset", "pascal3d", "--limit", "2", "--out", str(tmp_path)]) == 0
    errors = [json.loads(line)["error_deg"] for line in (tmp_path / "evaluation.jsonl").read_text().splitlines()]
    assert len(errors) == 2 and errors[0] < 15 and errors[1] > 160
    assert "0.50" in capsys.readouterr().out
