import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from own_meshes import write_carts
from safetensors.numpy import load_file

from tp2m_ros import Camera, Detection, Pipeline
from tp2m_ros.cli.main import main
from tp2m_ros.networks import examples
from tp2m_ros.networks.model import Model
from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.training import add, loop

BRIEFLY = ("--keypoint-samples", "4", "--mesh-samples", "4", "--scoring-renders", "2")


def train(*arguments):
    return main(["train", *map(str, arguments)])


@pytest.fixture(scope="module")
def carts(tmp_path_factory):
    return write_carts(tmp_path_factory.mktemp("meshes") / "carts")


@pytest.fixture(scope="module")
def models(carts):
    """The shipped model; with a cart, by a run that was killed and resumed; and then with a trolley too."""
    first, second = carts.with_name("first"), carts.with_name("second")

    def killed(*arguments):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(add, "generated_shapes", lambda *_: [generate("chair", 0), generate("clutter", 0)])
        patch.setattr(add, "_TEXTURES", 4)
        patch.setattr(add, "_KEYPOINT_BATCH", 2)
        patch.setattr(add, "_MESH_BATCH", 2)
        assert train("--add", "cart", carts, "--out", first, "--sheet-only") == 0
        with pytest.MonkeyPatch.context() as kill:
            kill.setattr(add, "report", killed)
            assert train("--add", "cart", carts, "--out", first, *BRIEFLY) == 130
        assert (first / loop.CHECKPOINT).exists()
        assert train("--add", "cart", carts, "--out", first, *BRIEFLY, "--up=-z") == 1
        assert train("--add", "cart", carts, "--out", first, *BRIEFLY) == 0
        patch.setattr(add, "report", lambda *_: "")
        assert train("--add", "trolley", carts, "--start-from", first, "--out", second, *BRIEFLY) == 0
    return [Model.open(folder) for folder in (SHIPPED_MODEL, first, second)]


def test_the_folder_holds_a_model_and_its_report(models):
    folder = models[1].folder
    files = {"contact_sheet.png", "report.md", "model.json", "keypoints.safetensors", "mesh.safetensors"}
    assert {path.name for path in folder.iterdir()} == files
    assert json.loads((folder / "model.json").read_bytes())["version"] == 1
    assert "meshes that were set aside" in (folder / "report.md").read_text("utf-8")
    assert [category.name for category in models[2].categories[-2:]] == ["cart", "trolley"]


@torch.no_grad()
def test_adding_changes_no_output_for_the_categories_that_were_there(models):
    names = ["chair", None, "cart", "trolley"]
    images, half_box, _ = map(torch.tensor, examples.keypoint_inputs(1, len(names)))
    _, projections, extents, *_ = map(torch.tensor, examples.mesh_inputs(1, 1, len(names)))
    maps, outputs = None, []
    for model in models:
        keypoints, one_hot = model.keypoint_network(), torch.tensor(model.one_hot(names))
        maps = maps or keypoints.backbone(images)
        found = keypoints.head(maps, images, half_box, one_hot)
        mesh = (
            model.mesh_network().head(maps, images, projections[:, 0], extents, one_hot, counts=[4, 0, 0, 0]).stages[-1]
        )
        chances = found.category.softmax(dim=1)[:, : len(models[0].categories)]
        outputs.append(torch.cat([each.flatten(1) for each in (found.maps, found.viewpoint, chances, mesh)], dim=1))
    changed = (torch.stack(outputs).diff(dim=0).abs().amax(dim=2) > 1e-3).tolist()
    assert changed == [[False, False, True, False], [False, False, False, True]]


def test_a_box_of_the_added_category_gives_a_pose_a_wireframe_and_a_mesh(models):
    pipeline = Pipeline(model=models[2].folder, backend="torch", min_score=0, lss_steps=1, sizes=["cart=10,6,9"])
    rgb = np.random.default_rng(0).integers(256, size=(240, 320, 3), dtype=np.uint8)
    (cart,) = pipeline(rgb, Camera.assumed(320, 240), [Detection("cart", (60, 40, 260, 200))])
    assert cart.category == "cart"
    assert "back_top_left" in cart.wireframe.names
    assert np.prod(cart.size) == pytest.approx(10 * 6 * 9, rel=0.01)
    assert np.isfinite(cart.camera_from_object).all()
    assert np.isfinite(cart.mesh.vertices).all()


def test_both_heads_adapters_learn(models):
    for file in ("keypoints.safetensors", "mesh.safetensors"):
        weights = load_file(models[2].folder / file)
        assert any(value[-1].any() for name, value in weights.items() if name.endswith(".up"))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, "cannot name a category") for name in ("", "Pallet", "../pallet", "a b", "$(x)", "cart\n", "x" * 41)),
        *((name, "is taken") for name in ("chair", "clutter")),
    ],
)
def test_a_name_that_is_unsafe_or_taken_is_refused(name, message, carts, tmp_path, capsys):
    assert train("--add", name, carts, "--out", tmp_path / "model") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


def test_adding_never_overwrites(carts, tmp_path, capsys):
    replace(Model.open(SHIPPED_MODEL), folder=tmp_path).write_manifest()
    assert train("--add", "cart", carts, "--out", tmp_path) == 1
    assert "never overwrites" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_an_option_of_the_other_kind_of_training_is_refused(carts, tmp_path, capsys):
    assert train("--add", "cart", carts, "--out", tmp_path, "--mesh-minutes", 1) == 1
    assert "--mesh-minutes has no meaning with --add" in capsys.readouterr().err
    assert train("--out", tmp_path, "--units", "mm") == 1
    assert "--units has no meaning without --add" in capsys.readouterr().err
