"""Contact sheets, for checking shapes and meshes by eye."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch

from tp2m_ros.arrays import Array
from tp2m_ros.categories import shipped_categories
from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.synthetic.raster import rasterize
from tp2m_ros.synthetic.shape import Shape, Solid

CELL = 256
_ZOOM = 2.05
_LIGHT = np.array([-0.35, -0.6, -0.72])
_RED, _BLUE = (210, 0, 0), (0, 60, 220)
_WHAT_TO_CHECK = (
    "Each object should stand upright on the floor, face you in its first view and follow the red arrow in its second."
    " If not, change --up or --front. Check the sizes too."
)
_FLOOR = np.array([(0.62 * x, 0.62 * y, -0.502) for x in (-1, 1) for y in (-1, 1)])[[[0, 1, 2], [1, 2, 3]]]
"""Two triangles, in the box's extents."""
_FLOOR_RGB = (0.78, 0.9, 0.74)
_ROOM_FOR_FLOOR = 1.25

Pixel = tuple[int, int]
Colour = tuple[int, int, int]
Edges = Sequence[tuple[int, int]]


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
    cells = []
    for shape in shapes:
        cell = _Cell([shape.solid, shape.load] if loads and shape.load else [shape.solid], azimuth_deg, 20)
        if shape.category is not None:
            cell.wireframe(shape.keypoints, shipped_categories()[shape.category].edges)
        _write(cell.rgb, shape.name[-30:], (2, 12))
        cells.append(cell.rgb)
    return tiled(cells, columns)


def axes_sheet(shapes: Sequence[Shape], edges: Edges, notes: Sequence[str]) -> Array:
    """Three views of each shape, on which a wrong front or up is plain to see, under its name and its note."""
    sheet = tiled([_three_views(shape, edges, note) for shape, note in zip(shapes, notes, strict=True)], 2)
    return np.vstack([_banner(_WHAT_TO_CHECK, sheet.shape[1]), sheet])


def _three_views(shape: Shape, edges: Edges, note: str) -> Array:
    front, side, corner = (_Cell([shape.solid], *angles, floor=True) for angles in ((0, 8), (90, 8), (35, 25)))
    _write(front.rgb, "its FRONT faces you", (8, 16))
    side.arrow(0, "FRONT", _RED)
    side.arrow(2, "UP", _BLUE)
    corner.wireframe(shape.keypoints, edges)
    size = " x ".join(f"{extent:.3g}" for extent in np.ptp(shape.solid.vertices, axis=0))
    caption = f"{shape.name[-30:]}: {size} m, symmetry {shape.symmetry.name.lower()}{note}"
    return np.vstack([_banner(caption, 3 * CELL), np.hstack([front.rgb, side.rgb, corner.rgb])])


def _banner(text: str, width: int) -> Array:
    strip = np.full((26, width, 3), 225, np.uint8)
    _write(strip, text, (8, 18))
    return strip


def _write(rgb: Array, text: str, at: Pixel, colour: Colour = (0, 0, 0)) -> None:
    plain = text.encode("ascii", "replace").decode()
    cv2.putText(rgb, plain, at, cv2.FONT_HERSHEY_SIMPLEX, 0.48, colour, 1, cv2.LINE_AA)


class _Cell:
    """A portrait that can be drawn on in the solids' own frame."""

    def __init__(self, solids: Sequence[Solid], azimuth_deg: float, elevation_deg: float, floor: bool = False) -> None:
        triangles = np.concatenate([solid.vertices[solid.faces] for solid in solids])
        colours = np.concatenate([np.array([m.rgb for m in s.materials])[s.face_materials] for s in solids])
        low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        self._centre, self._extents = (low + high) / 2, high - low
        self._span = np.linalg.norm(high - low) * (_ROOM_FOR_FLOOR if floor else 1)
        if floor:
            triangles = np.concatenate([triangles, self._centre + self._extents * _FLOOR])
            colours = np.concatenate([colours, [_FLOOR_RGB] * len(_FLOOR)])
        self._view = from_viewpoint(np.radians(azimuth_deg), np.radians(elevation_deg), 0)
        self.rgb = portrait((triangles - self._centre) / self._span, colours, self._view)

    def wireframe(self, keypoints: Array, edges: Edges) -> None:
        pixels = [self._pixel(point) for point in keypoints]
        for a, b in edges:
            cv2.line(self.rgb, pixels[a], pixels[b], (0, 200, 0), 1, cv2.LINE_AA)
        for number, pixel in enumerate(pixels):
            cv2.circle(self.rgb, pixel, 2, (255, 0, 0), -1)
            cv2.putText(self.rgb, str(number), pixel, cv2.FONT_HERSHEY_PLAIN, 0.8, (200, 0, 200))

    def arrow(self, axis: int, label: str, colour: Colour) -> None:
        """From the centre to beyond the box."""
        x, y = self._pixel(self._centre + np.eye(3)[axis] * (self._extents[axis] / 2 + 0.08 * self._span))
        cv2.arrowedLine(self.rgb, self._pixel(self._centre), (x, y), colour, 2, cv2.LINE_AA, tipLength=0.12)
        _write(self.rgb, label, (x + 6, max(y - 10, 14)), colour)

    def _pixel(self, point: Array) -> Pixel:
        x, y = ((self._view @ (point - self._centre) / self._span)[:2] * _ZOOM + 1) * CELL / 2
        return round(x), round(y)
