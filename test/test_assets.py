import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tp2m_ros.errors import InputError
from tp2m_ros.synthetic import assets as module
from tp2m_ros.synthetic.assets import Assets, gather_assets
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.pictures import as_textures
from tp2m_ros.synthetic.shape import Material, Shape, Symmetry


def noise(seed, size=128):
    return np.random.default_rng(seed).integers(0, 256, (size, size, 3), np.uint8)


@pytest.fixture
def assets():
    body, sheet = Builder(), Builder()
    body.blob((5, -2, 1), (2, 1, 0.5), Material((0.1, 0.2, 0.3), gloss=0.9))
    body.box((5, -2, 0), (1, 1, 1), Material((1.0, 0.0, 0.5), glow=0.4))
    sheet.polygon([(0, 0, 1), (1, 0, 1), (1, 1, 1)], Material((0.5, 0.5, 0.5)))
    keypoints = np.arange(24, dtype=np.float32).reshape(8, 3) / 7
    cabinet = Shape("cabinet", body.solid(), keypoints, Symmetry.ROUND, sheet.solid(), "café#1")
    return Assets((cabinet,), (Shape(None, sheet.solid(), np.empty((0, 3))),), np.stack([noise(0), noise(1)]))


def test_a_saved_file_gives_the_same_assets(assets, tmp_path):
    assets.save(tmp_path / "new" / "assets")
    loaded = Assets.load(tmp_path / "new" / "assets")
    np.testing.assert_array_equal(loaded.textures, assets.textures)
    assert (len(loaded.training), len(loaded.held_out)) == (1, 1)
    for after, before in zip(loaded.training + loaded.held_out, assets.training + assets.held_out, strict=True):
        assert (after.name, after.category, after.symmetry) == (before.name, before.category, before.symmetry)
        assert after.solid.materials == before.solid.materials
        np.testing.assert_array_equal(after.keypoints, before.keypoints)
        np.testing.assert_array_equal(after.solid.faces, before.solid.faces)
        np.testing.assert_array_equal(after.solid.face_materials, before.solid.face_materials)
        np.testing.assert_allclose(after.solid.vertices, before.solid.vertices, atol=2 / 2**16)
    np.testing.assert_array_equal(loaded.training[0].load.faces, assets.training[0].load.faces)
    assert loaded.held_out[0].load is None


def test_a_failed_save_leaves_the_old_file(assets, tmp_path, monkeypatch):
    path = tmp_path / "assets.npz"
    assets.save(path)

    def fill_the_disk(file, **_):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez_compressed", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        replace(assets, training=()).save(path)
    assert len(Assets.load(path).training) == 1
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_bytes(b""), "assets.npz: (No data|Cannot load)"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "not a zip"),
        (lambda path: np.savez(path, version=99), "version 99"),
        (lambda path: np.savez(path, version=1, index=np.array([{}])), "pickle"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(assets, tmp_path, spoil, cause):
    path = tmp_path / "assets.npz"
    assets.save(path)
    spoil(path)
    with pytest.raises(InputError, match=cause):
        Assets.load(path)


def test_several_that_gather_at_once_convert_once(assets, tmp_path, monkeypatch):
    conversions = []

    def convert():
        conversions.append(assets)
        time.sleep(0.2)
        return assets

    monkeypatch.setenv("TP2M_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(module, "_convert", convert)
    with ThreadPoolExecutor(3) as pool:
        gathered = [pool.submit(gather_assets) for _ in range(4)]
    assert [each.result().training[0].name for each in gathered] == ["café#1"] * 4
    assert len(conversions) == 1


def test_textures_leave_out_tiny_flat_blank_and_repeated_pictures():
    blank = noise(3)
    blank[:100] = 0
    pictures = [noise(0), noise(1, size=16), np.full_like(blank, 90), blank, noise(0) | 1, noise(2)[..., 0]]
    textures = as_textures(map(Image.fromarray, pictures))
    np.testing.assert_array_equal(textures, [noise(0), noise(2)[..., [0, 0, 0]]])
