import io
import os
from collections import Counter
from zipfile import ZipFile

import numpy as np
import pytest
import trimesh
from PIL import Image

from tp2m_ros.categories import shipped_categories
from tp2m_ros.errors import Tp2mError
from tp2m_ros.synthetic import debian, sweethome
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.decimation import decimate
from tp2m_ros.synthetic.shape import Material, Symmetry
from tp2m_ros.synthetic.sweethome import Label, read_labels, read_shapes, read_solid, unpack_catalogue

RED, BLUE = Material((1.0, 0.0, 0.0)), Material((0.0, 0.0, 1.0))

# The file has z up and its front at -y: a tyre at the bottom, a picture in front, and a window at +x.
OBJ = """mtllib thing.mtl
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1
vt 0.1 0.1\nvt 0.4 0.1\nvt 0.4 0.9
usemtl Tire\nf 1 2 3 4
usemtl poster\nf 1/1 2/2 5/3
usemtl pane\nf 2 3 7 6
"""
MTL = "newmtl Tire\nKd 0.2 0.2 0.2\nnewmtl poster\nKd 1 1 1\nmap_Kd poster.png\nnewmtl pane\nKd 1 1 1\nd 0.2\n"
PROPERTIES = """# Caf\xe9\r
id#1=Test#thing\r\ncategory#1=Office\r\nmodel#1=/test/thing/thing.obj\r
width#1=200\r\ndepth#1=50\r\nheight#1=100\r\nmodelRotation#1=1 0 0 0 0 1 0 -1 0\r
"""


@pytest.fixture
def models(tmp_path):
    picture = io.BytesIO()
    Image.fromarray(np.repeat(np.array([[(0, 255, 0), (255, 0, 0)]], np.uint8), 8, axis=1)).save(picture, "PNG")
    with ZipFile(tmp_path / "test.sh3f", "w") as archive:
        archive.writestr("PluginFurnitureCatalog.properties", PROPERTIES.encode("latin-1"))
        for name, content in {"thing.obj": OBJ, "thing.mtl": MTL, "poster.png": picture.getvalue()}.items():
            archive.writestr(f"test/thing/{name}", content)
    return unpack_catalogue(tmp_path / "test.sh3f", tmp_path / "test")


def part(solid, is_wanted):
    (number,) = [number for number, material in enumerate(solid.materials) if is_wanted(material)]
    return solid.vertices[solid.faces[solid.face_materials == number]].reshape(-1, 3)


def test_a_model_comes_out_in_metres_and_in_the_object_frame_with_its_looks(models):
    solid = read_solid(models["Test#thing"], Label("Test#thing", None, 100))
    low, high = solid.vertices.min(axis=0), solid.vertices.max(axis=0)
    np.testing.assert_allclose(high - low, (0.5, 2, 1))
    assert (part(solid, lambda tyre: tyre.recolour == 0)[:, 2] == low[2]).all()
    assert (part(solid, lambda poster: poster.rgb == (0, 1, 0) and poster.texture > 0.5)[:, 0] == high[0]).all()
    assert (part(solid, lambda pane: pane.gloss > 0.9 and max(pane.rgb) < 0.3)[:, 1] == high[1]).all()


def test_a_label_turns_a_model_and_drops_parts_without_rescaling_it(models):
    label = Label("Test#thing", None, 100, rpy_deg=(0, 0, 90), without=["Tire", "pane"])
    solid = read_solid(models["Test#thing"], label)
    np.testing.assert_allclose(np.ptp(solid.vertices, axis=0), (2, 0, 1), atol=1e-6)


def test_shapes_have_their_category_s_keypoints(models, monkeypatch):
    monkeypatch.setattr(sweethome, "_EXAMPLES", 2)
    labels = [Label("Test#thing", "cabinet", 100, "HALF_TURN"), Label("Test#thing", None, 100)]
    cabinet, other = read_shapes(models, labels)
    assert (cabinet.name, cabinet.symmetry, cabinet.keypoints.shape) == ("Test#thing", Symmetry.HALF_TURN, (8, 3))
    assert (other.category, other.keypoints.shape) == (None, (0, 3))


def test_a_missing_model_is_named(models):
    with pytest.raises(Tp2mError, match="Test#gone"):
        list(read_shapes(models, [Label("Test#gone", None, 100)]))


def test_the_shipped_labels_hold_out_about_a_fifth_and_keep_variants_together():
    labels = read_labels()
    by_id = {label.id: label for label in labels}
    assert len(by_id) == len(labels)
    assert {label.symmetry for label in labels} <= set(Symmetry.__members__)
    assert all(label.held_out == by_id[label.variant_of].held_out for label in labels if label.variant_of)
    held_out = Counter(label.category for label in labels if label.held_out)
    for category, total in Counter(label.category for label in labels if label.category).items():
        assert category in shipped_categories()
        assert held_out[category] - round(total / 5) in (0, 1) if total >= 5 else not held_out[category]


@pytest.mark.parametrize("budget", [1500, 150])
def test_decimation_leaves_no_hole_keeps_colours_and_drops_hidden_pieces(budget):
    ball, builder = trimesh.creation.icosphere(subdivisions=4), Builder()
    upper = ball.triangles_center[:, 2] > 0
    builder.add(ball.vertices, ball.faces[upper], RED)
    builder.add(ball.vertices, ball.faces[~upper], BLUE)
    builder.box((0, 0, 0), (0.5, 0.5, 0.5), RED)
    solid = decimate(builder.solid(), budget)
    assert budget / 2 < len(solid.faces) <= budget
    np.testing.assert_allclose(np.linalg.norm(solid.vertices, axis=1), 1, atol=0.15)
    assert trimesh.Trimesh(solid.vertices.round(4), solid.faces).is_watertight
    assert part(solid, RED.__eq__)[:, 2].min() > -0.1
    assert part(solid, BLUE.__eq__)[:, 2].max() < 0.1


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A folder for stand-ins of apt-get and dpkg-deb, on a system with nothing installed."""
    monkeypatch.setenv("TP2M_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(debian, "SYSTEM_ROOT", tmp_path / "root")

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


def test_a_package_is_downloaded_once_and_a_failure_leaves_nothing(programs):
    programs("apt-get", "exit 100")
    with pytest.raises(Tp2mError, match="Cannot get the Debian package things"):
        debian.package_file("things", "a.txt")
    programs("apt-get", 'echo downloaded > "$2.deb"')
    programs("dpkg-deb", 'mkdir "$3" && cp "$2" "$3/a.txt"')
    assert debian.package_file("things", "a.txt").read_text() == "downloaded\n"
    programs("apt-get", "exit 100")
    with pytest.raises(Tp2mError, match=r"has no b\.txt"):
        debian.package_file("things", "b.txt")


def test_an_installed_package_is_not_downloaded(programs):
    programs("apt-get", "exit 100")
    debian.SYSTEM_ROOT.mkdir()
    (debian.SYSTEM_ROOT / "a.txt").write_text("installed")
    assert debian.package_file("things", "a.txt").read_text() == "installed"
