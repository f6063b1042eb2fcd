"""Renders that go through the pipeline as photos do, with the truth beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.renderer import Renderer

PLAIN = Framing(padding=(0.4, 0.5), cut=0, loose=0, jitter=0.02)
LOOSE_AND_CUT = Framing(padding=(0.4, 0.5), cut=0.7, loose=0.6, jitter=0.06)
_BATCH = 8


@dataclass(frozen=True)
class StagedPhoto:
    shape: int
    """Its index in the bank."""
    frame: Frame
    detection: Detection
    camera_from_object: Array
    """(4, 4), in diagonals of the object's box."""


def staged_photos(
    renderer: Renderer, shapes: Sequence[int] | Array, framing: Framing, crowded: float, enlargement: int = 2
) -> Iterator[StagedPhoto]:
    """One photo of each of these shapes, unstretched, `enlargement` times a crop's size."""
    names = (*renderer.bank.categories, None)
    for start in range(0, len(shapes), _BATCH):
        subjects = np.array(shapes[start : start + _BATCH])
        renders = renderer.render(renderer.stagehand.stage(subjects, crowded, varied=False), framing, enlargement)
        view = renders.view
        tensors = (renders.images, renders.half_box, view.focal, view.camera_from_world, view.eye)
        for shape, rgb, half_box, focal, rotation, eye in zip(
            subjects, *(t.cpu().numpy() for t in tensors), strict=True
        ):
            half = len(rgb) / 2
            x0, y0, x1, y1 = (half - 0.5 + half * np.concatenate([-half_box, half_box])).tolist()
            yield StagedPhoto(
                int(shape),
                Frame(rgb, Camera.from_focal_length(float(focal * half), len(rgb), len(rgb))),
                Detection(names[renderer.bank.category[shape]], (x0, y0, x1, y1)),
                rigid(rotation, -rotation @ eye),
            )
