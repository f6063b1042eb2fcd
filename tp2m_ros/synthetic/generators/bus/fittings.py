"""A bus's wheels, mirrors, louvres and posters, and what stands on its roof."""

from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.bus.design import Bus
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face, Pair, add_arch_trim
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.vehicle_materials import ALLOY, AMBER, IRON, PLASTIC, SHADOW, TAIL_LAMP
from tp2m_ros.synthetic.generators.parts.wheels import Wheel, add_car_wheel
from tp2m_ros.synthetic.shape import Material

ADVERT = Material((0.75, 0.72, 0.68), gloss=0.4, recolour=0.9, texture=0.9)


def add_louvres(face: Decorator, span: tuple[float, float], levels: Pair, material: Material = SHADOW) -> None:
    slats, pitch = np.linspace(levels[0], levels[1], 6, endpoint=False, retstep=True)
    ends = np.linspace(*span, 3)[:, None]
    face.tiles(ends[:-1], ends[1:], slats, slats + 0.55 * pitch, material, layer=4)


def add_fittings(rng: np.random.Generator, builder: Builder, bus: Bus) -> None:
    """Mirrors, and what stands on the roof."""
    is_hanging = not bus.style.is_old and rng.random() < 0.55
    z = min(bus.style.windscreen[1], 2.8) - (0.1 if is_hanging else 0.55)
    root = bus.body.locate(Face.FRONT, 0.95, bus.level(z))
    tip = root + ((rng.uniform(0.3, 0.65), 0.22, -0.15) if is_hanging else (0.15, 0.28, 0.1))
    housing = one_of(rng, (PLASTIC, PLASTIC, bus.paint))
    with builder.mirrored():
        builder.tube([root, (root + tip) / 2 + (0.05, 0.03, 0.08), tip], 0.04 if is_hanging else 0.018, housing, 4)
        builder.box(tip - (0, 0, 0.17), (0.09, 0.2, 0.38), housing)
    if len(bus.style.decks) == 1 and not bus.style.is_old and rng.random() < 0.7:
        size = (bus.length * rng.uniform(0.15, 0.3), 0.7 * bus.style.width, rng.uniform(0.3, 0.55))
        builder.blob((-bus.length * rng.uniform(0.3, 0.75), 0, bus.style.height), size, bus.paint, squareness=7)
    for share in rng.uniform(0.3, 0.85, rng.integers(3)):
        builder.box((-bus.length * share, 0, bus.style.height), (0.7, 0.6, 0.08), ALLOY)
    if bus.style.is_school:
        for face in (Face.FRONT, Face.BACK):
            for along, lamp in ((0.56, AMBER), (0.72, TAIL_LAMP)):
                Decorator(builder, bus.body, face).oval((along, 0.91), (0.06, 0.04), lamp, layer=5)


def add_wheels(rng: np.random.Generator, builder: Builder, bus: Bus) -> Array:
    """Returns their outer centres at +y, from the front."""
    radius = bus.style.wheel_radius
    wheel = Wheel(
        radius,
        width=0.3,
        rim_radius=0.6 * radius,
        rim=one_of(rng, (ALLOY, ALLOY, IRON, bus.paint, CHROME)),
        spokes=10,
        spoke_width=0.1,
    )
    y = bus.style.width / 2 - 0.04
    centres = np.array([(x, y, z) for x, z, _ in bus.body.arches])
    with builder.mirrored():
        add_car_wheel(builder, wheel, centres[0], hub=0.65, dish=-0.06)
        for centre in centres[1:]:
            add_car_wheel(builder, replace(wheel, width=0.55), centre, hub=0.65, dish=0.12)
    for x, z, arch in bus.body.arches:
        builder.box((x, 0, z + 0.2), (1.8 * arch, 2 * (y - 0.55), 2 * z - 0.15), SHADOW)
    if not bus.style.bonnet and rng.random() < 0.5:
        add_arch_trim(builder, bus.body, 0.06, PLASTIC)
    return centres
