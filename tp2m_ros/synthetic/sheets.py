"""Contact sheets, for checking shapes and meshes by eye."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch

from tp2m_ros.arrays import Array
from tp2m_ros.categories import shipped_categories
from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.synthetic.raster import rasterize
from tp2m_ros.synthetic.shape import Shape

CELL = 256
_ZOOM = 2.05
_LIGHT = np.array([-0.35, -0.6, -0.72])


def tiled(cells: Sequence[Array], columns: int) -> Array:
    """Images of one size, in rows."""
    padded = [*cells, *[np.full_like(cells[0], 255)] * (-len(cells) % columns)]
    return np.vstack([np.hstack(padded[i : i + columns]) for i in range(0, len(padded), columns)])


def portrait(triangles: Array, colours: Array, camera_from_object: Array, size: int = CELL) -> Array:
    """RGB orthographic view of (T, 3, 3) triangles in a ball of diameter 1, with (T, 3) or (3,) colours."""
    corners = triangles @ camera_from_object.T
    screen = torch.from_numpy(corners * (_ZOOM, _ZOOM, -1) + (0, 0, 2)).float()
    face = rasterize(screen, torch.zeros(len(screen), dtype=torch.long), 1, 2 * size)[0][0].numpy()
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals *= -np.sign(normals[:, 2:]) / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12)
    shaded = np.vstack([colours * (0.6 + 0.4 * normals @ _LIGHT)[:, None], np.ones(3)])
    return cv2.resize((shaded * 255).astype(np.uint8)[face], (size, size), interpolation=cv2.INTER_AREA)


def contact_sheet(shapes: Sequence[Shape], columns: int = 6, loads: bool = False, azimuth_deg: float = 35) -> Array:
    """Each shape from its front left, with its wireframe and numbered keypoints."""
    view = from_viewpoint(np.radians(azimuth_deg), np.radians(20), 0)
    return tiled([_cell(shape, view, loads) for shape in shapes], columns)


def _cell(shape: Shape, view: Array, loads: bool) -> Array:
    solids = [shape.solid, shape.load] if loads and shape.load else [shape.solid]
    triangles = np.concatenate([solid.vertices[solid.faces] for solid in solids])
    colours = np.concatenate([np.array([m.rgb for m in solid.materials])[solid.face_materials] for solid in solids])
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    centre, diagonal = (low + high) / 2, np.linalg.norm(high - low)
    cell = portrait((triangles - centre) / diagonal, colours, view)
    if shape.category is not None:
        points = (((shape.keypoints - centre) / diagonal @ view.T)[:, :2] * _ZOOM + 1) * CELL / 2
        pixels = [(round(x), round(y)) for x, y in points]
        for a, b in shipped_categories()[shape.category].edges:
            cv2.line(cell, pixels[a], pixels[b], (0, 200, 0), 1, cv2.LINE_AA)
        for number, pixel in enumerate(pixels):
            cv2.circle(cell, pixel, 2, (255, 0, 0), -1)
            cv2.putText(cell, str(number), pixel, cv2.FONT_HERSHEY_PLAIN, 0.8, (200, 0, 200))
    cv2.putText(cell, shape.name[-30:], (2, 10), cv2.FONT_HERSHEY_PLAIN, 0.8, (0, 0, 0))
    return cell
