"""Meshes on real photos: each one's outline against SAM 2.1's mask of the same box, which is model-labelled."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
import torch

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.experiments.finding import Finding
from tp2m_ros.evaluation.labels import LabelledPhoto
from tp2m_ros.evaluation.poses import clean_objects
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.geometry.zbuffer import rasterize
from tp2m_ros.hub import SEGMENTER, model_folder
from tp2m_ros.networks.backbone import normalised
from tp2m_ros.networks.precision import best_device, mixed_precision
from tp2m_ros.perception.objects import PerceivedObject
from tp2m_ros.perception.pipeline import Pipeline

CATEGORIES = ("bench", "cabinet", "car", "chair", "sofa", "table")
_SEGMENTER_SIDE = 1024


class Segmenter:
    def __init__(self) -> None:
        from transformers import Sam2Model

        self._device = best_device()
        self._model = Sam2Model.from_pretrained(model_folder(SEGMENTER)).eval()
        self._model.to(self._device)
        self._last: tuple[Array, list[torch.Tensor]] | None = None

    @torch.no_grad()
    def __call__(self, rgb: Array, box_xyxy: Sequence[float]) -> Array:
        """(H, W) bool. Further boxes in the same image cost little."""
        size = rgb.shape[1], rgb.shape[0]
        box = torch.tensor(np.multiply(box_xyxy, _SEGMENTER_SIDE) / (size * 2), device=self._device).float()
        with mixed_precision(self._device):
            if self._last is None or self._last[0] is not rgb:
                square = torch.tensor(cv2.resize(rgb, (_SEGMENTER_SIDE,) * 2), device=self._device)
                self._last = rgb, self._model.get_image_embeddings(normalised(square[None]))
            output = self._model(image_embeddings=self._last[1], input_boxes=box[None, None], multimask_output=False)
        return np.asarray(cv2.resize(output.pred_masks[0, 0, 0].float().cpu().numpy(), size) > 0)


def outlines(pipeline: Pipeline, photos: Iterable[LabelledPhoto]) -> Finding:
    segmenter, overlaps = Segmenter(), defaultdict(list)
    for frame, label in clean_objects(photos, CATEGORIES):
        (obj,) = pipeline.locate(frame, [label.detection], min_score=0)
        mesh, mask = pipeline.reconstruct(frame, obj), segmenter(frame.rgb, label.detection.box_xyxy)
        drawn = outline(obj, mesh.vertices, mesh.faces, frame.camera)
        overlaps[obj.category].append((drawn & mask).sum() / max((drawn | mask).sum(), 1))
    groups = {**dict(sorted(overlaps.items())), "all": [each for group in overlaps.values() for each in group]}
    means = {"Mesh against mask": [float(np.mean(group)) for group in groups.values()]}
    counts = {"Objects": [str(len(group)) for group in groups.values()]}
    return Finding("Class", list(groups), "Mean intersection over union", means, counts, digits=2)


def outline(obj: PerceivedObject, vertices: Array, faces: Array, camera: Camera) -> Array:
    """(H, W) bool."""
    pixels = camera.project(transformed(obj.camera_from_object, vertices))
    ones, in_view = np.ones(len(pixels)), np.isfinite(pixels[faces]).all(axis=(1, 2))
    return np.asarray(rasterize(pixels, ones, ones, faces[in_view], camera.width, camera.height) > 0)
