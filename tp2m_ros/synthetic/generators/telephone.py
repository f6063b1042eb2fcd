"""Mobile phones, which stand upright with the screen to the front, and a few desk phones."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, box_corners, upright_corners
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, centres, cushion, rounded_rectangle, upright
from tp2m_ros.synthetic.shape import Material, Shape

_PROUD = 0.0005
"""How far a screen or a key's face lies in front of the body."""


def _body(builder: Builder, depth: float, width: float, height: float, radius: float, shell: Material) -> None:
    sections = [(0.5, depth * 0.4), (0.25, 0.0), (-0.2, 0.0), (-0.5, depth * 0.6)]
    builder.loft(
        [upright(rounded_rectangle(width - cut, height - cut, radius), depth * x) for x, cut in sections], shell
    )


def _face(
    builder: Builder, at: tuple[float, float, float], size: tuple[float, float], radius: float, paint: Material
) -> None:
    with builder.placed(at):
        builder.polygon(upright(rounded_rectangle(*size, radius), 0), paint)


def _keypad(builder: Builder, x: float, width: float, height: float, rows: int, columns: int, keys: Material) -> None:
    for z in centres(height, rows):
        for y in centres(width, columns):
            builder.box((x, y, z), (0.003, width / columns * 0.78, height / rows * 0.7), keys)


def _smartphone(builder: Builder, rng: np.random.Generator) -> Array:
    width, depth = rng.uniform(0.06, 0.079), rng.uniform(0.007, 0.012)
    height, radius = width * rng.uniform(1.88, 2.15), rng.uniform(0.005, 0.013)
    _body(builder, depth, width, height, radius, palette.casing(rng) if rng.random() < 0.65 else palette.plastic(rng))
    chin, x = one_of(rng, [0.004, 0.005, 0.012, 0.018]), depth / 2
    glass = Material(palette.BLACK if rng.random() < 0.8 else palette.WHITE, gloss=0.95, recolour=0.0, texture=0.0)
    _face(builder, (x + _PROUD, 0, 0), (width - 0.004, height - 0.004), radius, glass)
    picture = (width - 0.008, height - 2 * chin)
    _face(builder, (x + 2 * _PROUD, 0, 0), picture, radius * 0.6 if chin < 0.01 else 0.001, palette.screen(rng))
    _face(builder, (x + 3 * _PROUD, 0, height / 2 - 0.007), (0.014, 0.003), 0.002, palette.RUBBER)
    if chin > 0.01:
        _face(builder, (x + 3 * _PROUD, 0, (chin - height) / 2), (0.01, 0.008), 0.004, palette.CHROME)
    lens = rng.uniform(0.01, 0.03, 2)
    at = (-x - 2 * _PROUD, one_of(rng, [0, 1, 1]) * (width / 2 - 0.022), height / 2 - 0.023)
    _face(builder, at, (lens[0], lens[1]), 0.006, palette.RUBBER)
    builder.box((0, width / 2, height * 0.2), (0.003, 0.002, 0.014), palette.CHROME)
    return box_corners(depth, width, -height / 2, height / 2)


def _keypad_phone(builder: Builder, rng: np.random.Generator) -> Array:
    qwerty = rng.random() < 0.2
    width, height, depth = rng.uniform((0.043, 0.1, 0.012), (0.052, 0.135, 0.022)) + np.array([0.015 * qwerty, 0, 0])
    _body(builder, depth, width, height, rng.uniform(0.006, 0.018), palette.casing(rng))
    x, picture = depth / 2 + _PROUD, height * rng.uniform(0.24, 0.4)
    _face(builder, (x, 0, height * 0.39 - picture / 2), (width * 0.72, picture), 0.002, palette.screen(rng))
    keys = palette.casing(rng)
    _face(builder, (x, 0, -height * 0.07), (width * 0.3, height * 0.09), 0.005, palette.CHROME)
    with builder.placed((0, 0, -height * 0.28)):
        _keypad(builder, x, width * 0.74, height * 0.3, 4, 8 if qwerty else 3, keys)
    _face(builder, (-x, 0, height * 0.33), (0.012, 0.012), 0.006, palette.RUBBER)
    if rng.random() < 0.2:
        builder.tube([(0, width * 0.3, height * 0.45), (0, width * 0.3, height * 0.68)], 0.004, palette.RUBBER)
    return box_corners(depth, width, -height / 2, height / 2)


def _desk_phone(builder: Builder, rng: np.random.Generator) -> Array:
    depth, width, slope = rng.uniform((0.18, 0.16, 0.15), (0.23, 0.23, 0.55))
    shell, low = palette.casing(rng), 0.025
    high = low + depth * np.tan(slope)
    side = np.array([(depth / 2, 0, 0), (depth / 2, 0, low), (-depth / 2, 0, high), (-depth / 2, 0, 0)])
    builder.loft([side + np.array([0, y, 0]) for y in (-width / 2, width / 2)], shell)
    with builder.placed((0, 0, (low + high) / 2), (0, slope, 0)):
        y = 0.032 - width / 2
        bar(builder, [(-0.09, y, 0.028), (-0.04, y, 0.038), (0.04, y, 0.038), (0.09, y, 0.028)], 0.04, 0.018, shell)
        for x in (-0.078, 0.078):
            cushion(builder, (x, y, 0.018), (0.055, 0.052, 0.038), shell, 0.014)
        builder.box((-depth * 0.3, 0.03, 0), (depth * 0.2, width * 0.48, 0.004), palette.screen(rng))
        with builder.placed(depth * 0.15 * X + (0, 0.03, 0), (0, -np.pi / 2, 0)):
            _keypad(builder, 0.002, width * 0.48, depth * 0.5, 4, rng.integers(3, 6), palette.casing(rng))
    return np.vstack([upright_corners(depth / 2, width, 0, low), upright_corners(-depth / 2, width, 0, high)])


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    keypoints = weighted(rng, {_smartphone: 6, _keypad_phone: 3, _desk_phone: 1})(builder, rng)
    return Shape("telephone", builder.solid(), keypoints)
