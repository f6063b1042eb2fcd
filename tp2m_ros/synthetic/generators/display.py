"""Monitors and televisions, flat or with a tube. The keypoints are on the housing, without its stand."""

from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import about_axis
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Z, upright_corners
from tp2m_ros.synthetic.generators.parts.chance import one_of, tint, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, centres, rounded_rectangle, slab, squircle, upright
from tp2m_ros.synthetic.shape import Material, Shape


def _housing(
    builder: Builder, sections: list[tuple[float, float, float, float]], radius: float, shell: Material
) -> None:
    """Through sections of (x, width, bottom, top), from the front."""
    rings = [upright(rounded_rectangle(w, top - low, radius), x, (top + low) / 2) for x, w, low, top in sections]
    builder.loft(rings, shell)


def _buttons(builder: Builder, rng: np.random.Generator, width: float, z: float) -> None:
    """A badge and a row of buttons under the screen."""
    trim, size = palette.metal(rng), min(z * 0.5, 0.014)
    builder.box((0, 0, z), (0.004, width * 0.09, size), trim)
    for y in centres(width * 0.2, rng.integers(1, 6)) + width * rng.uniform(0.2, 0.33):
        builder.box((0, y, z), (0.005, size, size * 0.7), trim)


def _picture(builder: Builder, rng: np.random.Generator, width: float, height: float) -> None:
    """A flat screen. One that is on may show windows."""
    desktop = palette.screen(rng)
    builder.box((0, 0, 0), (0.004, width, height), desktop)
    for layer in range(rng.integers(0, 4) if desktop.glow else 0):
        size = rng.uniform(0.2, 0.85, 2) * (width, height)
        y, z = rng.uniform(-0.5, 0.5, 2) * ((width, height) - size)
        window = replace(desktop, rgb=tint(rng, [palette.WHITE, palette.SILVER]), texture=0.6)
        builder.box((0.0007 * (layer + 1), y, z), (0.004, *size), window)


def _stand(
    builder: Builder, rng: np.random.Generator, width: float, lift: float, height: float, shell: Material
) -> None:
    kind = weighted(
        rng, {"oval": 4, "plate": 4, "bent": 1.2, "fork": 1, "feet": 3 * (width > 0.7), "ring": 0.8, "easel": 0.5}
    )
    material = shell if rng.random() < 0.7 else palette.metal(rng)
    depth, span = 0.12 + width * rng.uniform(0.08, 0.16), width * rng.uniform(0.4, 0.62)
    if kind == "feet":
        with builder.mirrored(0), builder.mirrored(1):
            builder.tube([(0, width * 0.36, lift + 0.01), (depth / 2, width * 0.39, 0.006)], 0.01, material, 4)
        return
    if kind == "easel":
        with builder.mirrored():
            builder.tube([(-0.01, width * 0.4, lift + 0.01), (0.01, width * 0.4, 0)], 0.009, material, 4)
        bar(builder, [(-0.04, 0, lift + height * 0.45), (-depth, 0, 0.004)], width * 0.25, 0.01, material)
        return
    neck = width * (0.28 if kind == "bent" else rng.uniform(0.05, 0.25))
    bar(builder, [(-0.06, 0, 0.005), (-0.045, 0, lift + height * rng.uniform(0.2, 0.55))], neck, 0.028, material)
    with builder.placed(-0.025 * X):
        if kind == "fork":
            with builder.mirrored():
                builder.tube([(-0.05, 0, 0.012), (depth / 2, span / 2, 0.01)], 0.016, material, 4)
        elif kind == "ring":
            hoop = np.array([(-0.3, 0, 0), (-0.3, 0.5, 0), (0.6, 0.5, 0), (0.6, 0, 0)]) * (depth, span, 0)
            with builder.mirrored():
                builder.tube(bent(hoop + 0.008 * Z, span * rng.uniform(0.05, 0.3)), 0.011, material, 4)
        elif kind == "oval":
            slab(builder, squircle(20, rng.uniform(2, 3)) * (depth / 2, span / 2), 0, 0.016, material)
        else:
            slab(builder, rounded_rectangle(depth, neck * 1.2 if kind == "bent" else span, 0.02), 0, 0.014, material)


def _flat(builder: Builder, rng: np.random.Generator) -> Array:
    television = rng.random() < 0.42
    width = rng.uniform(0.65, 1.6) if television else rng.uniform(0.34, 0.62)
    aspect = 16 / 9 if television or width > 0.5 else one_of(rng, [1.25, 1.33, 1.6])
    if not television and rng.random() < 0.1:
        width, aspect = rng.uniform(0.65, 0.9), 21 / 9
    bezel = rng.uniform(0.004, 0.055 if television else 0.028)
    chin = bezel + rng.uniform(0, 0.06) * (rng.random() < 0.6)
    cheek = bezel + 0.07 * (television and rng.random() < 0.12)
    picture = (width - 2 * cheek) / aspect
    height, depth = picture + bezel + chin, rng.uniform(0.01, 0.08 if television else 0.045)
    lift = rng.uniform(0.03, 0.12 if television else 0.2)
    pitch, shell = 0.0 if television else -rng.uniform(0, 0.16), palette.casing(rng)
    hump = rng.uniform(0.5, 0.85)
    sections = [(0.0, width, 0.0, height), (-depth, width, 0.0, height)]
    sections.append((-depth - rng.uniform(0.01, 0.035), width * hump, height * 0.1, height * (0.4 + hump / 2)))
    with builder.placed(lift * Z, (0, pitch, 0)):
        _housing(builder, sections, rng.uniform(0.003, 0.018), shell)
        with builder.placed((chin + picture / 2) * Z):
            _picture(builder, rng, width - 2 * cheek, picture)
        builder.box((sections[-1][0], 0, height * 0.2), (0.004, width * hump * 0.7, height * 0.08), palette.RUBBER)
        _buttons(builder, rng, width, chin / 2)
    if not television or rng.random() < 0.82:
        _stand(builder, rng, width, lift, height, shell)
    corners = np.vstack([upright_corners(x, width, 0, height) for x in (0, -depth)])
    return np.asarray(corners @ about_axis(1, pitch).T + lift * Z)


def _tube(builder: Builder, rng: np.random.Generator) -> Array:
    monitor = rng.random() < 0.35
    width = rng.uniform(0.35, 0.48) if monitor else rng.uniform(0.36, 0.85)
    bezel, chin = width * rng.uniform(0.05, 0.1), width * rng.uniform(0.1, 0.19)
    speakers = "none" if monitor else weighted(rng, {"none": 3, "both": 2, "one": 1})
    picture = (width - 2 * bezel) * {"none": 1, "both": 0.84, "one": 0.78}[speakers]
    offset = (picture - width) / 2 + bezel if speakers == "one" else 0.0
    height, depth = picture * 0.75 + bezel + chin, 0.22 + width * rng.uniform(0.25, 0.45)
    shell = palette.wood(rng) if speakers == "one" and rng.random() < 0.5 else palette.casing(rng)
    if monitor and rng.random() < 0.6:
        shell = Material(tint(rng, [palette.CREAM, palette.WHITE]), gloss=0.25, recolour=0.03, texture=0.0)
    taper, box = rng.uniform(0.5, 0.8), rng.uniform(0.15, 0.65 if speakers == "one" else 0.35)
    rear = (-depth, width * taper, height * 0.04, height * (taper + 0.05))
    waist = (-depth * (box + 1) / 2, width * (taper + rng.uniform(0.03, 0.18)), 0.0, height * (taper + 1.05) / 2)
    _housing(
        builder, [(0, width, 0, height), (-depth * box, width, 0, height), waist, rear], rng.uniform(0.008, 0.03), shell
    )
    glass = rounded_rectangle(picture, picture * 0.75, picture * rng.uniform(0.01, 0.07))
    middle, bulge = chin + picture * 0.375, rng.uniform(0.003, 0.018)
    with builder.placed((0, offset, middle)):
        builder.polygon(upright(glass * 1.05, 0.0015), palette.RUBBER)
        builder.loft([upright(glass, 0.003), upright(glass * 0.6, 0.003 + bulge)], palette.screen(rng))
    grille, margin = palette.casing(rng), width - 2 * bezel - picture
    for side in {"none": [], "both": [-1, 1], "one": [1]}[speakers]:
        span = margin / 2 if speakers == "both" else margin * 0.85
        builder.box((0, side * (width - span - bezel) / 2, middle), (0.004, span, picture * 0.72), grille)
    for z in centres(height * taper * 0.5, 6) + height * taper * 0.6:
        builder.box((-depth, 0, z), (0.004, width * taper * 0.7, 0.007), palette.RUBBER)
    _buttons(builder, rng, width, chin / 2)
    if monitor:
        with builder.placed(-depth * 0.42 * X):
            builder.lathe(
                [(0, -0.055), (width * 0.35, -0.055), (width * 0.34, -0.04), (0.08, -0.025), (0.11, 0.01)], shell
            )
    return np.vstack([upright_corners(0, width, 0, height), upright_corners(*rear)])


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    keypoints = (_flat if rng.random() < 0.72 else _tube)(builder, rng)
    return Shape("display", builder.solid(), keypoints)
