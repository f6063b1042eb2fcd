"""Lamps that hold their shade out to the front."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import about_axis
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.lamp.fittings import (
    BULB,
    RIM,
    SQUARE,
    lamp_keypoints,
    shade_material,
    shade_profile,
    weighted_foot,
)
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.joinery import bent
from tp2m_ros.synthetic.shape import Symmetry


def overhanging(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    """A shade that hangs from an arc or a gallows."""
    height = rng.uniform(1.4, 2.1) if rng.random() < 0.65 else rng.uniform(0.4, 0.7)
    reach, radius, foot = rng.uniform((0.2, 0.07, 0.08), (0.75, 0.12, 0.11)) * height + (0, 0.03, 0.03)
    paint, neck = palette.metal(rng), np.array([reach, 0, height * rng.uniform(0.8, 0.94)])
    weighted_foot(builder, rng, foot, paint, one_of(rng, [2, 2, SQUARE]))
    if rng.random() < 0.6:
        angles = np.linspace(0, rng.uniform(0.7, 0.95) * np.pi, 12)
        bend = np.column_stack([(1 - np.cos(angles)) / (1 - np.cos(angles[-1])), 0 * angles, np.sin(angles)])
        arc = bend * (reach, 0, min(reach * 0.6, height * 0.4))
        path = np.vstack([0 * Z, arc + (neck[2] - arc[-1, 2]) * Z])
    else:
        path = bent([0 * Z, height * Z, neck * X + height * Z, neck], rng.uniform(0.02, 0.2))
    builder.tube(path, 0.006 + height * 0.004, paint, 6)
    tall = radius * rng.uniform(0.8, 1.5)
    profile = shade_profile(rng, one_of(rng, ["dome", "dome", "drum", "cone", "globe"])) * (radius, tall) - (0, tall)
    with builder.placed(neck):
        builder.lathe([*profile, (0, 0)], one_of(rng, [paint, shade_material(rng)]), 20)
    return lamp_keypoints(np.vstack([0 * Z, RIM * profile[0, 0] - tall * Z]) + neck, neck, foot), Symmetry.NONE


def reaching(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    """A jointed arm or a goose neck that holds its head out to the front."""
    paint = palette.metal(rng) if rng.random() < 0.7 else palette.plastic(rng)
    if rng.random() < 0.78:
        height, reach, radius, foot = rng.uniform((0.28, 0.05, 0.035, 0.06), (0.7, 0.45, 0.11, 0.12))
    else:
        height, reach, radius, foot = rng.uniform((1.3, 0.2, 0.08, 0.12), (1.85, 0.7, 0.17, 0.17))
    weighted_foot(builder, rng, foot, paint)
    neck = np.array([reach, 0, height])
    if height < 1 and rng.random() < 0.55:
        elbow = np.array([-height * rng.uniform(0.1, 0.35), 0, height * rng.uniform(0.5, 0.75)])
        with builder.mirrored(), builder.placed(0.009 * Y):
            builder.tube([0.02 * Z, elbow], 0.007, paint, 4)
            builder.tube([elbow, neck], 0.007, paint, 4)
        builder.tube([elbow - 0.02 * Y, elbow + 0.02 * Y], 0.016, paint)
    elif rng.random() < 0.35:
        knuckle = np.array([rng.uniform(-0.15, 0.1), 0, rng.uniform(0.65, 1.05)]) * height
        builder.tube([0 * Z, knuckle], 0.009, paint)
        builder.tube([knuckle + rng.uniform(0, 0.4) * (knuckle - neck), neck], 0.008, paint)
    else:
        builder.tube(bent([0 * Z, height * 1.08 * Z, neck + 0.04 * Z - 0.03 * X, neck], reach), 0.009, paint)
    tall, pitch = radius * rng.uniform(0.5, 2.2), -rng.uniform(0, 1.1)
    hood = shade_profile(rng, one_of(rng, ["dome", "cone", "bell", "drum"])) * (radius, tall * 0.75) - (0, tall)
    with builder.placed(neck, (0, pitch, 0)):
        builder.lathe([*hood[:-1], (radius * 0.35, -tall * 0.25), (radius * 0.33, 0.01), (0, 0.02)], paint)
        builder.blob(-tall * 0.7 * Z, np.full(3, radius * 0.7), BULB)
    shade = np.vstack([0.02 * Z, RIM * radius - tall * Z]) @ about_axis(1, pitch).T + neck
    return lamp_keypoints(shade, neck, foot), Symmetry.NONE
