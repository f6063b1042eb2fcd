"""Chairs for dining rooms, offices, gardens and living rooms.

Each style adds its parts to a builder and returns its landmarks.
"""

from dataclasses import dataclass, replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import backrests, legs, palette
from tp2m_ros.synthetic.generators.backrests import Backrest
from tp2m_ros.synthetic.generators.belongings import on_seat
from tp2m_ros.synthetic.generators.joinery import (
    BOARD,
    MIRROR_Y,
    PADDED,
    X,
    Y,
    Z,
    bar,
    bent,
    centres,
    cushion,
    disc,
    drape,
    pairs,
    rounded_rectangle,
    slab,
    squircle,
)
from tp2m_ros.synthetic.generators.legs import Leg
from tp2m_ros.synthetic.generators.upholstery import Landmarks, add_couch, pillow
from tp2m_ros.synthetic.shape import Material, Shape

_ON_FLOOR = np.array([1.0, 1.0, 0.0])


@dataclass(frozen=True)
class _Seat:
    """Centred on the z axis."""

    depth: float
    width: float
    height: float
    taper: float
    """The rear's width as a share of the front's."""

    @classmethod
    def sample(cls, rng: np.random.Generator, scale: float = 1.0) -> "_Seat":
        depth, width = rng.uniform(0.38, 0.46) * scale, rng.uniform(0.39, 0.48) * scale
        return cls(depth, width, rng.uniform(0.42, 0.48), rng.uniform(0.82, 1.0))

    def rear(self, inset: float = 0.0) -> Array:
        return np.array([inset - self.depth / 2, self.width * self.taper / 2 - inset, self.height])

    def front(self, inset: float = 0.0) -> Array:
        return np.array([self.depth / 2 - inset, self.width / 2 - inset, self.height])

    def add(self, b: Builder, thickness: float, squareness: float, material: Material) -> None:
        """A board, or a pad if it is thick."""
        grid = disc(PADDED if thickness > 0.04 else BOARD, squareness)
        grid[..., 1] *= 1 - (1 - self.taper) * (1 - grid[..., 0]) / 2
        half = np.array([self.depth + 0.02, self.width + 0.02, thickness]) / 2
        b.sheet(grid * half + (self.height - thickness / 2) * Z, material, closed=True)

    def backrest(self, rng: np.random.Generator, low: float, high: float) -> Backrest:
        x, y, z = self.rear(0.015)
        arch = rng.uniform(0, 0.05) * (rng.random() < 0.6)
        lean, bow, flare = rng.uniform(0.08, 0.26), rng.uniform(0.005, 0.045), rng.uniform(-0.04, 0.14)
        return Backrest(x, z, rng.uniform(low, high), 2 * y, lean, bow, flare, arch)

    def landmarks(self, back: Backrest, feet: tuple[Array, Array]) -> Landmarks:
        return Landmarks(back.at(0.97, 0.98), self.rear(0.01), self.front(0.01), *feet)


def _arms(b: Builder, rng: np.random.Generator, seat: _Seat, back: Backrest, paint: Material, flat: bool) -> None:
    """From the back, forwards and down to the seat."""
    rise = min(rng.uniform(0.19, 0.25), back.height * 0.9)
    root = seat.front() - (rng.uniform(0.02, 0.1), 0.01, 0.04)
    elbow = root + np.array([rng.uniform(0, 0.04), 0.03, rise + 0.03])
    start = back.at(1, rise / back.height)
    with b.mirrored():
        if not flat:
            b.tube(bent([start, elbow, root], 0.07), 0.012, paint, 6)
        elif rng.random() < 0.5:
            bar(b, bent([start, elbow, root], rng.uniform(0.04, 0.15)), 0.042, 0.024, paint)
        else:
            bar(b, [start, elbow + 0.04 * X], 0.052, 0.024, paint)
            b.tube([root, elbow], 0.018, paint, 6)


def _tie_on_pad(b: Builder, rng: np.random.Generator, seat: _Seat) -> None:
    pad = _Seat(seat.depth * 0.85, seat.width * 0.88, seat.height + 0.035, seat.taper)
    pad.add(b, 0.045, rng.uniform(2.5, 6), palette.cloth(rng))


def _four_legs(b: Builder, leg: Leg, seat: _Seat, inset: float, splay: float) -> tuple[Array, Array]:
    """Returns the rear and front legs, each as its (top, foot)."""
    tops = seat.rear(inset) - 0.025 * Z, seat.front(inset) - 0.025 * Z
    rear, front = (np.array([top, (top + np.sign(top) * (splay, splay * 0.75, 0)) * _ON_FLOOR]) for top in tops)
    with b.mirrored():
        leg.add(b, *rear)
        leg.add(b, *front)
    return rear, front


def _joined(
    b: Builder, rng: np.random.Generator, seat: _Seat, back: Backrest, frame: Material, arms: bool
) -> Landmarks:
    """A carpenter's chair: the rear legs go on up as the back's posts."""
    cover, post = palette.covering(rng), rng.uniform(0.028, 0.046)
    soft = rng.random() < 0.55
    seat.add(b, rng.uniform(0.045, 0.08) if soft else 0.025, rng.uniform(7, 20), cover if soft else frame)
    if not soft and rng.random() < 0.25:
        _tie_on_pad(b, rng, seat)
    apron = np.array([seat.rear(0.012), seat.front(0.012)])[:, :2]
    slab(
        b, np.vstack([apron, apron[::-1] * [1, -1]]), seat.height - rng.uniform(0.06, 0.11), seat.height - 0.025, frame
    )
    knee, top = back.at(1, 0), seat.front(post / 2 + 0.005) - 0.025 * Z
    rear, front = np.array([knee, knee * _ON_FLOOR - rng.uniform(0, 0.09) * X]), np.array([top, top * _ON_FLOOR])
    finial = palette.one_of(rng, [1.0, 1.0, 1.07])
    path = [rear[1], rear.mean(axis=0) + 0.01 * X, *back.at(1, np.linspace(0, finial, 4))]
    with b.mirrored():
        Leg.wooden(rng, post * 1.1, frame).add(b, *front)
        if rng.random() < 0.75:
            bar(b, path, post * 0.85, post, frame)
        else:
            b.tube(path, post / 2, frame)
    if rng.random() < 0.6:
        legs.stretchers(b, rng, rear, front, 0.024, frame)
    palette.weighted(rng, backrests.INFILLS)(b, rng, back, frame, cover)
    if arms:
        _arms(b, rng, seat, back, frame, flat=True)
    return seat.landmarks(back, (rear[1], front[1]))


def dining(b: Builder, rng: np.random.Generator) -> Landmarks:
    arms = rng.random() < 0.18
    seat = _Seat.sample(rng, 1.12 if arms else 1.0)
    return _joined(b, rng, seat, seat.backrest(rng, 0.35, 0.62), palette.woodwork(rng), arms)


def _rocking(b: Builder, rng: np.random.Generator) -> Landmarks:
    seat, frame = replace(_Seat.sample(rng, 1.12), height=rng.uniform(0.34, 0.38)), palette.woodwork(rng)
    lift = 0.055
    with b.placed(lift * Z):
        at = _joined(b, rng, seat, replace(seat.backrest(rng, 0.58, 0.75), lean=0.3), frame, arms=True)
    xs = np.linspace(at.foot_rear[0] - 0.22, at.foot_front[0] + 0.1, 8)
    slant = (at.foot_front - at.foot_rear)[1] / (at.foot_front - at.foot_rear)[0]
    rocker = np.column_stack([xs, at.foot_rear[1] + slant * (xs - at.foot_rear[0]), 0.025 + 0.4 * (xs + 0.03) ** 2])
    with b.mirrored():
        bar(b, rocker, 0.03, 0.045, frame)
    return Landmarks(*(point + lift * Z for point in vars(at).values()))


def windsor(b: Builder, rng: np.random.Generator) -> Landmarks:
    """Spindles under a hoop or a comb, and splayed legs."""
    seat, frame = _Seat.sample(rng), palette.woodwork(rng)
    seat.add(b, 0.035, rng.uniform(2.4, 4.5), frame if rng.random() < 0.75 else palette.wood(rng))
    along, girth = legs.turning(rng, palette.one_of(rng, [3, 9])).T
    leg = Leg(squircle(8, 2) * 0.02, np.column_stack([along, girth, 0 * along]), frame)
    rear, front = _four_legs(b, leg, seat, 0.075, rng.uniform(0.05, 0.09))
    legs.stretchers(b, rng, rear, front, 0.02, frame)
    back = replace(seat.backrest(rng, 0.36, 0.56), bow=0.05, flare=rng.uniform(0.15, 0.4), width=seat.width * 0.72)
    back = replace(back, x=back.x + 0.055, z=back.z - 0.01)
    count, hoop = rng.integers(4, 9), rng.random() < 0.5
    if hoop:
        rim = squircle(24, 3)[:13]
        b.tube(back.at(rim[:, 0] * 1.08, np.where(rim[:, 1] > 1e-6, 0.35 + 0.65 * rim[:, 1], 0)), 0.013, frame, 6)
    else:
        back.rail(b, rng.uniform(0.76, 0.88), 1, frame)
    for u in np.linspace(-1, 1, count) * (0.72 if hoop else 0.92):
        top = 0.35 + 0.65 * (1 - abs(u / 1.08) ** 3) ** (1 / 3) if hoop else 0.9
        radius = 0.014 if abs(u) > 0.9 else 0.008
        b.tube(back.at(u, np.array([0, 0.3, 1]) * top), radius * np.array([1, 1.3, 0.8]), frame, 5)
    if rng.random() < 0.2:
        _arms(b, rng, seat, back, frame, flat=True)
    if rng.random() < 0.25:
        _tie_on_pad(b, rng, seat)
    corner = back.at(0.85, 0.88) if hoop else back.at(1, 1)
    return Landmarks(corner, seat.rear(0.035), seat.front(0.035), rear[1], front[1])


def _bistro(b: Builder, rng: np.random.Generator) -> Landmarks:
    """Bent wood or wrought iron, with a round seat."""
    frame, radius = (palette.wood(rng), 0.014) if rng.random() < 0.55 else (palette.metal(rng), 0.009)
    seat = replace(_Seat.sample(rng, 0.95), taper=1.0)
    seat.add(b, rng.uniform(0.025, 0.06), rng.uniform(2, 3), palette.one_of(rng, [frame, palette.covering(rng)]))
    rear, front = _four_legs(
        b, Leg(squircle(6, 2) * radius, np.array([[0.0, 1, 0], [1, 1, 0]]), frame), seat, 0.07, 0.05
    )
    legs.stretchers(b, rng, rear, front, radius * 1.3, frame)
    back = replace(
        seat.backrest(rng, 0.38, 0.48), x=rear[0, 0], z=rear[0, 2], width=2 * rear[0, 1], flare=0.4, bow=0.06
    )
    for u, v in [(1.0, 1.0), (rng.uniform(0.35, 0.6), rng.uniform(0.7, 0.95))]:
        b.tube(bent(back.at([-u, -u, 0, u, u], [0, v * 0.95, v, v * 0.95, 0]), 0.12), radius, frame, 6)
    if rng.random() < 0.4:
        back.rail(b, 0.68, 0.88, frame, 0.012)
    return Landmarks(back.at(0.88, 0.92), seat.rear(0.05), seat.front(0.05), rear[1], front[1])


def parsons(b: Builder, rng: np.random.Generator) -> Landmarks:
    """An upholstered dining chair, sometimes under a loose cover."""
    seat, cover = replace(_Seat.sample(rng, 1.08), taper=1.0), palette.covering(rng)
    thickness = rng.uniform(0.07, 0.15)
    cushion(b, (seat.height - thickness / 2) * Z, (seat.depth, seat.width, thickness), cover, 0.025, 0.008)
    back = replace(seat.backrest(rng, 0.4, 0.6), width=seat.width, flare=rng.uniform(-0.08, 0.04))
    back.panel(b, -thickness / back.height, 1, rng.uniform(0.06, 0.1), rng.uniform(7, 25), cover)
    rear, front = _four_legs(b, Leg.wooden(rng, 0.044, palette.wood(rng)), seat, 0.035, rng.uniform(0, 0.025))
    if rng.random() < 0.15:
        outline = squircle(32, 14) * (seat.depth / 2 + 0.01, seat.width / 2 + 0.01)
        drape(b, rng, outline, seat.height - 0.03, rng.uniform(0.15, 0.4), cover)
    return seat.landmarks(back, (rear[1], front[1]))


def _steel_legs(b: Builder, rng: np.random.Generator, seat: _Seat, steel: Material) -> tuple[Array, Array]:
    """A bent tube at each side: an arch or a sled."""
    splay = np.array([rng.uniform(0.03, 0.08), rng.uniform(0.02, 0.05), 0])
    rear, front = seat.rear(0.035) - 0.035 * Z, seat.front(0.035) - 0.035 * Z
    feet = (rear + splay * (-1.3, 1, 0)) * _ON_FLOOR, (front + splay * (0.6, 1, 0)) * _ON_FLOOR
    path = [feet[0], rear, front, feet[1]] if rng.random() < 0.75 else [rear, *feet, front]
    with b.mirrored():
        b.tube(bent(path, 0.05), rng.uniform(0.008, 0.013), steel, 6)
    for point in (rear + 0.04 * X, front - 0.04 * X):
        b.tube([point, point * MIRROR_Y], 0.01, steel, 6)
    return feet


def _feet_on_circle(reach: float) -> tuple[Array, Array]:
    """A base that swivels has no corners, so its keypoints lie at 45 degrees."""
    corner = _ON_FLOOR * reach / np.sqrt(2)
    return corner * (-1, 1, 1), corner


def _shell(b: Builder, rng: np.random.Generator) -> Landmarks:
    """Seat and back in one moulding."""
    seat, steel = _Seat.sample(rng, 1.04), palette.metal(rng)
    skin = palette.one_of(rng, [palette.plastic, palette.plastic, palette.wood, palette.covering])(rng)
    tall, lean, x = rng.uniform(0.33, 0.44), rng.uniform(0.05, 0.12), seat.depth / 2
    cup = palette.one_of(rng, [0.015, 0.04, 0.06, 0.15])
    waist, crest = rng.uniform(0.6 if cup < 0.03 else 0.9, 1), rng.uniform(0.8, 1)
    # Along the middle: x, z, share of the width, and how far the edge curls forwards and up.
    spine = np.array([
        [x, -0.025, 0.8, 0, 0], [x - 0.04, 0, 0.97, 0, 0.1], [0.05, -0.01, 1, 0, 0.6], [0.1 - x, -0.015, 0.97, 0.1, 1],
        [0.03 - x, 0.005, waist, 0.5, 1], [-x - 0.01, 0.08, waist, 0.9, 0.7],
        [-x - lean * 0.5, tall * 0.55, crest, 0.9, 0.2],
        [-x - lean * 0.88, tall * 0.88, crest, 0.5, 0], [-x - lean, tall * 0.97, crest * 0.85, 0.3, 0],
        [-x - lean, tall, crest * 0.55, 0.1, 0],
    ])  # fmt: skip
    u = np.linspace(-1, 1, 9)[:, None]
    centre, curl = spine[:, None, :1] * X + spine[:, None, 1:2] * Z, spine[:, None, 3:4] * X + spine[:, None, 4:] * Z
    grid = centre + seat.height * Z + spine[:, None, 2:3] * u * Y * seat.width / 2 + curl * cup * np.abs(u) ** 2.5
    b.loft(np.concatenate([grid, grid[:, ::-1] - (0.012, 0, 0.012)], axis=1), skin)
    base = palette.weighted(rng, {"tubes": 5, "dowels": 3, "pedestal": 0.7, "castors": 0.8})
    if base == "tubes":
        feet = _steel_legs(b, rng, seat, steel)
    elif base == "dowels":
        rear, front = _four_legs(b, Leg.tubular(rng, 0.024, palette.wood(rng)), seat, 0.1, 0.11)
        legs.stretchers(b, rng, rear, front, 0.009, steel)
        feet = rear[1], front[1]
    else:
        (legs.round_pedestal if base == "pedestal" else legs.star_base)(b, rng, 0.26, seat.height - 0.02, steel)
        feet = _feet_on_circle(0.26)
    return Landmarks(grid[-2, -1], seat.rear(0.01), grid[1, -1], *feet)


def _pads(b: Builder, rng: np.random.Generator, seat: _Seat, back: Backrest, hard: Material) -> None:
    """The separate seat and back of a chair with a tubular frame."""
    soft = rng.random() < 0.55
    material = palette.covering(rng) if soft else hard
    seat.add(b, rng.uniform(0.045, 0.07) if soft else 0.018, rng.uniform(4, 9), material)
    wide = replace(back, x=back.x + 0.012, width=back.width + 0.03)
    wide.panel(b, rng.uniform(0.15 if soft else 0.4, 0.6), 1.02, 0.045 if soft else 0.014, rng.uniform(4, 10), material)


def stacking(b: Builder, rng: np.random.Generator) -> Landmarks:
    seat, steel = _Seat.sample(rng), palette.metal(rng)
    back = seat.backrest(rng, 0.33, 0.48)
    _pads(b, rng, seat, back, palette.one_of(rng, [palette.plastic, palette.wood])(rng))
    feet = _steel_legs(b, rng, seat, steel)
    frame = back.at([-1, -1, 0, 1, 1], [-0.08, 0.98, 0.98, 0.98, -0.08]) - 0.012 * X
    b.tube(bent(frame, 0.06), 0.011, steel, 6)
    if rng.random() < 0.25:
        _arms(b, rng, seat, back, steel, flat=rng.random() < 0.5)
    return seat.landmarks(back, feet)


def _cantilever(b: Builder, rng: np.random.Generator) -> Landmarks:
    seat = replace(_Seat.sample(rng, 1.06), taper=1.0)
    back = replace(seat.backrest(rng, 0.35, 0.55), flare=0.0)
    _pads(b, rng, seat, back, palette.wood(rng))
    rear, front = seat.rear(0.005) - 0.035 * Z, seat.front(0.005) - 0.035 * Z
    feet = rear * _ON_FLOOR - 0.04 * X, front * _ON_FLOOR
    steel = palette.CHROME if rng.random() < 0.7 else palette.metal(rng)
    with b.mirrored():
        b.tube(bent([back.at(1, 0.9), rear, front, feet[1], feet[0]], 0.06), 0.0125, steel, 6)
    b.tube([feet[0], feet[0] * MIRROR_Y], 0.0125, steel, 6)
    if rng.random() < 0.4:
        _arms(b, rng, seat, back, steel, flat=False)
    return seat.landmarks(back, feet)


def _folding(b: Builder, rng: np.random.Generator) -> Landmarks:
    """The back's posts run on down to the front feet, and cross the rear legs."""
    seat, wooden = replace(_Seat.sample(rng, 0.92), taper=1.0), rng.random() < 0.4
    frame = palette.woodwork(rng) if wooden else palette.metal(rng)
    back = Backrest(0.1 - seat.depth / 2, seat.height, rng.uniform(0.33, 0.42), seat.width + 0.04, 0.45, 0.025)
    y = back.width / 2
    front, rear = np.array([seat.depth / 2 + 0.02, y, 0]), np.array([-seat.depth / 2 - 0.08, y - 0.02, 0])
    hinge = seat.front(0.03) - 0.03 * Z if wooden else back.at(0.95, 0.2)
    with b.mirrored():
        for path in ([front, back.at(1, 0), back.at(1, 0.97)], [rear, hinge]):
            b.tube(path, 0.022 if wooden else 0.012, frame, 4 if wooden else 6)
    for foot, top in ((front, back.at(1, 0)), (rear, hinge)):
        rung = foot + 0.22 * (top - foot)
        b.tube([rung, rung * MIRROR_Y], 0.01, frame, 6)
    with b.placed(0.04 * X):
        if wooden:
            for x in centres(seat.depth, 6):
                b.box((x, 0, seat.height - 0.01), (seat.depth / 7, seat.width, 0.02), frame)
        else:
            seat.add(b, 0.035, 5, palette.one_of(rng, [frame, palette.plastic(rng)]))
    if wooden:
        backrests.ladder(b, rng, back, frame, frame)
    else:
        back.panel(b, rng.uniform(0.45, 0.6), 1.02, 0.02, 6, frame)
    return Landmarks(back.at(1, 0.97), seat.rear() + 0.04 * X, seat.front() + 0.04 * X, rear, front)


def office(b: Builder, rng: np.random.Generator) -> Landmarks:
    seat = replace(_Seat.sample(rng, 1.12), height=rng.uniform(0.45, 0.55))
    dark = Material(palette.tint(rng, [palette.BLACK, palette.CHARCOAL]), 0.3, recolour=0.03, texture=0.0)
    cover = palette.covering(rng) if rng.random() < 0.5 else replace(dark, gloss=rng.uniform(0, 0.5), recolour=0.15)
    reach, executive = rng.uniform(0.28, 0.34), rng.random() < 0.4
    legs.star_base(b, rng, reach, seat.height - 0.05, dark if rng.random() < 0.7 else palette.CHROME)
    seat.add(b, rng.uniform(0.07, 0.12), rng.uniform(3, 6), cover)
    b.box((seat.height - 0.1) * Z, (0.24, 0.18, 0.06), dark)
    back = seat.backrest(rng, *((0.58, 0.78) if executive else (0.4, 0.58)))
    back = replace(back, width=seat.width * rng.uniform(0.85, 1.02), flare=rng.uniform(-0.2, 0.03), bow=0.05)
    low, squareness = (-0.05 if executive else rng.uniform(0.1, 0.35)), rng.uniform(2.8, 6)
    back.panel(b, low, 1.03, rng.uniform(0.05, 0.12), squareness, cover)
    if not executive:
        replace(back, x=back.x - 0.03).panel(b, low + 0.02, 1.0, 0.028, squareness, dark)
        under = (seat.height - 0.1) * Z
        bar(b, bent([under, under + (back.x - 0.1) * X, back.at(0, 0.6) - 0.055 * X], 0.08), 0.07, 0.025, dark)
    elif rng.random() < 0.4:
        b.blob(back.at(0, 1.02) + 0.04 * X, (0.1, 0.3, 0.18), cover, 3)
    if executive or rng.random() < 0.6:
        _office_arms(b, rng, seat, dark)
    return Landmarks(back.at(0.86, 0.95), seat.rear(0.02), seat.front(0.025), *_feet_on_circle(reach))


def _office_arms(b: Builder, rng: np.random.Generator, seat: _Seat, material: Material) -> None:
    y, low, high = seat.width / 2 + 0.035, seat.height - 0.07, seat.height + rng.uniform(0.17, 0.24)
    with b.mirrored():
        if rng.random() < 0.5:
            loop = [(0.06, y - 0.04, low), (0.16, y, high), (-0.2, y, high), (-0.1, y - 0.04, low)]
            bar(b, bent(loop, 0.08), 0.048, 0.025, material)
        else:
            post = [(-0.04, 0.1, low), (-0.04, y, low), (-0.04, y, high)]
            bar(b, bent(post, 0.05), 0.05, 0.025, material, across=X)
            cushion(b, (-0.01, y, high), (0.25, 0.075, 0.03), material, 0.014)


def _garden(b: Builder, rng: np.random.Generator) -> Landmarks:
    """Moulded in one piece of plastic."""
    seat, skin = replace(_Seat.sample(rng, 1.05), height=rng.uniform(0.4, 0.44)), palette.plastic(rng)
    seat.add(b, 0.038, 6, skin)
    leg = Leg(rounded_rectangle(0.06, 0.055, 0.02)[::2], np.array([[0.0, 1, 0], [1, 0.55, 0]]), skin)
    rear, front = _four_legs(b, leg, seat, 0.02, rng.uniform(0.03, 0.06))
    back = replace(seat.backrest(rng, 0.36, 0.5), bow=0.06, arch=rng.uniform(0.02, 0.07), flare=rng.uniform(0, 0.2))
    back.rail(b, rng.uniform(0.72, 0.85), 1, skin)
    count = rng.integers(5, 9)
    back.slats(b, np.linspace(-0.93, 0.93, count), -0.05, 0.88, back.width / count * rng.uniform(0.55, 0.8), skin)
    if rng.random() < 0.75:
        elbow = front[0] + (-0.02, 0.03, 0.24)
        with b.mirrored():
            bar(b, bent([back.at(1, 0.62), elbow, front[0]], 0.1), 0.055, 0.025, skin)
    return seat.landmarks(back, (rear[1], front[1]))


def _deck(b: Builder, rng: np.random.Generator) -> Landmarks:
    """Low and reclined: canvas on a frame, or planks."""
    seat = _Seat(rng.uniform(0.44, 0.52), rng.uniform(0.48, 0.56), rng.uniform(0.28, 0.4), 1.0)
    planks = rng.random() < 0.35
    frame = palette.woodwork(rng) if planks or rng.random() < 0.4 else palette.metal(rng)
    back = Backrest(
        -seat.depth / 2, seat.height - 0.06, rng.uniform(0.5, 0.7), seat.width, rng.uniform(0.25, 0.6), 0.03
    )
    hip, knee = back.at(1, 0), seat.front()
    rear, front = hip * _ON_FLOOR - rng.uniform(0.05, 0.22) * X, knee * _ON_FLOOR
    if planks:
        back = replace(back, arch=rng.uniform(0, 0.12))
        back.slats(b, centres(2, 6), 0, 1, seat.width / 6.8, frame)
        for share in centres(1, 6) + 0.5:
            b.box((hip + share * (knee - hip)) * (1, 0, 1), (seat.depth / 6.8, seat.width, 0.02), frame)
        with b.mirrored():
            bar(b, [knee - 0.05 * Z, hip - 0.05 * Z, rear], 0.025, 0.09, frame)
            bar(b, [front, knee + 0.19 * Z], 0.03, 0.08, frame)
            bar(b, [knee + np.array([0.06, 0.03, 0.19]), back.at(1.1, 0.25 / back.height)], 0.11, 0.022, frame)
    else:
        across = np.linspace(-1, 1, 5)
        sling = np.vstack(
            [back.at(across, np.array([[1], [0.5], [0.05]])), [knee * (X + Z) + np.outer(across, knee * Y)]]
        )
        b.sheet(sling, palette.cloth(rng))
        with b.mirrored():
            for path in ([back.at(1, 1), hip, knee], [knee, rear], [hip, front]):
                b.tube(path, 0.014, frame, 6)
        for end in (rear, front, back.at(1, 1)):
            b.tube([end, end * MIRROR_Y], 0.013, frame, 6)
        if rng.random() < 0.75:
            _arms(b, rng, seat, back, frame, flat=True)
    return Landmarks(back.at(1, 1), hip, knee, rear, front)


def _tub(b: Builder, rng: np.random.Generator) -> Landmarks:
    """One wall curls round from arm to arm: upholstered, or wicker."""
    seat = replace(_Seat.sample(rng, 1.2), taper=0.9)
    cover, wall = palette.covering(rng), rng.uniform(0.03, 0.11)
    skin = cover if wall > 0.05 else replace(palette.wood(rng), texture=0.8)
    bottom, arm, rise = palette.one_of(rng, [0.04, 0.15, 0.3]), rng.uniform(0.58, 0.68), rng.uniform(0.05, 0.28)
    half = np.array([seat.depth, seat.width]) / 2 + wall / 2
    plan = np.vstack([[0.85, 1], squircle(24, 2.8)[6:19], [0.85, -1]])
    tops = arm + rise * np.clip(0.25 - plan[:, 0], 0, 1) ** 1.5
    flare, rings = rng.uniform(0.02, 0.16), []
    for point, top in zip(plan, tops, strict=True):
        out, up = (rounded_rectangle(wall, top - bottom, wall) + np.array([0, (top - bottom) / 2])).T
        normal = np.array([min(point[0], 0), point[1]])
        rings.append(np.column_stack([point * half + np.outer(out + flare * up, normal), bottom + up]))
    b.loft(rings, skin)
    slab(b, squircle(24, 3.5) * (half - 0.01), bottom, seat.height - 0.08, skin)
    seat.add(b, 0.12, 4, cover)
    rear, front = _four_legs(
        b, Leg.wooden(rng, 0.04, palette.wood(rng)), replace(seat, height=bottom + 0.04), 0.04, 0.02
    )
    return Landmarks(rings[4][3], seat.rear(0.03), seat.front(0.01), rear[1], front[1])


def _recliner(b: Builder, rng: np.random.Generator) -> Landmarks:
    """Thick pads that lean well back, on a bent wooden frame or a swivel."""
    seat = _Seat(rng.uniform(0.48, 0.55), rng.uniform(0.5, 0.58), rng.uniform(0.38, 0.45), 1.0)
    cover, frame = palette.covering(rng), palette.wood(rng)
    back = Backrest(
        -seat.depth / 2, seat.height - 0.05, rng.uniform(0.55, 0.7), seat.width, rng.uniform(0.3, 0.5), 0.03
    )
    seat.add(b, 0.11, 7, cover)
    back.panel(b, -0.05, 1, 0.1, 8, cover)
    replace(back, x=back.x + 0.05).panel(b, rng.uniform(0.6, 0.75), 1, 0.1, 5, cover)
    if rng.random() < 0.4:
        palette.one_of(rng, [legs.round_pedestal, legs.footed_pedestal])(b, rng, 0.32, seat.height - 0.08, frame)
        _arms(b, rng, seat, back, frame, flat=True)
        return seat.landmarks(back, _feet_on_circle(0.32))
    front = seat.front() * _ON_FLOOR + (0.02, 0.035, 0.012)
    rear = front - (seat.depth + 0.2) * X
    with b.mirrored():
        path = [back.at(1.12, 0.27), front + (seat.height + 0.17) * Z, front, rear]
        bar(b, bent(path, 0.12), 0.06, 0.024, frame)
    b.tube([rear + 0.1 * X, (rear + 0.1 * X) * MIRROR_Y], 0.018, frame, 4)
    return seat.landmarks(back, (rear, front))


def _stool(b: Builder, rng: np.random.Generator) -> Landmarks:
    """At a bar, with a low back."""
    seat = replace(_Seat.sample(rng, 0.88), height=rng.uniform(0.6, 0.78))
    back = seat.backrest(rng, 0.18, 0.38)
    if rng.random() < 0.5:
        return _joined(b, rng, seat, back, palette.woodwork(rng), arms=False)
    steel = palette.metal(rng)
    _pads(b, rng, seat, back, palette.plastic(rng))
    back.slats(b, np.array([-0.7, 0.7]), -0.1, 0.8, 0.02, steel)
    if rng.random() < 0.4:
        legs.round_pedestal(b, rng, 0.22, seat.height - 0.02, steel)
        return seat.landmarks(back, _feet_on_circle(0.22))
    rear, front = _four_legs(b, Leg.tubular(rng, 0.022, steel), seat, 0.04, 0.06)
    legs.stretchers(b, rng, rear, front, 0.018, steel)
    return seat.landmarks(back, (rear[1], front[1]))


def _armchair(b: Builder, rng: np.random.Generator) -> Landmarks:
    _, at = add_couch(b, rng, seats=1, wings=rng.random() < 0.2)
    if rng.random() < 0.25:
        pillow(b, rng, at.seat_rear * (1, 0, 1), rng.normal(0, 0.2), palette.cloth(rng))
    return at


_STYLES = {
    dining: 24,
    _armchair: 18,
    office: 11,
    windsor: 7,
    stacking: 7,
    parsons: 6,
    _shell: 6,
    _garden: 4,
    _folding: 4,
    _tub: 4,
    _deck: 3,
    _bistro: 3,
    _cantilever: 2.5,
    _stool: 2.5,
    _rocking: 2,
    _recliner: 2.5,
}


def generate(rng: np.random.Generator) -> Shape:
    b = Builder()
    at = palette.weighted(rng, _STYLES)(b, rng)
    load = on_seat(rng, at.back_top, at.seat_rear, at.seat_front) if rng.random() < 0.5 else None
    keypoints = pairs(at.back_top, at.seat_rear, at.seat_front, at.foot_rear, at.foot_front)
    return Shape("chair", b.solid(), keypoints, load=load)
