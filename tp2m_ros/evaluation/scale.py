"""True scale with the real networks: from measured depth, and from the ground in renders."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.reports import table
from tp2m_ros.evaluation.room import Picture, Piece, Room, unseen_shape
from tp2m_ros.evaluation.sequences import Sighting, looking_at
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.geometry.zbuffer import rasterize
from tp2m_ros.io.images import read_photo
from tp2m_ros.paths import DEMO_CALIBRATION, DEMO_PHOTO
from tp2m_ros.perception.objects import Detection, Frame, PerceivedObject
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.place import place
from tp2m_ros.synthetic.shape import Shape

CLOSE = 0.05
"""The relative error that counts as right."""

_COARSE_SIZE, _HOLE_SHARE = (320, 216), 0.3
_UNUSUAL, _ON_TABLE, _LEGS_HIDDEN = "Unusual size", "Bottle on a table", "Chair with hidden legs"
_ON_FLOOR = ("chair", "sofa", "table", "cabinet", "bench", "car", "motorbike", "bicycle")
_UNUSUAL_SCALES = (0.75, 1.3)
_SCREEN_XYZ, _SCREEN_HEIGHT_M = (0.75, 0.0, 0.0), 0.62


@dataclass(frozen=True)
class _Case:
    group: str
    truth: Sighting
    picture: Picture

    def errors(self, obj: PerceivedObject) -> tuple[float, float]:
        """Of the position over its distance, and of the diagonal."""
        assert self.picture.frame.world_from_camera is not None
        position = np.linalg.solve(self.picture.frame.world_from_camera, self.truth.world_from_object)[:3, 3]
        return (
            float(np.linalg.norm(obj.camera_from_object[:3, 3] - position) / np.linalg.norm(position)),
            float(abs(np.linalg.norm(obj.size) / np.linalg.norm(self.truth.size) - 1)),
        )


def depth_report(pipeline: Pipeline, depth_file: Path) -> str:
    """The demo motorbike's visible mesh against its measured depth: a 16-bit PNG of millimetres, 0 where unknown."""
    frame, depth = Frame(read_photo(DEMO_PHOTO), Camera.from_yaml(DEMO_CALIBRATION)), _read_depth(depth_file)
    if depth.shape != frame.rgb.shape[:2]:
        raise InputError(f"{depth_file} has {depth.shape} pixels, and the demo photo {frame.rgb.shape[:2]}.")
    coarse = cv2.resize(depth, _COARSE_SIZE, interpolation=cv2.INTER_NEAREST_EXACT)
    coarse[np.random.default_rng(0).random(coarse.shape) < _HOLE_SHARE] = 0
    boxes = [each for each in pipeline.detect(frame.rgb) if each.category == "motorbike"][:1]
    rows = []
    for name, given in (("Full", depth), (f"Coarse, with {_HOLE_SHARE:.0%} holes", coarse), ("None", None)):
        for obj in pipeline.locate(replace(frame, depth=given), boxes):
            drawn = _drawn_depth(pipeline.reconstruct(frame, obj), obj, frame.camera)
            compared = (drawn > 0) & (depth > 0) & _on_object(obj, frame.camera)
            errors = np.abs(drawn[compared] / depth[compared] - 1)
            rows.append((name, obj.scale_source, f"{np.median(errors):.1%}", f"{np.mean(errors < CLOSE):.2f}"))
    return table(("Depth given", "Scale from", "Median error", f"Pixels within {CLOSE:.0%}"), rows)


def ground_report(pipeline: Pipeline, each: int = 8) -> str:
    """Median errors with the ground plane and without. `each` shapes of eight classes have an unusual size."""
    rows = []
    for group, members in groupby(_cases(each), key=lambda case: case.group):
        cases, ground, prior, grounded = list(members), [], [], 0
        for case in cases:
            frame, box, category = case.picture.frame, case.picture.boxes[0], pipeline.categories[case.truth.category]
            for found in pipeline.locate(frame, [Detection(category.name, box)] if box else []):
                obj = place(found.match, category, frame, ground_z=0.0)
                grounded += obj.scale_source == "ground"
                ground.append(case.errors(obj))
                prior.append(case.errors(place(found.match, category, frame, ground_z=None)))
        rows.append((group, f"{len(ground)} of {len(cases)}", grounded, _summary(ground), _summary(prior)))
    measures = f"position, size, share within {CLOSE:.0%}"
    return table(("Objects", "Posed", "By the ground", f"With the ground: {measures}", "From the prior"), rows)


def _summary(errors: list[tuple[float, float]]) -> str:
    if not errors:
        return ""
    position, size = np.transpose(errors)
    return f"{np.median(position):.1%}, {np.median(size):.1%}, {np.mean(position < CLOSE):.2f}"


def _read_depth(path: Path) -> Array:
    millimetres = cv2.imread(str(path), cv2.IMREAD_UNCHANGED) if path.is_file() else None
    if millimetres is None or millimetres.dtype != np.uint16:
        raise InputError(f"{path} is not a 16-bit PNG of depths in millimetres.")
    return np.asarray(millimetres / 1000, np.float32)


def _drawn_depth(mesh: Mesh, obj: PerceivedObject, camera: Camera) -> Array:
    """(H, W) metres, and 0 beside the mesh."""
    points = transformed(obj.camera_from_object, mesh.vertices)
    nearness = 1 / points[:, 2]
    drawn = rasterize(camera.project(points), nearness, nearness, mesh.faces, camera.width, camera.height)
    return np.asarray(np.divide(1, drawn, out=np.zeros_like(drawn), where=drawn > 0))


def _on_object(obj: PerceivedObject, camera: Camera) -> Array:
    """(H, W) bool, by the network's mask. Through a wheel's spokes, depth measures the wall."""
    silhouette = obj.match.silhouette
    pixels = np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), axis=-1)
    cells = (silhouette.crop.project(camera.rays(pixels)) + 1) * len(silhouette.visible) / 2 - 0.5
    columns, rows = np.moveaxis(cells, -1, 0).astype(np.float32)
    return np.asarray(cv2.remap(silhouette.visible, columns, rows, cv2.INTER_LINEAR) > 0.5)


def _cases(each: int) -> Iterator[_Case]:
    rng = np.random.default_rng(0)
    orders = [(_UNUSUAL, category) for category in _ON_FLOOR for _ in range(each)]
    orders += [(_ON_TABLE, "bottle")] * 2 * each + [(_LEGS_HIDDEN, "chair")] * 3 * each
    for index, (group, category) in enumerate(orders):
        scale = _UNUSUAL_SCALES[index % 2] if group == _UNUSUAL else 1.0
        subject = Piece(unseen_shape(category, index), (0, 0, 0), rng.uniform(0, 2 * np.pi), scale)
        diagonal = float(np.linalg.norm(_size(subject.shape))) * scale
        pieces, eye = [subject], [diagonal * rng.uniform(1.4, 2.2), 0, rng.uniform(1.0, 1.6)]
        if group == _ON_TABLE:
            support = replace(subject, shape=unseen_shape("table", index))
            top = _size(support.shape)[2]
            pieces = [replace(subject, base_xyz=(0, 0, top)), support]
            eye = [rng.uniform(0.8, 1.3), 0, top + rng.uniform(0.3, 0.6)]
        elif group == _LEGS_HIDDEN:
            screen = unseen_shape("sofa" if index % 2 else "cabinet", index)
            pieces.append(Piece(screen, _SCREEN_XYZ, np.pi, _SCREEN_HEIGHT_M / _size(screen)[2]))
            eye[2] = rng.uniform(0.8, 1.1)
        room = Room(pieces, index, unit_m=max(diagonal, 1.0), half_width_m=max(5, 3 * diagonal))
        truth = room.truths[0]
        pose = looking_at(truth.world_from_object[:3, 3] + [0, diagonal * rng.uniform(-0.2, 0.2), 0], eye)
        yield _Case(group, truth, room.picture(pose, rng))


def _size(shape: Shape) -> Array:
    return np.asarray(np.ptp(shape.solid.vertices, axis=0))
