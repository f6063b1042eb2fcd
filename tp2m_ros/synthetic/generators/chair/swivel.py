"""Swivel chairs on castors."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.seat import Seat, feet_on_circle
from tp2m_ros.synthetic.generators.parts import legs, palette
from tp2m_ros.synthetic.generators.parts.axes import X, Z
from tp2m_ros.synthetic.generators.parts.chance import tint
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, cushion
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks
from tp2m_ros.synthetic.shape import Material


def office(builder: Builder, rng: np.random.Generator) -> Landmarks:
    seat = replace(Seat.sample(rng, 1.12), height=rng.uniform(0.45, 0.55))
    dark = Material(tint(rng, [palette.BLACK, palette.CHARCOAL]), gloss=0.3, recolour=0.03, texture=0.0)
    cover = palette.covering(rng) if rng.random() < 0.5 else replace(dark, gloss=rng.uniform(0, 0.5), recolour=0.15)
    reach, executive = rng.uniform(0.28, 0.34), rng.random() < 0.4
    legs.star_base(builder, rng, reach, seat.height - 0.05, dark if rng.random() < 0.7 else palette.CHROME)
    seat.add(builder, rng.uniform(0.07, 0.12), rng.uniform(3, 6), cover)
    builder.box((seat.height - 0.1) * Z, (0.24, 0.18, 0.06), dark)
    back = seat.backrest(rng, *((0.58, 0.78) if executive else (0.4, 0.58)))
    back = replace(back, width=seat.width * rng.uniform(0.85, 1.02), flare=rng.uniform(-0.2, 0.03), bow=0.05)
    low, squareness = (-0.05 if executive else rng.uniform(0.1, 0.35)), rng.uniform(2.8, 6)
    back.panel(builder, low, 1.03, rng.uniform(0.05, 0.12), squareness, cover)
    if not executive:
        replace(back, x=back.x - 0.03).panel(builder, low + 0.02, 1.0, 0.028, squareness, dark)
        under = (seat.height - 0.1) * Z
        bar(builder, bent([under, under + (back.x - 0.1) * X, back.at(0, 0.6) - 0.055 * X], 0.08), 0.07, 0.025, dark)
    elif rng.random() < 0.4:
        builder.blob(back.at(0, 1.02) + 0.04 * X, (0.1, 0.3, 0.18), cover, 3)
    if executive or rng.random() < 0.6:
        _office_arms(builder, rng, seat, dark)
    return Landmarks(back.at(0.86, 0.95), seat.rear(0.02), seat.front(0.025), *feet_on_circle(reach))


def _office_arms(builder: Builder, rng: np.random.Generator, seat: Seat, material: Material) -> None:
    y, low, high = seat.width / 2 + 0.035, seat.height - 0.07, seat.height + rng.uniform(0.17, 0.24)
    with builder.mirrored():
        if rng.random() < 0.5:
            loop = [(0.06, y - 0.04, low), (0.16, y, high), (-0.2, y, high), (-0.1, y - 0.04, low)]
            bar(builder, bent(loop, 0.08), 0.048, 0.025, material)
        else:
            post = [(-0.04, 0.1, low), (-0.04, y, low), (-0.04, y, high)]
            bar(builder, bent(post, 0.05), 0.05, 0.025, material, across=X)
            cushion(builder, (-0.01, y, high), (0.25, 0.075, 0.03), material, 0.014)
