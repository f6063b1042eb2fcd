"""Dining, coffee and side tables, and desks. x runs along the short side."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import belongings, chair, legs, palette
from tp2m_ros.synthetic.generators.casework import Fronts, Opening
from tp2m_ros.synthetic.generators.joinery import (
    X,
    Y,
    Z,
    bar,
    bent,
    centres,
    drape,
    level,
    rounded_rectangle,
    slab,
    squircle,
)
from tp2m_ros.synthetic.generators.legs import Leg
from tp2m_ros.synthetic.generators.person import seated
from tp2m_ros.synthetic.shape import Material, Shape, Solid, Symmetry

_RIM = np.array([[1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1]], float)
"""The top's keypoints, on a square. The legs' are its corners, in the same order."""

# The lowest and highest depth, width and height.
_SIZES = {
    "dining": ((0.75, 1.1, 0.72), (1.08, 2.2, 0.78)),
    "desk": ((0.55, 1.0, 0.72), (0.82, 1.8, 0.77)),
    "coffee": ((0.48, 0.85, 0.35), (0.72, 1.35, 0.5)),
    "side": ((0.35, 0.5, 0.45), (0.48, 0.75, 0.68)),
    "console": ((0.32, 0.9, 0.72), (0.45, 1.5, 0.85)),
}
_USES = {"dining": 46, "desk": 25, "coffee": 16, "side": 10, "console": 3}
_CHAIR_FACES = 4200
"""For all the chairs round one table."""


@dataclass(frozen=True)
class _Top:
    depth: float
    width: float
    height: float
    thickness: float
    squareness: float
    """2 if round or oval, a little more for a fuller oval, and infinite if it has corners."""
    frame: Material

    @property
    def curved(self) -> bool:
        return bool(np.isfinite(self.squareness))

    @property
    def half(self) -> Array:
        return np.array([self.depth, self.width]) / 2

    @property
    def underside(self) -> float:
        return self.height - self.thickness

    def corner(self, inset: float) -> Array:
        """Under the top, at +x and +y."""
        return np.append(self.half * 0.5 ** (1 / self.squareness) - inset, self.underside)


def _apron(b: Builder, top: _Top, corner: Array, drop: float) -> None:
    b.box((top.underside - drop / 2) * Z, (2 * corner[0] + 0.02, 2 * corner[1] + 0.02, drop), top.frame)


def _low_shelf(b: Builder, rng: np.random.Generator, top: _Top, corner: Array) -> None:
    b.box(top.height * rng.uniform(0.2, 0.45) * Z, (2 * corner[0], 2 * corner[1], 0.02), top.frame)


def _wooden_legs(b: Builder, rng: np.random.Generator, top: _Top) -> Array:
    """Like every base, returns its foot at +x and +y."""
    width = rng.uniform(0.04, 0.09) * min(1, 0.35 + top.depth)
    corner = top.corner(width / 2 + palette.one_of(rng, [0.002, 0.02, 0.04, 0.08]) * min(1, top.depth))
    splay = rng.uniform(0.03, 0.08) * (rng.random() < 0.15)
    foot, corner = corner * (X + Y), corner - splay * (X + Y)
    Leg.wooden(rng, width, top.frame).add_four(b, corner, foot)
    if rng.random() < 0.85:
        _apron(b, top, corner, rng.uniform(0.04, 0.1))
    if (top.height < 0.7 or top.depth < 0.46) and rng.random() < 0.45:
        _low_shelf(b, rng, top, foot)
    elif top.depth != top.width and rng.random() < 0.15:
        with b.mirrored():
            b.box((0, foot[1], 0.16), (2 * foot[0], 0.025, 0.04), top.frame)
        b.box(0.16 * Z, (0.025, 2 * foot[1], 0.04), top.frame)
    return foot


def _steel_legs(b: Builder, rng: np.random.Generator, top: _Top) -> Array:
    top = replace(top, frame=palette.metal(rng))
    corner = top.corner(0.03 + rng.uniform(0, 0.07) * min(1, top.depth))
    foot = corner * (X + Y)
    Leg.tubular(rng, rng.uniform(0.022, 0.055), top.frame).add_four(b, corner, foot)
    if rng.random() < 0.6:
        _apron(b, top, corner, 0.035)
    if top.height < 0.7 and rng.random() < 0.3:
        _low_shelf(b, rng, top, corner)
    return foot


def _trestles(b: Builder, rng: np.random.Generator, top: _Top) -> Array:
    """A frame near each end: a post on a foot, an X, an A, a loop or a folding table's fork."""
    x, y, z = top.corner(0.04) - top.width * rng.uniform(0.02, 0.14) * Y
    kind = palette.weighted(rng, {"post": 3, "cross": 1.5, "splayed": 1, "loop": 1.5, "fork": 1.5})
    steel = kind == "fork" or rng.random() < 0.45
    material, size = (palette.metal(rng), 0.035) if steel else (top.frame, rng.uniform(0.05, 0.08))
    frames: dict[str, list[ArrayLike]] = {
        "post": [[(0, y, z), (0, y, 0.03)], [(0, y, size), (x, y, size / 2)], [(0, y, z - 0.02), (x, y, z - 0.02)]],
        "cross": [[(-x, y, z - 0.02), (x, y, 0.01)]],
        "splayed": [[(x * 0.45, y, z - 0.01), (x, y, 0)], [(0, y, z * 0.4), (x * 0.78, y, z * 0.4)]],
        "loop": [bent([(x, y, z), (x, y, size / 2), (0, y, size / 2)], 0.02)],
        "fork": [bent([(x * 0.4, y, z), (x * 0.4, y, z * 0.45), (x, y, z * 0.3), (x, y, 0)], 0.06)],
    }
    with b.mirrored(0), b.mirrored(1):
        for path in frames[kind]:
            bar(b, path, size * 0.8, size, material)
        if kind == "post":
            b.box((0, y, z / 2), (size * rng.uniform(1.5, 3.5), size * 0.7, z), material)
    if kind in ("post", "cross", "splayed"):
        b.box(z * 0.45 * Z, (0.03, 2 * y, size), material)
    return np.array([x, y, 0])


def _end_panels(b: Builder, rng: np.random.Generator, top: _Top) -> Array:
    x, y, z = top.corner(rng.uniform(0.015, 0.04))
    with b.mirrored():
        b.box((0, y, z / 2), (2 * x, max(top.thickness, 0.02), z), top.frame)
    if top.height < 0.7:
        _low_shelf(b, rng, top, np.array([x, y]))
    return np.array([x, y, 0])


def _pedestals(b: Builder, rng: np.random.Generator, top: _Top, footed: bool = False) -> Array:
    """One column, or two under a long top."""
    reach = top.depth * rng.uniform(0.3, 0.4)
    material = top.frame if rng.random() < 0.55 else palette.metal(rng)
    offset = top.width * 0.25 if top.width > max(1.5 * top.depth, 1.0) else 0.0
    column = Builder()
    (legs.footed_pedestal if footed else legs.round_pedestal)(column, rng, reach, top.underside, material)
    for y in sorted({-offset, offset}):
        with b.placed(y * Y):
            b.include(column.solid())
    return np.asarray((X + Y) * reach * np.sqrt(0.5) + offset * Y)


def _footed_pedestals(b: Builder, rng: np.random.Generator, top: _Top) -> Array:
    return _pedestals(b, rng, top, footed=True)


def _desk_base(b: Builder, rng: np.random.Generator, top: _Top) -> Array:
    """Drawers to the front and a modesty panel behind, so that it has a front."""
    fronts = Fronts.sample(rng, top.frame, plain=rng.random() < 0.6)
    base = palette.weighted(rng, {_end_panels: 5, _wooden_legs: 2, _steel_legs: 2})
    foot = base(b, rng, top)
    x, y, z = foot[0] + 0.012, foot[1], top.underside
    stacks = palette.weighted(rng, {(): 2, (-1,): 2, (1,): 2, (-1, 1): 2.5 * (top.width > 1.25)})
    width, tall = rng.uniform(0.33, 0.43), z - 0.03 if base is _end_panels else rng.uniform(0.28, 0.5)
    shares = palette.one_of(rng, [(1, 1, 1), (1, 1, 2), (1, 1, 1, 1), (1, 3)]) if tall > 0.5 else (1, 1.5)
    for side in stacks:
        middle = side * (y - width / 2)
        b.box((0, middle, z - tall / 2), (2 * x, width, tall), top.frame)
        for opening in Opening(x, middle, z - tall / 2, width - 0.03, tall - 0.03).rows(*shares):
            fronts.drawer(b, opening)
    if not stacks or rng.random() < 0.4:
        knee = Opening(x, -sum(stacks) * width / 2, z - 0.055, 2 * y - len(stacks) * width - 0.06, 0.09)
        b.box((0, knee.y, z - 0.055), (2 * x, knee.width + 0.06, 0.11), top.frame)
        for opening in knee.columns(max(1, round(knee.width / 0.55))):
            fronts.drawer(b, opening)
    if base is _end_panels or rng.random() < 0.3:
        drop = z * rng.uniform(0.4, 0.97)
        b.box((0.02 - x, 0, z - drop / 2), (0.018, 2 * y, drop), top.frame)
    return foot


def _sample_top(rng: np.random.Generator, use: str) -> _Top:
    depth, width, height = rng.uniform(*_SIZES[use])
    width = max(width, depth * 1.25)
    plan = "oblong"
    if use not in ("desk", "console"):
        compact = 4 if use == "side" else 1
        plan = palette.weighted(rng, {"oblong": 6, "oval": 0.9, "square": 1.3 * compact, "round": 2.2 * compact})
    if plan in ("square", "round"):
        depth = width = depth * rng.uniform(0.9, 1.35)
    squareness = {"round": 2.0, "oval": rng.uniform(2, 3.2)}.get(plan, np.inf)
    return _Top(depth, width, height, rng.uniform(0.018, 0.05), squareness, palette.woodwork(rng))


def _add_top(b: Builder, rng: np.random.Generator, top: _Top, covered: bool) -> None:
    if covered:
        outline = squircle(64, min(top.squareness, 30)) * (top.half + 0.012)
        linen = palette.cloth(rng) if rng.random() < 0.55 else Material(palette.WHITE, 0.02, 0.15, 0.2)
        drape(b, rng, outline, top.height + 0.003, rng.uniform(0.12, 0.35) if rng.random() < 0.85 else 0.65, linen)
    radius = palette.one_of(rng, [0.004, 0.004, 0.012, 0.03])
    outline = squircle(32, top.squareness) * top.half if top.curved else rounded_rectangle(top.depth, top.width, radius)
    surface = palette.weighted(rng, {top.frame: 7, palette.wood(rng): 1.5, palette.paint(rng): 1.2, palette.GLASS: 0.5})
    bevel = rng.uniform(0.97, 1.0)
    b.loft(
        [level(outline * bevel, top.underside), level(outline, top.height - 0.008), level(outline, top.height)], surface
    )
    if not covered and not top.curved and top.height < 0.7 and rng.random() < 0.2:
        slab(
            b,
            rounded_rectangle(top.depth - 0.14, top.width - 0.14, 0.002),
            top.underside,
            top.height + 0.002,
            palette.GLASS,
        )


def _places(rng: np.random.Generator, top: _Top, use: str) -> list[tuple[Array, float]]:
    """Points on the floor under the top's edge where a chair may stand, and the way it faces."""
    if use == "desk":
        return [(top.depth / 2 * X + rng.normal(0, 0.1) * Y, np.pi)]
    ys = centres(top.width * (0.8 if top.curved else 0.95), max(1, int(top.width / (0.75 if top.curved else 0.58))))
    sides = [(side * top.depth / 2 * X + y * Y, np.pi * (side > 0)) for side in (-1, 1) for y in ys]
    ends = [(side * top.width / 2 * Y, -side * np.pi / 2) for side in (-1, 1)]
    places = [place for place in sides + ends if rng.random() < 0.8]
    return [places[index] for index in rng.permutation(len(places))]


def _seat_guests(b: Builder, rng: np.random.Generator, top: _Top, use: str) -> None:
    model = Builder()
    styles = {
        chair.dining: 6,
        chair.parsons: 1.5,
        chair.stacking: 2,
        chair.windsor: 1.5,
        chair.office: 20 * (use == "desk"),
    }
    seat = palette.weighted(rng, styles)(model, rng).seat_rear
    matching = model.solid()
    sitters = palette.weighted(rng, {0: 5, 1: 1.5, 2: 1.5, 3: 1.5})
    for index, (edge, yaw) in enumerate(_places(rng, top, use)[: _CHAIR_FACES // len(matching.faces)]):
        taken = index < sitters
        pulled_out = rng.uniform(0.1, 0.25) if taken else rng.uniform(-0.12, 0.15)
        with b.placed(edge, (0, 0, yaw + rng.normal(0, 0.14))), b.placed(-pulled_out * X):
            b.include(matching)
            if taken:
                b.include(seated(rng, seat * (X + Z) + 0.14 * X))


def _load(rng: np.random.Generator, top: _Top, use: str) -> Solid:
    b = Builder()
    things = {"dining": belongings.MEAL, "desk": belongings.WORK}.get(use, belongings.ORNAMENTS)
    if use == "dining" and rng.random() < 0.3:
        things = belongings.WORK
    x, y, _ = top.corner(0)
    belongings.scatter(b, rng, things, (2 * x, 2 * y, top.height), rng.integers(1, 14 if use == "dining" else 7))
    if use == "desk" and rng.random() < 0.6:
        with b.placed((-x * 0.5, y * rng.uniform(-0.5, 0.5), top.height), (0, 0, rng.normal(0, 0.25))):
            belongings.monitor(b, rng)
    if use in ("dining", "desk") and rng.random() < 0.72:
        _seat_guests(b, rng, top, use)
    return b.solid()


def generate(rng: np.random.Generator) -> Shape:
    b = Builder()
    use = palette.weighted(rng, _USES)
    top = _sample_top(rng, use)
    oblong, covered = top.depth != top.width, use == "dining" and rng.random() < 0.25
    columns = 3.5 if top.curved else 0.15 if oblong else 0.8
    bases = {
        _wooden_legs: 6,
        _steel_legs: 2,
        _trestles: 2 * oblong,
        _end_panels: 0.6 * (oblong and not top.curved),
        _pedestals: columns,
        _footed_pedestals: columns,
    }
    base = _desk_base if use == "desk" and rng.random() < 0.72 else palette.weighted(rng, bases)
    foot = base(b, rng, top)
    _add_top(b, rng, top, covered)
    rim = _RIM / np.linalg.norm(_RIM, top.squareness, axis=1, keepdims=True)
    keypoints = np.vstack([level(rim * top.half, top.height), level(_RIM[::2] * foot[:2], 0)])
    if oblong:
        symmetry = Symmetry.NONE if base is _desk_base else Symmetry.HALF_TURN
    else:
        # Four legs or feet under a round top do show its yaw.
        symmetry = Symmetry.ROUND if top.curved and base is _pedestals else Symmetry.QUARTER_TURN
    return Shape("table", b.solid(), keypoints, symmetry, _load(rng, top, use) if rng.random() < 0.85 else None)
