"""A bus's front and back: glass, signs, lamps and bumpers."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.bus.design import Bus
from tp2m_ros.synthetic.generators.bus.fittings import ADVERT, add_louvres
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.vehicle_materials import (
    AMBER,
    HEADLAMP,
    IRON,
    PLASTIC,
    REFLECTOR,
    SHADOW,
    TAIL_LAMP,
    WHITE_PLATE,
    YELLOW_PLATE,
    glass,
)
from tp2m_ros.synthetic.shape import Material

_SIGN_LETTERS = Material((0.95, 0.78, 0.2), recolour=0.15, texture=0.0, glow=0.7)


def add_windscreen(rng: np.random.Generator, front: Decorator, bus: Bus) -> None:
    foot, top = bus.style.windscreen
    half = rng.uniform(0.78, 0.88) if bus.style.is_old else rng.uniform(0.88, 0.97)
    smile = 0 if bus.style.is_old else rng.uniform(0, 0.2)
    lows = foot - smile * np.array([1, 0.85, 0.5, 0])
    has_mask = not bus.style.is_old and rng.random() < 0.6
    border = (rng.uniform(0.05, 0.3), 0.4) if has_mask else (0.04, 0.04)
    front.patch((0, half + 0.03), bus.level(lows - border[0]), np.minimum(bus.level(top + border[1]), 0.98), PLASTIC, 2)
    front.patch((0, half), bus.level(lows), bus.level(top), one_of(rng, (bus.glass, glass(rng, 0.45))), layer=3)
    if bus.style.is_old or rng.random() < 0.3:
        front.patch((0, 0.018), bus.level(lows[0]), bus.level(top), bus.paint if bus.style.is_old else PLASTIC, 5)
    for side in (1, -1):
        wiper = front.shell.locate(
            Face.FRONT, side * np.array([0.5, rng.uniform(0.05, 0.4)]), bus.level([foot - 0.1, foot + 0.55]), 0.04
        )
        front.builder.tube(wiper, 0.015, SHADOW, sides=3)
    driver = replace(front, sides=(-bus.kerb_side,))
    figure = Material((0.3, 0.3, 0.33), gloss=1.0, recolour=0.3, texture=0.0)
    driver.patch((0.26, 0.52), bus.level(foot + 0.05), bus.level(foot + np.array([0.3, 0.45, 0.45, 0.3])), figure, 4)
    driver.tiles(0.35, 0.43, *bus.band([foot + 0.47, foot + 0.66]), figure, layer=5)
    for upper_foot, upper_top in bus.style.decks[1:]:
        front.patch((0.025 * bus.style.is_old, half), *bus.band([upper_foot, upper_top]), bus.glass, layer=3)
    if bus.style.has_sign:
        height = 0.5 if len(bus.style.decks) == 2 else 0.26
        half = rng.uniform(0.35, 0.5) if bus.style.is_old else rng.uniform(0.5, 0.7)
        front.patch((0, half), *bus.band([top + 0.07, top + 0.07 + height]), SHADOW, layer=3)
        letters = WHITE_PLATE if bus.style.is_old else _SIGN_LETTERS
        levels = bus.level(top + 0.07 + height * np.array([0.22, 0.78]))
        driver.lettering(rng, (-0.9 * half, 0.9 * half), levels, int(rng.integers(7, 13)), letters)


def _add_bumper(rng: np.random.Generator, end: Decorator, bus: Bus) -> None:
    if bus.style.is_old and rng.random() < 0.75:
        path = end.shell.locate(end.face, np.linspace(-1, 1, 11), bus.level(bus.style.sill + 0.08, end.shell), 0.04)
        end.builder.tube(path, 0.12, one_of(rng, (PLASTIC, PLASTIC, CHROME)), sides=4)
    else:
        top = bus.level(bus.style.sill + rng.uniform(0.18, 0.35), end.shell)
        end.patch((0, 1), 0, top, one_of(rng, (PLASTIC, PLASTIC, IRON, bus.accent, bus.paint)), layer=2)
    plate = bus.band(bus.style.sill + rng.uniform(0.08, 0.3) + np.array([0, 0.12]), end.shell)
    end.patch((0, 0.16), *plate, WHITE_PLATE if end.face is Face.FRONT else one_of(rng, (WHITE_PLATE, YELLOW_PLATE)), 5)
    replace(end, sides=(1,)).lettering(rng, (-0.14, 0.14), plate + np.diff(plate) * (0.2, -0.2), 6, PLASTIC)


def add_nose(rng: np.random.Generator, builder: Builder, bus: Bus) -> None:
    nose = Decorator(builder, bus.nose, Face.FRONT)
    _add_bumper(rng, nose, bus)
    z = bus.style.sill + rng.uniform(0.36, 0.52)
    middle, half_height = bus.band((z, bus.style.sill + 0.095), bus.nose)
    if bus.style.is_old or rng.random() < 0.35:
        for along in one_of(rng, ((0.62,), (0.5, 0.66))):
            nose.oval((along, middle), (0.08, 1.25 * half_height), one_of(rng, (PLASTIC, IRON)), layer=3)
            nose.oval((along, middle), (0.062, half_height), HEADLAMP, layer=4)
    else:
        slant = rng.uniform(0, 1.5) * half_height * np.array([0, 0.3, 1])
        nose.patch((0.42, 0.86), middle - 1.2 * half_height + slant, middle + half_height + 1.5 * slant, PLASTIC, 3)
        lamp = one_of(rng, (HEADLAMP, HEADLAMP, REFLECTOR))
        nose.patch((0.45, 0.75), middle - 0.8 * half_height + 0.7 * slant, middle + 0.7 * half_height + slant, lamp, 4)
    nose.patch((0.77, 0.85), middle, middle + half_height, AMBER, layer=5)
    if bus.style.bonnet or rng.random() < (0.8 if bus.style.is_old else 0.35):
        top = 0.9 if bus.style.bonnet else float(bus.level(bus.style.windscreen[0] - 0.25))
        levels, half = (middle - half_height, max(top, middle + half_height)), rng.uniform(0.22, 0.4)
        nose.patch((0, half + 0.02), *levels, SHADOW, layer=3)
        add_louvres(nose, (0, half), levels, one_of(rng, (CHROME, IRON, bus.paint)))
    else:
        nose.oval((0, middle + 1.5 * half_height), (0.05, 0.8 * half_height), CHROME, layer=4)


def add_back(rng: np.random.Generator, builder: Builder, bus: Bus) -> None:
    back = Decorator(builder, bus.body, Face.BACK)
    _add_bumper(rng, back, bus)
    waist, head = bus.style.decks[0]
    has_rear_engine = not bus.style.bonnet and rng.random() < 0.85
    foot = min(max(waist, 1.9), head - 0.45) if has_rear_engine else waist
    half = rng.uniform(0.55, 0.78)
    if not has_rear_engine or rng.random() < 0.75:
        back.patch((0, half), *bus.band([foot, head]), bus.glass, layer=3)
    else:
        add_louvres(back, (0, half), bus.level([foot, head]))
    for upper in bus.style.decks[1:]:
        back.patch((0, half), *bus.band(upper), bus.glass, layer=3)
    if has_rear_engine:
        hatch = bus.band([bus.style.sill + 0.42, foot - 0.35])
        back.patch((0, 0.6), *hatch, SHADOW, layer=2)
        back.patch((0, 0.588), hatch[0] + 0.006, hatch[1] - 0.006, one_of(rng, (bus.paint, bus.paint, ADVERT)), 3)
        if rng.random() < 0.6:
            add_louvres(back, (0, 0.45), (sum(hatch) / 2, hatch[1] - 0.01))
    else:
        back.tiles(0.26, 0.275, 0.1, bus.level(head + 0.05), bus.accent, layer=4)
    letters = bus.level([foot - 0.28, foot - 0.12])
    replace(back, sides=(1,)).lettering(rng, (-0.45, 0.45), letters, 10, one_of(rng, (PLASTIC, bus.accent)))
    z, step = bus.style.sill + rng.uniform(0.45, 0.7), rng.uniform(0.14, 0.24)
    for lamp in (TAIL_LAMP, one_of(rng, (TAIL_LAMP, REFLECTOR)), one_of(rng, (TAIL_LAMP, AMBER))):
        low, high = bus.level([z, z + step])
        if bus.style.is_old:
            back.oval((0.7, (low + high) / 2), (0.06, 0.45 * (high - low)), lamp, layer=4)
        else:
            back.patch((0.66, 0.84), low, high, lamp, layer=4)
        z += step
    back.patch((0.6, 0.72), 0.92, 0.945, TAIL_LAMP, layer=4)
