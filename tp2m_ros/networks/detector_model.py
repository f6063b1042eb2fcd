"""What a detector's folder says about it. Reading it needs neither torch nor `transformers`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.digest import digest
from tp2m_ros.errors import InputError
from tp2m_ros.hub import CONFIG_FILE, MODEL_FILES, PREPROCESSOR_FILE, model_folder
from tp2m_ros.networks.graph import Graph
from tp2m_ros.paths import DEMO_PHOTO

if TYPE_CHECKING:
    from torch import nn

Size = tuple[int, int]
"""Width and height."""

# Nearly equal areas, for 4:3, 16:9, a car's wide camera, and an upright photo. Each is an engine of its own.
CANVASES: tuple[Size, ...] = ((640, 480), (736, 416), (1056, 320), (480, 640))
WHITE = 255.0


@dataclass(frozen=True)
class DetectorModel:
    folder: Path
    fingerprint: str
    labels: tuple[str, ...]
    """By class index."""
    mean: tuple[float, ...]
    std: tuple[float, ...]
    """The network takes `(level - mean) / std` for red, green and blue levels from 0 to 255."""
    canvases: tuple[Size, ...]
    """The image sizes that it is run at."""

    @classmethod
    def open(cls, id_or_folder: str | Path) -> "DetectorModel":
        folder = model_folder(id_or_folder)
        try:
            names = json.loads((folder / CONFIG_FILE).read_bytes())["id2label"]
            labels = tuple(str(names[str(index)]) for index in range(len(names)))
            preprocessor = json.loads((folder / PREPROCESSOR_FILE).read_bytes())
            normalises = preprocessor.get("do_normalize", True)
            mean = tuple(WHITE * value for value in preprocessor["image_mean"]) if normalises else (0.0,) * 3
            std = tuple(WHITE * value for value in preprocessor["image_std"]) if normalises else (WHITE,) * 3
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"The settings in {folder} are not an object detector's: {error!r}.") from error
        size = preprocessor.get("size")
        trained_at_one_size = isinstance(size, dict) and "width" in size and "height" in size
        canvases = ((size["width"], size["height"]),) if trained_at_one_size else CANVASES
        fingerprint = digest(*(folder / name for name in MODEL_FILES), Path(__file__).with_name("detector.py"))
        return cls(folder, fingerprint, labels, mean, std, canvases)

    def graph(self, canvas: Size) -> Graph:
        def load() -> "nn.Module":
            from tp2m_ros.networks.detector import DetectorNetwork

            return DetectorNetwork(self.folder, self.mean, self.std)

        def example(batch_size: int) -> tuple[Array]:
            rgb = cv2.cvtColor(cv2.imread(str(DEMO_PHOTO)), cv2.COLOR_BGR2RGB)
            return (np.stack([cv2.resize(rgb, canvas)] * batch_size),)

        name = f"detector-{canvas[0]}x{canvas[1]}"
        return Graph(name, self.fingerprint, load, example, ("images",), ("logits", "boxes"), batch_sizes=(1,))
