"""Road wheels. Each turns about y."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.vehicle_materials import RUBBER, SHADOW
from tp2m_ros.synthetic.shape import Material

_Z_TO_Y = -np.pi / 2
_CYCLE_SIDES = 28
_CAR_SIDES = 18


@dataclass(frozen=True)
class Wheel:
    radius: float
    width: float
    rim_radius: float
    rim: Material
    spokes: int
    spoke_width: float
    sidewall: Material = RUBBER


def _spokes(builder: Builder, wheel: Wheel, hub_z: float, rim_z: float, lacing: float = 0.0) -> None:
    """Flat strips from the hub to the rim. Laced ones leave the hub `lacing` off its centre, to either side in turn."""
    angles = np.linspace(0, 2 * np.pi, wheel.spokes, endpoint=False)
    outward = np.stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)], axis=1)
    across = np.cross((0, 0, 1), outward)
    side = np.resize([1.0, -1.0], (wheel.spokes, 1)) if lacing else 1.0
    root = side * (across * lacing + (0, 0, hub_z))
    tip = outward * wheel.rim_radius + (0, 0, rim_z)
    half = across * wheel.spoke_width / 2
    builder.quads(np.stack([root - half, root + half, tip + half, tip - half], axis=1), wheel.rim)


def add_disc(builder: Builder, centre: ArrayLike, radii: tuple[float, float], material: Material) -> None:
    """A flat ring between two radii, facing y: a brake disc or a sprocket."""
    with builder.placed(centre, (_Z_TO_Y, 0, 0)):
        builder.lathe([(radius, 0) for radius in radii], material, sides=14)


def add_car_wheel(builder: Builder, wheel: Wheel, face_centre: ArrayLike, hub: float, dish: float = 0.0) -> None:
    """A wheel seen only from +y. `hub` is the solid share of the rim's radius; `dish` sinks its middle."""
    radius, rim, width = wheel.radius, wheel.rim_radius, wheel.width
    wall = (radius + rim) / 2
    with builder.placed(face_centre, (_Z_TO_Y, 0, 0)):
        tyre = [(0, -width), (radius, -width), (radius, -0.04), (radius - 0.02, -0.01), (wall, 0)]
        builder.lathe(tyre, RUBBER, _CAR_SIDES)
        builder.lathe([(wall, 0), (rim, -0.008)], wheel.sidewall, _CAR_SIDES)
        builder.lathe([(rim, -0.008), (0.88 * rim, -0.012)], wheel.rim, _CAR_SIDES)
        builder.lathe([(rim, -0.02), (0, -0.04 - max(dish, 0))], SHADOW, sides=9)
        builder.lathe([(hub * rim, -0.01 - dish * (1 - hub)), (0.2 * rim, 0.005 - dish), (0, 0.01)], wheel.rim, 12)
        _spokes(builder, wheel, -dish, -0.012)


def add_cycle_wheel(builder: Builder, wheel: Wheel, centre: ArrayLike, rim_depth: float, hub_radius: float) -> None:
    """An open wheel with a round tyre, and wire spokes if they are thin."""
    radius, rim, half = wheel.radius, wheel.rim_radius, wheel.width / 2
    shoulder = radius - 0.45 * (radius - rim)
    crown = radius - 0.12 * (radius - rim)
    with builder.placed(centre, (_Z_TO_Y, 0, 0)):
        builder.lathe(
            [(shoulder, -half), (crown, -0.6 * half), (radius, 0), (crown, 0.6 * half), (shoulder, half)],
            RUBBER,
            _CYCLE_SIDES,
        )
        with builder.mirrored(axis=2):
            builder.lathe([(shoulder, half), (rim, 0.7 * half)], wheel.sidewall, _CYCLE_SIDES)
        builder.lathe([(rim, -0.7 * half), (rim - rim_depth, 0), (rim, 0.7 * half)], wheel.rim, _CYCLE_SIDES)
        builder.lathe([(0, -0.05), (hub_radius, -0.035), (hub_radius, 0.035), (0, 0.05)], wheel.rim, sides=8)
        is_wire = wheel.spoke_width < 0.01
        _spokes(builder, wheel, 0.03 * is_wire, 0.0, lacing=hub_radius * is_wire)


def add_mudguard(
    builder: Builder, centre: ArrayLike, radius: float, width: float, degrees: tuple[float, float], material: Material
) -> None:
    """An arc over a wheel, between two angles: 0 is ahead of the axle and 90 above it."""
    angles = np.radians(np.linspace(*degrees, 10))[:, None]
    radii = radius - width * np.array([0.35, 0.06, 0.06, 0.35])
    across = np.broadcast_to(width * np.array([-0.5, -0.27, 0.27, 0.5]), (len(angles), 4))
    builder.sheet(np.dstack([radii * np.cos(angles), across, radii * np.sin(angles)]) + centre, material)
