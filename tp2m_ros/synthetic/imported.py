"""Reads an artist's mesh file as a solid, guessing from its materials how freely renders may vary them."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import trimesh
from PIL.Image import Image
from scipy.cluster.vq import kmeans, vq
from trimesh.visual import ColorVisuals, TextureVisuals
from trimesh.visual.color import uv_to_color
from trimesh.visual.material import PBRMaterial, SimpleMaterial

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.shape import Material, Solid

_GREY = (0.6, 0.6, 0.6)
_TINTED_GLASS = np.array([0.1, 0.13, 0.15])
_CLEAR_BELOW_OPACITY = 0.9
_CUT_OUT_BELOW_COVER = 0.25
_SAMPLES_PER_FACE = 24
_ONE_COLOUR_SPREAD = 0.2
_PATCHES = 5
_PICTURE_CHANCE = 0.7

_LIGHT = Material(_GREY, gloss=0.8, recolour=0.0, texture=0.0, glow=0.3)
_RUBBER = Material(_GREY, gloss=0.1, recolour=0.0, texture=0.0)
_SCREEN = Material(_GREY, gloss=0.8, recolour=0.1, texture=0.6, glow=0.4)
_GLASS = Material(_GREY, gloss=0.95, recolour=0.05, texture=0.05)
_LIVING = Material(_GREY, gloss=0.1, recolour=0.05, texture=0.2)
_PAINT = Material(_GREY, gloss=0.7, recolour=0.85, texture=0.1)
_METAL = Material(_GREY, gloss=0.75, recolour=0.2, texture=0.05)
_CLOTH = Material(_GREY, gloss=0.0, recolour=0.8, texture=0.6)
_WOOD = Material(_GREY, gloss=0.3, recolour=0.4, texture=0.6)
_TRIM = Material(_GREY, gloss=0.3, recolour=0.2, texture=0.1)
_PLAIN = Material(_GREY, gloss=0.3, recolour=0.6, texture=0.3)

# The first match on a material's name wins. Artists name them in English, Spanish and French.
_LOOKS = {
    r"(head|tail|brake|parking|rear|back|front|red)[-_]?light|^lights|signal|reflector|faro|glass_red": _LIGHT,
    r"tire|tyre|rubber|pneu|neumatic": _RUBBER,
    r"screen|display|^crt|ecran|pantalla": _SCREEN,
    r"glass|crista?l|vidr|verre|vitre|window|mirror": _GLASS,
    r"skin|hair|iris|lips|leaf|leaves|trunk|soil": _LIVING,
    r"paint|^car$|chapa|first-?color|color-exterior": _PAINT,
    r"chrom|steel|inox|alu|metal|iron|llanta|wheel": _METAL,
    r"fabric|cloth|cushion|pillow|tela|textil|tissu|couch|sofa": _CLOTH,
    r"wood|madera|fusta|bois|oak|teak|pine": _WOOD,
    r"black|negro|noir|hole|lowparts|plate$|^textured$": _TRIM,
}


def read_obj(path: Path, without: Collection[str] = ()) -> Solid:
    """A Wavefront file in its own axes and units, less the parts whose material is named in `without`."""
    parts = trimesh.load_scene(path, process=False).geometry.values()
    return as_solid(
        p for p in parts if not (isinstance(p.visual, TextureVisuals) and p.visual.material.name in without)
    )


def as_solid(parts: Iterable[trimesh.Trimesh]) -> Solid:
    builder = Builder()
    for part in parts:
        for faces, material in _patches(part):
            builder.add(part.vertices, faces, material)
    return builder.solid()


def _patches(part: trimesh.Trimesh) -> Iterator[tuple[Array, Material]]:
    """Faces of one colour: the whole part, unless it is painted differently on different faces."""
    visual = part.visual
    if isinstance(visual, TextureVisuals):
        source = visual.material.to_simple() if isinstance(visual.material, PBRMaterial) else visual.material
        for faces, material in _textured_patches(part, visual.uv, source, _look(visual.material.name)):
            yield faces, _see_through(material, source)
    elif isinstance(visual, ColorVisuals) and visual.defined:
        yield from _by_colour(part.faces, visual.face_colors[:, :3] / 255, part.area_faces, _PLAIN)
    else:
        yield part.faces, _PLAIN


def _look(name: str | None) -> Material:
    return next((look for pattern, look in _LOOKS.items() if re.search(pattern, (name or "").lower())), _PLAIN)


def _textured_patches(
    part: trimesh.Trimesh, uv: Array | None, source: SimpleMaterial, look: Material
) -> Iterator[tuple[Array, Material]]:
    if source.image is None or uv is None:
        yield part.faces, _coloured(look, source.diffuse[:3] / 255)
        return
    if look is _PLAIN:
        look = replace(look, texture=_PICTURE_CHANCE)
    rgb, cover = _painted_colours(uv[part.faces], source.image)
    shown = cover > _CUT_OUT_BELOW_COVER
    if shown.any():
        yield from _by_colour(part.faces[shown], rgb[shown], part.area_faces[shown], look)


def _by_colour(faces: Array, rgb: Array, areas: Array, look: Material) -> Iterator[tuple[Array, Material]]:
    areas = areas + 1e-30
    patch = np.zeros(len(faces), int)
    if np.sqrt(np.average((rgb - np.average(rgb, 0, areas)) ** 2, 0, areas).sum()) > _ONE_COLOUR_SPREAD:
        patch = vq(rgb, kmeans(rgb, min(_PATCHES, len(rgb)), iter=3, seed=0)[0])[0]
        # Patches have ragged borders, which random colours would show up.
        look = replace(look, recolour=min(look.recolour, 0.2), texture=min(look.texture, 0.2))
    for number in np.unique(patch):
        mine = patch == number
        yield faces[mine], _coloured(look, np.average(rgb[mine], 0, areas[mine]))


def _painted_colours(corners_uv: Array, picture: Image) -> tuple[Array, Array]:
    """Each face's (F, 3) mean colour in its picture, and the (F,) share of it that the picture covers."""
    weights = np.random.default_rng(0).dirichlet(np.ones(3), _SAMPLES_PER_FACE)
    uv = weights @ corners_uv
    rgba = uv_to_color(uv.reshape(-1, 2) % 1, picture).reshape(len(uv), -1, 4) / 255
    alpha = rgba[..., 3:] + 1e-6
    return (rgba[..., :3] * alpha).sum(axis=1) / alpha.sum(axis=1), alpha.mean(axis=(1, 2))


def _see_through(material: Material, source: SimpleMaterial) -> Material:
    """Renders are opaque, and what shows through glass is mostly dark."""
    opacity = float(source.kwargs.get("d", [1])[-1])
    if opacity >= _CLEAR_BELOW_OPACITY or material.glow:
        return material
    glass = replace(material, gloss=0.95, recolour=min(material.recolour, 0.2), texture=0.05)
    return _coloured(glass, opacity**2 * np.array(material.rgb) + (1 - opacity**2) * _TINTED_GLASS)


def _coloured(look: Material, rgb: Array) -> Material:
    return replace(look, rgb=tuple(rgb.round(3).tolist()))
