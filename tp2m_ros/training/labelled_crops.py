"""One training crop from a data set's image, with the labels that a render would have."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets.subject import Sample
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.geometry.crop import Crop, cell_centres
from tp2m_ros.geometry.rotations import about_axis, rigid, transformed
from tp2m_ros.geometry.zbuffer import rasterize
from tp2m_ros.networks.layouts import MAP_SIZE
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.raster import NEAR
from tp2m_ros.synthetic.shape import Symmetry

_FINE = 3 * MAP_SIZE
_LEAST_BOX_PIXELS = 2
_MIRROR_X, _MIRROR_Y = np.array([-1, 1, 1], np.int8), np.array([1, -1, 1], np.int8)


@dataclass(frozen=True)
class LabelledCrop:
    """One row of `Renders` and of its `View`, which describe the fields."""

    image: Array
    half_box: Array
    crop_from_object: Array
    eye: Array
    focal: float
    category: int
    symmetry: int
    extents: Array
    visible: Array
    whole: Array
    coordinates: Array
    """Zero unless the shape is a mesh."""
    keypoints: Array
    """(K, 3): only those that can be seen."""
    surface: Array
    """(N, 6) points and normals; empty unless the shape is a cloud."""

    def mirrored(self) -> "LabelledCrop":
        """The object's mirror image, which has the same front, as the mirrored photo shows it."""
        return replace(
            self,
            image=self.image[:, ::-1],
            crop_from_object=_MIRROR_X[:, None] * self.crop_from_object * _MIRROR_Y,
            eye=self.eye * _MIRROR_Y,
            visible=self.visible[:, ::-1],
            whole=self.whole[:, ::-1],
            coordinates=self.coordinates[..., ::-1] * _MIRROR_Y[:, None, None],
            keypoints=self.keypoints * _MIRROR_Y,
            surface=self.surface * np.tile(_MIRROR_Y, 2),
        )


def labelled_crop(
    sample: Sample, shape: TrueShape, category: int, framing: Framing, rng: np.random.Generator
) -> LabelledCrop:
    """A mesh is drawn at the labelled pose, for its outline and coordinates. A cloud needs the sample's mask."""
    camera = sample.frame.camera
    crop = Crop.from_box(camera, _jittered_box(sample, framing.jitter, rng), rng.uniform(*framing.padding))
    pose = shape.pose(sample.camera_from_file)
    pixels = camera.project(crop.rays(cell_centres(_FINE))).astype(np.float32)
    # A round shape has no front of its own: its x axis points at the camera.
    eye = -pose[:3, :3].T @ pose[:3, 3]
    spin = about_axis(2, -np.arctan2(eye[1], eye[0]) if shape.symmetry == Symmetry.ROUND else 0)
    object_from_camera = rigid(spin @ pose[:3, :3].T, spin @ eye)

    if sample.mask is None:
        covered, points = _drawn(transformed(pose, shape.points), shape.faces, crop)
        # A box is drawn around what can be seen of its object.
        inside = ((pixels >= sample.box_xyxy[:2]) & (pixels <= sample.box_xyxy[2:])).all(axis=2)
        whole, visible = _coarse(covered), _coarse(covered & inside)
        coordinates = _coarse(transformed(object_from_camera, points) * covered[..., None])
        coordinates /= np.maximum(whole, 1e-3)[..., None]
    else:
        whole = visible = _coarse(cv2.remap(sample.mask, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR)) / 255
        coordinates = np.zeros((MAP_SIZE, MAP_SIZE, 3), np.float32)
    labelled = LabelledCrop(
        image=crop.image(sample.frame.rgb, camera),
        half_box=crop.half_box,
        crop_from_object=(object_from_camera[:3, :3] @ crop.camera_from_crop).T,
        eye=object_from_camera[:3, 3],
        focal=crop.focal,
        category=category,
        symmetry=int(shape.symmetry),
        extents=shape.extents,
        visible=visible,
        whole=whole,
        coordinates=coordinates.transpose(2, 0, 1),
        keypoints=transformed(object_from_camera, _clicked_keypoints(sample, shape, pose)),
        surface=_surface(shape, spin),
    )
    return labelled.mirrored() if rng.random() < 0.5 else labelled


def _jittered_box(sample: Sample, jitter: float, rng: np.random.Generator) -> Array:
    camera = sample.frame.camera
    limits = -0.5, np.tile([camera.width, camera.height], 2) - 0.5
    box = sample.box_xyxy.clip(*limits)
    if not (box[2:] - box[:2]).min() >= _LEAST_BOX_PIXELS:
        raise InputError(f"The box {sample.box_xyxy.tolist()} covers next to none of {sample.path}.")
    return np.asarray((box + rng.normal(0, jitter, 4) * np.tile(box[2:] - box[:2], 2)).clip(*limits))


def _drawn(vertices: Array, faces: Array | None, crop: Crop) -> tuple[Array, Array]:
    """Which of the crop's fine cells a mesh covers, and the point that each sees. Both are in the camera's frame."""
    assert faces is not None, "a data set without masks has meshes"
    depth = vertices @ crop.camera_from_crop[:, 2]
    if depth.min() <= NEAR:
        faces = faces[(depth > NEAR)[faces].all(axis=1)]
    nearness = 1 / np.maximum(depth, NEAR)
    drawn = rasterize((crop.project(vertices) + 1) * _FINE / 2 - 0.5, nearness, nearness, faces, _FINE, _FINE)
    return drawn > 0, crop.rays(cell_centres(_FINE)) / np.maximum(drawn, 1e-6)[..., None]


def _coarse(fine: Array) -> Array:
    return np.asarray(cv2.resize(fine.astype(np.float32), (MAP_SIZE, MAP_SIZE), interpolation=cv2.INTER_AREA))


def _clicked_keypoints(sample: Sample, shape: TrueShape, pose: Array) -> Array:
    """(K, 3) in the camera's frame. The shape only resembles the object, so it gives just the distance along a ray."""
    names = [name for name in sample.keypoints if name in shape.keypoints]
    rays = sample.frame.camera.rays(np.reshape([sample.keypoints[name] for name in names], (-1, 2)))
    on_shape = transformed(pose, np.reshape([shape.keypoints[name] for name in names], (-1, 3)))
    return np.asarray(rays * (rays * on_shape).sum(axis=1, keepdims=True))


def _surface(shape: TrueShape, spin: Array) -> Array:
    if shape.normals is None:
        return np.zeros((0, 6), np.float32)
    return np.hstack([each.astype(np.float32) @ spin.T.astype(np.float32) for each in (shape.points, shape.normals)])
