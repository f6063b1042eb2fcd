"""Writes Sweet Home 3D's beds to a new folder as a user might have them: mixed formats, centimetres, y up.

They are the meshes behind the figures in docs/own-objects.md.
"""

import sys
from pathlib import Path

import numpy as np
import trimesh

from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.synthetic.sweethome import Model, open_catalogues

FILES = {
    "Blend Swap CC-0#bed1": "bed1.glb",
    "Blend Swap CC-0#bed2": "bed2/bed2.obj",
    "Blend Swap CC-0#bed3": "bed3/bed3.obj",
    "Blend Swap CC-0#bedWithTexture": "bedWithTexture.glb",
    "Blend Swap CC-BY#bunkBed": "bunkBed.glb",
    "Blend Swap CC-BY#juniorBed": "juniorBed.stl",
    "Blend Swap CC-BY#lettoCloud": "lettoCloud.ply",
    "Scopia#bed1": "scopia_bed1/scopia_bed1.obj",
    "Scopia#captains-bed": "captains-bed.ply",
    "Scopia#children_bed": "children_bed.glb",
    "Scopia#crib": "crib.stl",
    "Scopia#hospital-bed": "hospital-bed/hospital-bed.obj",
    "Scopia#iron_bed": "iron_bed.stl",
}


def export(model: Model, path: Path) -> None:
    scene = trimesh.load_scene(model.path, process=False)
    vertices = np.vstack([part.vertices for part in scene.geometry.values()]) @ model.rotation.T
    scene.apply_transform(rigid(np.diag(model.size_cm / np.ptp(vertices, axis=0)) @ model.rotation, (0, 0, 0)))
    path.parent.mkdir(exist_ok=True)
    if path.suffix in (".obj", ".glb"):
        scene.export(path)
        return
    parts = scene.dump()
    for part in parts:
        colours = np.tile(part.visual.material.main_color, (len(part.vertices), 1))
        part.visual = trimesh.visual.ColorVisuals(part, vertex_colors=colours)
    trimesh.util.concatenate(parts).export(path)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    with open_catalogues() as models:
        for name, file in FILES.items():
            export(models[name], folder / file)
