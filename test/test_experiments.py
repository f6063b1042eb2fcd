import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tp2m_ros import Camera, Detection, Pipeline
from tp2m_ros.cli.main import main
from tp2m_ros.evaluation.experiments.outlines import outline
from tp2m_ros.evaluation.experiments.rejection import _stray_boxes
from tp2m_ros.evaluation.experiments.scale_search import scale_search
from tp2m_ros.evaluation.experiments.viewpoints import hidden, with_false_peaks
from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.io.images import read_photo
from tp2m_ros.paths import DEMO_PHOTO
from tp2m_ros.perception.objects import Frame
from tp2m_ros.synthetic.assets import Assets
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.library import HELD_OUT_SEED
from tp2m_ros.training.ablations import ablations
from tp2m_ros.training.presets import MESH_PRESETS

BOX = (92, 75, 685, 452)
FRAME = Frame(read_photo(DEMO_PHOTO), Camera.assumed(741, 500))
ASSETS = Assets(
    training=(generate("chair", 0),),
    held_out=(generate("chair", HELD_OUT_SEED),),
    textures=np.full((1, 4, 4, 3), 128, np.uint8),
)


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


@pytest.fixture
def photos(tmp_path):
    shutil.copy(DEMO_PHOTO, tmp_path / "a.jpg")
    side = from_viewpoint(np.radians(-68), np.radians(18), 0).tolist()
    (tmp_path / "objects.jsonl").write_text(
        json.dumps({"image": "a.jpg", "category": "motorbike", "box_xyxy": BOX, "R": side})
    )
    return tmp_path


def first_column_of_figures(name, photos):
    assert main(["experiment", name, str(photos), "--out", str(photos)]) == 0
    assert Image.open(photos / f"{name}.png").size == (700, 340)
    return [float(line.split("|")[2]) for line in (photos / f"{name}.md").read_text("utf-8").splitlines()[4:]]


@pytest.mark.parametrize(("name", "rows"), [("per-class", 2), ("false-keypoints", 6), ("occlusion", 5)])
def test_a_viewpoint_experiment_begins_from_the_plain_photos_error(photos, name, rows):
    errors_deg = first_column_of_figures(name, photos)
    assert len(errors_deg) == rows and errors_deg[0] < 15


def test_matching_is_timed_for_each_number_of_classes(photos):
    assert len(first_column_of_figures("classes", photos)) == 5


def test_photos_without_a_suitable_object_are_refused(photos, capsys):
    (photos / "objects.jsonl").write_text((photos / "objects.jsonl").read_text().replace("{", '{"occluded": true, '))
    assert main(["experiment", "occlusion", str(photos)]) == 1
    assert "no whole, unoccluded object" in capsys.readouterr().err


def test_the_asked_share_of_keypoints_is_false(pipeline):
    (evidence,) = pipeline.observe(FRAME, [Detection("motorbike", BOX)])
    evidence = replace(evidence, peaks=evidence.peaks[:6])
    mixed = with_false_peaks(evidence, 0.4, np.random.default_rng(0)).peaks
    assert len(mixed) == 10 and sum(any((peak == evidence.peaks).all(axis=1)) for peak in mixed) == 6


@pytest.mark.parametrize(("side", "corner"), [(0, (20, 10)), (1, (20, 10)), (2, (59, 49)), (3, (59, 49))])
def test_the_asked_share_of_the_box_is_hidden(side, corner):
    covered = hidden(np.zeros((80, 80, 3), np.uint8), (10, 20, 50, 60), 0.25, side)[..., 0] > 0
    assert covered.sum() == 400 and covered[corner]


def test_a_person_on_a_known_object_is_no_stranger():
    rider, walker = Detection("people", (0, 0, 100, 200)), Detection("people", (300, 0, 400, 200))
    found = [rider, walker, Detection("bicycle", (0, 100, 150, 300)), Detection("animals", (0, 0, 640, 480), 0.4)]
    boxes = list(_stray_boxes(found, np.array([640, 480]), np.random.default_rng(0)))
    assert [(kind, tuple(box)) for kind, box in boxes] == [("people", walker.box_xyxy)]


def test_a_meshs_outline_fills_its_box(pipeline):
    (obj,) = pipeline(FRAME.rgb, FRAME.camera, [Detection("motorbike", BOX)])
    rows, columns = outline(obj, obj.mesh.vertices, obj.mesh.faces, FRAME.camera).nonzero()
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == pytest.approx(BOX, abs=60)


def test_the_search_is_compared_with_each_padding(pipeline):
    finding = scale_search(pipeline, ASSETS)
    assert finding.cases == pytest.approx([0.2, 0.25, 0.3, 0.35, 0.4]) and len(finding.series) == 4
    assert all(1 < chamfer < 15 for chamfers in finding.series.values() for chamfer in chamfers)


def test_every_ablation_trains_and_is_scored(pipeline):
    finding = ablations(pipeline, ASSETS, samples=8)
    (chamfers,) = finding.series.values()
    assert finding.cases == list(MESH_PRESETS) and all(3 < chamfer < 30 for chamfer in chamfers)
