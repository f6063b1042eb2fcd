"""Mesh files: one object in its own frame, or a whole scene with its camera."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.mesh import Mesh, grid_quads
from tp2m_ros.geometry.resize import stretched
from tp2m_ros.geometry.rotations import about_axis, rigid
from tp2m_ros.io.colours import Colour, colour_of
from tp2m_ros.io.shading import vertex_normals
from tp2m_ros.perception.objects import Frame, PerceivedObject

# glTF's y is up and its cameras look along -z.
GLTF_FROM_OPTICAL = np.diag([1.0, -1.0, -1.0, 1.0])
GLTF_FROM_OBJECT = rigid(about_axis(0, -np.pi / 2), (0, 0, 0))

_MAX_NAME_LENGTH = 100
_GAMMA = 2.2
_PHOTO_SIDE = 1024
_PHOTO_GRID = 17
_PHOTO_DISTANCE = 0.25  # of the way to the nearest object
_FRUSTUM_COLOUR = (160, 160, 160)


def file_stem(name: str) -> str:
    """`name` as one harmless part of a path."""
    return re.sub(r"[^\w.-]", "_", name).strip(".")[:_MAX_NAME_LENGTH] or "_"


def write_mesh(path: Path, mesh: Mesh) -> None:
    """PLY or GLB by the suffix, in metres. Vertices are in the object's frame; a GLB's node stands them up."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".glb":
        scene = trimesh.Scene()
        scene.add_geometry(_painted(mesh, path.stem), node_name=path.stem, transform=GLTF_FROM_OBJECT)
        scene.export(path, include_normals=True)
    else:
        trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(path)


def write_scene(path: Path, frame: Frame, objects: Mapping[str, PerceivedObject]) -> None:
    """A GLB of the meshes and wireframes where they stand, the camera, and its photo in a small frustum."""
    scene = trimesh.Scene()
    for name, each in objects.items():
        pose = GLTF_FROM_OPTICAL @ each.camera_from_object
        if each.mesh is not None:
            scene.add_geometry(_painted(each.mesh, name), node_name=name, geom_name=name, transform=pose)
        lines = _lines(each.wireframe.points, each.wireframe.edges, colour_of(name))
        scene.add_geometry(lines, node_name=f"{name}_wireframe", geom_name=f"{name}_wireframe", transform=pose)
    nearest = min((float(np.linalg.norm(each.camera_from_object[:3, 3])) for each in objects.values()), default=1.0)
    _add_camera(scene, frame, _PHOTO_DISTANCE * nearest)
    path.parent.mkdir(parents=True, exist_ok=True)

    def set_aspect(gltf: dict) -> None:
        # trimesh divides the two angles of view, where glTF means the sides.
        camera = frame.camera
        gltf["cameras"][0]["perspective"]["aspectRatio"] = (camera.width / camera.fx) / (camera.height / camera.fy)

    scene.export(path, include_normals=True, tree_postprocessor=set_aspect)


def _painted(mesh: Mesh, name: str) -> trimesh.Trimesh:
    material = _material(baseColorFactor=_linear(colour_of(name)), doubleSided=True)
    visual, normals = trimesh.visual.TextureVisuals(material=material), vertex_normals(mesh.vertices, mesh.faces)
    return trimesh.Trimesh(mesh.vertices, mesh.faces, vertex_normals=normals, process=False, visual=visual)


def _linear(srgb: Colour) -> Array:
    """RGBA in the linear light of glTF's colours."""
    return np.asarray(255 * (np.array([*srgb, 255]) / 255) ** _GAMMA, np.uint8)


def _material(**look: object) -> trimesh.visual.material.PBRMaterial:
    # glTF's default is a metal, which is black in a viewer that has nothing for it to reflect.
    return trimesh.visual.material.PBRMaterial(metallicFactor=0.0, roughnessFactor=0.7, **look)


def _lines(points: Array, edges: Array, colour: Colour) -> trimesh.path.Path3D:
    entities = [trimesh.path.entities.Line(edge, color=_linear(colour)) for edge in edges]
    return trimesh.path.Path3D(entities, points, process=False)


def _add_camera(scene: trimesh.Scene, frame: Frame, distance: float) -> None:
    camera = frame.camera
    scene.camera = trimesh.scene.Camera(
        name="camera", resolution=(camera.width, camera.height), focal=(camera.fy, camera.fy)
    )
    scene.camera_transform = np.eye(4)
    photo = _photo(frame.rgb, camera, distance)
    corners = photo.vertices.reshape(_PHOTO_GRID, _PHOTO_GRID, 3)[[0, 0, -1, -1], [0, -1, -1, 0]]
    frustum = _lines(np.vstack([np.zeros(3), corners]), np.array([[0, 1], [0, 2], [0, 3], [0, 4]]), _FRUSTUM_COLOUR)
    scene.add_geometry(photo, node_name="photo", geom_name="photo", transform=GLTF_FROM_OPTICAL)
    scene.add_geometry(frustum, node_name="frustum", geom_name="frustum", transform=GLTF_FROM_OPTICAL)


def _photo(rgb: Array, camera: Camera, distance: float) -> trimesh.Trimesh:
    """Each pixel lies on its ray, at one distance, which suits a fisheye too.

    It faces away from the camera and has one side, so from the camera it does not hide the objects.
    """
    steps = np.linspace(0, 1, _PHOTO_GRID)
    across, down = (axis.ravel() for axis in np.meshgrid(steps, steps))
    points = distance * camera.rays(np.column_stack([across * camera.width, down * camera.height]) - 0.5)
    quads = grid_quads(np.arange(_PHOTO_GRID**2).reshape(_PHOTO_GRID, _PHOTO_GRID))
    shrink = min(_PHOTO_SIDE / max(camera.width, camera.height), 1)
    texture = Image.fromarray(stretched(rgb, (math.ceil(shrink * camera.width), math.ceil(shrink * camera.height))))
    texture.format = "JPEG"  # or trimesh stores a PNG, which takes longer than all the rest
    visual = trimesh.visual.TextureVisuals(np.column_stack([across, 1 - down]), _material(baseColorTexture=texture))
    return trimesh.Trimesh(points, trimesh.geometry.triangulate_quads(quads), process=False, visual=visual)
