"""Square textures for renders, from the models' pictures and from landscape photographs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.debian import package_file

TEXTURE_SIZE = 128
PHOTO_PACKAGE = "lomiri-wallpapers-16.04"
PHOTOS = (
    "aitzgorri_by_Aitzol_Berasategi.jpg",
    "friends_by_Aitzol_Berasategi.jpg",
    "life_by_Aitzol_Berasategi.jpg",
    "picosdeeuropa_by_Aitzol_Berasategi.jpg",
    "seeding_by_Clements_Engelhardt.jpg",
    "sunset_by_Aitzol_Berasategi.jpg",
)
"""The package's outdoor photographs under CC0 or CC BY. Several of its others are share-alike."""

_PHOTO_GRIDS = (1, 2, 3)
_MIN_SIDE = 64
_MIN_CONTRAST = 4.0
_MAX_BLANK_SHARE = 0.5
_OPAQUE_FROM = 128
_THUMBNAIL_STRIDE = 8
_SAME_WITHIN = 0.1


def photo_tiles() -> Iterator[Image.Image]:
    """Each photograph whole, in quarters and in ninths."""
    for name in PHOTOS:
        with Image.open(package_file(PHOTO_PACKAGE, f"usr/share/backgrounds/{name}")) as photo:
            for grid in _PHOTO_GRIDS:
                width, height = photo.width // grid, photo.height // grid
                for row, column in np.ndindex(grid, grid):
                    yield photo.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))


def model_pictures(model_folders: Iterable[Path]) -> Iterator[Image.Image]:
    for folder in model_folders:
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() in (".jpg", ".jpeg", ".png"):
                with Image.open(path) as picture:
                    yield picture


def as_textures(pictures: Iterable[Image.Image]) -> Array:
    """(N, 128, 128, 3) uint8, without pictures that are tiny, flat, mostly blank or repeats."""
    textures: list[Array] = []
    for picture in pictures:
        if min(picture.size) < _MIN_SIDE:
            continue
        rgba = np.asarray(picture.convert("RGBA").resize((TEXTURE_SIZE, TEXTURE_SIZE), Image.Resampling.BOX))
        if _has_detail(rgba) and not any(_same(rgba[..., :3], texture) for texture in textures):
            textures.append(rgba[..., :3])
    return np.array(textures, np.uint8).reshape(-1, TEXTURE_SIZE, TEXTURE_SIZE, 3)


def _has_detail(rgba: Array) -> bool:
    blank = (rgba[..., 3] < _OPAQUE_FROM) | (rgba[..., :3].max(axis=2) == 0) | (rgba[..., :3].min(axis=2) == 255)
    return bool(blank.mean() < _MAX_BLANK_SHARE and rgba[..., :3].std(axis=(0, 1)).max() > _MIN_CONTRAST)


def _same(one: Array, other: Array) -> bool:
    """Whether they differ by far less than they vary."""
    one, other = (image[::_THUMBNAIL_STRIDE, ::_THUMBNAIL_STRIDE].astype(float) for image in (one, other))
    return bool(np.mean((one - other) ** 2) < _SAME_WITHIN * one.var(axis=(0, 1)).mean())
