"""Objects drawn over their image: a shaded mesh, the wireframe, the axes and a label."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.geometry.zbuffer import rasterize
from tp2m_ros.io.colours import Colour, colour_of
from tp2m_ros.io.results import named
from tp2m_ros.io.shading import nearness, tint, vertex_brightness
from tp2m_ros.perception.objects import PerceivedObject

MESH_OPACITY = 0.72
AXIS_LENGTH = 0.22  # in diagonals of the object's box
AXIS_COLOURS = ((255, 64, 64), (64, 224, 64), (72, 112, 255))
WHITE, INK = (255, 255, 255), (17, 24, 39)

_PLAIN_AREA = 800 * 600  # Strokes are sized for so many pixels, and grow with a larger image.
_PLAIN_OBJECT_SIDE = 120  # On a smaller object dots shrink, or they would hide it.
_FOUND_RADIUS, _IMPLIED_RADIUS = 3.4, 2.2
_MAX_SUPERSAMPLED_PIXELS = 250_000
_CURVE_POINTS = 9  # A lens bends straight edges.
_SUBPIXEL_BITS = 4
_FONT = cv2.FONT_HERSHEY_DUPLEX


def draw_overlay(
    rgb: Array, camera: Camera, objects: Sequence[PerceivedObject] | Mapping[str, PerceivedObject]
) -> Array:
    """A copy of `rgb` with the objects on it. A mapping gives their names; otherwise they are numbered by category."""
    camera.check_image(rgb)
    by_name = objects if isinstance(objects, Mapping) else named(objects)
    far_to_near = sorted(by_name.items(), key=lambda item: -_distance(item[1]))
    canvas = _Canvas(rgb.copy(), camera)
    for name, each in far_to_near:
        if each.mesh is not None:
            canvas.mesh(transformed(each.camera_from_object, each.mesh.vertices), each.mesh.faces, colour_of(name))
        _draw_wireframe(canvas, each, colour_of(name))
        _draw_axes(canvas, each)
    for name, each in far_to_near:
        canvas.label(f"{name}  {_distance(each):.1f} m", each.detection.box_xyxy, colour_of(name))
    return canvas.image


def _distance(perceived: PerceivedObject) -> float:
    return float(np.linalg.norm(perceived.camera_from_object[:3, 3]))


def _draw_wireframe(canvas: "_Canvas", perceived: PerceivedObject, colour: Colour) -> None:
    """Points that were found in the image are filled, and those that the model implies are rings."""
    wireframe = perceived.wireframe
    points = transformed(perceived.camera_from_object, wireframe.points)
    canvas.lines(points[wireframe.edges], colour if perceived.mesh is None else WHITE, 1)
    x0, y0, x1, y1 = perceived.detection.box_xyxy
    side = max(x1 - x0, y1 - y0)
    canvas.dots(points[~wireframe.visible], INK, WHITE, _IMPLIED_RADIUS, side)
    canvas.dots(points[wireframe.visible], WHITE, INK, _FOUND_RADIUS, side)


def _draw_axes(canvas: "_Canvas", perceived: PerceivedObject) -> None:
    origin = perceived.camera_from_object[:3, 3]
    tips = transformed(perceived.camera_from_object, np.eye(3) * AXIS_LENGTH * np.linalg.norm(perceived.size))
    for axis in np.argsort(-tips[:, 2]):
        canvas.lines(np.array([[origin, tips[axis]]]), AXIS_COLOURS[axis], 2)


class _Canvas:
    """Draws things that are given in the camera's frame. Widths are in pixels of an image of `_PLAIN_AREA`."""

    def __init__(self, image: Array, camera: Camera) -> None:
        self.image = image
        self._camera = camera
        self._size = np.array([camera.width, camera.height])
        self._zoom = max(self._size.prod() / _PLAIN_AREA, 1.0) ** 0.5
        self._labelled: list[tuple[int, int, int, int]] = []  # top first, so that they sort downwards

    def mesh(self, points: Array, faces: Array, colour: Colour) -> None:
        pixels, near_image = self._project(points)
        brightness = vertex_brightness(points, faces)
        if not near_image.all():
            faces = faces[near_image[faces].all(axis=1)]
        if not len(faces):
            return
        drawn = pixels.T.compress(near_image, axis=1)  # numpy reduces two long rows far sooner than many short ones
        first = np.clip(np.floor(drawn.min(axis=1)), 0, self._size).astype(int)
        end = np.clip(np.ceil(drawn.max(axis=1)) + 1, 0, self._size).astype(int)
        width, height = end - first
        if not width * height:
            return
        fine = 2 if width * height <= _MAX_SUPERSAMPLED_PIXELS else 1
        samples = (pixels - first + 0.5) * fine - 0.5
        lit = rasterize(samples, nearness(points), brightness, faces, width * fine, height * fine)
        tint(self.image, first[0], first[1], lit, fine, np.array(colour, float), MESH_OPACITY)

    def lines(self, segments: Array, colour: Colour, width: int) -> None:
        """(N, 2, 3) segments, over a dark edge that keeps them legible on any ground."""
        along = np.linspace(0, 1, _CURVE_POINTS)[:, None]
        pixels, near_image = self._project(segments[:, :1] * (1 - along) + segments[:, 1:] * along)
        curves = [_fixed_point(curve[kept]) for curve, kept in zip(pixels, near_image, strict=True)]
        for ink, stroke in ((INK, width + 1), (colour, width)):
            cv2.polylines(self.image, curves, False, ink, round(stroke * self._zoom), cv2.LINE_AA, _SUBPIXEL_BITS)

    def dots(self, points: Array, fill: Colour, edge: Colour, radius: float, object_side: float) -> None:
        zoom = min(self._zoom, object_side / _PLAIN_OBJECT_SIDE)
        pixels, near_image = self._project(points)
        for centre in _fixed_point(pixels[near_image]).tolist():
            for ink, reach in ((edge, radius + 1), (fill, radius)):
                size = round(reach * zoom * 2**_SUBPIXEL_BITS)
                cv2.circle(self.image, centre, size, ink, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)

    def label(self, text: str, box_xyxy: Sequence[float], colour: Colour) -> None:
        """A tag above the box's left corner, kept inside the image and moved below any tag that it would cover."""
        scale, stroke, margin = 0.5 * self._zoom, round(self._zoom), round(6 * self._zoom)
        (text_width, text_height), _ = cv2.getTextSize(text, _FONT, scale, stroke)
        tag = np.array([text_width, text_height]) + 2 * margin
        x, y = np.maximum(np.minimum([box_xyxy[0], box_xyxy[1] - tag[1]], self._size - tag), 0).astype(int).tolist()
        width, height = tag.tolist()
        for top, left, right, bottom in sorted(self._labelled):
            if x < right and left < x + width and y < bottom and top < y + height:
                y = bottom + 2
        self._labelled.append((y, x, x + width, y + height))
        cv2.rectangle(self.image, (x, y), (x + width, y + height), colour, cv2.FILLED)
        cv2.putText(self.image, text, (x + margin, y + height - margin - 1), _FONT, scale, INK, stroke, cv2.LINE_AA)

    def _project(self, points: Array) -> tuple[Array, Array]:
        """Pixels, and which of them are near enough to the image to draw with; the lens does not see the rest."""
        pixels = self._camera.project(points)
        near = np.abs(pixels - self._size / 2) < 2 * self._size.max()
        return pixels, near[..., 0] & near[..., 1]


def _fixed_point(pixels: Array) -> Array:
    return np.asarray(np.round(pixels * 2**_SUBPIXEL_BITS), np.int32)
