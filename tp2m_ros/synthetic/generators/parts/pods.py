"""Rounded bodies drawn from the side: tanks, seats, fairings and bags."""

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder, circle
from tp2m_ros.synthetic.shape import Material


def pod_rings(sections: ArrayLike, squareness: float = 2.6) -> Array:
    """(N, 12, 3) rings through sections given as (x, bottom z, top z, half width). Each starts at +y and goes up."""
    x, bottom, top, half_width = np.asarray(sections, float).T[..., None]
    across, up = circle(12, squareness).T
    return np.stack(np.broadcast_arrays(x, half_width * across, (top + bottom + (top - bottom) * up) / 2), axis=-1)


def add_pod(
    builder: Builder, sections: ArrayLike, material: Material, at: ArrayLike = (0, 0, 0), squareness: float = 2.6
) -> None:
    builder.loft(pod_rings(sections, squareness) + at, material)


def add_case(builder: Builder, centre: ArrayLike, size: ArrayLike, material: Material, squareness: float = 4) -> None:
    """A box with rounded edges, in few faces."""
    length, width, height = np.divide(size, 2)
    outline = ((-1, 0.7), (-0.75, 1), (0.75, 1), (1, 0.7))
    add_pod(
        builder, [(x * length, -s * height, s * height, s * width) for x, s in outline], material, centre, squareness
    )
