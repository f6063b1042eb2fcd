"""Sweet Home 3D's furniture catalogues, as Debian packages them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
import yaml
from tqdm import tqdm
from transforms3d.euler import euler2mat

from tp2m_ros.arrays import Array
from tp2m_ros.errors import Tp2mError
from tp2m_ros.paths import DATA
from tp2m_ros.synthetic.debian import package_file
from tp2m_ros.synthetic.decimation import decimate
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.imported import read_obj
from tp2m_ros.synthetic.landmarks import Labeller
from tp2m_ros.synthetic.shape import Shape, Solid, Symmetry

PACKAGE = "sweethome3d-furniture"
CATALOGUES = ("BlendSwap-CC-0", "BlendSwap-CC-BY", "KatorLegaz", "Reallusion", "Scopia")
"""By name, since catalogues under other licences may be installed beside them."""

# A catalogue's models have x to the right of someone who faces them, y up and z front.
_OBJECT_FROM_CATALOGUE = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])
_METRES_PER_CENTIMETRE = 0.01
_EXAMPLES = 300


@dataclass(frozen=True)
class Label:
    """One entry of `data/artists.yaml`, which explains the fields."""

    id: str
    category: str | None
    max_faces: int
    symmetry: str = "NONE"
    rpy_deg: Sequence[float] = (0, 0, 0)
    without: Sequence[str] = ()
    variant_of: str | None = None
    held_out: bool = False


@dataclass(frozen=True)
class Model:
    """One entry of a catalogue."""

    path: Path
    rotation: Array
    """(3, 3), from the file's axes to the catalogue's."""
    size_cm: Array
    """(3,) along the catalogue's axes, whatever the file's units."""
    is_character: bool
    """A person or an animal, whose pictures are unwrapped skins and no use as textures."""


def read_labels() -> list[Label]:
    table = yaml.safe_load((DATA / "artists.yaml").read_bytes())
    max_faces = table["max_faces"]
    return [
        Label(model_id, category, max_faces.get(category, max_faces["models"]), **fields)
        for category, models in table["models"].items()
        for model_id, fields in models.items()
    ] + [
        Label(f"{catalogue}#{name}", None, max_faces["others"])
        for catalogue, names in table["others"].items()
        for name in names
    ]


@contextmanager
def open_catalogues() -> Iterator[dict[str, Model]]:
    """Every model by id. Their files last until the block ends."""
    with TemporaryDirectory() as folder:
        models: dict[str, Model] = {}
        for name in CATALOGUES:
            archive = package_file(PACKAGE, f"usr/share/sweethome3d/furniture/{name}.sh3f")
            models |= unpack_catalogue(archive, Path(folder) / name)
        yield models


def unpack_catalogue(archive: Path, folder: Path) -> dict[str, Model]:
    """Extracts a `.sh3f` file into `folder`, and lists its models by id."""
    with ZipFile(archive) as files:
        files.extractall(folder)
    entries: dict[str, dict[str, str]] = {}
    text = (folder / "PluginFurnitureCatalog.properties").read_text(encoding="latin-1")
    for key, number, value in re.findall(r"^(\w+)#(\d+)=(.*)$", text, re.MULTILINE):
        entries.setdefault(number, {})[key] = value.strip()
    return {
        entry["id"]: Model(
            path=folder / entry["model"].lstrip("/"),
            rotation=np.array(entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float).reshape(3, 3),
            size_cm=np.array([entry["width"], entry["height"], entry["depth"]], float),
            is_character=entry["category"] == "Characters",
        )
        for entry in entries.values()
    }


def read_solid(model: Model, label: Label) -> Solid:
    """The model in the object's frame, in metres and within its budget of faces."""
    solid = read_obj(model.path)
    scale = model.size_cm * _METRES_PER_CENTIMETRE / np.ptp(solid.vertices @ model.rotation.T, axis=0)
    if label.without:
        solid = read_obj(model.path, label.without)
    object_from_file = euler2mat(*np.radians(label.rpy_deg)) @ _OBJECT_FROM_CATALOGUE @ np.diag(scale) @ model.rotation
    return decimate(replace(solid, vertices=solid.vertices @ object_from_file.T), label.max_faces)


def read_shapes(models: Mapping[str, Model], labels: Sequence[Label]) -> Iterator[Shape]:
    """A shape for each label, with keypoints carried over from generated shapes."""
    if missing := [label.id for label in labels if label.id not in models]:
        raise Tp2mError(
            f"This release of {PACKAGE} lacks {len(missing)} models, such as {missing[0]}. Use release 1.8."
        )
    for category, group in groupby(tqdm(labels, desc="Converting models", unit="model"), lambda label: label.category):
        labeller = Labeller([generate(category, seed) for seed in range(_EXAMPLES)]) if category else None
        for label in group:
            solid, symmetry = read_solid(models[label.id], label), Symmetry[label.symmetry]
            keypoints = labeller(solid, symmetry) if labeller else np.empty((0, 3), np.float32)
            yield Shape(category, solid, keypoints, symmetry, name=label.id)
