"""Four-legged animals and birds, facing +x on z = 0."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BLACK, BROWN, CREAM, GREY, SOOT, WHITE, YELLOW, paint
from tp2m_ros.synthetic.shape import Material

_TAN = (0.7, 0.5, 0.28)


@dataclass(frozen=True)
class _Build:
    """Proportions, as shares of the height at the shoulder."""

    shoulder_m: float
    length: float
    girth: float
    neck: float
    head: float
    muzzle: float
    """The radius of the muzzle, as a share of the skull's."""
    ear: float
    tail: float
    tail_rise: float


_SPECIES = {
    "dog": _Build(
        shoulder_m=0.5, length=1.05, girth=0.22, neck=0.3, head=0.42, muzzle=0.45, ear=0.16, tail=0.5, tail_rise=0.5
    ),
    "cat": _Build(
        shoulder_m=0.25, length=1.35, girth=0.24, neck=0.2, head=0.36, muzzle=0.7, ear=0.17, tail=1.0, tail_rise=0.8
    ),
    "horse": _Build(
        shoulder_m=1.55, length=1.0, girth=0.21, neck=0.52, head=0.4, muzzle=0.55, ear=0.09, tail=0.6, tail_rise=-1.2
    ),
    "cow": _Build(
        shoulder_m=1.35, length=1.25, girth=0.29, neck=0.28, head=0.38, muzzle=0.65, ear=0.11, tail=0.55, tail_rise=-1.4
    ),
    "sheep": _Build(
        shoulder_m=0.7, length=1.25, girth=0.33, neck=0.25, head=0.34, muzzle=0.5, ear=0.12, tail=0.18, tail_rise=-1.2
    ),
}


def _coat(rng: np.random.Generator) -> Material:
    return paint(rng, [BROWN, BROWN, _TAN, BLACK, WHITE, CREAM, GREY], recolour=0.02, texture=0.4, gloss=0.05)


def quadruped(builder: Builder, rng: np.random.Generator) -> None:
    build, coat = one_of(rng, list(_SPECIES.values())), _coat(rng)
    marks, size = one_of(rng, [coat, _coat(rng)]), build.shoulder_m * rng.uniform(0.8, 1.2)
    length, girth = build.length * size * rng.uniform(0.9, 1.1), build.girth * size * rng.uniform(0.88, 1.12)
    lying = rng.random() < 0.25
    spine = girth if lying else size - girth
    trunk = [[share * length, 0, spine] for share in (-0.56, -0.48, -0.3, 0, 0.28, 0.46, 0.55)]
    builder.tube(trunk, np.multiply([0.3, 0.75, 0.95, 0.92, 1, 0.8, 0.35], girth), coat, sides=10)
    for end, side in np.ndindex(2, 2):
        hip = np.array([(0.72 * end - 0.38) * length, (side - 0.5) * girth, spine])
        step = np.array([0.45 * size, 0, 0]) if lying else np.array([rng.normal(0, 0.11) * size, 0, 0])
        foot = hip * [1, 1 + lying, 0] + step
        leg = hip + np.outer([0, 0.35, 0.6, 0.92, 1], foot - hip)
        leg[2, 0] += (0.1 * end - 0.08) * size
        builder.tube(leg, np.multiply([0.55, 0.36, 0.2, 0.15, 0.2], girth), one_of(rng, [coat, coat, marks]), sides=6)
    droop = build.tail_rise + rng.normal(0, 0.25) + np.array([-0.3, 0, 0.2, 0.3])
    tail = np.cumsum(np.column_stack([-np.cos(droop), np.zeros(4), np.sin(droop)]), axis=0) * build.tail * size / 4
    tail = np.vstack([np.zeros(3), tail]) + np.array([-0.52 * length, 0, spine + 0.4 * girth])
    builder.tube(np.maximum(tail, [-np.inf, 0, 0.03 * size]), np.multiply([3, 4, 5, 4, 1], 0.01 * size), marks, sides=5)
    with builder.placed((0.4 * length, 0, spine + 0.2 * girth), (0, 0, rng.normal(0, 0.4))):
        rise = rng.uniform(0.3, 1.1) if lying or rng.random() < 0.8 else -0.5
        poll = np.array([np.cos(rise), 0, np.sin(rise)]) * (build.neck + 0.1) * size
        builder.tube([np.zeros(3), poll], [0.75 * girth, 0.24 * build.head * size], coat)
        with builder.placed(poll, (0, rng.uniform(0.1, 0.4) + 0.5 * (size > 1), rng.normal(0, 0.3))):
            _head(builder, rng, build.head * size, build.muzzle, build.ear * size, marks)


def _head(builder: Builder, rng: np.random.Generator, length: float, muzzle: float, ear: float, coat: Material) -> None:
    skull = length * (0.28 if muzzle < 0.68 else 0.42)
    axis = np.outer([-0.28, -0.15, 0.12, 0.42, 0.7, 0.78], [length, 0, -0.1 * length])
    builder.tube(axis, np.multiply([0.3, 0.85, 1, 0.35 + 0.6 * muzzle, muzzle, 0.5 * muzzle], skull), coat)
    builder.box(axis[-1], np.full(3, 0.45 * muzzle * skull), SOOT)
    with builder.mirrored():
        root = np.array([-0.05 * length, 0.6 * skull, 0.6 * skull])
        pointing = np.array(one_of(rng, [(0, 0.3, 1.2), (0, 0.3, 1.2), (0, 1.2, 0.1), (0, 0.6, -1)]))
        builder.tube(root + np.outer([0, 0.5, 1], pointing * ear), np.multiply([0.3, 0.3, 0.04], ear), coat, sides=4)
        builder.box((0.3 * length, 0.56 * skull, 0.45 * skull), np.full(3, 0.22 * skull), SOOT)


def bird(builder: Builder, rng: np.random.Generator) -> None:
    """Perched or wading, with folded wings: spread ones would pass for an aircraft's."""
    size, feathers, wings = rng.uniform(0.15, 0.7), _coat(rng), paint(rng, [BROWN, GREY, BLACK], texture=0.5, gloss=0.1)
    horn = paint(rng, [YELLOW, BLACK], recolour=0.0)
    legs, neck = size * rng.uniform(0.3, 0.7), size * one_of(rng, [0.12, 0.12, 0.25, 0.5])
    with builder.placed((0, 0, legs), (0, -rng.uniform(0.1, 0.7), 0)):
        trunk = np.outer([-0.75, -0.4, -0.15, 0.1, 0.28, 0.36], [size, 0, 0])
        builder.tube(trunk, np.multiply([0.03, 0.08, 0.18, 0.2, 0.14, 0.05], size), feathers, sides=10)
        with builder.mirrored():
            builder.blob((-0.12 * size, 0.16 * size, 0.04 * size), np.multiply([0.7, 0.1, 0.24], size), wings)
    head = np.array([0.28 * size, 0, legs + 0.2 * size + neck])
    builder.tube(np.array([[0.16 * size, 0, legs + 0.08 * size], head]), [0.11 * size, 0.06 * size], feathers)
    builder.blob(head, np.multiply([0.23, 0.18, 0.19], size), one_of(rng, [feathers, wings]))
    builder.tube(
        [head, head + np.array([rng.uniform(0.2, 0.35) * size, 0, -0.03 * size])], [0.05 * size, 0.003], horn, 5
    )
    with builder.mirrored():
        builder.box(head + np.multiply([0.04, 0.075, 0.02], size), np.full(3, 0.03 * size), SOOT)
        shank = np.array([[0, 0.06 * size, legs], [-0.03 * size, 0.06 * size, 0.01], [0.1 * size, 0.08 * size, 0]])
        builder.tube(shank, 0.014 * size, horn, sides=4)
