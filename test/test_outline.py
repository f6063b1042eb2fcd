import cv2
import numpy as np
import pytest

from tp2m_ros.geometry.outline import Outliner
from tp2m_ros.geometry.zbuffer import rasterize


@pytest.mark.parametrize("seed", range(5))
def test_the_contour_encloses_what_drawing_every_face_covers(seed):
    rng = np.random.default_rng(seed)
    pixels, ones = rng.uniform(-10, 42, (9, 2)), np.ones(9)
    faces = np.array([rng.choice(9, 3, replace=False) for _ in range(12)], np.int32)
    drawn = cv2.resize(rasterize(2 * pixels + 0.5, ones, ones, faces, 64, 64), (32, 32))
    assert 0.1 < drawn.mean() < 1
    np.testing.assert_allclose(Outliner(faces)(pixels, 32), drawn, atol=1e-6)


@pytest.mark.parametrize("wild", [np.nan, np.inf, -1e30])
def test_wild_vertices_give_shares_all_the_same(wild):
    shares = Outliner(np.array([[0, 1, 2]]))(np.array([[1, 1], [6, 2], [wild, wild]]), 8)
    assert ((shares >= 0) & (shares <= 1)).all()
