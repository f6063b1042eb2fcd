"""Reads a folder of a user's meshes, and refuses those that cannot be learnt from."""

import logging
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import trimesh
from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm
from trimesh.resolvers import FilePathResolver

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.synthetic.category_config import METRES, MeshConventions
from tp2m_ros.synthetic.decimation import decimate
from tp2m_ros.synthetic.imported import as_solid
from tp2m_ros.synthetic.shape import Solid
from tp2m_ros.synthetic.user_mesh_text import checked_content

logger = logging.getLogger(__name__)

SUFFIXES = (".obj", ".stl", ".ply", ".glb")
MOST_MESHES = 200
MOST_MEGABYTES = 200
MOST_FACES = 1_000_000
DIAGONALS_M = (0.01, 30.0)
_KEPT_FACES = 8000
_LEAST_THICKNESS = 0.002
"""In diagonals of the box."""
_MOST_SIZE_RATIO = 5.0


def read_meshes(folder: Path, conventions: MeshConventions) -> dict[str, Solid]:
    """Solids in the object's frame, by their paths within `folder`."""
    paths = _mesh_paths(folder)
    with logging_redirect_tqdm(), tqdm(paths, "Reading meshes", mininterval=2) as progress:
        solids = {path: read_mesh(path, conventions) for path in progress}
    diagonals = {path: float(np.linalg.norm(np.ptp(solid.vertices, axis=0))) for path, solid in solids.items()}
    typical = sorted(diagonals, key=diagonals.__getitem__)[len(paths) // 2]
    for path, diagonal in diagonals.items():
        if not 1 / _MOST_SIZE_RATIO < diagonal / diagonals[typical] < _MOST_SIZE_RATIO:
            raise InputError(
                f"{path} is wrongly scaled, or of another kind: it is {diagonal:.3g} m across, and {typical} is "
                f"{diagonals[typical]:.3g} m. All the meshes must be in the same units."
            )
    return {path.relative_to(folder).as_posix(): solid for path, solid in solids.items()}


def read_mesh(path: Path, conventions: MeshConventions) -> Solid:
    try:
        solid = as_solid(_parts(path))
    except InputError:
        raise
    except Exception as error:  # trimesh's parsers raise whatever a damaged file or picture happens to cause.
        kind = path.suffix[1:].upper()
        advice = " A binary PLY must not mix triangles and quads: export it as triangles." if kind == "PLY" else ""
        raise InputError(f"{path} is damaged, or is no {kind} file: {str(error).rstrip('.!')}.{advice}") from error
    solid = replace(solid, vertices=conventions.in_object_frame(solid.vertices, path))
    _check_size(path, np.ptp(solid.vertices, axis=0), conventions.units)
    if crowded := _crowded_edges(solid):
        logger.warning(
            "%s is not manifold: %d of its edges join over two faces. Training does not mind.", path, crowded
        )
    return decimate(solid, _KEPT_FACES)


def _mesh_paths(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds the meshes.")
    found = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and not path.is_dir())
    # macOS leaves a hidden ._a.obj beside each a.obj.
    paths = sorted(path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))
    if not 0 < len(paths) <= MOST_MESHES:
        raise InputError(
            f"{folder} holds {len(paths)} meshes ({', '.join(SUFFIXES)}), and training takes 1 to {MOST_MESHES}."
        )
    for path in paths:
        if (megabytes := path.stat().st_size / 1e6) > MOST_MEGABYTES:
            raise InputError(
                f"{path} is too large: {megabytes:.0f} MB, and the limit is {MOST_MEGABYTES}. Decimate it."
            )
    return paths


def _parts(path: Path) -> list[trimesh.Trimesh]:
    """The file's triangles where its scene puts them, without vertices that no face uses."""
    content = BytesIO(checked_content(path))
    scene = trimesh.load_scene(content, path.suffix[1:].lower(), FilePathResolver(str(path)), process=False)
    placed = [(transform, scene.geometry[name]) for transform, name in map(scene.graph.get, scene.graph.nodes_geometry)]
    placed = [(transform, part) for transform, part in placed if isinstance(part, trimesh.Trimesh) and len(part.faces)]
    if not placed:
        raise InputError(f"{path} is empty, or cut short: it has no triangles. Points and lines cannot be rendered.")
    if (count := sum(len(part.faces) for _, part in placed)) > MOST_FACES:
        raise InputError(f"{path} is too large: {count:,} triangles, and the limit is {MOST_FACES:,}. Decimate it.")
    parts = []
    for transform, original in placed:
        if original.faces.min() < 0 or original.faces.max() >= len(original.vertices):
            raise InputError(f"{path} is damaged: a face names a vertex that is not there.")
        part = original.copy()
        part.remove_unreferenced_vertices()
        if not np.isfinite(part.vertices).all():
            raise InputError(f"{path} is damaged: a vertex is not a finite number.")
        parts.append(part.apply_transform(transform))
    if not any(part.area for part in parts):
        raise InputError(f"{path} is empty: none of its triangles has an area.")
    return parts


def _check_size(path: Path, extents_m: Array, units: str) -> None:
    diagonal_m, (least, most) = float(np.linalg.norm(extents_m)), DIAGONALS_M
    if extents_m.min() <= _LEAST_THICKNESS * diagonal_m:
        size = " x ".join(f"{extent:.3g}" for extent in extents_m)
        raise InputError(f"{path} is flat, or has a stray part far from the rest: its box is {size} m.")
    if not least <= diagonal_m <= most:
        readings = {name: diagonal_m / METRES[units] * metres for name, metres in METRES.items()}
        advice = [f"--units {name} makes it {size:.3g} m" for name, size in readings.items() if least <= size <= most]
        raise InputError(
            f"{path} is wrongly scaled: read in {units}, it is {diagonal_m:.4g} m across, and the limits are "
            f"{least:g} to {most:g} m. {'; '.join(advice) or 'Scale it'}."
        )


def _crowded_edges(solid: Solid) -> int:
    mesh = trimesh.Trimesh(solid.vertices, solid.faces, validate=False)
    return int((np.bincount(mesh.edges_unique_inverse) > 2).sum())
