"""From one image to posed objects: the stages, in order."""

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.categories import Category, with_sizes
from tp2m_ros.config import PipelineConfig
from tp2m_ros.engines.backends import choose_backend
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import Crop
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.networks.model import Model
from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.perception.detect import SMALLEST_SIDE_PIXELS, Detector
from tp2m_ros.perception.duplicates import distinct
from tp2m_ros.perception.keypoints import PADDING, Evidence, KeypointFinder
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Detection, Frame, PerceivedObject
from tp2m_ros.perception.place import place
from tp2m_ros.perception.reconstruct import Reconstructor, search_paddings
from tp2m_ros.perception.webs import without_webs
from tp2m_ros.settings import refuse_unknown

logger = logging.getLogger(__name__)


class Pipeline:
    """Takes the fields of `PipelineConfig`. It keeps no state between images, and loads each engine on first use."""

    def __init__(self, **settings: Any) -> None:
        config = PipelineConfig.from_mapping(settings)
        self.model = Model.open(config.model or SHIPPED_MODEL)
        self.backend = choose_backend(config.backend)
        self.config = config
        self._matcher = Matcher(self.model)

    def __call__(
        self, rgb: Array, camera: Camera, detections: Sequence[Detection] | None = None, meshes: bool = True
    ) -> list[PerceivedObject]:
        """The objects in an (H, W, 3) uint8 image. Without `detections`, the detector finds the boxes."""
        if not isinstance(camera, Camera):
            raise InputError(f"The camera must be a Camera, such as Camera.from_matrix gives, not {camera!r:.60}.")
        camera.check_image(rgb)
        frame = Frame(rgb, camera)
        objects = self.find(frame) if detections is None else self.locate(frame, detections)
        return [replace(obj, mesh=self.reconstruct(frame, obj)) for obj in objects] if meshes else objects

    def find(self, frame: Frame, min_score: float | None = None) -> list[PerceivedObject]:
        """`locate` for the detector's boxes, with each object once."""
        return distinct(self.locate(frame, self.detect(frame.rgb), min_score))

    def detect(self, rgb: Array) -> list[Detection]:
        self.detector.min_score = self.config.min_detection_score
        return self.detector(rgb)

    def observe(self, frame: Frame, detections: Sequence[Detection]) -> list[Evidence]:
        """What the keypoint network sees in each usable box."""
        frame.camera.check_image(frame.rgb)
        usable = self._usable(detections, frame.camera)
        if not usable:
            return []
        kept, boxes = zip(*usable, strict=True)
        return self._keypoints(frame, kept, Crop.from_boxes(frame.camera, boxes, PADDING))

    def locate(
        self, frame: Frame, detections: Sequence[Detection], min_score: float | None = None
    ) -> list[PerceivedObject]:
        """Poses and wireframes, in the detections' order, of the objects that reach this or the set `min_score`."""
        min_score = self.config.min_score if min_score is None else min_score
        matches = [self._matcher(evidence) for evidence in self.observe(frame, detections)]
        ground_z = self.config.ground_z if self.config.use_ground else None
        accepted = [match for match in matches if match.score >= min_score]
        return [place(match, self.categories[match.category], frame, ground_z) for match in accepted]

    def reconstruct(self, frame: Frame, obj: PerceivedObject) -> Mesh:
        """The mesh of an object that was located in this frame, in metres."""
        mesh = self.reconstructor(frame, obj.match, search_paddings(self.config.lss_steps))
        if self.config.open_webs:
            mesh = without_webs(mesh, obj.match)
        return replace(mesh, vertices=mesh.vertices @ np.diag(obj.size / obj.match.extents).astype(np.float32))

    def warm_up(self, detector: bool = True, meshes: bool = True, image_size: tuple[int, int] | None = None) -> None:
        """Loads or builds the engines and compiles the kernels, so that the first image need not wait.

        The detector has an engine for each shape of image. Without a width and height, only its model is fetched.
        """
        camera = Camera.assumed(640, 480)
        frame = Frame(np.zeros((camera.height, camera.width, 3), np.uint8), camera)
        if detector:
            fetched = self.detector
            if image_size:
                fetched.prepare(*image_size)
        # A box so large that its crop is shrunk first, which has a kernel of its own.
        match = self._matcher(self.observe(frame, [Detection(None, (0, 0, 400, 400))])[0])
        if meshes:
            self.reconstructor(frame, match, search_paddings(self.config.lss_steps))

    @property
    def config(self) -> PipelineConfig:
        """May be replaced at any time. The backend and the models stay as they were at the start."""
        return self._config

    @config.setter
    def config(self, config: PipelineConfig) -> None:
        self.categories: Mapping[str, Category] = with_sizes(self.model.categories, config.sizes_m())
        self._config = config

    @cached_property
    def reconstructor(self) -> Reconstructor:
        return Reconstructor(self.model, self.config.backend)

    @cached_property
    def _keypoints(self) -> KeypointFinder:
        return KeypointFinder(self.model, self.config.backend)

    @cached_property
    def detector(self) -> Detector:
        return Detector(self.config.detector, self.config.backend, self.categories, self.config.min_detection_score)

    def _usable(self, detections: Sequence[Detection], camera: Camera) -> list[tuple[Detection, list[float]]]:
        """At most `max_objects` detections, each with its box clipped to the image."""
        if not isinstance(detections, Collection) or not all(isinstance(each, Detection) for each in detections):
            raise InputError(f"The detections must be a list of Detection(category, box_xyxy), not {detections!r:.80}.")
        refuse_unknown({d.category for d in detections if d.category is not None}, self.categories, "category")
        usable = []
        for detection in detections:
            if box := clipped_box(detection, camera):
                usable.append((detection, box))
            else:
                logger.warning(
                    "Skipping the box %s: in pixels, it covers next to none of the image.", detection.box_xyxy
                )
        best = sorted(range(len(usable)), key=lambda index: -usable[index][0].score)[: self.config.max_objects]
        return [usable[index] for index in sorted(best)]


def clipped_box(detection: Detection, camera: Camera) -> list[float] | None:
    """The part of its box that is in the image, or None if that is next to nothing."""
    limits = [camera.width, camera.height] * 2
    box = [min(max(side, 0), limit) for side, limit in zip(_checked_box(detection), limits, strict=True)]
    return box if min(box[2] - box[0], box[3] - box[1]) >= SMALLEST_SIDE_PIXELS else None


def _checked_box(detection: Detection) -> list[float]:
    with suppress(TypeError, ValueError):
        x0, y0, x1, y1 = box = np.array(detection.box_xyxy, float).tolist()
        if all(map(math.isfinite, box)) and x0 <= x1 and y0 <= y1:
            return [x0, y0, x1, y1]
    raise InputError(
        f"A box must be four finite numbers x0, y0, x1, y1 with x0 <= x1 and y0 <= y1, not {detection.box_xyxy}."
    )
