"""Military colours and insignia."""

from functools import partial

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.airplane.airframe import Fuselage, Wing
from tp2m_ros.synthetic.generators.parts.outdoor_materials import NAVY, RED, SOOT, WHITE, YELLOW, paint
from tp2m_ros.synthetic.generators.parts.skins import disc, lettering

OLIVE, SAND, SLATE, ALLOY = (0.27, 0.3, 0.18), (0.6, 0.52, 0.36), (0.3, 0.33, 0.37), (0.74, 0.75, 0.77)


def insignia(builder: Builder, rng: np.random.Generator, body: Fuselage, wing: Wing, aft: float) -> None:
    outer, inner = paint(rng, [NAVY, NAVY, RED, SLATE]), paint(rng, [WHITE, RED, YELLOW])
    radius = 0.4 * float(body.at(aft, 90)[2] - body.at(aft, -90)[2]) / 2
    with builder.mirrored():
        for share, lift, material in ((1.0, 0.12, outer), (0.5, 0.16, inner)):
            disc(builder, partial(body.at, lift=lift), (aft, 5), (radius * share, 24 * share), material)
            for side in (-1, 1):
                on_wing = partial(wing.at, side=side * (1.1 + 3 * lift))
                disc(builder, on_wing, (0.72, 0.45), (0.04 * share / wing.span, 0.25 * share), material)
    body.mark(builder, lettering(rng, aft + 0.05, aft + 0.15, -14, 20, 3), paint(rng, [WHITE, SOOT.rgb], recolour=0.0))
