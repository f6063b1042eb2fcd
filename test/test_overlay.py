from dataclasses import replace

import cv2
import numpy as np
import pytest
import trimesh
from recordings import box_mesh, chair_at
from simulated_world import CAMERA

from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import rigid, transformed
from tp2m_ros.geometry.zbuffer import rasterize
from tp2m_ros.io.colours import colour_of
from tp2m_ros.io.overlay import draw_overlay
from tp2m_ros.io.shading import vertex_normals

BLACK = np.zeros((480, 640, 3), np.uint8)
FISHEYE = Camera.from_matrix(CAMERA.matrix, 640, 480, [-0.1, 0, 0, 0], "equidistant")


def meshed(perceived):
    return replace(perceived, mesh=box_mesh(perceived.size))


@pytest.mark.parametrize("camera", [CAMERA, FISHEYE])
def test_the_mesh_is_drawn_where_it_projects(camera):
    chair = chair_at(1.4)
    changed = (draw_overlay(BLACK, camera, [meshed(chair)]) != draw_overlay(BLACK, camera, [chair])).any(axis=2)
    pixels = camera.project(transformed(chair.camera_from_object, box_mesh(chair.size).vertices))
    hull = cv2.fillConvexPoly(np.zeros((480, 640), np.uint8), cv2.convexHull(pixels.round().astype(np.int32)), 1) > 0
    assert (changed & hull).sum() / (changed | hull).sum() > 0.9


def test_the_input_is_left_alone_and_no_objects_draw_nothing():
    draw_overlay(BLACK, CAMERA, [meshed(chair_at())])
    assert not BLACK.any()
    assert not draw_overlay(BLACK, CAMERA, []).any()


@pytest.mark.parametrize("position", [(0, 0, -3), (50, 0, 1)])
def test_an_object_out_of_view_leaves_only_its_label(position):
    chair = replace(meshed(chair_at()), camera_from_object=rigid(np.eye(3), position))
    assert 0 < np.ptp(np.nonzero(draw_overlay(BLACK, CAMERA, [chair]))[0]) < 30


def test_an_object_that_reaches_behind_the_camera_stays_on_its_side():
    chair = replace(meshed(chair_at()), camera_from_object=rigid(np.eye(3), (0.45, 0, 0.3)))
    drawn = draw_overlay(BLACK, CAMERA, [chair])[200:]
    assert drawn[:, 320:].any()
    assert not drawn[:, :320].any()


@pytest.mark.parametrize("faces", [[[0, 1, 2], [3, 4, 5]], [[5, 4, 3], [2, 1, 0]]])
def test_the_nearer_face_wins_in_any_order_and_winding(faces):
    pixels = np.array([[0.0, 0], [8, 0], [0, 8]] * 2)
    image = rasterize(pixels, np.repeat([1.0, 2.0], 3), np.repeat([0.25, 0.75], 3), np.array(faces, np.int32), 8, 8)
    np.testing.assert_allclose(image, 0.75 * (np.add.outer(np.arange(8), np.arange(8)) <= 8))


def rasterized_by_every_pixel(pixels, nearness, values, faces, width, height):
    image, nearest = np.zeros((2, height, width))
    grid = np.stack([*np.meshgrid(np.arange(width), np.arange(height)), np.ones((height, width))], axis=-1)
    for face in faces:
        corners = np.column_stack([pixels[face], np.ones(3)])
        if abs(np.linalg.det(corners)) > 1e-9:
            weights = grid @ np.linalg.inv(corners)
            wins = (weights.min(axis=-1) > -1e-9) & (weights @ nearness[face] > nearest)
            image[wins], nearest[wins] = (weights @ values[face])[wins], (weights @ nearness[face])[wins]
    return image


@pytest.mark.parametrize("whole", [False, True], ids=["anywhere", "level edges through pixels"])
@pytest.mark.parametrize("seed", range(10))
def test_spans_cover_what_a_test_of_every_pixel_does(seed, whole):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(-2, 6, (24, 2)) * 4.0 if whole else rng.uniform(-15, 35, (24, 2))
    scene = pixels, rng.uniform(1, 2, 24), rng.uniform(0.1, 1, 24), np.arange(24, dtype=np.int32).reshape(8, 3), 20, 14
    np.testing.assert_allclose(rasterize(*scene), rasterized_by_every_pixel(*scene), atol=1e-5)


@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf, 1e300])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_wild_vertex_spoils_no_nearer_face(wild, axis):
    pixels = np.array([[0.0, 0], [8, 0], [0, 8]] * 2)
    pixels[4, axis] = wild
    faces, nearness = np.arange(6, dtype=np.int32).reshape(2, 3), np.repeat([2.0, 1.0], 3)
    assert (rasterize(pixels, nearness, nearness, faces, 8, 8)[:4, :4] == 2).all()


def test_normals_point_outwards_and_have_length_even_where_no_face_is():
    ball = trimesh.creation.icosphere(2)
    normals = vertex_normals(np.vstack([ball.vertices, [9, 9, 9]]), np.array(ball.faces))
    np.testing.assert_allclose(np.linalg.norm(normals, axis=1), 1)
    np.testing.assert_allclose(normals[:-1], ball.vertices, atol=0.03)


def test_neighbouring_slots_differ_in_colour():
    assert len({colour_of(f"chair_{slot}") for slot in range(8)}) == 8
