"""Random deformations that leave a shape plausible, and as symmetric as it was."""

from dataclasses import dataclass, replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.categories import shipped_categories
from tp2m_ros.synthetic.shape import Shape, Solid, Symmetry

_CELLS = 16
_SWELLS = 4
"""How many independent rates of stretch there are along an axis."""


@dataclass(frozen=True)
class _Freedom:
    """Standard deviations. Those of scales are of their logarithms."""

    uneven: float
    """Of the rate of stretch along each axis. Much more would part slanting rods from what is fixed to them."""
    height: float = 0.0
    """Of the heights below and above the waist."""
    splay: float = 0.0
    """Of the width at the floor."""
    flare: float = 0.0
    """Of the width at the top."""
    lean: float = 0.0
    """Of the metres forward for each metre above the waist."""


_FREEDOMS = {
    "bench": _Freedom(0.2, height=0.13, splay=0.04, lean=0.07),
    "bottle": _Freedom(0.35, splay=0.12, flare=0.12),
    "cabinet": _Freedom(0.3),
    "car": _Freedom(0.18),
    "chair": _Freedom(0.2, height=0.15, splay=0.1, flare=0.1, lean=0.08),
    "lamp": _Freedom(0.2, height=0.25, splay=0.2, flare=0.22),
    "sofa": _Freedom(0.3, height=0.12, splay=0.02, flare=0.02, lean=0.07),
    "table": _Freedom(0.2, height=0.22, splay=0.07),
}
_STIFF = _Freedom(0.1)


def warped(shape: Shape, rng: np.random.Generator, waist_z: float | None = None) -> Shape:
    """The shape, its keypoints and its load under one deformation, which may bend them at `waist_z`.

    No triangle should cross the waist, since it could not bend.
    """
    freedom = _FREEDOMS.get(str(shape.category), _STIFF)
    # Extremes are far quicker to find along rows than down columns.
    columns = np.ascontiguousarray(shape.solid.vertices.T)
    knots = np.linspace(columns.min(axis=1), columns.max(axis=1), _CELLS + 1, axis=1, dtype=float)
    shifts = _uneven_shifts(shape, knots, rng, freedom.uneven)
    middle = knots[:, _CELLS // 2]
    levels = np.array([knots[2, 0], middle[2] if waist_z is None else waist_z, knots[2, -1]])
    levels += np.interp(levels, knots[2], shifts[2])
    widths = np.exp(_spread(rng, 3) * (freedom.splay, 0, freedom.flare))
    if waist_z is None:
        widths[1] = np.interp(levels[1], levels[::2], widths[::2])
    rises = np.cumsum([0, *np.diff(levels) * np.expm1(_spread(rng, 2) * freedom.height)])
    lean = _spread(rng, 1)[0] * freedom.lean * (shape.symmetry is Symmetry.NONE)
    # Things with a front flare only sideways, or a chair's back would lean twice.
    depths = np.array([*widths[:2], widths[1]]) if shape.symmetry is Symmetry.NONE else widths

    def moved(points: Array) -> Array:
        x, y, z = (each + np.interp(each, knots[axis], shifts[axis]) for axis, each in enumerate(points.T))
        x = middle[0] + (x - middle[0]) * np.interp(z, levels, depths) + lean * np.maximum(z - levels[1], 0)
        y = middle[1] + (y - middle[1]) * np.interp(z, levels, widths)
        return np.stack([x, y, z + np.interp(z, levels, rises)], axis=1).astype(np.float32)

    def moved_solid(solid: Solid) -> Solid:
        return replace(solid, vertices=moved(solid.vertices))

    return replace(
        shape,
        solid=moved_solid(shape.solid),
        keypoints=moved(shape.keypoints),
        load=moved_solid(shape.load) if shape.load else None,
    )


def _spread(rng: np.random.Generator, count: int) -> Array:
    """Unit variance, without the normal distribution's freaks."""
    return rng.uniform(-np.sqrt(3), np.sqrt(3), count)


def _uneven_shifts(shape: Shape, knots: Array, rng: np.random.Generator, spread: float) -> Array:
    """How far each of (3, N) knots moves along its axis. They keep their order, and the floor stays."""
    along = np.linspace(0, 1, _CELLS)
    swells = np.linspace(0, 1, _SWELLS)
    mirrored = (shape.symmetry is not Symmetry.NONE, True, False)
    rates = spread * np.array(
        [np.interp(np.abs(2 * along - 1) if even else along, swells, _spread(rng, _SWELLS)) for even in mirrored]
    )
    if shape.symmetry is Symmetry.ROUND:
        rates[:2] = rates[0].mean()
    elif shape.symmetry is Symmetry.QUARTER_TURN:
        rates[1] = rates[0]
    rates[_wheel_cells(shape, knots)] = 0
    shifts = np.cumsum(np.insert(np.diff(knots) * np.expm1(rates), 0, 0, axis=1), axis=1)
    shifts[:2] -= shifts[:2, _CELLS // 2, None]
    return shifts


def _wheel_cells(shape: Shape, knots: Array) -> Array:
    """(3, N - 1) the stretches of x and z that a wheel takes up, and that would make it oval."""
    category = shipped_categories().get(str(shape.category))
    taken = np.zeros((3, _CELLS), bool)
    for name, hub in zip(category.keypoints if category else (), shape.keypoints, strict=False):
        if name.endswith("wheel"):
            radius = hub[2] - knots[2, 0]
            taken[::2] |= ((knots[:, 1:] > hub[:, None] - radius) & (knots[:, :-1] < hub[:, None] + radius))[::2]
    return taken
