"""Shots from photos."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from tp2m_ros.errors import InputError
from tp2m_ros.io.images import read_photo
from tp2m_ros.io.shot import DEFAULT_RATE_HZ, CameraOfSize, Shot, calibrated, evenly_stamped_ns
from tp2m_ros.perception.objects import Frame

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".ppm", ".pgm")


def photo_paths(path: Path) -> list[Path]:
    """The file itself, or a folder's photos with `9.jpg` before `10.jpg`."""
    if not path.exists():
        raise InputError(f"{path}: No such file or folder.")
    if not path.is_dir():
        return [path]
    # Hidden files include the `._photo.jpg` that macOS leaves on shared disks.
    photos = [each for each in path.iterdir() if each.suffix.lower() in PHOTO_SUFFIXES and each.name[0] != "."]
    if not photos:
        raise InputError(f"{path} holds no photos ({', '.join(PHOTO_SUFFIXES)}).")
    return sorted(photos, key=_natural_order)


class Photos:
    def __init__(self, paths: Sequence[Path], camera: CameraOfSize, rate_hz: float = DEFAULT_RATE_HZ) -> None:
        self.rate_hz = rate_hz
        self._paths = paths
        self._camera = camera

    def __len__(self) -> int:
        return len(self._paths)

    def __iter__(self) -> Iterator[Shot]:
        for index, path in enumerate(self._paths):
            yield Shot(path.name, evenly_stamped_ns(index, self.rate_hz), partial(self._load, path))

    def _load(self, path: Path) -> Frame:
        rgb = read_photo(path)
        try:
            return calibrated(rgb, self._camera)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


def _natural_order(path: Path) -> list[str | int]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", path.name))]
