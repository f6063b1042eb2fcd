"""RViz markers. Each object's lie in a namespace of its name, and are deleted one by one, since DELETEALL flickers."""

from collections.abc import Iterable, Mapping

import numpy as np

from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.io import messages
from tp2m_ros.io.colours import colour_of
from tp2m_ros.io.messages import NamedObjects
from tp2m_ros.io.messages_cdr import Content
from tp2m_ros.perception.objects import PerceivedObject

LINE_LIST, TEXT_VIEW_FACING, TRIANGLE_LIST = 5, 9, 11
DELETE = 2
SHAPE_ID, LABEL_ID = 0, 1

LINE_WIDTH, TEXT_HEIGHT = 0.008, 0.07  # in diagonals of the object's box


class WireframeMarkers:
    """Lines and a label for each object, sent with every frame."""

    def __init__(self) -> None:
        self._shown: set[str] = set()

    def update(self, header: Content, objects: NamedObjects) -> Content:
        markers = _deletions(header, self._shown - set(objects), (SHAPE_ID, LABEL_ID))
        for name, each in objects.items():
            markers += _wireframe(header, name, each)
        self._shown = set(objects)
        return {"markers": markers}


class MeshMarkers:
    """A mesh rides on its object's TF frame, so it is sent only when its version changes."""

    def __init__(self) -> None:
        self._shown: dict[str, int] = {}

    def update(
        self, header: Content, objects: NamedObjects, versions: Mapping[str, int], resend: bool = False
    ) -> Content | None:
        """What changed since the last call, or None if nothing did. `resend` includes the unchanged meshes."""
        meshes = {name: each.mesh for name, each in objects.items() if each.mesh is not None}
        markers = _deletions(header, set(self._shown) - set(meshes), (SHAPE_ID,))
        for name, mesh in meshes.items():
            if resend or self._shown.get(name) != versions[name]:
                markers.append(_triangles({**header, "frame_id": name}, name, mesh))
        self._shown = {name: versions[name] for name in meshes}
        return {"markers": markers} if markers else None


def _deletions(header: Content, names: Iterable[str], ids: tuple[int, ...]) -> list[Content]:
    return [{"header": header, "ns": name, "id": number, "action": DELETE} for name in sorted(names) for number in ids]


def _wireframe(header: Content, name: str, perceived: PerceivedObject) -> list[Content]:
    diagonal = float(np.linalg.norm(perceived.size))
    placed = messages.pose(perceived.camera_from_object)
    above = perceived.camera_from_object @ [0, 0, perceived.size[2] / 2 + TEXT_HEIGHT * diagonal, 1]
    common = {"header": header, "ns": name, "color": _colour(name)}
    lines = {
        "id": SHAPE_ID,
        "type": LINE_LIST,
        "pose": placed,
        "scale": {"x": LINE_WIDTH * diagonal},
        "points": perceived.wireframe.points[perceived.wireframe.edges.ravel()],
    }
    label = {
        "id": LABEL_ID,
        "type": TEXT_VIEW_FACING,
        "pose": {**placed, "position": messages.vector(above[:3])},
        "scale": {"z": TEXT_HEIGHT * diagonal},
        "text": name,
    }
    return [{**common, **lines}, {**common, **label}]


def _triangles(header: Content, name: str, mesh: Mesh) -> Content:
    # RViz 2 does not draw an embedded mesh file, and colours for each vertex would turn its lighting off.
    return {
        "header": header,
        "ns": name,
        "id": SHAPE_ID,
        "type": TRIANGLE_LIST,
        "pose": {"orientation": {"w": 1.0}},
        "scale": messages.vector((1.0, 1.0, 1.0)),
        "color": _colour(name),
        "frame_locked": True,
        "points": mesh.vertices.astype(np.float64).take(mesh.faces.ravel(), axis=0),
    }


def _colour(name: str) -> Content:
    return {**{channel: value / 255 for channel, value in zip("rgb", colour_of(name), strict=True)}, "a": 1.0}
