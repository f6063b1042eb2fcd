"""A model folder: categories, wireframes, and the weights of the keypoint and mesh heads."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError

from tp2m_ros.arrays import Array
from tp2m_ros.categories import Category
from tp2m_ros.errors import InputError
from tp2m_ros.files import write_whole
from tp2m_ros.geometry.wireframe import WireframeModel
from tp2m_ros.networks import examples
from tp2m_ros.networks.architectures import BackboneSpec, HourglassSpec, KeypointSpec, MeshSpec, StageSpec
from tp2m_ros.networks.graph import Graph

if TYPE_CHECKING:
    from torch import nn

    from tp2m_ros.networks.hourglass import HourglassNetwork
    from tp2m_ros.networks.keypoints import KeypointNetwork
    from tp2m_ros.networks.mesh import MeshNetwork

FORMAT_VERSION = 1
MANIFEST = "model.json"
KEYPOINT_WEIGHTS = "keypoints.safetensors"
MESH_WEIGHTS = "mesh.safetensors"
_CODE = {
    KEYPOINT_WEIGHTS: ("backbone", "layers", "keypoints", "hourglass"),
    MESH_WEIGHTS: ("backbone", "layers", "mesh", "mesh_blocks", "mesh_sight"),
}


@dataclass(frozen=True)
class Calibration:
    """What makes `score` and the covariance true of a keypoint network. The defaults go by its own chances."""

    weights: tuple[float, ...] = (-2.0, 0.7, 0.7, 0.0, 0.0, 0.0, 0.0, 0.0)
    """Of the logistic model behind `score`."""
    inflation: tuple[float, ...] = (1.0, 1.0)
    """Factors on the standard deviations of a fit's rotation and position."""


@dataclass(frozen=True)
class Model:
    folder: Path
    categories: tuple[Category, ...]
    wireframes: tuple[WireframeModel, ...]
    keypoint_spec: KeypointSpec | HourglassSpec
    mesh_spec: MeshSpec
    calibration: Calibration
    added: int = 0
    """How many of the last categories a user added. The heads have adapters for those."""

    @classmethod
    def open(cls, folder: Path | str) -> "Model":
        path = Path(folder).expanduser() / MANIFEST
        try:
            manifest = json.loads(path.read_bytes())
            if manifest["version"] != FORMAT_VERSION:
                raise ValueError(
                    f"its format is version {manifest['version']}, and this release reads {FORMAT_VERSION}"
                )
            keypoints, mesh = manifest["keypoint_network"], manifest["mesh_network"]
            return cls(
                path.parent,
                tuple(Category(**_frozen(row)) for row in manifest["categories"]),
                tuple(
                    WireframeModel(**{k: np.array(v, float) for k, v in row.items()}) for row in manifest["wireframes"]
                ),
                HourglassSpec(**keypoints)
                if "stacks" in keypoints
                else KeypointSpec(**keypoints | {"backbone": BackboneSpec(**_frozen(keypoints["backbone"]))}),
                MeshSpec(
                    **mesh
                    | {
                        "backbone": BackboneSpec(**_frozen(mesh["backbone"])),
                        "stages": tuple(StageSpec(**stage) for stage in mesh["stages"]),
                    }
                ),
                Calibration(**_frozen(manifest["calibration"])),
                int(manifest.get("added", 0)),
            )
        except KeyError as error:
            raise InputError(f"Cannot read the model {path}: it has no {error} entry.") from error
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise InputError(f"Cannot read the model {path}: {error}") from error

    def write_manifest(self) -> None:
        manifest = {
            "version": FORMAT_VERSION,
            "keypoint_network": asdict(self.keypoint_spec),
            "mesh_network": asdict(self.mesh_spec),
            "calibration": asdict(self.calibration),
            "added": self.added,
            "categories": [asdict(category) for category in self.categories],
            "wireframes": [asdict(wireframe) for wireframe in self.wireframes],
        }
        with write_whole(self.folder / MANIFEST) as draft:
            draft.write_text(json.dumps(manifest, default=lambda array: array.round(5).tolist()) + "\n")

    def one_hot(self, names: list[str | None]) -> Array:
        """(N, C) float32, with zeros for None."""
        return np.array([[name == c.name for c in self.categories] for name in names], np.float32)

    def keypoint_network(self, afresh: bool = False) -> "KeypointNetwork | HourglassNetwork":
        """With the folder's weights, unless it is to be trained `afresh`."""
        from tp2m_ros.networks.hourglass import HourglassNetwork
        from tp2m_ros.networks.keypoints import KeypointNetwork

        spec, count = self.keypoint_spec, len(self.categories)
        network = HourglassNetwork(spec, count) if isinstance(spec, HourglassSpec) else KeypointNetwork(spec, count)
        self._complete(network.trained, KEYPOINT_WEIGHTS, afresh)
        return network.eval()

    def mesh_network(self, afresh: bool = False) -> "MeshNetwork":
        from tp2m_ros.networks.mesh import MeshNetwork

        network = MeshNetwork(self.mesh_spec, len(self.categories))
        self._complete(network.trained, MESH_WEIGHTS, afresh)
        return network.eval()

    def keypoint_graph(self) -> Graph:
        return Graph(
            name="keypoints",
            fingerprint=self._fingerprint(KEYPOINT_WEIGHTS, self.keypoint_spec),
            load=partial(_for_inference, self.keypoint_network),
            example=partial(examples.keypoint_inputs, len(self.categories)),
            inputs=("images", "half_box", "hint"),
            outputs=("maps", "viewpoint", "category", "symmetry", "box"),
            batch_sizes=(1, 4, 16),
        )

    def mesh_graph(self, steps: int) -> Graph:
        """For a search over so many paddings."""
        return Graph(
            name="mesh",
            fingerprint=self._fingerprint(MESH_WEIGHTS, self.mesh_spec),
            load=partial(_for_inference, self.mesh_network),
            example=partial(examples.mesh_inputs, len(self.categories), steps),
            inputs=("images", "projection", "extents", "category", "mask_projection", "mask_points", "mask_distance"),
            outputs=("vertices",),
            batch_sizes=(1,),
        )

    def _weights(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read the model's weights: {error}") from error

    def _complete(self, trained: "nn.Module", weights: str, afresh: bool) -> None:
        from tp2m_ros.networks.adapters import add_adapters

        if self.added:
            add_adapters(trained, self.added)
        if not afresh:
            self._load(trained, weights)

    def _load(self, trained: "nn.Module", name: str) -> None:
        from safetensors.torch import load

        from tp2m_ros.networks.weights import load_stored_state

        try:
            load_stored_state(trained, load(self._weights(name)))
        except (SafetensorError, RuntimeError) as error:
            raise InputError(f"{self.folder / name} is damaged, or is not the one for {MANIFEST}: {error}") from error

    def _fingerprint(self, weights: str, spec: object) -> str:
        modules = (*_CODE[weights], "adapters") if self.added else _CODE[weights]
        code = b"".join(Path(__file__).with_name(f"{module}.py").read_bytes() for module in modules)
        return hashlib.sha256(self._weights(weights) + repr(spec).encode() + code).hexdigest()


def _for_inference(load: Callable[[], "nn.Module"]) -> "nn.Module":
    from tp2m_ros.networks.layers import with_fixed_statistics

    return with_fixed_statistics(load())


def _frozen(value: Any) -> Any:
    """JSON's lists as tuples, all the way down."""
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(_frozen(item) for item in value) if isinstance(value, list) else value
