"""Textures made from nothing, for training where the artists' pictures are not at hand."""

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.pictures import TEXTURE_SIZE

_LEAVES = 150


def pattern_textures(count: int, seed: int) -> Array:
    """(count, 128, 128, 3) uint8 RGB: stone, wood grain, boards, tiles and jumbles."""
    rng = np.random.default_rng(seed)
    textures = []
    for index in range(count):
        shades = (_cloud, _grain, _tiles, _leaves)[index % 4](rng)
        colours = rng.uniform(0.2, 0.8) + rng.normal(0, 0.18, (4, 1)) + rng.normal(0, rng.uniform(0, 0.2), (4, 3))
        rgb = np.dstack([np.interp(shades, np.linspace(0, 1, len(colours)), channel) for channel in colours.T])
        textures.append(rgb * (0.85 + 0.3 * _cloud(rng))[..., None])
    return np.asarray(255 * np.clip(textures, 0, 1), np.uint8)


def _cloud(rng: np.random.Generator, streak: float = 1) -> Array:
    """Shades from 0 to 1, with a natural image's falling spectrum."""
    frequencies = np.fft.fftfreq(TEXTURE_SIZE)
    radius = np.hypot(streak * frequencies, frequencies[:, None]) + 1 / TEXTURE_SIZE
    noise = np.fft.ifft2(np.fft.fft2(rng.normal(size=radius.shape)) / radius ** rng.uniform(0.6, 1.6)).real
    return np.asarray((noise - noise.min()) / np.ptp(noise))


def _grain(rng: np.random.Generator) -> Array:
    return np.rot90(_cloud(rng, rng.uniform(5, 30)), rng.integers(2))


def _tiles(rng: np.random.Generator) -> Array:
    counts = rng.integers(1, 9, 2)
    rows, columns = counts[:, None] * np.arange(TEXTURE_SIZE) // TEXTURE_SIZE
    shades = rng.uniform(rng.uniform(0.2, 0.9), 1, counts)[rows[:, None], columns]
    shades[np.diff(rows, prepend=0) > 0] = shades[:, np.diff(columns, prepend=0) > 0] = 0
    return np.asarray(shades)


def _leaves(rng: np.random.Generator) -> Array:
    """Overlapping discs and oblongs, few large and many small."""
    shades = np.ascontiguousarray(_cloud(rng), np.float32)
    for reach in np.sort(3 / rng.uniform(0.08, 1, _LEAVES))[::-1]:
        x, y = rng.integers(TEXTURE_SIZE, size=2).tolist()
        if rng.random() < 0.5:
            cv2.circle(shades, (x, y), round(reach), [rng.random()], -1)
        else:
            width, height = np.rint(reach * rng.uniform(0.2, 3, 2)).astype(int).tolist()
            cv2.rectangle(shades, (x, y), (x + width, y + height), [rng.random()], -1)
    return shades
