import json
import shutil

import numpy as np
import pytest

from tp2m_ros import Camera, InputError, Pipeline
from tp2m_ros.cli.main import main
from tp2m_ros.evaluation.labels import Label, read_labelled_photos
from tp2m_ros.evaluation.meshes import TrueSurface, score_meshes
from tp2m_ros.evaluation.poses import viewpoint_error_deg
from tp2m_ros.evaluation.staged import PLAIN
from tp2m_ros.geometry.rotations import about_axis, from_viewpoint, looking_along
from tp2m_ros.paths import DEMO_PHOTO
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.library import HELD_OUT_SEED

CAMERA = Camera.from_focal_length(300, 640, 480)
TRUTH = from_viewpoint(0.5, 0.3, 0.05)


def row(**fields):
    return {"image": "a.jpg", "category": "chair", "box_xyxy": [500, 20, 620, 120], "R": TRUTH.tolist()} | fields


@pytest.mark.parametrize(
    ("fields", "yaw_deg", "expected"),
    [
        ({}, 170, 170),
        ({"yaw_ambiguity_deg": 180}, 170, 10),
        ({"yaw_ambiguity_deg": 180}, 80, 80),
        ({"yaw_ambiguity_deg": 180, "category": "table"}, 80, 10),
        ({"yaw_ambiguity_deg": 360}, 47, 0),
    ],
)
def test_the_error_is_least_over_the_labels_ambiguity(fields, yaw_deg, expected):
    estimate = TRUTH @ about_axis(2, np.radians(yaw_deg))
    assert viewpoint_error_deg(estimate, Label.from_row(row(**fields)), CAMERA) == pytest.approx(expected, abs=1e-4)


def test_a_label_may_be_relative_to_the_ray():
    estimate = looking_along(CAMERA.rays([560, 70])) @ TRUTH
    assert viewpoint_error_deg(estimate, Label.from_row(row(R_is_relative_to_ray=True)), CAMERA) < 1e-4
    assert viewpoint_error_deg(estimate, Label.from_row(row()), CAMERA) > 40


def test_chamfer_is_in_hundredths_of_the_true_shapes_radius():
    directions = np.random.default_rng(0).normal(size=(20_000, 3))
    ball = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    truth = TrueSurface(0.4 * ball, symmetry=1)
    assert truth.compare(0.32 * ball) == pytest.approx((20, 0))
    assert truth.compare(0.39 * ball) == pytest.approx((2.5, 1))


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "objects.jsonl").write_text(json.dumps(row()) + '\n\n{"image": "a.jpg"}\n')
    with pytest.raises(InputError, match=r"line 3.*box_xyxy"):
        read_labelled_photos(tmp_path)


def test_the_command_scores_a_right_a_wrong_and_an_unanswered_label(tmp_path, capsys):
    shutil.copy(DEMO_PHOTO, tmp_path / "a.jpg")
    side, box = from_viewpoint(np.radians(-68), np.radians(18), 0), [92, 75, 685, 452]
    labels = [(side, box), (side @ about_axis(2, np.pi), box), (side, [900, 0, 950, 50])]
    rows = [row(category="motorbike", R=rotation.tolist(), box_xyxy=box) for rotation, box in labels]
    (tmp_path / "objects.jsonl").write_text("\r\n".join(map(json.dumps, rows)), encoding="utf-8-sig")

    assert main(["evaluate", str(tmp_path), "--out", str(tmp_path)]) == 0
    errors = [json.loads(line)["error_deg"] for line in (tmp_path / "evaluation.jsonl").read_text().splitlines()]
    assert errors[0] < 15 and errors[1] > 160 and errors[2] == 180
    assert "0.33" in capsys.readouterr().out


def test_meshes_of_unseen_chairs_beat_a_single_training_chair():
    held_out = [generate("chair", HELD_OUT_SEED + seed) for seed in range(4)]
    training = [generate("chair", seed) for seed in range(5)]
    textures = np.random.default_rng(0).integers(100, 160, size=(3, 4, 4, 3), dtype=np.uint8)
    outcomes = score_meshes(Pipeline(), held_out, training, textures, PLAIN, views=1)
    assert np.mean([o.chamfer for o in outcomes]) < 0.8 * np.mean([o.single_shape_chamfer for o in outcomes])
