"""A window in which to turn a photo's objects about. It needs open3d, which nothing on a robot does."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tp2m_ros.errors import Tp2mError
from tp2m_ros.io.colours import colour_of
from tp2m_ros.io.mesh_files import GLTF_FROM_OPTICAL
from tp2m_ros.perception.objects import PerceivedObject

_WINDOW_SIZE = (1024, 768)


def show(title: str, objects: Mapping[str, PerceivedObject]) -> None:
    """Returns when the window is closed."""
    try:
        import open3d
    except (ImportError, OSError) as error:
        raise Tp2mError(f"--show needs open3d (pip install open3d): {error}") from error

    window = open3d.visualization.Visualizer()
    if not window.create_window(title, *_WINDOW_SIZE):
        raise Tp2mError("--show could not open a window. With no display, open scene.glb on another machine.")
    for name, each in objects.items():
        for geometry in _geometries(open3d, name, each):
            window.add_geometry(geometry.transform(GLTF_FROM_OPTICAL @ each.camera_from_object))
    window.get_render_option().mesh_show_back_face = True
    window.run()
    window.destroy_window()


def _geometries(open3d: Any, name: str, each: PerceivedObject) -> list[Any]:
    points, pairs, triples = open3d.utility.Vector3dVector, open3d.utility.Vector2iVector, open3d.utility.Vector3iVector
    geometries = [
        open3d.geometry.LineSet(points(each.wireframe.points), pairs(each.wireframe.edges)),
        open3d.geometry.TriangleMesh.create_coordinate_frame(each.size.max() / 2),
    ]
    if each.mesh is not None:
        mesh = open3d.geometry.TriangleMesh(points(each.mesh.vertices.astype(float)), triples(each.mesh.faces.copy()))
        geometries.append(mesh.compute_vertex_normals().paint_uniform_color(np.divide(colour_of(name), 255)))
    return geometries
