import numpy as np
import pytest
import torch
from paper_data import ANCHORS, CHAIRS, WRITERS, canonical
from torch.nn.functional import adaptive_avg_pool2d, max_pool2d

from tp2m_ros import InputError
from tp2m_ros.evaluation.datasets import shapenet
from tp2m_ros.synthetic.raster import lookup
from tp2m_ros.synthetic.scene import pixel_grid
from tp2m_ros.training.mesh_loss import TRUTH_POINTS
from tp2m_ros.training.recorded import open_source

CATEGORIES = ["car", "chair", "bottle"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TP2M_CACHE", str(tmp_path / "cache"))


def source_of(name, folder, seed=0, workers=0):
    return open_source(name, folder, CATEGORIES, torch.device("cpu"), seed, workers)


def assert_masks_fit_images(truth):
    red = adaptive_avg_pool2d((truth.images[..., 0].int() - truth.images[..., 1] > 85).float(), 64)
    for mask in (truth.whole, truth.visible):
        assert (torch.minimum(red, mask).sum(dim=(1, 2)) / torch.maximum(red, mask).sum(dim=(1, 2))).min() > 0.9


@pytest.mark.parametrize("name", ["chair", "bottle"])
def test_pascal_crops_have_masks_coordinates_and_keypoints_that_fit(tmp_path, name):
    source = source_of("pascal3d", WRITERS["pascal3d"](tmp_path, name))
    truth = source.for_keypoints(12)
    assert len(source) == 3 and truth.category.tolist() == [CATEGORIES.index(name)] * 12
    assert_masks_fit_images(truth)
    projected = truth.view.project(truth.coordinates.flatten(2).mT).view(12, 64, 64, 2)
    assert (projected - pixel_grid(64, projected.device))[truth.whole > 0.999].abs().quantile(0.99) < 0.5 / 64
    assert truth.keypoints_seen.sum(dim=1).tolist() == [2] * 12
    assert (lookup(max_pool2d(truth.whole, 3, 1, 1), truth.view.project(truth.keypoints)) > 0).all()
    if name == "bottle":
        assert truth.symmetry.tolist() == [0] * 12
        assert truth.view.eye[:, 1].abs().max() < 1e-4 and truth.view.eye[:, 0].min() > 0
    else:
        expected = np.tile(canonical(ANCHORS["back_upper_left"]), (12, 1))
        expected[:, 1] *= np.sign(-truth.keypoints[:, 0, 1].numpy())
        assert truth.keypoints[:, 0].numpy() == pytest.approx(expected, abs=1e-4)
        assert len(np.unique(expected[:, 1])) == 2, "some crops are mirrored"


@pytest.mark.parametrize(("name", "options", "images"), [("shapenet", {}, 24), ("pix3d", {"split": True}, 2)])
def test_surface_points_project_into_the_masks(tmp_path, name, options, images):
    source = source_of(name, WRITERS[name](tmp_path, **options))
    truth, points, normals = source.for_meshes(8)
    assert len(source) == images and points.shape == normals.shape == (8, TRUTH_POINTS, 3)
    assert_masks_fit_images(truth)
    assert (lookup(truth.whole, truth.view.project(points)) > 0.05).float().mean() > 0.995
    assert points.amax(dim=1) - points.amin(dim=1) == pytest.approx(truth.extents, abs=0.005)
    assert torch.linalg.det(truth.view.camera_from_world) == pytest.approx(torch.ones(8), abs=1e-5)


def test_an_epoch_serves_each_image_once(tmp_path):
    source = source_of("shapenet", WRITERS["shapenet"](tmp_path, "model_normal.xyz", models=2))
    heights = source.for_meshes(12)[0].view.eye[:, 2].view(2, 6)
    assert torch.equal(*heights.sort().values) and heights[0].sort().values.diff().min() > 0.01
    assert not torch.equal(*heights)


def test_other_processes_give_the_same_crops_and_a_shape_is_read_once(tmp_path, monkeypatch):
    WRITERS["shapenet"](tmp_path, models=3, views=2)
    first, points, _ = source_of("shapenet", tmp_path, workers=1).for_meshes(20)
    monkeypatch.setattr(shapenet, "read_mesh", lambda *_: pytest.fail("the points were not kept"))
    again, kept, _ = source_of("shapenet", tmp_path).for_meshes(20)
    assert torch.equal(first.images, again.images) and torch.equal(points, kept)
    assert not torch.equal(first.images, source_of("shapenet", tmp_path, seed=1).for_meshes(20)[0].images)


def test_a_rare_damaged_file_is_named_and_skipped_but_more_end_the_run(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("tp2m_ros.evaluation.datasets.faults.MOST_FAULTY_SHARE", 0.25)
    renders = sorted((WRITERS["shapenet"](tmp_path, views=1) / "ShapeNetRendering" / CHAIRS).glob("*/*/00.png"))
    renders[0].write_text("")
    assert len(source_of("shapenet", tmp_path).for_meshes(12)[1]) == 12
    assert [str(renders[0]) in message for message in caplog.messages] == [True]
    renders[1].write_text("")
    with pytest.raises(InputError, match=r"^\S+00\.png cannot be used"):
        source_of("shapenet", tmp_path).for_meshes(12)


def test_a_network_without_labels_is_refused(tmp_path):
    with pytest.raises(InputError, match="evaluation only"):
        source_of("co3d", tmp_path)
    with pytest.raises(InputError, match="lacks keypoints"):
        source_of("shapenet", WRITERS["shapenet"](tmp_path, views=1)).for_keypoints(1)
    with pytest.raises(InputError, match="own shapes"):
        source_of("pascal3d", WRITERS["pascal3d"](tmp_path)).for_meshes(1)
