"""A car above its waist: glass and roof, or an open cockpit."""

from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.car.design import CABIN_SINK_M, Car
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.vehicle_materials import (
    ALLOY,
    IRON,
    PLASTIC,
    SHADOW,
    TAIL_LAMP,
    backlit,
    glass,
    paint,
)
from tp2m_ros.synthetic.shape import Material

_GLASS_TOP = 0.93
_TALLEST_GLASS_M = 0.68


def glass_top(car: Car) -> float:
    return min(_GLASS_TOP, _TALLEST_GLASS_M / (car.style.size[2] - car.cabin.sill_z))


def _add_seats_against_daylight(
    rng: np.random.Generator, end: Decorator, pane: Material, levels: tuple[float, float]
) -> None:
    """What shows through the windscreen or the rear window."""
    low, high = levels
    end.patch((0, rng.uniform(0.45, 0.62)), low + 0.3 * (high - low), high, backlit(rng, pane), layer=3)
    seat = replace(pane, rgb=one_of(rng, (PLASTIC.rgb, SHADOW.rgb, IRON.rgb)))
    end.patch((0.14, 0.6), low, low + (high - low) * np.array([0.35, 0.5, 0.5, 0.35]), seat, layer=4)
    end.patch((0.27, 0.46), low, low + (high - low) * np.array([0.75, 0.88, 0.88, 0.75]), seat, layer=4)


def _add_far_windows(rng: np.random.Generator, side: Decorator, car: Car, pillar: float, pane: Material) -> None:
    """What shows through the front door's window: daylight, and a head restraint against it."""
    top, daylight = 0.82 * glass_top(car), backlit(rng, pane)
    (back, _, _), (front, _, _) = car.cabin.locate(Face.SIDE, (-np.inf, np.inf), top)
    side.patch((pillar + 0.1, max(front - 0.1, pillar + 0.2)), 0.25, top, daylight, layer=3)
    side.patch((pillar + 0.08, pillar + 0.3), 0.2, top * np.array([0.8, 0.85, 0.45, 0.3]), pane, layer=4)
    if pillar - back > 0.75:
        side.patch((max(back + 0.45, pillar - 0.7), pillar - 0.12), 0.35, top, daylight, layer=3)


def add_cabin(rng: np.random.Generator, builder: Builder, car: Car, pillars: Array) -> None:
    cabin, top = car.cabin, glass_top(car)
    front, back, side, roof = (Decorator(builder, cabin, face) for face in Face)
    hood = PLASTIC if car.style.cabin[3] < 0.9 and rng.random() < 0.06 else car.paint
    cabin.add_to(builder, hood, top=one_of(rng, (*[hood] * 14, paint(rng))))
    pane, frame = glass(rng), CHROME if car.is_classic else PLASTIC
    is_panelled = rng.random() < car.style.panelled
    front.patch((0, 0.9), 0.02, top + 0.05, frame)
    windscreen = one_of(rng, (pane, glass(rng, 0.5)))
    front.patch((0, 0.87), 0.14, top + 0.02, windscreen, layer=2)
    for blade in ((-0.6, -0.05), (0.05, 0.6)):
        builder.tube(cabin.locate(Face.FRONT, np.linspace(*blade, 3), (0.12, 0.17, 0.2), 0.02), 0.012, SHADOW, 3)
    is_see_through = rng.random() < 0.6
    if is_see_through:
        _add_seats_against_daylight(rng, front, windscreen, (0.3, 0.8 * top))
        front.tiles(0, 0.11, 0.76 * top, 0.87 * top, PLASTIC, layer=5)
    rear_foot = (float(car.body.top_z(cabin.back_x[0])) + 0.07 - cabin.sill_z) / (car.style.size[2] - cabin.sill_z)
    if is_panelled:
        back.patch((0, 0.008), 0, 0.95, SHADOW, layer=3)
    if not is_panelled or rng.random() < 0.5:
        half = rng.uniform(0.66, 0.8)
        back.patch((0, half + 0.025), rear_foot - 0.03, top, frame)
        back.patch((0, half), rear_foot, top - 0.03, pane, layer=2)
        if is_see_through:
            _add_seats_against_daylight(rng, back, pane, (rear_foot + 0.05, 0.8 * top))
        back.tiles(0, 0.12, top - 0.02, top + 0.02, TAIL_LAMP, layer=3)
    if car.style.has_tailgate and rng.random() < 0.6:
        back.patch((0, 0.3), (rear_foot + 0.03, rear_foot + 0.06), rear_foot + 0.09, SHADOW, layer=3)
    _add_side_windows(rng, side, car, pillars[:1] if is_panelled else pillars, pane, is_panelled)
    if is_see_through and not is_panelled:
        _add_far_windows(rng, side, car, pillars[0], pane)
    _add_roof_fittings(rng, roof, car, pane)


def _add_side_windows(
    rng: np.random.Generator, side: Decorator, car: Car, pillars: Array, pane: Material, is_panelled: bool
) -> None:
    cabin, top = car.cabin, glass_top(car) - 0.02
    height = car.style.size[2] - cabin.sill_z
    foot, kick = (CABIN_SINK_M + 0.03) / height, rng.uniform(0, 0.15)
    rear_foot = (float(car.body.top_z(cabin.back_x[0] + 0.4)) + 0.03 - cabin.sill_z) / height
    frame = one_of(rng, (PLASTIC, PLASTIC, CHROME))
    rear_pillar = rng.uniform(0.02, 0.12) if car.style.windows > 2 or car.style.load_bed else rng.uniform(0.08, 0.35)
    for margin, material, layer in ((0.0, frame, 1), (0.025, pane, 2)):
        # A shell with deeper corners has a shorter side, which leaves the pillars standing around the glass.
        depths = (cabin.corner_depths[0] + 0.03 + 2 * margin, cabin.corner_depths[1] + rear_pillar + 2 * margin)
        inner = replace(side, shell=replace(cabin, corner_depths=depths))
        span = (pillars[0] + margin if is_panelled else cabin.back_x[0], cabin.front_x[0])
        lows = np.array([rear_foot + kick, (foot + rear_foot) / 2, (2 * foot + rear_foot) / 3, foot]) + margin
        inner.patch(span, foot + margin if is_panelled else lows, top - margin, material, layer)
    post = one_of(rng, (PLASTIC, PLASTIC, car.paint))
    for x in pillars:
        side.patch((x - 0.05, x + 0.04), foot, top, post, layer=4)


def _add_roof_fittings(rng: np.random.Generator, roof: Decorator, car: Car, pane: Material) -> None:
    back_x, front_x = car.cabin.back_x[-1] + 0.25, car.cabin.front_x[-1] - 0.3
    if rng.random() < 0.18:
        roof.patch((front_x - 0.42, front_x - 0.02), 0, 0.62, pane)
    if car.style.windows > 2 and rng.random() < 0.55:
        rail = car.cabin.locate(Face.TOP, np.linspace(back_x, front_x, 6), 0.92)
        rail[1:-1, 2] += 0.05
        with roof.builder.mirrored():
            roof.builder.tube(rail, 0.02, one_of(rng, (PLASTIC, ALLOY)), sides=4)
    if rng.random() < 0.05:
        sign = car.cabin.locate(Face.TOP, (back_x + front_x) / 2, 0, lift=0.05)
        roof.builder.box(sign, (0.14, rng.uniform(0.35, 1), 0.12), paint(rng))
    if rng.random() < 0.3:
        foot = car.cabin.locate(Face.TOP, back_x, 0)
        roof.builder.tube([foot, foot + np.array([-0.12, 0, 0.12])], 0.007, PLASTIC, sides=3)


def add_cockpit(rng: np.random.Generator, builder: Builder, car: Car) -> None:
    """An open car's windscreen, seats and folded hood."""
    back_x, front_x, _ = car.body.well
    Decorator(builder, car.cabin, Face.FRONT).patch((0, 0.9), 0, _GLASS_TOP, glass(rng, 0.6))
    post = car.cabin.locate(Face.FRONT, 0.9, np.array([0, 0.4, 0.8, _GLASS_TOP]))
    header = car.cabin.locate(Face.FRONT, np.array([0.75, 0.4, 0]), _GLASS_TOP)
    Decorator(builder, car.body, Face.TOP).patch((back_x - 0.25, front_x + 0.2), 0, 0.9, PLASTIC)
    leather = Material(one_of(rng, ((0.1, 0.1, 0.1), (0.6, 0.45, 0.3), (0.45, 0.1, 0.08))), recolour=0.1, texture=0.05)
    belt = car.style.heights[2]
    with builder.mirrored():
        builder.tube(np.vstack([post, header]), 0.028, CHROME if car.is_classic else car.paint, sides=5)
        with builder.placed((front_x - 0.85, 0.36, belt - 0.08), (0, -0.3, 0)):
            builder.blob((0, 0, 0), (0.16, 0.48, 0.5), leather, squareness=4)
            builder.box((0, 0, 0.28), (0.09, 0.22, 0.15), leather)
    with builder.placed((front_x - 0.2, one_of(rng, (-0.36, 0.36)), belt - 0.02), (0, -1.2, 0)):
        builder.lathe([(0.15, 0), (0.17, 0.02), (0.19, 0)], PLASTIC, sides=10)
