import json
import shutil

import cv2
import numpy as np
import pytest
import torch
import transformers

from tp2m_ros.categories import shipped_categories
from tp2m_ros.engines.backends import load_engine
from tp2m_ros.errors import InputError
from tp2m_ros.hub import DEFAULT_BACKBONE, DEFAULT_DETECTOR, WEIGHTS_FILE
from tp2m_ros.networks.detector_model import CANVASES, DetectorModel
from tp2m_ros.paths import DEMO_PHOTO
from tp2m_ros.perception import detect
from tp2m_ros.perception.detect import Detector, distinct_boxes

PHOTO = cv2.imread(str(DEMO_PHOTO))[..., ::-1]
LABELS = {0: "person", 1: "Couch", 2: "dining table", 3: "desk"}
SMALL_HEADS = {"id2label": LABELS, "num_queries": 20, "decoder_layers": 2, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}


@pytest.fixture(scope="module")
def detector():
    return Detector(DEFAULT_DETECTOR, "torch", shipped_categories(), 0.5)


def save_detector(folder, config):
    torch.manual_seed(0)
    model = transformers.AutoModelForObjectDetection.from_config(config).eval()
    for module in model.modules():
        # With the library's own small weights the signal dies out, and all queries tie.
        if isinstance(module, torch.nn.Conv2d | torch.nn.Linear):
            torch.nn.init.kaiming_normal_(module.weight, nonlinearity="linear")
        if hasattr(module, "running_var"):
            module.running_var.uniform_(0.5, 2)
            module.running_mean.normal_(0, 0.1)
    model.save_pretrained(folder)
    settings = {"do_normalize": False, "size": {"width": 128, "height": 96}}
    (folder / "preprocessor_config.json").write_text(json.dumps(settings))
    return model


@pytest.fixture(scope="module")
def small_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detector")
    backbone = transformers.ResNetConfig(depths=[1], hidden_sizes=[16], out_features=["stage1"])
    save_detector(folder, transformers.DetrConfig(backbone_config=backbone, encoder_layers=1, **SMALL_HEADS))
    return folder


def answering(monkeypatch, folder, logits, boxes):
    outputs = np.float32([logits]), np.float32([boxes])
    monkeypatch.setattr(detect, "load_engine", lambda graph, backend: lambda images: outputs)
    return Detector(str(folder), "torch", shipped_categories(), 0.5)


@pytest.mark.parametrize(
    ("top", "left", "bottom", "right", "zoom"),
    [(0, 0, 0, 0, 1), (0, 0, 0, 0, 4), (0, 700, 0, 200, 1), (400, 0, 100, 0, 1)],
    ids=["as it is", "large", "wide", "upright"],
)
def test_the_demo_motorbike_is_found_in_any_frame(detector, top, left, bottom, right, zoom):
    image = cv2.resize(
        cv2.copyMakeBorder(PHOTO, top, bottom, left, right, cv2.BORDER_REPLICATE), None, fx=zoom, fy=zoom
    )
    best = detector(image)[0]
    x0, _, x1, y1 = np.array(best.box_xyxy) / zoom - [left, top] * 2
    assert best.category == "motorbike"
    np.testing.assert_allclose([x0, x1, y1], [110, 688, 470], atol=45)


@pytest.mark.parametrize("shape", [(480, 640, 3), (1, 1, 3), (2, 3000, 3)])
def test_a_blank_image_has_no_objects(detector, shape):
    assert detector(np.zeros(shape, np.uint8)) == []


@pytest.mark.parametrize("image", [PHOTO[..., 0], PHOTO / 255, PHOTO[:0]])
def test_other_arrays_are_refused(detector, image):
    with pytest.raises(InputError, match="uint8 image"):
        detector(image)


def test_each_camera_gets_the_canvas_of_its_shape(detector):
    sizes = [(1280, 960), (1920, 1080), (1242, 375), (333, 500)]
    assert tuple(detector._canvas(*size) for size in sizes) == CANVASES


def test_labels_become_categories_and_boxes_clipped_pixels(monkeypatch, small_folder):
    logits = np.log([[90, 4, 2, 2, 2], [5, 80, 5, 5, 5], [5, 5, 30, 30, 30], [5, 30, 5, 5, 55]])
    boxes = [[0.5, 0.5, 0.1, 0.1], [0.25, 0.5, 0.1, 0.5], [1.0, 0.0, 0.5, 0.5], [0.7, 0.7, 0.1, 0.1]]
    sofa, table = answering(monkeypatch, small_folder, logits, boxes)(np.zeros((100, 200, 3), np.uint8))
    assert (sofa.category, table.category) == ("sofa", "table")
    np.testing.assert_allclose([sofa.score, table.score], [0.8, 0.6], rtol=1e-5)
    np.testing.assert_allclose([sofa.box_xyxy, table.box_xyxy], [[40, 25, 60, 75], [150, 0, 200, 25]], atol=1e-3)


def test_without_a_class_for_nothing_each_label_is_scored_alone(monkeypatch, small_folder):
    detector = answering(monkeypatch, small_folder, [[9, np.log(3), -9, -9]], [[0.5, 0.5, 0.5, 0.5]])
    assert [(found.category, found.score) for found in detector(PHOTO)] == [("sofa", pytest.approx(0.75))]


def test_duplicates_slivers_and_nans_go_and_neighbours_stay():
    boxes = np.array([[0, 0, 100, 100], [5, 0, 100, 100], [40, 0, 140, 100], [0, 0, 1, 50], [np.nan, 0, 9, 9]])
    assert distinct_boxes(boxes, np.array([0.7, 0.9, 0.8, 1, 1]), 0.5) == [1, 2]
    assert distinct_boxes(boxes, np.zeros(5), 0.5) == []


@pytest.mark.parametrize(("kind", "backend"), [("rt_detr_v2", "onnxruntime"), ("d_fine", "torch")])
def test_later_detectors_equal_their_own_library(tmp_path, monkeypatch, kind, backend):
    monkeypatch.setenv("TP2M_CACHE", str(tmp_path / "cache"))
    model = save_detector(tmp_path, transformers.AutoConfig.for_model(kind, **SMALL_HEADS))
    opened = DetectorModel.open(tmp_path)
    assert opened.canvases == ((128, 96),)
    graph = opened.graph(opened.canvases[0])
    (images,) = graph.example(1)
    with torch.no_grad():
        expected = model(torch.tensor(images).permute(0, 3, 1, 2) / 255)
    for ours, theirs in zip(load_engine(graph, backend)(images), (expected.logits, expected.pred_boxes), strict=True):
        np.testing.assert_allclose(np.sort(ours, axis=1), np.sort(theirs, axis=1), atol=2e-3)


def test_a_model_that_is_no_detector_is_refused():
    with pytest.raises(InputError, match="not an object detector's"):
        Detector(DEFAULT_BACKBONE, "torch", shipped_categories(), 0.5)


def test_a_detector_of_other_things_is_refused(small_folder):
    with pytest.raises(InputError, match="None of the labels"):
        Detector(str(small_folder), "torch", {"car": shipped_categories()["car"]}, 0.5)


@pytest.mark.parametrize(("content", "message"), [(b"cut short", "damaged"), (b"\2\0\0\0\0\0\0\0{}", "lacks")])
def test_damaged_weights_are_refused(small_folder, tmp_path, content, message):
    shutil.copytree(small_folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / WEIGHTS_FILE).write_bytes(content)
    with pytest.raises(InputError, match=rf"model\.safetensors.*{message}"):
        Detector(str(tmp_path), "torch", shipped_categories(), 0.5)(PHOTO)
