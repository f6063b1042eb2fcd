"""A bicycle's frame, and what is bolted to it."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.bicycle.design import HUB_HALF_WIDTH_M, LEATHER, Bicycle
from tp2m_ros.synthetic.generators.bicycle.styles import SWEPT_BAR
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.pods import add_case, add_pod
from tp2m_ros.synthetic.generators.parts.vehicle_materials import ALLOY, AMBER, IRON, PLASTIC, TAIL_LAMP, paint
from tp2m_ros.synthetic.generators.parts.wheels import add_cycle_wheel, add_disc, add_mudguard
from tp2m_ros.synthetic.shape import Material

_CANVAS = Material((0.15, 0.16, 0.2), gloss=0.05, recolour=0.6, texture=0.2)
_CRANK_M = 0.17


def add_frame(rng: np.random.Generator, builder: Builder, bike: Bicycle) -> None:
    radius = bike.style.tube_radius * rng.uniform(0.85, 1.15)
    head_top, head_foot = bike.steering.at_height(bike.head_z - 0.025), bike.steering.at_height(bike.crown_z + 0.04)
    cluster = bike.seat_tube_at(min(bike.head_z - rng.uniform(*bike.style.top_tube_slopes), bike.saddle[2] - 0.12))
    builder.tube([bike.steering.at_height(z) for z in (bike.crown_z, bike.head_z)], 0.022, bike.paint)
    builder.tube([bike.bracket, bike.seat_tube_at(cluster[2] + 0.04)], 0.85 * radius, bike.paint)
    builder.tube([cluster, bike.saddle - (0, 0, 0.03)], 0.013, bike.metal, sides=6)
    if rng.random() < bike.style.step_through:
        sag, share = rng.uniform(0, 0.13), np.linspace(0, 1, 6)[:, None]
        for start, end in ((head_top, bike.seat_tube_at(rng.uniform(0.4, 0.58))), (head_foot, bike.bracket)):
            builder.tube(start + share * (end - start) - 4 * share * (1 - share) * (0, 0, sag), radius, bike.paint, 6)
            sag /= 2
    else:
        builder.tube([head_top, cluster], 0.9 * radius, bike.paint)
        builder.tube([head_foot, bike.bracket], 1.15 * radius, bike.paint)
        _add_down_tube_extras(rng, builder, bike, head_foot, radius)
        if rng.random() < 0.4 * bike.style.suspension:
            builder.tube([bike.seat_tube_at(0.5), (cluster + head_top) / 2], 0.025, bike.metal, sides=6)
    dropout = bike.back_axle + np.array([0, HUB_HALF_WIDTH_M, 0])
    with builder.mirrored():
        builder.tube([dropout, cluster + np.array([0, 0.015, -0.02])], 0.55 * radius, bike.paint, sides=5)
        builder.tube([dropout, bike.bracket + np.array([0, 0.03, 0])], 0.65 * radius, bike.paint, sides=5)


def _add_down_tube_extras(rng: np.random.Generator, builder: Builder, bike: Bicycle, top: Array, radius: float) -> None:
    """The maker's name and a bottle."""
    along = top - bike.bracket
    if rng.random() < 0.6:
        builder.tube(bike.bracket + np.outer((0.4, 0.75), along), 1.15 * radius + 0.002, paint(rng, texture=0.5))
    if rng.random() < 0.3:
        bottle = bike.bracket + np.outer((0.22, 0.48, 0.54), along) + (-0.04, 0, 0.045)
        builder.tube(bottle, (0.035, 0.035, 0.012), paint(rng))


def add_saddle(rng: np.random.Generator, builder: Builder, bike: Bicycle) -> Array:
    """Returns its nose and its tail."""
    is_padded = SWEPT_BAR in bike.style.bars
    half, depth = (0.1, 0.065) if is_padded else (0.07, 0.04)
    sections = [
        (-0.13, -0.02, 0.01, 0.6 * half),
        (-0.09, -depth, 0.012, half),
        (-0.03, -depth, 0.003, 0.8 * half),
        (0.04, -0.8 * depth, 0, 0.03),
        (0.14, -0.025, -0.003, 0.016),
    ]
    add_pod(builder, sections, one_of(rng, (PLASTIC, PLASTIC, PLASTIC, LEATHER)), bike.saddle)
    if rng.random() < 0.2:
        add_case(builder, bike.saddle - (0.09, 0, 0.1), (0.16, 0.08, 0.09), _CANVAS)
    return np.asarray(bike.saddle + np.array([(0.14, 0, -0.005), (-0.13, 0, 0.005)]))


def add_drive(rng: np.random.Generator, builder: Builder, bike: Bicycle) -> Array:
    """Cranks, and the chain, which runs on the rider's right. Returns the pedals."""
    ring, cog = rng.uniform(0.075, 0.105), rng.uniform(0.035, 0.065)
    front, back = bike.bracket - (0, 0.055, 0), bike.back_axle - (0, 0.048, 0)
    add_disc(builder, front, (ring * one_of(rng, (0, 0.5, 0.7)), ring), bike.metal)
    add_disc(builder, back, (0, cog), one_of(rng, (IRON, ALLOY)))
    lower = back - (0, 0, cog)
    if SWEPT_BAR in bike.style.bars:
        guard = [
            (0.05, 0.02, cog + 0.025, 0.012),
            (front[0], front[2] - back[2], front[2] - back[2] + ring + 0.02, 0.012),
        ]
        add_pod(builder, guard, one_of(rng, (bike.paint, PLASTIC)), back - (0, 0.015, 0), squareness=6)
    elif bike.wheel.radius > 0.3:
        lower = back + np.array([0.02, 0, -0.15])
        builder.tube([back, back - (0.035, 0.02, 0.07), lower], 0.014, bike.metal, sides=4)
    for run in ((back + np.array([0, 0, cog]), front + np.array([0, 0, ring])), (lower, front - (0, 0, ring))):
        builder.tube(run, 0.006, IRON, sides=4)
    angle = rng.uniform(0, 2 * np.pi)
    arm = min(_CRANK_M, 0.6 * bike.bracket[2]) * np.array([np.cos(angle), 0, np.sin(angle)])
    hubs = left_and_right(bike.bracket + np.array([0, 0.075, 0]))
    builder.tube(hubs, 0.02, bike.metal, sides=6)
    pedals = left_and_right(bike.bracket + np.array([0, 0.135, 0])) + np.array([arm, -arm])
    for hub, pedal, reach in zip(hubs, pedals, (arm, -arm), strict=True):
        builder.tube([hub, hub + reach], 0.014, bike.metal, sides=4)
        builder.box(pedal, (0.075, 0.095, 0.022), PLASTIC)
    return np.asarray(pedals)


def add_wheel(
    rng: np.random.Generator, builder: Builder, bike: Bicycle, axle: Array, guard: tuple[float, float]
) -> None:
    add_cycle_wheel(builder, bike.wheel, axle, bike.rim_depth, hub_radius=0.025)
    if bike.mudguards:
        radius = bike.wheel.radius + 0.022
        add_mudguard(builder, axle, radius, bike.wheel.width + 0.025, guard, bike.mudguards)
        with builder.mirrored():
            builder.tube(axle + np.array([(0, 0.06, 0), (-radius, 0.025, 0.03)]), 0.003, ALLOY, sides=3)
    if rng.random() < 0.5 * bike.style.suspension:
        add_disc(builder, axle + np.array([0, 0.04, 0]), (0.05, 0.085), ALLOY)
    if rng.random() < 0.25:
        with builder.placed(axle, (0, rng.uniform(0, 2 * np.pi), 0)):
            builder.box((0.62 * bike.wheel.radius, 0, 0), (0.025, 0.012, 0.08), AMBER)


def add_rack(rng: np.random.Generator, builder: Builder, bike: Bicycle) -> None:
    z = 2 * bike.wheel.radius + 0.06
    with builder.mirrored():
        rail = [bike.seat_tube_at(z - 0.03), (0.12, 0.065, z), (-0.26, 0.065, z), (-0.28, 0, z)]
        builder.tube(np.array(rail), 0.007, bike.metal, sides=4)
        for x in (0.03, -0.2):
            builder.tube([(0, 0.07, bike.wheel.radius), (x, 0.065, z)], 0.006, bike.metal, sides=4)
    builder.box((-0.07, 0, z), (0.36, 0.06, 0.008), bike.metal)
    builder.box((-0.29, 0, z - 0.035), (0.02, 0.08, 0.045), TAIL_LAMP)
    luggage = rng.random()
    if luggage < 0.22:
        with builder.mirrored():
            add_case(builder, (-0.09, 0.14, z - 0.17), (0.34, 0.14, 0.34), _CANVAS)
    elif luggage < 0.35:
        add_case(builder, (-0.12, 0, z + 0.09), (0.34, 0.26, 0.18), _CANVAS)
