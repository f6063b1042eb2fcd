"""Table, floor and desk lamps.

The shade's keypoints are its top and four points on its open rim; `neck` is where the stem meets the shade.
"""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import about_axis
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of, tint, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bent
from tp2m_ros.synthetic.generators.parts.legs import turning
from tp2m_ros.synthetic.shape import Material, Shape, Symmetry

_RIM = np.array([X, -Y, -X, Y])
_SQUARE = 14.0
_BULB = Material((1.0, 0.96, 0.85), gloss=0.6, recolour=0.0, texture=0.0, glow=0.8)


def _shade_material(rng: np.random.Generator) -> Material:
    colour = tint(rng, [palette.WHITE, palette.WHITE, palette.CREAM, palette.CREAM, palette.BEIGE, palette.GREY])
    return Material(colour, gloss=0.05, recolour=0.2, texture=0.15, glow=rng.uniform(0.4, 0.9) * (rng.random() < 0.45))


def _shade_profile(rng: np.random.Generator, kind: str) -> Array:
    """(radius, z) as shares, from the bottom up."""
    t = np.linspace(0, 1, 9)
    if kind == "dome":
        return np.column_stack([np.cos(t * np.pi / 2), np.sin(t * np.pi / 2)])
    if kind == "globe":
        return np.column_stack([np.sin(0.4 + t * (np.pi - 0.4)), (1 - np.cos(t * np.pi)) / 2])
    top, curve = {"drum": (rng.uniform(0.85, 1), 1), "cone": (rng.uniform(0.3, 0.75), 1), "bell": (0.48, 2)}[kind]
    return np.column_stack([top + (1 - top) * (1 - t) ** curve, t])


def _keypoints(shade: Array, neck: Array, base_radius: float) -> Array:
    return np.vstack([shade, neck, np.zeros(3), -base_radius * Y, base_radius * Y])


def _weighted_foot(
    builder: Builder, rng: np.random.Generator, radius: float, paint: Material, squareness: float = 2
) -> None:
    edge, crown = rng.uniform(0.01, 0.03), rng.uniform(0, 0.04)
    builder.lathe(
        [(0, 0), (radius, 0), (radius, edge), (radius * 0.5, edge + crown / 3), (0, edge + crown)],
        paint,
        16,
        squareness,
    )


def _body(builder: Builder, rng: np.random.Generator, radius: float, height: float, squareness: float) -> float:
    """A jar, a turned candlestick or a rod. Returns the radius at the bottom."""
    kind = weighted(rng, {"jar": 4 * (height < 0.7), "turned": 2.5, "rod": 3})
    steel = palette.metal(rng)
    builder.tube([0 * Z, height * Z], rng.uniform(0.007, 0.014), steel)
    if kind == "jar":
        t = np.linspace(0, 1, 13)
        belly = np.exp(-(((t - rng.uniform(0.2, 0.7)) / rng.uniform(0.25, 0.8)) ** 2))
        girth = radius * (0.3 + 0.85 * belly)
        glaze = one_of(rng, [palette.CHINA, palette.plastic(rng), palette.printed(rng), steel])
        builder.lathe([(0, 0), *np.column_stack([girth, t * height * 0.82]), (0, height * 0.85)], glaze, 16, squareness)
        return float(girth[0])
    paint = steel if kind == "rod" or rng.random() < 0.5 else palette.wood(rng)
    _weighted_foot(builder, rng, radius, paint, squareness)
    if kind == "turned":
        along, girth = turning(rng, 13).T
        builder.lathe(np.column_stack([girth**2 * rng.uniform(0.022, 0.04), along * height * 0.9]), paint, 10)
    return radius


def _shaded(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    """A shade straight above its foot, on a table or the floor."""
    if rng.random() < 0.68:
        height = rng.uniform(0.32, 0.78)
        radius, tall = height * rng.uniform(0.22, 0.36), height * rng.uniform(0.3, 0.46)
        foot = radius * rng.uniform(0.42, 0.62)
    else:
        height, radius, tall, foot = rng.uniform((1.35, 0.15, 0.2, 0.12), (1.75, 0.26, 0.33, 0.16))
    kind = weighted(rng, {"cone": 5, "drum": 3.5, "bell": 2, "dome": 1, "globe": 0.5})
    squareness = _SQUARE if kind in ("cone", "drum", "bell") and rng.random() < 0.12 else 2
    tall = {"globe": radius * 1.8, "dome": radius * 0.8}.get(kind, tall)
    rim = height - tall
    profile = _shade_profile(rng, kind) * (radius, tall) + (0, rim)
    builder.lathe(profile, _shade_material(rng), 24, squareness)
    builder.blob((rim + tall * 0.4) * Z, (0.055, 0.055, min(0.09, tall * 0.6)), _BULB)
    foot = _body(builder, rng, foot, rim + tall * 0.15, squareness)
    shade = np.vstack([height * Z, _RIM * profile[0, 0] + rim * Z])
    return _keypoints(shade, rim * Z, foot), Symmetry.ROUND if squareness == 2 else Symmetry.QUARTER_TURN


def _uplighter(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    height, radius, tall, foot = rng.uniform((1.65, 0.12, 0.06, 0.12), (1.85, 0.2, 0.14, 0.15))
    bowl = _shade_profile(rng, one_of(rng, ["dome", "bell"])) * (radius, -tall) + (0, height)
    builder.lathe(
        [*bowl, (0, height - tall - 0.02)], _shade_material(rng) if rng.random() < 0.6 else palette.metal(rng), 20
    )
    _body(builder, rng, foot, height - tall, 2)
    shade = np.vstack([height * Z, _RIM * radius + height * Z])
    return _keypoints(shade, (height - tall) * Z, foot), Symmetry.ROUND


def _reaching(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    """A jointed arm or a goose neck that holds its head out to the front."""
    paint = palette.metal(rng) if rng.random() < 0.7 else palette.plastic(rng)
    if rng.random() < 0.78:
        height, reach, radius, foot = rng.uniform((0.3, 0.08, 0.05, 0.065), (0.58, 0.3, 0.095, 0.1))
    else:
        height, reach, radius, foot = rng.uniform((1.3, 0.2, 0.08, 0.12), (1.85, 0.7, 0.17, 0.17))
    _weighted_foot(builder, rng, foot, paint)
    neck = np.array([reach, 0, height])
    if height < 1 and rng.random() < 0.55:
        elbow = np.array([-height * rng.uniform(0.1, 0.35), 0, height * rng.uniform(0.5, 0.75)])
        with builder.mirrored(), builder.placed(0.009 * Y):
            builder.tube([0.02 * Z, elbow], 0.007, paint, 4)
            builder.tube([elbow, neck], 0.007, paint, 4)
        builder.tube([elbow - 0.02 * Y, elbow + 0.02 * Y], 0.016, paint)
    else:
        builder.tube(bent([0 * Z, height * 1.08 * Z, neck + 0.04 * Z - 0.03 * X, neck], reach), 0.009, paint)
    tall, pitch = radius * rng.uniform(1, 1.9), -rng.uniform(0, 0.9)
    hood = _shade_profile(rng, one_of(rng, ["dome", "cone", "bell"])) * (radius, tall * 0.75) - (0, tall)
    with builder.placed(neck, (0, pitch, 0)):
        builder.lathe([*hood[:-1], (radius * 0.35, -tall * 0.25), (radius * 0.33, 0.01), (0, 0.02)], paint)
        builder.blob(-tall * 0.7 * Z, np.full(3, radius * 0.7), _BULB)
    shade = np.vstack([0.02 * Z, _RIM * radius - tall * Z]) @ about_axis(1, pitch).T + neck
    return _keypoints(shade, neck, foot), Symmetry.NONE


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    keypoints, symmetry = weighted(rng, {_shaded: 7, _reaching: 2.3, _uplighter: 0.7})(builder, rng)
    return Shape("lamp", builder.solid(), keypoints, symmetry)
