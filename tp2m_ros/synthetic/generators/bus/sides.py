"""A bus's livery, side windows and doors."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.bus.design import Bus
from tp2m_ros.synthetic.generators.bus.fittings import ADVERT, add_louvres
from tp2m_ros.synthetic.generators.bus.styles import LIVERIES
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face
from tp2m_ros.synthetic.generators.parts.vehicle_materials import ALLOY, AMBER, PLASTIC, SHADOW, backlit, paint
from tp2m_ros.synthetic.shape import Material


def _add_band(builder: Builder, bus: Bus, heights: ArrayLike, material: Material) -> None:
    """A colour all the way round."""
    low, high = bus.level(heights)
    for face, span in ((Face.FRONT, (0, 1)), (Face.SIDE, (-bus.length, 0)), (Face.BACK, (0, 1))):
        Decorator(builder, bus.body, face).patch(span, low, high, material)


def add_livery(rng: np.random.Generator, builder: Builder, bus: Bus) -> None:
    side = Decorator(builder, bus.body, Face.SIDE)
    waist, head = bus.style.decks[0]
    back, front = bus.side_span
    if bus.style.is_school:
        ribs = waist - np.array([0.12, 0.45, 0.72])
        side.tiles(back, front, bus.level(ribs), bus.level(ribs + 0.06), PLASTIC, layer=1)
    elif rng.random() < 0.8:
        stripe = rng.uniform(0.1, 0.4)
        bands = ((0, rng.uniform(0.65, waist)), (waist - 0.1 - stripe, waist - 0.1), (waist - 0.05, head + stripe))
        _add_band(builder, bus, one_of(rng, bands), bus.accent)
    if not bus.style.is_old and rng.random() < 0.5:
        swoosh = np.interp(np.linspace(0, 3, 9), range(4), rng.uniform(0.5, waist + 0.3, 4))
        thickness = rng.uniform(0.15, 0.9) * np.linspace(0.1, 1, 9)[:: one_of(rng, (1, -1))]
        side.patch((back, front), bus.level(swoosh), bus.level(swoosh + thickness), paint(rng, LIVERIES), layer=2)
    (front_axle, _, arch), (back_axle, _, _) = bus.body.arches[:2]
    free = np.array([back_axle + arch + 0.1, front_axle - arch - 0.1])
    seams = np.arange(free[0], free[1], rng.uniform(1, 1.5))
    side.tiles(seams, seams + 0.015, 0, bus.level(waist - 0.5), SHADOW, layer=3)
    side.tiles(seams + 0.3, seams + 0.4, *bus.band(bus.style.sill + np.array([0.2, 0.25])), AMBER, layer=3)
    if len(bus.style.decks) == 2 and rng.random() < 0.75:
        poster = (back + rng.uniform(0.5, 2), front - rng.uniform(1, 2.5))
        levels = bus.band([head + 0.14, bus.style.decks[1][0] - 0.12])
        side.patch(poster, *levels, ADVERT, layer=3)
        side.lettering(rng, np.add(poster, (0.5, -0.5)), np.add(levels, (0.03, -0.03)), 14, paint(rng))
    elif rng.random() < 0.3:
        side.patch(free, *bus.band([bus.style.sill + 0.25, waist - 0.12]), ADVERT, layer=3)
    if rng.random() < 0.7:
        span = free + rng.uniform(0, 0.3, 2) * np.diff(free) * (1, -1)
        letters = bus.level([waist - 0.18 - rng.uniform(0.15, 0.4), waist - 0.18])
        side.lettering(rng, span, letters, int(rng.integers(6, 15)), one_of(rng, (PLASTIC, paint(rng))))
    if not bus.style.bonnet:
        add_louvres(replace(side, sides=(-bus.kerb_side,)), (back + 0.2, back + 1.1), bus.level([0.7, 1.2]))


def add_side_windows(rng: np.random.Generator, builder: Builder, bus: Bus) -> None:
    side = Decorator(builder, bus.body, Face.SIDE)
    back, front = bus.side_span
    is_framed = bus.style.is_old or rng.random() < 0.3
    pitch = rng.uniform(0.7, 1.2) if bus.style.is_old else rng.uniform(1.2, 1.8)
    inside = backlit(rng, bus.glass)
    has_vents, is_see_through = rng.random() < 0.6, rng.random() < 0.65
    for deck, (foot, top) in enumerate(bus.style.decks):
        start = back + (0.15 if deck or bus.style.is_old else rng.uniform(0.15, 1.2))
        low, high = bus.level([foot, top])
        side.patch((start, front), low, high, bus.glass, layer=3)
        posts = np.linspace(start, front, round((front - start) / pitch) + 1)[:-1]
        if is_see_through:
            # Daylight through the far windows, with the seats dark against it.
            side.tiles(posts[:-1] + 0.25, posts[1:] - 0.1, *bus.band([foot + 0.15, top - 0.2]), inside, layer=4)
            seats = np.arange(start + 0.3, front - 1.5, 0.78)
            side.tiles(seats, seats + 0.2, low, bus.level(foot + rng.uniform(0.2, 0.45, len(seats))), PLASTIC, layer=5)
        post = bus.paint if is_framed else PLASTIC
        side.tiles(posts - 0.05, posts + 0.05, low, high, post, layer=6)
        if has_vents:
            side.tiles(start, posts[-1], *bus.band([top - 0.28, top - 0.25]), ALLOY if is_framed else post, layer=6)
    if not bus.style.is_old and not bus.style.bonnet:
        # The driver's window reaches down to the windscreen's foot.
        foot, cab_foot = bus.level([bus.style.decks[0][0] + 0.02, min(bus.style.windscreen[0], bus.style.decks[0][0])])
        side.patch((front - 1.6, front), (foot, cab_foot, cab_foot), foot, bus.glass, layer=3)


def add_doors(rng: np.random.Generator, builder: Builder, bus: Bus) -> None:
    side = Decorator(builder, bus.body, Face.SIDE, sides=(bus.kerb_side,))
    back, front = bus.side_span
    (front_axle, _, arch), (back_axle, _, _) = bus.body.arches[:2]
    width = min(rng.uniform(0.8, 1.25), 0.8 if bus.style.bonnet else front - front_axle - arch - 0.15)
    first = min(front_axle - arch, front - 0.4) - width if bus.style.bonnet else front - width - 0.1
    starts = [first, back_axle + arch + rng.uniform(0.2, 1.2), back + 0.5][: bus.style.doors]
    top = min(bus.style.decks[0][1], 2.5)
    glazed_from = bus.style.sill + one_of(rng, (0.15, 0.15, 0.7))
    frame = one_of(rng, (PLASTIC, PLASTIC, bus.paint))
    for start in starts:
        side.patch((start, start + width), 0, bus.level(top + 0.04), frame, layer=7)
        for leaf in (start, start + width / 2):
            side.patch((leaf + 0.06, leaf + width / 2 - 0.06), *bus.band([glazed_from, top - 0.05]), bus.glass, 8)
    if not starts:
        side.patch((back, back + 1.1), 0.01, bus.level(top), SHADOW, layer=7)
