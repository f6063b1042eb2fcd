"""A car's front and back: lamps, grille, bumpers and plates."""

from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.car.design import Car
from tp2m_ros.synthetic.generators.parts.axes import FACING_FRONT
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.vehicle_materials import (
    AMBER,
    HEADLAMP,
    IRON,
    PLASTIC,
    REFLECTOR,
    RUBBER,
    SHADOW,
    TAIL_LAMP,
    WHITE_PLATE,
    YELLOW_PLATE,
)
from tp2m_ros.synthetic.shape import Material


def _add_plate(rng: np.random.Generator, end: Decorator, car: Car, level: float, material: Material) -> None:
    half = car.plate_half_width
    end_height = float(car.body.top_z(np.inf if end.face is Face.FRONT else -np.inf)) - car.body.sill_z
    height = (0.11 if half > 0.2 else 0.15) / end_height
    end.patch((0, half), level, level + height, material, layer=4)
    text = (level + 0.2 * height, level + 0.8 * height)
    replace(end, sides=(1,)).lettering(rng, (-0.85 * half, 0.9 * half), text, 7, PLASTIC)


def _add_bumper(end: Decorator, car: Car, level: float) -> None:
    if car.is_classic:
        path = car.body.locate(end.face, np.linspace(-1, 1, 11), level, lift=0.03)
        end.builder.tube(path, 0.055, CHROME, sides=6)
    elif car.trim != car.paint:
        end.patch((0, 1), level - 0.16, level + 0.14, car.trim)


def _add_headlamps(rng: np.random.Generator, front: Decorator, car: Car, inner: float, levels: Array) -> Array:
    """Returns the middle of the one at +y."""
    low, high = levels
    middle = (low + high) / 2
    if rng.random() < (0.8 if car.is_classic else 0.08):
        centres = one_of(rng, ((0.66,), (0.66,), (0.52, 0.7)))
        for along in centres:
            at = car.body.locate(Face.FRONT, along, middle)
            with front.builder.mirrored(), front.builder.placed(at, FACING_FRONT):
                radius = 0.105 if len(centres) == 1 else 0.08
                front.builder.lathe([(radius, -0.2), (radius, 0.04), (0.8 * radius, 0.045)], CHROME, sides=10)
                front.builder.lathe([(0.85 * radius, 0.045), (0, 0.07)], HEADLAMP, sides=10)
        front.oval((0.72, 0.47), (0.05, 0.04), AMBER, layer=3)
        return car.body.locate(Face.FRONT, np.mean(centres), middle, lift=0.05)
    outer = rng.uniform(0.82, 1)
    sweep = rng.uniform(0, 0.35) * car.body.corner_depths[0]
    lows = low + sweep * np.array([0, -0.1, 0.2, 1.2])
    highs = np.minimum(high + sweep * np.array([-0.8, 0.3, 0.8, 1]), 0.99)
    front.patch((inner - 0.015, min(outer + 0.015, 1)), lows - 0.015, np.minimum(highs + 0.015, 1), PLASTIC)
    front.patch((inner, outer), lows, highs, one_of(rng, (HEADLAMP, REFLECTOR, REFLECTOR)), layer=2)
    along = (inner + outer) / 2
    front.oval((along, middle + 0.02), (0.07, 0.36 * (high - low)), one_of(rng, (HEADLAMP, HEADLAMP, IRON)), layer=3)
    if rng.random() < 0.4:
        front.patch((outer - 0.1, outer), lows[2:], highs[2:], AMBER, layer=4)
    return car.body.locate(Face.FRONT, along, middle)


def add_front(rng: np.random.Generator, builder: Builder, car: Car) -> Array:
    """Returns the middle of the headlamp at +y."""
    front = Decorator(builder, car.body, Face.FRONT)
    levels = np.array([rng.uniform(0.6, 0.7), rng.uniform(0.86, 0.95)])
    half = rng.uniform(0.26, 0.44)
    low, high = one_of(rng, (levels[0], levels[0], levels[0] + 0.1, 0.52, 0.25)), levels[1] - 0.02
    lows = [low, low, low + rng.uniform(0, 0.4) * (high - low)]
    gap = 0.025 if rng.random() < 0.15 else 0
    if car.is_classic or rng.random() < 0.4:
        front.patch((0, half + 0.02), np.subtract(lows, 0.025), high + 0.025, CHROME, layer=1)
    front.patch((gap, half), lows, high, SHADOW, layer=2)
    for level in np.linspace(lows[-1], high, rng.integers(2, 7))[1:-1]:
        slat = CHROME if car.is_classic or half > 0.36 else IRON
        front.tiles((gap, 0.21), (0.21, half), level - 0.01, level + 0.01, slat, layer=3)
    front.tiles(0, 0.035, high - 0.14, high - 0.04, CHROME, layer=4)
    _add_bumper(front, car, 0.34)
    if not car.is_classic:
        top = rng.uniform(0.2, 0.36)
        front.patch((0, rng.uniform(0.35, 0.55)), (0.08, 0.08, 0.11), (top, top, 0.8 * top), SHADOW, layer=2)
        if rng.random() < 0.65:
            front.patch((0.58, 0.8), 0.12, (0.25, top + 0.03), PLASTIC, layer=2)
            front.oval((0.68, 0.2), (0.04, 0.055), one_of(rng, (HEADLAMP, REFLECTOR, SHADOW)), layer=3)
    if rng.random() < 0.85:
        _add_plate(rng, front, car, 0.05 if car.is_classic else rng.uniform(0.22, 0.35), WHITE_PLATE)
    return _add_headlamps(rng, front, car, half + 0.04, levels)


def _add_tail_lamps(rng: np.random.Generator, back: Decorator, car: Car) -> None:
    is_upright = car.style.load_bed or (car.style.has_tailgate and rng.random() < 0.55)
    lamp = replace(TAIL_LAMP, rgb=(rng.uniform(0.4, 0.8), 0.04, 0.05))
    if rng.random() < (0.5 if car.is_classic else 0.06):
        for along in one_of(rng, ((0.7,), (0.52, 0.7))):
            back.oval((along, 0.7), (0.065, 0.1), lamp, layer=2)
        return
    inner = rng.uniform(0.62, 0.72) if is_upright else one_of(rng, (0.01, *rng.uniform(0.28, 0.6, 9)))
    low = rng.uniform(0.5, 0.68) if is_upright else rng.uniform(0.62, 0.76)
    high = min(low + (0.42 if is_upright else rng.uniform(0.17, 0.3)), 0.99)
    taper = rng.uniform(0, 0.5) * (high - low)
    back.patch((inner - 0.015, 1), np.subtract((low + taper, low, low), 0.015), min(high + 0.015, 1), PLASTIC)
    back.patch((inner, 1), (low + taper, low, low), high, lamp, layer=2)
    stripe = low + (high - low) * rng.uniform(0.35, 0.7)
    back.patch((inner + 0.04, rng.uniform(0.8, 1)), stripe, stripe + 0.05, one_of(rng, (AMBER, REFLECTOR, HEADLAMP)), 3)
    if not is_upright:
        corner = car.body.back_x[-2] + car.body.corner_depths[1]
        wrap = (corner - 0.1, corner + rng.uniform(0.02, 0.25))
        replace(back, face=Face.SIDE).patch(wrap, (low, low, high - 0.06), high, lamp, layer=2)
    elif not car.style.load_bed and rng.random() < 0.35:
        replace(back, shell=car.cabin).patch((0.8, 0.98), 0, rng.uniform(0.3, 0.8), lamp, layer=3)


def add_back(rng: np.random.Generator, builder: Builder, car: Car) -> None:
    back = Decorator(builder, car.body, Face.BACK)
    _add_bumper(back, car, 0.28)
    _add_tail_lamps(rng, back, car)
    back.patch((0, rng.uniform(0.6, 1)), 0, rng.uniform(0.06, 0.2), PLASTIC, layer=2)
    back.patch((0, 0.62), 0.48, 0.495, SHADOW)
    back.tiles(0.61, 0.618, (0.48, 0.76), (0.76, 0.91), SHADOW, layer=1)
    back.tiles(0, 0.035, 0.85, 0.91, CHROME)
    level = one_of(rng, (0.58, 0.62, 0.58 if car.is_classic else 0.24))
    _add_plate(rng, back, car, level, one_of(rng, (WHITE_PLATE, WHITE_PLATE, YELLOW_PLATE)))
    for side in one_of(rng, ((), (1,), (-1,), (1, -1))):
        at = car.body.locate(Face.BACK, 0.5 * side, 0.04)
        builder.tube(at + np.array([(0.2, 0, 0), (-0.06, 0, 0)]), 0.035, one_of(rng, (CHROME, IRON)), sides=6)
    if car.style.has_tailgate and car.style.wheel_radius > 0.35 and rng.random() < 0.35:
        with builder.placed(car.body.locate(Face.BACK, rng.uniform(-0.25, 0.25), 0.8), (0, -np.pi / 2, 0)):
            builder.lathe([(0.34, 0), (0.34, 0.17), (0.28, 0.21), (0, 0.22)], one_of(rng, (RUBBER, car.paint)))
    elif car.style.cabin[3] < 0.95 and not car.style.load_bed and rng.random() < 0.15:
        x, y, z = car.body.locate(Face.BACK, 0.8, 1)
        builder.box((x + 0.05, 0, z + 0.14), (0.2, 2 * y, 0.025), car.paint)
        with builder.mirrored():
            builder.box((x + 0.08, 0.75 * y, z + 0.06), (0.12, 0.03, 0.15), car.paint)
