import numpy as np
import pytest
import torch

from tp2m_ros.categories import shipped_categories
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.raster import rasterize
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.synthetic.scene import pixel_grid
from tp2m_ros.synthetic.shape import Material
from tp2m_ros.synthetic.surface import outer_surface

CPU = torch.device("cpu")


def test_scanlines_equal_testing_every_pixel_against_every_triangle():
    rng = np.random.default_rng(0)
    corners = np.dstack([rng.uniform(-1.4, 1.4, (30, 3, 2)), rng.uniform(0.2, 2, (30, 3))]).astype(np.float32)
    images = rng.integers(3, size=30)
    faces, nearness = rasterize(torch.tensor(corners), torch.tensor(images), 3, 40)

    pixels = np.dstack([pixel_grid(40, CPU).numpy(), np.ones((40, 40))])
    expected = np.zeros((3, 31, 40, 40))
    for index, (triangle, image) in enumerate(zip(corners, images, strict=True)):
        weights = pixels @ np.linalg.inv(np.column_stack([triangle[:, :2], np.ones(3)]))
        expected[image, index + 1] = (weights >= 0).all(axis=2) * (weights @ triangle[:, 2])
    np.testing.assert_array_equal(faces, expected.argmax(axis=1) - 1)
    np.testing.assert_allclose(nearness, expected.max(axis=1), atol=1e-3)


def test_the_outer_surface_leaves_out_what_is_inside_and_is_uniform():
    builder = Builder()
    builder.box((0, 0, 0), (0.4, 0.4, 0.8), Material((1, 1, 1)))
    builder.box((0, 0, 0), (0.3, 0.3, 0.7), Material((1, 1, 1)))
    solid = builder.solid()
    torch.manual_seed(0)
    points, normals = outer_surface(
        torch.tensor(solid.vertices[solid.faces]), torch.zeros(24, dtype=torch.long), 1, 4000
    )
    np.testing.assert_allclose((points[0].abs() / torch.tensor([0.2, 0.2, 0.4])).amax(dim=1), 1, atol=1e-5)
    assert normals[0, :, 2].abs().mean() == pytest.approx(0.2, abs=0.02)


@pytest.fixture(scope="module")
def renders():
    torch.manual_seed(0)
    shapes = [generate(name, seed) for name in ("car", "sofa", "table", "clutter") for seed in range(2)]
    textures = np.random.default_rng(0).integers(256, size=(3, 16, 16, 3), dtype=np.uint8)
    renderer = Renderer(ShapeBank(shapes, list(shipped_categories()), CPU), textures, seed=0)
    stage = renderer.stagehand.stage(renderer.stagehand.subjects(12, clutter=False))
    return renderer.render(stage, Framing(padding=(0.1, 0.2)))


def test_each_cells_coordinates_project_back_into_it_and_lie_in_the_box(renders):
    points, inside = renders.coordinates.flatten(2).mT, renders.whole.flatten(1) > 0.99
    offsets = renders.view.project(points) - pixel_grid(64, CPU).flatten(0, 1)
    assert offsets[inside].abs().max() < 1 / 64
    assert (points.abs() < 0.55 * renders.extents[:, None] + 0.01)[inside].all()


def test_what_is_visible_is_part_of_the_whole_and_some_is_hidden(renders):
    visible, whole = renders.visible.sum(dim=(1, 2)), renders.whole.sum(dim=(1, 2))
    assert ((renders.visible - renders.whole).clamp(min=0).sum(dim=(1, 2)) < 0.05 * whole).all()
    assert (visible > 0).all() and (visible < 0.9 * whole).any()


def test_keypoints_on_the_far_side_are_not_seen(renders):
    towards_camera = (renders.keypoints * renders.view.eye[:, None]).sum(dim=2)
    known = towards_camera.isfinite()
    assert renders.keypoints_seen[known & (towards_camera > 0)].float().mean() > 1.3 * (
        renders.keypoints_seen[known & (towards_camera < 0)].float().mean()
    )
    assert not renders.keypoints_seen[~known].any()
