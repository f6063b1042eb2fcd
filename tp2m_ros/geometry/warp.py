"""Bilinear sampling of an image through a smooth map, compiled. `cv2.remap` takes three times as long.

A pixel is packed into one 32-bit word, so that one load fetches its colours and one product weighs two of them.
Numba widens every integer result to 64 bits, and the casts back are what lets the loops use full vectors.
"""

import cv2
import numpy as np
from numpy import float32, int32, uint32

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled, inlined
from tp2m_ros.geometry.resize import stretched

NODE_SPACING = 8
"""In pixels of the result. The map is given at a grid of nodes, the first on the first pixel, and is linear between."""
MARGIN = 1
"""Pixels that `packed` adds on each side."""

_BITS = 8  # of a colour, and of a position's fraction
_WHOLE = 1 << _BITS
_EVEN_BYTES, _ODD_BYTES, _HALVES = 0x00FF00FF, 0xFF00FF00, 0x00800080


def packed(rgb: Array, columns: slice, block: int, outside: int) -> Array:
    """These columns of an (H, W, 3) uint8 image as uint32 words, within a `MARGIN` of the grey level `outside`.

    Each word is the mean of a square of pixels. Its side, `block`, is a power of two that divides the part's sides.
    """
    part = rgb[:, columns]
    if block == 1:
        rgba = cv2.cvtColor(part, cv2.COLOR_RGB2RGBA)
    else:
        # Only the part is copied, and only if its bytes are not in order already.
        whole, left = (rgb, columns.start) if rgb.flags.c_contiguous else (np.ascontiguousarray(part), 0)
        rows = whole.reshape(len(whole), -1)
        rows.flags.writeable = False  # or numba would compile once for each kind of image
        rgba = _halved(rows, left, part.shape[1])[..., None].view(np.uint8)
        rgba = stretched(rgba, (part.shape[1] // block, len(part) // block))
    # A position on the far margin still reads its next neighbour, with no weight.
    margins = (MARGIN, MARGIN + 1) * 2
    return cv2.copyMakeBorder(rgba, *margins, cv2.BORDER_CONSTANT, value=(outside,) * 4).view(uint32)[..., 0]


@compiled
def _halved(rows: Array, left: int, width: int) -> Array:
    """Words for the means of 2 x 2 pixels, from `width` pixels of each of (H, 3 W) rows of bytes."""
    words, means = np.empty((len(rows) // 2, width // 2), uint32), np.empty(3 * width, np.uint8)
    for row in range(len(words)):
        upper, lower = rows[2 * row, 3 * left :], rows[2 * row + 1, 3 * left :]
        # Every other pixel's mean is thrown away, but a loop with no gaps is vectorised.
        for i in range(3 * width - 3):
            means[i] = uint32(upper[i] + upper[i + 3] + lower[i] + lower[i + 3] + 2) >> 2
        for i in range(width // 2):
            words[row, i] = means[6 * i] | uint32(means[6 * i + 1]) << _BITS | uint32(means[6 * i + 2]) << 2 * _BITS
    return words


@inlined
def _weighed(a: uint32, b: uint32, share: uint32) -> uint32:
    """Two bytes of `a`, each moved towards its like in `b` by `share` of `_WHOLE`, with their fractions."""
    return uint32(uint32(a & _EVEN_BYTES) * uint32(_WHOLE - share) + uint32(b & _EVEN_BYTES) * share + uint32(_HALVES))


@inlined
def _mixed(a: uint32, b: uint32, share: uint32) -> uint32:
    even, odd = _weighed(a, b, share), _weighed(uint32(a >> _BITS), uint32(b >> _BITS), share)
    return uint32(uint32(even >> _BITS) & _EVEN_BYTES | odd & _ODD_BYTES)


@inlined
def _position(above: float32, below: float32, share: float32, last: int) -> int32:
    """Between two rows of nodes, held within the image, in parts of `_WHOLE`. NaN gives 0."""
    position = above + share * (below - above)
    return int32(min(position if position > 0 else float32(0), float32(last)) * float32(_WHOLE))


@compiled
def warp(words: Array, nodes: Array, out: Array) -> None:
    """Fills the (S, S, 3) uint8 `out` from a `packed` image. `nodes` is (2, N, N) float32 columns and rows in it."""
    (height, width), size = words.shape, len(out)
    source, colours = words.reshape(-1), out.reshape(size, -1)
    lines = np.empty((nodes.shape[1], 2, size), float32)
    for line in range(len(lines)):
        for axis in range(2):
            for node in range(size // NODE_SPACING):
                start, end = nodes[axis, line, node], nodes[axis, line, node + 1]
                for step in range(NODE_SPACING):
                    lines[line, axis, node * NODE_SPACING + step] = start + (end - start) * float32(step / NODE_SPACING)

    # Three loops to a row, because the compiler vectorises the first and last only without the loads in between.
    places, taps = np.empty((3, size), uint32), np.empty((4, size), uint32)
    for row in range(size):
        line, share = row // NODE_SPACING, float32(row % NODE_SPACING / NODE_SPACING)
        for i in range(size):
            x = _position(lines[line, 0, i], lines[line + 1, 0, i], share, width - 2)
            y = _position(lines[line, 1, i], lines[line + 1, 1, i], share, height - 2)
            places[0, i], places[1, i], places[2, i] = (y >> _BITS) * width + (x >> _BITS), x % _WHOLE, y % _WHOLE
        for i in range(size):
            upper, lower, right = np.uint64(places[0, i]), np.uint64(places[0, i] + width), np.uint64(1)
            taps[0, i], taps[1, i] = source[upper], source[upper + right]
            taps[2, i], taps[3, i] = source[lower], source[lower + right]
        for i in range(size):
            across, down = places[1, i], places[2, i]
            word = _mixed(_mixed(taps[0, i], taps[1, i], across), _mixed(taps[2, i], taps[3, i], across), down)
            colours[row, 3 * i], colours[row, 3 * i + 1] = word, word >> _BITS
            colours[row, 3 * i + 2] = word >> 2 * _BITS
