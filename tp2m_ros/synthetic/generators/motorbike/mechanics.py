"""A motorbike's wheels, engine, frame and exhausts."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.motorbike.design import FORK_HALF_WIDTH_M, SWINGARM_HALF_WIDTH_M, Motorbike
from tp2m_ros.synthetic.generators.motorbike.styles import Build
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.pods import add_case
from tp2m_ros.synthetic.generators.parts.vehicle_materials import ALLOY, IRON, PLASTIC
from tp2m_ros.synthetic.generators.parts.wheels import Wheel, add_cycle_wheel, add_disc


def add_wheels(rng: np.random.Generator, builder: Builder, front_end: Builder, bike: Motorbike) -> None:
    style = bike.style
    is_wire = style.build is not Build.MODERN and style.wheel_radii[0] > 0.27 and rng.random() < 0.8
    spokes = 32 if is_wire else one_of(rng, (3, 5, 6, 10))
    rim = one_of(rng, (CHROME, ALLOY)) if is_wire else one_of(rng, (PLASTIC, PLASTIC, ALLOY, ALLOY, bike.paint))
    widths = (min(0.12, 0.8 * style.back_tyre), style.back_tyre)
    axles = (bike.steering.axle, bike.back_axle)
    for part, axle, width in zip((front_end, builder), axles, widths, strict=True):
        depth = 0.045 + 0.3 * width
        wheel = Wheel(
            radius=axle[2],
            width=width,
            rim_radius=axle[2] - depth,
            rim=rim,
            spokes=spokes,
            spoke_width=0.005 if is_wire else 0.16 / spokes,
        )
        add_cycle_wheel(part, wheel, axle, rim_depth=0.028, hub_radius=0.07)
        part.tube(axle + left_and_right((0, FORK_HALF_WIDTH_M, 0)), 0.018, bike.metal, sides=5)
    disc = 0.47 * style.wheel_radii[0]
    for side in one_of(rng, ((1, -1), (1, -1), (1,), (-1,))):
        add_disc(front_end, axles[0] + (0, 0.06 * side, 0), (0.6 * disc, disc), ALLOY)
        front_end.box(axles[0] + (-0.85 * disc, 0.07 * side, 0.03), (0.06, 0.04, 0.1), IRON)
    add_disc(builder, bike.back_axle + np.array([0, 0.09, 0]), (0.03, 0.11), IRON)


def add_engine(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> None:
    centre = bike.engine
    half = 0.11 if bike.style.build is Build.TRAIL else rng.uniform(0.14, 0.18)
    block = one_of(rng, (IRON, PLASTIC, ALLOY))
    add_case(builder, centre, (0.52, 2 * half, 0.27), block)
    for x, radius in ((0.1, 0.075), (-0.08, 0.1)):
        builder.tube(
            left_and_right(centre + np.array([x, half + 0.025, 0])), radius, one_of(rng, (bike.metal, ALLOY)), 10
        )
    is_vee = bike.style.build is Build.CLASSIC and bike.style.wheelbase > 1.5
    for tilt in (0.45, -0.4) if is_vee else (rng.uniform(0.1, 0.45),):
        with builder.placed(centre + np.array([0.08, 0, 0.05]), (0, tilt, 0)):
            width = 0.18 if is_vee else 1.8 * half
            builder.box((0, 0, 0.17), (0.14, width - 0.04, 0.26), PLASTIC)
            for z in np.linspace(0.11, 0.26, 5):
                builder.box((0, 0, z), (0.18, width, 0.014), block)
            builder.box((0, 0, 0.3), (0.17, width, 0.05), bike.metal)
    # The air box and battery fill the frame beneath the seat.
    under_seat = (bike.seat_x - 0.08, 0, bike.style.seat_z - 0.2)
    add_case(builder, under_seat, (0.36, 0.25, 0.22), one_of(rng, (PLASTIC, PLASTIC, bike.paint)))
    if bike.style.build is not Build.CLASSIC:
        builder.box(centre + np.array([0.3, 0, 0.24]), (0.05, 2 * half, 0.26), PLASTIC)


def add_chassis(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> None:
    is_modern = bike.style.build is Build.MODERN
    pivot = bike.engine + np.array([-0.26, 0.13, 0.08])
    dropout = bike.back_axle + np.array([0, SWINGARM_HALF_WIDTH_M, 0])
    neck, rail = bike.head - (0, 0, 0.1), np.array([0.08, 0.11, bike.style.seat_z - 0.08])
    with builder.mirrored():
        spar = [neck, (bike.seat_x + 0.1, 0.15, bike.style.seat_z - 0.17), pivot, pivot - (0, 0, 0.16)]
        builder.tube(np.array(spar), 0.048 if is_modern else 0.018, bike.frame, sides=4)
        builder.tube([pivot, dropout], (0.055, 0.032) if is_modern else 0.025, bike.frame, sides=4)
        builder.tube([pivot, rail], 0.016, bike.frame, sides=4)
        builder.tube([pivot - (0, 0, 0.12), pivot + np.array([0, 0.14, -0.12])], 0.015, bike.metal, sides=4)
        if not is_modern:
            cradle = bike.engine + np.array([(0.33, 0.08, 0), (0.24, 0.1, -0.15), (-0.25, 0.11, -0.15)])
            builder.tube([neck, neck - (0.02, 0, 0.08), *cradle], 0.017, bike.frame, sides=5)
        if bike.style.build is Build.CLASSIC:
            spring = np.linspace(dropout, rail + np.array([0.08, 0.03, 0]), 10)
            builder.tube(spring, np.resize([0.018, 0.033], 10), CHROME, sides=5)
    for z in (0.1, -0.1):
        builder.tube([bike.back_axle + np.array([0, 0.1, z]), pivot + np.array([0.08, -0.03, 0.4 * z])], 0.009, IRON, 4)
    if rng.random() < 0.4:
        builder.tube([pivot - (0, 0, 0.2), (pivot[0] + 0.05, 0.28, 0.01)], 0.011, PLASTIC, sides=4)


def add_exhausts(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> None:
    is_classic = bike.style.build is Build.CLASSIC
    end_z = rng.uniform(0.26, 0.4) if is_classic else rng.uniform(0.45, 0.65)
    start_z, radius = (0.24, 0.043) if is_classic else (end_z - 0.2, rng.uniform(0.05, 0.07))
    if bike.style.build is Build.TRAIL:
        start_z, end_z = 0.62, 0.74
    start, end = np.array([0.35, 0.2, start_z]), np.array([rng.uniform(-0.28, -0.08), 0.21, end_z])
    header = bike.engine + np.array([(0.2, 0.07, 0.27), (0.32, 0.11, 0.17), (0.32, 0.14, -0.05), (0.15, 0.17, -0.13)])
    can = CHROME if is_classic else one_of(rng, (ALLOY, CHROME, PLASTIC))
    for side in one_of(rng, ((-1,), (-1,), (1, -1))):
        flip = np.array([1, side, 1])
        builder.tube(np.vstack([header, start]) * flip, 0.023, CHROME if is_classic else IRON, sides=6)
        silencer = start + np.outer((0, 0.2, 0.95, 1), end - start)
        builder.tube(silencer * flip, radius * np.array([0.5, 1, 1, 0.6]), can)
        builder.tube((end + np.outer((0, 0.02), end - start)) * flip, 0.45 * radius, PLASTIC, sides=6)
