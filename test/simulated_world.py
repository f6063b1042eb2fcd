"""A world of boxes with known poses, and a stand-in for the networks that errs as they do.

It tests placing and tracking apart from any trained weights.
"""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from tp2m_ros.categories import shipped_categories
from tp2m_ros.config import PipelineConfig
from tp2m_ros.evaluation.sequences import Sighting, looking_at
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import Crop, cell_centres
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.geometry.rotations import about_axis, rigid, transformed
from tp2m_ros.perception.boxes import overlap
from tp2m_ros.perception.objects import Detection, Frame, Match, Silhouette, Wireframe
from tp2m_ros.perception.place import place

CAMERA = Camera.from_focal_length(400, 640, 480)
BLANK = np.zeros((480, 640, 3), np.uint8)
CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
SEAT = np.where([[x > 0 and z > 0] for x, _, z in CORNERS], CORNERS * [1, 1, 0], CORNERS)
"""The keypoints of all but cabinets: the top corners at the front are half way down."""
FRONT_SPIKE = np.array([[0.5, 0, 0], [-0.5, 0.5, 0.5], [-0.5, -0.5, -0.5]])
"""The stand-in's mesh, as shares of the extents: its first vertex marks the front."""


def thing(name, x, y, yaw=0.0, scale=1.0, base_z=0.0, symmetry=1, size=None):
    """The category is the name up to its first space. It has `scale` times the usual size."""
    category = name.split()[0]
    size = scale * np.array(size or shipped_categories()[category].size_m)
    return Sighting(name, category, rigid(about_axis(2, yaw), [x, y, base_z + size[2] / 2]), size, symmetry)


def orbit(angle, radius=3.0, height=1.3):
    return looking_at([0, 0, 0.4], [radius * np.cos(angle), radius * np.sin(angle), height])


def cast(rays, camera_from_object, size):
    """Multiples of the rays at which they enter a box; infinite where they miss."""
    rotation, position = camera_from_object[:3, :3], camera_from_object[:3, 3]
    with np.errstate(divide="ignore"):
        slabs = np.array([(side * size / 2 + position @ rotation) / (rays @ rotation) for side in (-1, 1)])
    near, far = slabs.min(axis=0).max(axis=-1), slabs.max(axis=0).min(axis=-1)
    return np.where((near < far) & (near > 0), near, np.inf)


def depth_image(things, world_from_camera, camera=CAMERA, background_m=8.0):
    rays = camera.rays(np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), axis=-1))
    camera_from_world = np.linalg.inv(world_from_camera)
    depths = [cast(rays / rays[..., 2:], camera_from_world @ each.world_from_object, each.size) for each in things]
    return np.minimum(np.min(depths, axis=0), background_m).astype(np.float32)


def true_box(subject, world_from_camera):
    """The 2D box, or None if the centre is out of view."""
    corners = transformed(np.linalg.solve(world_from_camera, subject.world_from_object), CORNERS * subject.size)
    pixels, limit = CAMERA.project(corners), [CAMERA.width - 1, CAMERA.height - 1]
    centre = CAMERA.project(corners.mean(axis=0))
    if corners[:, 2].min() < 0.1 or (centre < 0).any() or (centre > limit).any():
        return None
    return tuple(np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, limit).ravel())


def keypoints(category):
    return CORNERS if category == "cabinet" else SEAT


def true_match(subject, world_from_camera, occluders=(), cells=64):
    camera_from_world = np.linalg.inv(world_from_camera)
    pose, diagonal = camera_from_world @ subject.world_from_object, np.linalg.norm(subject.size)
    box = true_box(subject, world_from_camera)
    crop = Crop.from_box(CAMERA, box, 0.125)
    rays = crop.rays(cell_centres(cells))
    reach = cast(rays, pose, subject.size)
    whole = visible = np.isfinite(reach)
    for each in occluders:
        visible = visible & (reach < cast(rays, camera_from_world @ each.world_from_object, each.size))
    surface = transformed(np.linalg.inv(pose), rays * np.where(whole, reach, 0)[..., None]) / diagonal
    position, extents = pose[:3, 3] / diagonal, subject.size / diagonal
    covariance = np.diag([0.015**2] * 3 + [np.radians(4) ** 2] * 3)
    covariance[:3, :3] += 0.04**2 * np.outer(position, position)
    return Match(
        detection=Detection(subject.category, box),
        category=subject.category,
        score=0.9,
        camera_from_object=rigid(pose[:3, :3], position),
        covariance=covariance,
        extents=extents,
        wireframe=Wireframe(
            keypoints(subject.category) * extents, np.array([[0, 1]]), tuple("abcdefgh"), CORNERS[:, 0] > 0
        ),
        symmetry=subject.symmetry,
        flip_chance=0.0,
        silhouette=Silhouette(crop, visible.astype("f"), whole.astype("f"), surface.transpose(2, 0, 1).astype("f")),
    )


def turned(match, yaw):
    """The same box, with another side taken for its front."""
    turn = about_axis(2, yaw)
    extents = np.abs(match.extents @ about_axis(2, round(yaw / (np.pi / 2)) * np.pi / 2))
    return replace(
        match,
        camera_from_object=match.camera_from_object @ rigid(turn, 0),
        extents=extents,
        wireframe=replace(match.wireframe, points=keypoints(match.category) * extents),
    )


class SimulatedStages:
    """Has a `Pipeline`'s stages, and answers from `things` and `world_from_camera` rather than from the image.

    With `noise` 1, rotations are 7 degrees off and ranges 4%. Half of that variance is new in each frame, and half
    changes over about ten frames.
    """

    def __init__(self, things, seed=0, noise=1.0, flip_share=0.0, dropout=0.0, ground_z=None):
        self.things, self.world_from_camera = list(things), orbit(0)
        self.noise, self.flip_share, self.dropout, self.ground_z = noise, flip_share, dropout, ground_z
        self.config = PipelineConfig()
        self.unknown_to_detector = {"cabinet"}
        self.imagined = []
        """Things that are gone, but that the matcher still finds in any box over their place."""
        self.detector_runs, self.meshes_made = 0, 0
        self._rng, self._drift = np.random.default_rng(seed), {}

    def frame(self, world_from_camera, tf=True, depth=None):
        self.world_from_camera = world_from_camera
        return Frame(BLANK, CAMERA, depth, world_from_camera if tf else None)

    def in_view(self, things=None):
        """(thing, box) of what is in the image, with its centre hidden by nothing."""
        camera_from_world = np.linalg.inv(self.world_from_camera)
        found = []
        for each in self.things if things is None else things:
            centre = transformed(camera_from_world, each.world_from_object[:3, 3])
            others = [other for other in self.things if other is not each]
            hidden = any(cast(centre, camera_from_world @ other.world_from_object, other.size) < 1 for other in others)
            if not hidden and (box := true_box(each, self.world_from_camera)):
                found.append((each, box))
        return found

    def detect(self, rgb):
        self.detector_runs += 1
        return [
            Detection(each.category, box, 0.9)
            for each, box in self.in_view()
            if each.category not in self.unknown_to_detector and self._rng.random() >= self.dropout
        ]

    def locate(self, frame, detections, min_score=0.0):
        candidates, objects = self.in_view(self.things + self.imagined), []
        for detection in detections:
            overlaps = overlap(detection.box_xyxy, [box for _, box in candidates])[0]
            if overlaps.max(initial=0) > 0.3 and self._rng.random() >= self.dropout:
                subject = candidates[overlaps.argmax()][0]
                category = detection.category or subject.category
                match = replace(self._match(subject), detection=detection, category=category)
                objects.append(place(match, shipped_categories()[category], frame, self.ground_z))
        return [each for each in objects if each.score >= min_score]

    def reconstruct(self, frame, obj):
        self.meshes_made += 1
        return Mesh((FRONT_SPIKE * obj.size).astype(np.float32), np.array([[0, 1, 2]], np.int32))

    def _match(self, subject):
        rng, match = self._rng, true_match(subject, self.world_from_camera, cells=24)
        drift = 0.9 * self._drift.get(subject.name, rng.normal(size=9)) + np.sqrt(1 - 0.9**2) * rng.normal(size=9)
        self._drift[subject.name] = drift
        error = self.noise * (drift + rng.normal(size=9)) / np.sqrt(2)
        shift, turn = np.split(np.linalg.cholesky(match.covariance) @ error[:6], 2)
        pose, extents = match.camera_from_object, match.extents * np.exp(0.04 * error[6:])
        match = replace(
            match,
            camera_from_object=rigid(Rotation.from_rotvec(turn).as_matrix() @ pose[:3, :3], pose[:3, 3] + shift),
            extents=extents / np.linalg.norm(extents),
        )
        if subject.symmetry != 1:
            return turned(match, 2 * np.pi * (rng.integers(4) / subject.symmetry if subject.symmetry else rng.random()))
        flipped = rng.random() < self.flip_share
        if self.flip_share:
            chance, z_axis = rng.uniform(0.1, 0.5) if flipped else rng.uniform(0, 0.3), match.camera_from_object[:3, 2]
            covariance = match.covariance.copy()
            covariance[3:, 3:] += np.pi**2 * chance * np.outer(z_axis, z_axis)
            match = replace(match, flip_chance=chance, covariance=covariance)
        return turned(match, np.pi * flipped)
