"""The kinds of file that several data sets hold, read so that every failure names its file."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import trimesh
from PIL import Image
from scipy.io.matlab import MatReadError

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets.true_shape import TrueShape

# Pillow raises SyntaxError for a broken chunk of a PNG.
_MALFORMED = (
    OSError,
    EOFError,
    ValueError,
    TypeError,
    IndexError,
    AttributeError,
    SyntaxError,
    zlib.error,
    MatReadError,
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blames `path` for what goes wrong in the block."""
    if not path.exists():
        raise InputError(f"{path} is missing.")
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path} has no {error}.") from error
    except _MALFORMED as error:
        raise InputError(f"{path} cannot be used: {str(error).rstrip('.')}.") from error


def read_pixels(path: Path, mode: str) -> Array:
    """uint8 in one of Pillow's modes. The rows are as stored, whatever an EXIF tag says."""
    with reading(path), Image.open(path) as image:
        return np.array(image.convert(mode))


def read_mesh(path: Path, category: str, axes: Array) -> TrueShape:
    with reading(path):
        mesh = trimesh.load_mesh(path, process=False, skip_materials=True, group_material=False)
        return TrueShape.from_points(category, axes, np.array(mesh.vertices), np.array(mesh.faces))


def box_around(mask: Array, path: Path) -> Array:
    """The outer edges of the pixels that are at least half as sure as the surest, in the mask from `path`."""
    if not mask.any():
        raise InputError(f"{path} shows no object.")
    x, y, width, height = cv2.boundingRect((mask >= mask.max() / 2).astype(np.uint8))
    return np.array([x, y, x + width, y + height]) - 0.5


def check_size(pixels: Array, width: int, height: int, path: Path) -> None:
    if pixels.shape[:2] != (height, width):
        raise InputError(f"{path} is {pixels.shape[1]} x {pixels.shape[0]}, but its labels are for {width} x {height}.")
