"""A user's own keypoints, marked on some meshes and carried over to the rest. docs/own-objects.md has the format."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.perception.keypoints import MOST_PEAKS
from tp2m_ros.settings import refuse_unknown
from tp2m_ros.synthetic.category_config import MeshConventions
from tp2m_ros.synthetic.landmarks import Labeller
from tp2m_ros.synthetic.shape import Shape, Solid
from tp2m_ros.synthetic.traits import Skeleton

FORMAT_VERSION = 1
FEWEST_KEYPOINTS = 3
_ENTRIES = ("version", "edges", "meshes")
_MOST_OVERHANG = 0.05
"""In diagonals of the box."""


def read_skeleton(path: Path, solids: Mapping[str, Solid], conventions: MeshConventions) -> Skeleton:
    try:
        # BaseLoader leaves every scalar as text, so a keypoint may be named `on` and a number written 1e-3.
        table = _mapping(yaml.load(path.read_bytes(), yaml.BaseLoader), "the file")
        if table.get("version") != str(FORMAT_VERSION):
            raise InputError(f"its version is {table.get('version', 'missing')}; this release reads {FORMAT_VERSION}")
        refuse_unknown(table, _ENTRIES, "entry")
        marks = {mesh: _mapping(each, mesh) for mesh, each in _mapping(table.get("meshes"), "meshes").items()}
        refuse_unknown(marks, solids, "mesh")
        names = tuple(dict.fromkeys(name for each in marks.values() for name in each))
        if not FEWEST_KEYPOINTS <= len(names) <= MOST_PEAKS:
            raise InputError(f"it names {len(names)} keypoints, and a category has {FEWEST_KEYPOINTS} to {MOST_PEAKS}")
        edges = _edges(table.get("edges"), names)
        marked = {mesh: _points(mesh, each, names, solids[mesh], conventions) for mesh, each in marks.items()}
    except (OSError, yaml.YAMLError, InputError) as error:
        raise InputError(f"Cannot use the keypoints in {path}: {error}") from error
    labeller = Labeller([Shape("marked", solids[mesh], points) for mesh, points in marked.items()])
    return Skeleton(names, edges, [marked[mesh] if mesh in marked else labeller(solids[mesh]) for mesh in solids])


def _mapping(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} must hold entries of the form `name: value`")
    return value


def _edges(chains: Any, names: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
    if not (chains and all(isinstance(chain, list) and len(chain) > 1 for chain in chains)):
        raise InputError("edges must be a list of chains of keypoints, such as [[nose, tail], [left, top, right]]")
    refuse_unknown((name for chain in chains for name in chain), names, "keypoint in edges")
    return tuple(edge for chain in chains for edge in pairwise(map(names.index, chain)))


def _points(
    mesh: str, marks: Mapping[str, Any], names: tuple[str, ...], solid: Solid, conventions: MeshConventions
) -> Array:
    low, high = solid.vertices.min(axis=0), solid.vertices.max(axis=0)
    overhang = _MOST_OVERHANG * np.linalg.norm(high - low)
    points = []
    for name in names:
        try:
            in_file = np.array(marks.get(name), float).reshape(3)
        except (TypeError, ValueError) as error:
            raise InputError(f"{mesh} needs three numbers for {name}, and has {marks.get(name, 'none')}") from error
        points.append(point := conventions.in_object_frame(in_file, Path(mesh)))
        if not ((low - overhang <= point) & (point <= high + overhang)).all():
            raise InputError(f"{name} lies outside {mesh}. Give it in the mesh file's own axes and units")
    return np.array(points)
