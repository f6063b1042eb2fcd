"""Clothed human figures facing +x: sitters, riders and bystanders."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder, circle
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import tint
from tp2m_ros.synthetic.shape import Material, Solid

# Lengths in metres for a person 1.75 m tall.
_THIGH, _SHIN, _UPPER_ARM, _FOREARM, _SPINE = 0.43, 0.42, 0.30, 0.32, 0.50
_HIP_ABOVE_SEAT, _ANKLE_ABOVE_SOLE, _HALF_HIPS, _HALF_SHOULDERS = 0.08, 0.07, 0.09, 0.19
# Share of the spine, half depth, half width.
_PELVIS = np.array([[-0.17, 0.07, 0.12], [-0.04, 0.115, 0.175], [0.2, 0.105, 0.16]])
_CHEST = np.array([[0.1, 0.12, 0.175], [0.4, 0.115, 0.16], [0.75, 0.125, 0.18], [1.0, 0.08, 0.2], [1.11, 0.05, 0.06]])
# Radius and height about the head's centre.
_SKULL = np.array(
    [[0, -0.125], [0.055, -0.105], [0.085, -0.04], [0.092, 0.03], [0.075, 0.085], [0.04, 0.11], [0, 0.116]]
)
_SIDES = np.array([-1.0, 1.0])

_PALE_SKIN, _DARK_SKIN = np.array([0.93, 0.76, 0.66]), np.array([0.3, 0.18, 0.12])
_HAIR = [(0.05, 0.04, 0.04), (0.12, 0.08, 0.05), (0.3, 0.19, 0.1), (0.7, 0.56, 0.32), (0.66, 0.65, 0.63)]
_TROUSERS = [(0.17, 0.24, 0.38), (0.3, 0.4, 0.55), (0.07, 0.07, 0.08), (0.6, 0.53, 0.4), (0.3, 0.3, 0.32)]
_SHIRTS = [(0.9, 0.9, 0.88), (0.09, 0.09, 0.1), (0.65, 0.12, 0.12), (0.2, 0.33, 0.6), (0.45, 0.46, 0.47)]
_SHOES = [(0.06, 0.055, 0.05), (0.28, 0.17, 0.1), (0.85, 0.85, 0.83)]
_DARK = Material((0.06, 0.05, 0.05), gloss=0.7, recolour=0.0, texture=0.0)


@dataclass(frozen=True)
class _Pose:
    """Joint positions; pairs run from -y to +y."""

    hips: Array
    lean: float
    hands: Array
    soles: Array
    scale: float

    @property
    def spine(self) -> Array:
        return np.array([np.sin(self.lean), 0, np.cos(self.lean)]) * _SPINE * self.scale


def standing(rng: np.random.Generator) -> Solid:
    """Someone standing or walking on z = 0."""
    scale = rng.uniform(0.88, 1.08) if rng.random() < 0.88 else rng.uniform(0.6, 0.85)
    stride = rng.uniform(-0.3, 0.3) if rng.random() < 0.5 else rng.uniform(-0.05, 0.05)
    height = np.sqrt((_THIGH + _SHIN) ** 2 * 0.98 - stride**2) + _ANKLE_ABOVE_SOLE
    soles = _SIDES[:, None] * [stride, rng.uniform(0.08, 0.18), 0] + 0.05 * X
    hands = _SIDES[:, None] * [-0.6 * stride, 0.25, 0] + [0.04, 0, height - 0.09]
    for hand, side in zip(hands, _SIDES, strict=True):
        if rng.random() < 0.35:
            hand[:] = rng.uniform(0.15, 0.4), side * rng.uniform(0.0, 0.35), height + rng.uniform(0.05, 0.65)
    pose = _Pose(height * scale * Z, rng.uniform(-0.04, 0.12), hands * scale, soles * scale, scale)
    return _figure(rng, pose, helmet=False)


def seated(rng: np.random.Generator, hips_xyz: ArrayLike, floor_z: float = 0.0) -> Solid:
    """Someone resting on a seat at `hips_xyz`. Feet that cannot reach the floor dangle."""
    scale = rng.uniform(0.88, 1.05)
    hips = np.asarray(hips_xyz, float) + _HIP_ABOVE_SEAT * scale * Z
    drop = min(hips[2] - floor_z, (_SHIN + 0.16) * scale)
    # The lower the seat, the further the legs stretch out.
    ahead = np.clip(0.95 - 0.85 * drop / scale, 0.47, 0.8) + rng.uniform(-0.04, 0.14, 2)
    soles = hips + np.column_stack([ahead * scale, _SIDES * rng.uniform(0.07, 0.2), [-drop, -drop]])
    hands = rng.uniform([0.22, 0.04, 0.1], [0.42, 0.24, 0.32], (2, 3)) * scale
    hands[:, 1] *= _SIDES
    return _figure(rng, _Pose(hips, rng.uniform(-0.15, 0.25), hips + hands, soles, scale), helmet=False)


def rider(rng: np.random.Generator, hips_xyz: ArrayLike, hands: ArrayLike, feet: ArrayLike, helmet: bool) -> Solid:
    """Someone on a saddle, leaning as far as the grips need. `hands` and `feet` are (2, 3), in either order."""
    grips, soles = (pair[np.argsort(pair[:, 1])] for pair in (np.asarray(hands, float), np.asarray(feet, float)))
    hips = np.asarray(hips_xyz, float) + _HIP_ABOVE_SEAT * Z
    leg = np.linalg.norm(soles + _ANKLE_ABOVE_SOLE * Z - hips, axis=1).max()
    scale = float(np.clip(leg / (_THIGH + _SHIN), rng.uniform(0.92, 1.03), 1.1))
    leans = np.linspace(-0.05, 1.25, 27)
    shoulders = hips + _SPINE * scale * np.column_stack([np.sin(leans), np.zeros_like(leans), np.cos(leans)])
    reach = np.linalg.norm(shoulders - grips.mean(axis=0), axis=1)
    comfortable = rng.uniform(0.8, 0.95) * (_UPPER_ARM + _FOREARM) * scale
    lean = leans[np.argmin(np.maximum(reach, comfortable))]
    return _figure(rng, _Pose(hips, lean, grips, soles, scale), helmet)


def _two_bones(root: Array, target: Array, upper: float, lower: float, bend: Array) -> tuple[Array, Array]:
    """The middle joint, pushed towards `bend`, and the end, which stops short of a target out of reach."""
    distance = max(float(np.linalg.norm(target - root)), 1e-6)
    along = (target - root) / distance
    distance = float(np.clip(distance, abs(upper - lower) + 0.01, upper + lower - 1e-3))
    projection = (upper**2 - lower**2 + distance**2) / (2 * distance)
    across = bend - along * (bend @ along)
    across /= np.linalg.norm(across) + 1e-9
    return root + projection * along + np.sqrt(upper**2 - projection**2) * across, root + distance * along


def _limb(builder: Builder, joints: list[Array], radii: Array, covered: int, cloth: Material, skin: Material) -> None:
    """A limb through three joints, clothed down to ring `covered` of its seven."""
    path = np.column_stack([np.interp([0, 0.5, 0.88, 1.1, 1.4, 1.8, 2], range(3), c) for c in np.transpose(joints)])
    if covered > 0:
        builder.tube(path[: covered + 1], radii[: covered + 1] * 1.12, cloth, sides=7)
    if covered < len(path) - 1:
        builder.tube(path[covered:], radii[covered:], skin, sides=7)


def _figure(rng: np.random.Generator, pose: _Pose, helmet: bool) -> Solid:
    red, green, blue = (_PALE_SKIN + (_DARK_SKIN - _PALE_SKIN) * rng.random() ** 1.6).tolist()
    skin = Material((red, green, blue), gloss=0.15, recolour=0.0, texture=0.0)
    shirt = Material(tint(rng, _SHIRTS), gloss=0.0, recolour=0.7, texture=0.3)
    trousers = Material(tint(rng, _TROUSERS), gloss=0.0, recolour=0.2, texture=0.1)
    shoes = Material(tint(rng, _SHOES), recolour=0.1, texture=0.0)
    hair = Material(tint(rng, _HAIR), recolour=0.0, texture=0.0)
    scale, girth = pose.scale, pose.scale * rng.uniform(0.88, 1.22)
    sleeves, legs = int(rng.choice([1, 2, 5, 5, 5])), int(rng.choice([2, 6, 6, 6]))

    builder = Builder()
    with builder.placed(pose.hips, (0, pose.lean, 0)):
        _torso(builder, rng, scale, girth, shirt, trousers)
    for side, hand, sole in zip(_SIDES, pose.hands, pose.soles, strict=True):
        shoulder = pose.hips + 0.96 * pose.spine + side * _HALF_SHOULDERS * scale * Y
        elbow, wrist = _two_bones(
            shoulder, hand, _UPPER_ARM * scale, _FOREARM * scale, np.array([-1, 0.5 * side, -0.7])
        )
        arm = np.array([0.048, 0.047, 0.04, 0.04, 0.037, 0.028, 0.033]) * girth
        _limb(builder, [shoulder, elbow, wrist], arm, sleeves, shirt, skin)

        hip = pose.hips + side * _HALF_HIPS * scale * Y
        target = sole + np.array([-0.05, 0, _ANKLE_ABOVE_SOLE]) * scale
        knee, ankle = _two_bones(hip, target, _THIGH * scale, _SHIN * scale, np.array([1, 0.15 * side, 0.6]))
        leg = np.array([0.08, 0.073, 0.057, 0.053, 0.055, 0.043, 0.04]) * girth
        _limb(builder, [hip, knee, ankle], leg, legs, trousers, skin)
        foot = np.array([[-0.06, 0, -0.025], [0.03, 0, -0.02], [0.13, 0, -0.035], [0.19, 0, -0.048]]) * scale
        builder.tube(ankle + foot, np.array([0.042, 0.05, 0.038, 0.02]) * scale, shoes, sides=6)

    collar = pose.hips + pose.spine
    centre = collar + 0.2 * scale * np.array([np.sin(0.7 * pose.lean) + 0.08, 0, np.cos(0.7 * pose.lean)])
    builder.tube([collar, centre], 0.048 * scale, skin, sides=6)
    with builder.placed(centre, (0, rng.uniform(-0.1, 0.2), rng.normal(0, 0.3))):
        _head(builder, rng, skin, hair, helmet)
    return builder.solid()


def _torso(
    builder: Builder, rng: np.random.Generator, scale: float, girth: float, shirt: Material, trousers: Material
) -> None:
    """Upright on the origin, and sometimes with a backpack."""
    for sections, cloth in ((_PELVIS, trousers), (_CHEST, shirt)):
        rings = sections[:, None, 1:] * circle(10, 2.4) * [girth, (girth + scale) / 2]
        heights = np.repeat(sections[:, :1] * _SPINE * scale, 10, axis=1)
        builder.loft(np.dstack([rings, heights]), cloth)
    if rng.random() < 0.12:
        pack = Material((0.15, 0.16, 0.2), gloss=0.05)
        builder.tube(np.outer([0.12, 0.2, 0.42, 0.5], Z) * scale - 0.18 * girth * X, [0.1, 0.14, 0.13, 0.07], pack)


def _head(builder: Builder, rng: np.random.Generator, skin: Material, hair: Material, helmet: bool) -> None:
    around = circle(10) * [1.05, 0.86]
    skull = np.dstack([_SKULL[:, :1, None] * around, np.repeat(_SKULL[:, 1:], 10, axis=1)])
    builder.sheet(skull, skin, closed=True)
    builder.polygon([[0.092, 0, 0.01], [0.085, 0.018, -0.04], [0.118, 0, -0.035], [0.085, -0.018, -0.04]], skin)
    with builder.mirrored():
        builder.polygon([[0.093, 0.015, 0.004], [0.083, 0.05, 0.004], [0.085, 0.05, 0.02], [0.095, 0.015, 0.02]], _DARK)
    if helmet:
        shell = Material((0.85, 0.85, 0.85), gloss=0.8, recolour=0.7, texture=0.3)
        if rng.random() < 0.5:
            builder.sheet(skull * [1.4, 1.5, 1.2], shell, closed=True)
            builder.sheet(skull[2:4, np.arange(-2, 3)] * [1.45, 1.55, 1.2], _DARK)
        else:
            builder.sheet(skull[3:] * [1.4, 1.3, 1.3], shell, closed=True)
        return
    covering = Material((0.2, 0.22, 0.3), gloss=0.0, recolour=0.8) if rng.random() < 0.15 else hair
    with builder.placed((-0.005, 0, 0.005), (0, -0.35, 0)):
        builder.sheet(skull[3:] * 1.13, covering, closed=True)
    nape = skull[1:5, 2:9] * 1.13
    nape[0] = nape[1] - rng.choice([0.0, 0.0, 0.02, 0.1, 0.2]) * Z
    builder.sheet(nape, hair)
