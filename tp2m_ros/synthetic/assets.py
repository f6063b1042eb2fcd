"""Artists' shapes and textures, in one file that can be copied to a training machine."""

import json
import zlib
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.files import write_whole
from tp2m_ros.paths import cache_folder
from tp2m_ros.synthetic.shape import Material, Shape, Solid, Symmetry

FORMAT_VERSION = 1
_LEVELS = np.iinfo(np.uint16).max


@dataclass(frozen=True)
class Assets:
    training: tuple[Shape, ...]
    held_out: tuple[Shape, ...]
    """Never trained on. Near-identical models are all on one side."""
    textures: Array
    """(N, 128, 128, 3) uint8 RGB."""

    def save(self, path: Path | str) -> None:
        """Writes the whole file or nothing. Vertices keep 16 bits within their box."""
        arrays: dict[str, Any] = {}
        index = {
            "training": [_pack_shape(shape, arrays) for shape in self.training],
            "held_out": [_pack_shape(shape, arrays) for shape in self.held_out],
        }
        arrays["index"] = np.frombuffer(json.dumps(index).encode(), np.uint8)
        # Differences between neighbours, which wrap round, compress better than the values.
        arrays["texture_steps"] = np.diff(self.textures, axis=2, prepend=np.uint8(0))
        with write_whole(Path(path)) as draft, draft.open("wb") as file:
            np.savez_compressed(file, version=FORMAT_VERSION, **arrays)

    @classmethod
    def load(cls, path: Path | str) -> "Assets":
        try:
            with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                if arrays["version"] != FORMAT_VERSION:
                    raise ValueError(f"its format is version {arrays['version']}, not {FORMAT_VERSION}")
                index = json.loads(arrays["index"].tobytes())
                return cls(
                    training=tuple(_unpack_shape(row, arrays) for row in index["training"]),
                    held_out=tuple(_unpack_shape(row, arrays) for row in index["held_out"]),
                    textures=np.cumsum(arrays["texture_steps"], axis=2, dtype=np.uint8),
                )
        except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error) as error:
            raise InputError(f"Cannot read the training assets in {path}: {error}") from error


def gather_assets() -> Assets:
    """Sweet Home 3D's models and pictures. The first call converts them; delete the cached file to do so again."""
    path = cache_folder() / "assets.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # Under torchrun every process comes here at once.
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _convert().save(path)
    return Assets.load(path)


def _convert() -> Assets:
    # Converting needs mesh libraries that a machine which is handed the file can do without.
    from tp2m_ros.synthetic.pictures import as_textures, model_pictures, photo_tiles
    from tp2m_ros.synthetic.sweethome import open_catalogues, read_labels, read_shapes

    labels = read_labels()
    held_out = {label.id for label in labels if label.held_out}
    with open_catalogues() as models:
        folders = [model.path.parent for name, model in models.items() if not (model.is_character or name in held_out)]
        textures = as_textures(chain(photo_tiles(), model_pictures(folders)))
        shapes = list(read_shapes(models, labels))
    return Assets(
        training=tuple(shape for shape in shapes if shape.name not in held_out),
        held_out=tuple(shape for shape in shapes if shape.name in held_out),
        textures=textures,
    )


def _pack_shape(shape: Shape, arrays: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": shape.name,
        "category": shape.category,
        "symmetry": shape.symmetry.name,
        "keypoints": shape.keypoints.tolist(),
        "solid": _pack_solid(shape.solid, arrays),
        "load": _pack_solid(shape.load, arrays) if shape.load else None,
    }


def _unpack_shape(row: dict[str, Any], arrays: Any) -> Shape:
    return Shape(
        category=row["category"],
        solid=_unpack_solid(row["solid"], arrays),
        keypoints=np.array(row["keypoints"], np.float32).reshape(-1, 3),
        symmetry=Symmetry[row["symmetry"]],
        load=_unpack_solid(row["load"], arrays) if row["load"] else None,
        name=row["name"],
    )


def _pack_solid(solid: Solid, arrays: dict[str, Any]) -> dict[str, Any]:
    """Adds the solid's arrays to `arrays`, and returns the rest of it."""
    key = str(len(arrays))
    origin, extent = solid.vertices.min(axis=0), np.ptp(solid.vertices, axis=0)
    levels = np.rint((solid.vertices - origin) / np.where(extent > 0, extent, 1) * _LEVELS)
    arrays[f"{key}_vertices"] = levels.astype(np.uint16)
    arrays[f"{key}_faces"] = solid.faces.astype(np.min_scalar_type(len(solid.vertices)))
    arrays[f"{key}_materials"] = solid.face_materials.astype(np.min_scalar_type(len(solid.materials)))
    return {
        "key": key,
        "origin": origin.tolist(),
        "extent": extent.tolist(),
        "materials": [asdict(material) for material in solid.materials],
    }


def _unpack_solid(row: dict[str, Any], arrays: Any) -> Solid:
    key = row["key"]
    return Solid(
        vertices=(arrays[f"{key}_vertices"] / _LEVELS * row["extent"] + row["origin"]).astype(np.float32),
        faces=arrays[f"{key}_faces"].astype(np.int32),
        face_materials=arrays[f"{key}_materials"].astype(np.int32),
        materials=tuple(Material(**fields | {"rgb": tuple(fields["rgb"])}) for fields in row["materials"]),
    )
