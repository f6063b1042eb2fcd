"""Chairs whose seat and back are one body, thin or padded, on any base."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.bases import any_base
from tp2m_ros.synthetic.generators.chair.seat import Seat, add_arms
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bent, cushion, level, squircle
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks
from tp2m_ros.synthetic.shape import Material

# The least and most of the seat's scale, its height, the back's height and lean, and the body's thickness.
_USES = {
    ((0.95, 0.43, 0.28, 0.05, 0.012), (1.15, 0.49, 0.58, 0.28, 0.07)): 5.5,  # dining
    ((1.15, 0.34, 0.3, 0.15, 0.03), (1.45, 0.44, 0.72, 0.55, 0.13)): 3,  # lounge
    ((0.82, 0.6, 0.1, 0.05, 0.012), (1.02, 0.82, 0.36, 0.25, 0.06)): 1.7,  # bar
}
_PADDED_M = 0.03


def _sampled(rng: np.random.Generator) -> tuple[Seat, Backrest, float, Material]:
    scale, height, rise, lean, thickness = rng.uniform(*weighted(rng, _USES))
    seat = replace(Seat.sample(rng, scale), height=height)
    back = Backrest(-seat.depth / 2, height, rise, seat.width * seat.taper, lean)
    hard = one_of(rng, [palette.plastic, palette.plastic, palette.wood])
    return seat, back, thickness, (palette.covering if thickness > _PADDED_M else hard)(rng)


def _footprint(seat: Seat, thickness: float, share: float) -> Seat:
    """Where a base meets the body."""
    return Seat(seat.depth * share, seat.width * share, seat.height - thickness + 0.04, seat.taper)


def contoured(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """One slab, bent from the knees to the shoulders."""
    seat, back, thickness, skin = _sampled(rng)
    lumbar, rake = rng.uniform(-0.01, 0.035) * X, rng.uniform(0, 0.03) * Z
    knee, hip, top = seat.front() * (X + Z) + rake, back.at(0, 0), back.at(0, 1)
    path = [knee - rng.uniform(0, 0.04) * Z, knee - 0.08 * X, hip, back.at(0, 0.55) + lumbar, back.at(0, 0.9), top]
    spine = bent(path, rng.uniform(0.05, 0.16))
    # The spine's points: 0 at the knees, 5 to 8 round the hip, and 17 at the top.
    waist, shoulders = seat.taper * rng.uniform(0.78, 1.03), rng.uniform(0.75, 1.08)
    widths = [rng.uniform(0.82, 1), 1, seat.taper, waist, shoulders, shoulders * rng.uniform(0.75, 1)]
    halves = np.interp(np.arange(len(spine)), [0, 3, 5, 9, 14, 17], widths) * seat.width / 2
    normals = np.cross(Y, np.gradient(spine, axis=0))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    across, through = squircle(16, rng.uniform(4, 14)).T
    lift = (through - 1) * thickness / 2 + rng.uniform(0, 0.045) * across**2
    rings = spine[:, None] + np.outer(halves, across)[..., None] * Y + lift[:, None] * normals[:, None]
    builder.loft(rings, skin)
    if back.height > 0.28 and rng.random() < 0.3:
        _arms(builder, rng, seat, replace(back, width=2 * halves[10]), thickness, skin)
    feet = any_base(builder, rng, _footprint(seat, thickness, 0.95))
    return Landmarks(rings[-1, 1], hip + halves[6] * Y + 0.02 * X, rings[1, 1], *feet)


def _arms(
    builder: Builder, rng: np.random.Generator, seat: Seat, back: Backrest, thickness: float, skin: Material
) -> None:
    if thickness < _PADDED_M or rng.random() < 0.5:
        add_arms(builder, rng, seat, back, one_of(rng, [palette.metal, palette.wood])(rng), flat=rng.random() < 0.6)
        return
    tall = rng.uniform(0.14, 0.24) + thickness
    with builder.mirrored(), builder.placed((-0.04, seat.width / 2, seat.height - thickness), (-0.1, 0, 0)):
        cushion(builder, tall / 2 * Z, (seat.depth, thickness, tall), skin, thickness / 2)


def bucket(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """A bowl whose rim rises from the knees, past the elbows, to the shoulders."""
    seat, back, thickness, skin = _sampled(rng)
    thickness = min(thickness, 0.08)
    plan = squircle(24, rng.uniform(2.3, 5))
    bearing = np.degrees(np.abs(np.arctan2(plan[:, 1], plan[:, 0])))
    elbow = min(one_of(rng, [0.04, 0.12, 0.2, 0.24]), back.height)
    crown = back.height * rng.uniform(1, 1.1)
    rise = np.interp(bearing, [30, 60, rng.uniform(85, 120), 150, 180], [0.004, elbow * 0.8, elbow, back.height, crown])
    outline = plan * (seat.depth / 2, seat.width / 2)
    spread = level(plan * rng.uniform(0.03, 0.2), 1) * rise[:, None]
    spread[:, 0] -= back.lean * rise * np.clip(-plan[:, 0], 0, 1) * 0.7
    inner, outer = level(outline, seat.height), level(outline + plan * thickness, seat.height)
    belly = thickness + rng.uniform(0.02, 0.06)
    rings = [
        level(outline * 0.75, seat.height - belly),
        level(outline * 0.93 + plan * thickness, seat.height - belly * 0.6),
        outer + spread * 0.3,
        outer + spread * 0.96,
        (inner + outer) / 2 + spread,
        inner + spread * 0.96,
        inner + spread * 0.3,
        level(outline * 0.85, seat.height - 0.015),
    ]
    builder.loft(rings, skin)
    if rng.random() < 0.45:
        pad = Seat(seat.depth * 0.9, seat.width * 0.9, seat.height + 0.02, 1)
        pad.add(builder, 0.05, 3, one_of(rng, [skin, palette.covering(rng)]))
    feet = any_base(builder, rng, _footprint(seat, belly, 0.85))
    return Landmarks(rings[4][10], inner[9], inner[3], *feet)
