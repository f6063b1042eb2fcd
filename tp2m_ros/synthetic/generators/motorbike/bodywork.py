"""A motorbike's fairing, tank and seat, or a scooter's body."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.motorbike.design import Motorbike
from tp2m_ros.synthetic.generators.motorbike.fittings import UPHOLSTERY, add_mirror, add_screen
from tp2m_ros.synthetic.generators.motorbike.styles import Build
from tp2m_ros.synthetic.generators.parts.axes import X
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.pods import add_case, add_pod, pod_rings
from tp2m_ros.synthetic.generators.parts.vehicle_materials import (
    ALLOY,
    AMBER,
    HEADLAMP,
    IRON,
    PLASTIC,
    WHITE_PLATE,
    paint,
)
from tp2m_ros.synthetic.generators.parts.wheels import add_mudguard


def add_fairing(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> Array:
    """Returns the middle of the lamps."""
    is_tall = rng.random() < bike.style.screen
    half = rng.uniform(0.24, 0.3) if is_tall else rng.uniform(0.19, 0.23)
    nose = bike.head + np.array([rng.uniform(0.38, 0.48), 0, -0.1])
    cowl = [
        (-0.42, -0.17, 0.03, half),
        (-0.27, -0.15, 0.15, half),
        (-0.14, -0.11, 0.11, 0.85 * half),
        (-0.04, -0.08, 0.03, 0.55 * half),
        (0.01, -0.055, -0.02, 0.2 * half),
    ]
    rings = pod_rings(cowl) + nose
    builder.loft(rings, bike.paint)
    lamp = (rings[2:, :4] + np.array([0.008, 0.004, 0.004]))[:, : one_of(rng, (2, 2, 4))]
    with builder.mirrored():
        builder.sheet([0.8 * lamp[0] + 0.2 * lamp[1], lamp[1], lamp[2]], PLASTIC)
        lens = np.array([0.55 * lamp[0] + 0.45 * lamp[1], lamp[1], (lamp[1] + lamp[2]) / 2])
        builder.sheet(lens + 0.004, HEADLAMP)
        if bike.style.build is Build.MODERN and not bike.style.is_racer:
            add_mirror(builder, rings[1, 1], (-0.03, 0.1, 0.09), one_of(rng, (PLASTIC, bike.paint)))
        _add_flank(rng, builder, bike, half)
    height, lean = (rng.uniform(0.3, 0.45), 0.65) if is_tall else (rng.uniform(0.14, 0.2), 1.4)
    add_screen(rng, builder, nose + np.array([-0.13, 0, 0.1]), height, lean)
    return np.asarray(nose - (0.02, 0, 0.01))


def _add_flank(rng: np.random.Generator, builder: Builder, bike: Motorbike, half: float) -> None:
    """The fairing's side, which curves behind the front wheel and may close under the engine."""
    axle_x, top = bike.style.wheelbase, bike.style.head_z - 0.1
    # Each row is a height, the x of the back and front edges, and a share of the full width.
    rows = np.array(
        [
            (top, bike.head[0] - 0.12, bike.head[0] + 0.2, 0.95),
            (top - 0.14, bike.head[0] - rng.uniform(0.25, 0.45), axle_x - 0.1, 1.1),
            (0.5, bike.engine[0] + rng.uniform(-0.1, 0.15), axle_x - 0.29, 1.1),
            (0.32, bike.engine[0] - rng.uniform(0, 0.25), axle_x - 0.36, 1),
            (0.17, bike.engine[0] - 0.33, axle_x - 0.32, 0.75),
            (0.14, bike.engine[0] - 0.33, axle_x - 0.33, 0),
        ]
    )
    if bike.style.build is Build.TRAIL or rng.random() < 0.22:
        rows = rows[:3]
    z, back, front, width = rows.T[..., None]
    shares, bulge = np.array([0, 0.35, 0.75, 1]), np.array([0.88, 1, 1, 0.85])
    grid = np.dstack(np.broadcast_arrays(back + shares * (front - back), half * width * bulge, z))
    split = rng.integers(1, len(rows) - 1)
    builder.sheet(grid[: split + 1], bike.paint)
    builder.sheet(grid[split:], bike.accent)
    flash = np.array([grid[1, 3], grid[1, 1], (grid[1, 1] + grid[2, 1]) / 2, 0.7 * grid[1, 2] + 0.3 * grid[2, 2]])
    flash[:, 1] = 1.1 * half + 0.004
    builder.polygon(flash, one_of(rng, (PLASTIC, WHITE_PLATE, bike.accent)))
    if len(rows) > 3:
        vent = np.array([grid[2, 2], (grid[2, 1] + grid[2, 2]) / 2, (grid[2, 1] + grid[3, 1]) / 2])
        vent[:, 1] = flash[0, 1]
        builder.polygon(vent, one_of(rng, (PLASTIC, paint(rng, texture=0.5))))


def add_tank(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> None:
    is_trail = bike.style.build is Build.TRAIL and not bike.has_fairing
    half = 0.12 if is_trail else rng.uniform(0.15, 0.2)
    hump = rng.uniform(0.06, 0.12) if bike.style.build is Build.MODERN else rng.uniform(0.02, 0.07)
    shares = np.array([0, 0.15, 0.4, 0.68, 0.9, 1])
    spine = bike.style.seat_z + shares * (bike.style.head_z - 0.05 - bike.style.seat_z)
    fullness = np.array([0.25, 0.7, 1, 1, 0.8, 0.35])
    sections = [
        bike.seat_x - 0.04 + shares * (bike.head[0] - bike.seat_x - 0.02),
        spine - 0.06 - 0.09 * fullness,
        spine + (hump + 0.03) * fullness * (0.4 if is_trail else 1),
        half * np.array([0.5, 0.72, 0.92, 1, 0.85, 0.45]),
    ]
    rings = pod_rings(np.transpose(sections), rng.uniform(2.2, 3.2))
    builder.loft(rings, bike.paint)
    builder.tube([rings[3, 3] - (0, 0, 0.01), rings[3, 3] + (0, 0, 0.012)], 0.04, CHROME)
    with builder.mirrored():
        builder.sheet(rings[1:5, :2] * (1, 1.02, 1), bike.accent)
        if is_trail:
            shroud = np.array([(-0.02, 0.17, -0.14), (-0.45, 0.13, -0.17), (-0.32, 0.15, -0.3), (-0.12, 0.18, -0.42)])
            builder.polygon(bike.head + shroud, bike.paint)


def add_seat(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> Array:
    """The seat and the tail beneath it. Returns the seat's front and back."""
    style = bike.style
    half = 0.1 if style.build is Build.TRAIL else rng.uniform(0.14, 0.17)
    x = np.linspace(bike.tail_x, bike.seat_x + 0.02, 7)
    top = style.seat_z + style.tail_rise * np.array([1, 1, 0.9, 0.65, 0.05, -0.05, 0.15])
    widths = half * np.array([0.35, 0.7, 0.88, 1, 1.05, 1, 0.6])
    depths = np.array([0.04, 0.1, 0.14, 0.18, 0.14, 0.14, 0.12])
    if style.build is Build.CLASSIC:
        arc = (35, rng.uniform(140, 175))
        guard = one_of(rng, (bike.paint, bike.paint, CHROME))
        add_mudguard(builder, bike.back_axle, style.wheel_radii[1] + 0.07, style.back_tyre + 0.07, arc, guard)
    else:
        add_pod(builder, np.transpose([x, top - 0.04 - depths, top - 0.03, widths]), bike.paint)
    first = one_of(rng, (1, 1, 3 if style.tail_rise > 0.09 else 1))
    thickness = 0.11 if style.build is Build.CLASSIC else 0.07
    add_pod(builder, np.transpose([x, top - thickness, top, widths * 0.97])[first:], UPHOLSTERY, squareness=3.2)
    if first > 1 and style.build is Build.MODERN:
        add_pod(builder, np.transpose([x, top - 0.08, top + 0.01, 0.9 * widths])[: first + 1], bike.accent)
    return np.array([(x[-1], 0, top[-1]), (x[first], 0, top[first])])


def add_step_through(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> None:
    """A scooter's or moped's rear body, floor, leg shield and engine."""
    style = bike.style
    radius, z = style.wheel_radii[1], style.seat_z - 0.06
    is_scooter = radius < 0.27
    half = rng.uniform(0.18, 0.25) if is_scooter else 0.11
    skirt = rng.uniform(1.1, 1.9) * radius if is_scooter else 1.9 * radius
    rear = [
        (bike.tail_x - 0.05, z - 0.2, z - 0.08, 0.4 * half),
        (bike.tail_x + 0.1, skirt + 0.04, z + 0.02, 0.8 * half),
        (0.1, skirt, z, half),
        (0.38, 0.27, z, 0.9 * half),
        (bike.seat_x + 0.03, 0.24, z, 0.6 * half),
    ]
    add_pod(builder, rear, bike.paint)
    shield_foot = style.wheelbase - style.wheel_radii[0] - 0.1
    floor = ((bike.seat_x + shield_foot) / 2 - 0.05, 0, 0.24 if is_scooter else 0.33)
    add_case(
        builder,
        floor,
        (shield_foot - bike.seat_x + 0.25, 2 * half, 0.1 if is_scooter else 0.2),
        one_of(rng, (PLASTIC, IRON)),
    )
    _add_leg_shield(rng, builder, bike, shield_foot, is_scooter)
    add_case(builder, (0.2, 0.12, radius), (0.56, 0.09, 0.16), one_of(rng, (IRON, ALLOY, PLASTIC)))
    builder.tube([(0.35, -0.15, 0.22), (0.2, -0.16, 0.25), (-0.2, -0.17, 0.33)], (0.02, 0.055, 0.055), bike.metal)


def _add_leg_shield(
    rng: np.random.Generator, builder: Builder, bike: Motorbike, shield_foot: float, is_scooter: bool
) -> None:
    """With its lamps, and the steering column behind it."""
    style, steering, radius = bike.style, bike.steering, bike.style.wheel_radii[1]
    heights = np.array([0.2, 2 * radius - 0.05, 2 * radius + 0.12, style.head_z - 0.17, style.head_z - 0.07])
    back = np.array([shield_foot - 0.06, shield_foot, *(steering.at_height(h)[0] - 0.1 for h in heights[2:])])
    snout = rng.uniform(0.15, 0.38) if is_scooter else 0.16
    front = back + np.array([0.08, 0.1, snout + 0.03, 0.8 * snout, 0.15])
    widths = rng.uniform(0.19, 0.24) * np.array([0.9, 1, 1, 0.92, 0.55])
    across = np.linspace(-1, 1, 7)
    rings = np.dstack(
        np.broadcast_arrays(
            front[:, None] - np.outer(front - back, np.abs(across) ** 1.6), np.outer(widths, across), heights[:, None]
        )
    )
    builder.loft(rings, one_of(rng, (bike.paint, bike.paint, bike.accent)))
    builder.tube(
        np.array([(shield_foot - 0.1, 0, 0.3), bike.head - (0.05, 0, 0.15), bike.head]), 0.05, PLASTIC, sides=6
    )
    lamps = 0.6 * rings[2] + 0.4 * rings[3] + 0.008 * X, rings[2] + 0.008 * X
    if snout > 0.25:
        builder.sheet([row[2:5] for row in lamps], HEADLAMP)
    with builder.mirrored():
        builder.sheet([row[5:] for row in lamps], one_of(rng, (AMBER, HEADLAMP)))
