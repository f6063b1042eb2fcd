import numpy as np
import pytest
import trimesh
from own_meshes import boxes, cart, write_carts

from tp2m_ros.errors import InputError
from tp2m_ros.io.messages import label_categories
from tp2m_ros.synthetic import user_meshes
from tp2m_ros.synthetic.category_config import CategoryConfig
from tp2m_ros.synthetic.imported import as_solid
from tp2m_ros.synthetic.shape import Symmetry
from tp2m_ros.synthetic.traits import Outline, corner_skeleton
from tp2m_ros.synthetic.user_category import UserCategory
from tp2m_ros.synthetic.user_meshes import read_mesh, read_meshes

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n"
KEYPOINTS = """version: 1
edges: [[nose, top, on], [on, nose]]
meshes:
  cart0.stl: {nose: [1, 0, 25e-2], top: [-0.05, 0, 0.9], on: [-0.05, 0.7, 0.9]}
"""


def corners_of(mesh):
    return np.unique(np.round(mesh.vertices, 3).astype(np.float32) + 0, axis=0)


@pytest.mark.parametrize("suffix", ["obj", "stl", "ply", "glb", "STL"])
def test_each_format_gives_the_same_solid_in_the_objects_frame(suffix, tmp_path):
    stored = cart()
    x, y, z = stored.vertices.T
    stored.vertices = 1000 * np.column_stack([y, -x, z])
    stored.export(path := tmp_path / f"cart.{suffix}")
    solid = read_mesh(path, CategoryConfig(units="mm", up="z", front="-y"))
    np.testing.assert_allclose(corners_of(solid), corners_of(cart()), atol=1e-4)


def test_a_glb_follows_its_standards_axes_and_its_nodes(tmp_path):
    scene = trimesh.Scene()
    scene.add_geometry(cart(), transform=np.eye(4)[[1, 2, 0, 3]])
    scene.export(tmp_path / "cart.glb")
    np.testing.assert_allclose(corners_of(read_mesh(tmp_path / "cart.glb", CategoryConfig())), corners_of(cart()))


@pytest.mark.parametrize("suffix", ["ply", "glb"])
def test_vertex_colours_are_kept(suffix, tmp_path):
    mesh = cart()
    mesh.visual.vertex_colors = [(255, 0, 0)] * 8 + [(0, 0, 255)] * 8
    mesh.export(path := tmp_path / f"cart.{suffix}")
    assert {material.rgb for material in read_mesh(path, CategoryConfig()).materials} == {(1, 0, 0), (0, 0, 1)}


@pytest.mark.parametrize(
    "saved",
    [
        TETRAHEDRON.replace("\n", "\r\n").encode(),
        TETRAHEDRON.encode("utf-8-sig"),
        f"# Größe geändert\nmtllib gone.mtl\nusemtl Holz\n{TETRAHEDRON}".encode("cp1252"),
        f"{TETRAHEDRON}v 900 900 900\n".encode(),
        TETRAHEDRON.rstrip().encode(),
        f"{TETRAHEDRON}f 1 2\nf 2 3".encode(),
        f"{TETRAHEDRON}# the end".encode(),
        TETRAHEDRON.replace("f 1 2 4", "  f\t1 2 \\\n 4  # a side").replace("v 1 ", "v\t1\t").encode(),
    ],
)
def test_an_obj_as_people_save_it_gives_the_clean_files_solid(saved, tmp_path):
    (tmp_path / "a.obj").write_bytes(saved)
    solid = read_mesh(tmp_path / "a.obj", CategoryConfig())
    assert corners_of(solid).tolist() == [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]]
    assert len(solid.faces) == 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        *((f"a.{suffix}", b"", "empty|damaged") for suffix in ("obj", "stl", "ply", "glb")),
        *((f"a.{suffix}", cart().export(file_type=suffix)[:-90], "cut short|damaged") for suffix in ("stl", "glb")),
        ("a.ply", cart().export(file_type="ply") + bytes(4), "export it as triangles"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 1\n", "no triangles"),
        ("a.obj", b"v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n", "none of its triangles has an area"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "is flat"),
        ("a.obj", TETRAHEDRON.replace("v 1", "v nan").encode(), "not a finite number"),
        ("a.obj", f"{TETRAHEDRON}f 1 2 9\n".encode(), "damaged"),
        ("a.stl", cart().apply_scale(1000).export(file_type="stl"), "wrongly scaled.*--units mm makes it 1.51 m"),
        ("a.stl", cart().apply_scale(0.001).export(file_type="stl"), "wrongly scaled"),
        ("a.stl", cart().apply_scale(10).export(file_type="stl"), "wrongly scaled.*the same units"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mesh_that_cannot_be_used_is_named_with_the_cause(name, content, cause, tmp_path):
    folder = write_carts(tmp_path / "carts", 2)
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} .*({cause})"):
        read_meshes(folder, CategoryConfig())


def as_text(suffix):
    """Two balls, one after the other where the format has parts."""
    balls = [trimesh.creation.icosphere(1).apply_translation((x, 0, 0)) for x in (0, 3)]
    if suffix == "ply":
        return trimesh.util.concatenate(balls).export(file_type="ply", encoding="ascii")
    if suffix == "obj":
        return trimesh.Scene(balls).export(file_type="obj").encode()
    return "\n".join(ball.export(file_type="stl_ascii") for ball in balls).encode()


@pytest.mark.parametrize("suffix", ["ply", "obj", "stl"])
def test_a_text_file_is_read_whole_or_refused_as_cut_short(suffix, tmp_path):
    path, whole = tmp_path / f"a.{suffix}", as_text(suffix).rstrip()
    for saved in (whole, whole.replace(b"\n", b"\r\n") + b"\r\n\r\n"):
        path.write_bytes(saved)
        assert len(read_mesh(path, CategoryConfig()).faces) == 160
    most = whole[: int(0.7 * len(whole))]
    in_last_line = whole[: whole.rindex(b" " if suffix != "stl" else b"solid")]
    for cut in (most, most[: most.rindex(b"\n") + 1], in_last_line):
        path.write_bytes(cut)
        with pytest.raises(InputError, match=f"a.{suffix} is cut short"):
            read_mesh(path, CategoryConfig())


def test_a_ply_may_have_blank_lines_and_a_comment_in_another_encoding(tmp_path):
    saved = as_text("ply").replace(b"element vertex", "comment Größe\nelement vertex".encode("cp1252"))
    (tmp_path / "a.ply").write_bytes(saved.replace(b"\n3 ", b"\n\n3 "))
    assert len(read_mesh(tmp_path / "a.ply", CategoryConfig()).faces) == 160


def test_an_obj_that_is_cut_within_an_index_is_refused(tmp_path):
    whole = as_text("obj").rstrip()
    first_face = whole.index(b"\n", whole.index(b"\nf ", whole.rindex(b"\nv ")) + 1)
    (tmp_path / "a.obj").write_bytes(whole[:first_face].rpartition(b"\n")[0] + b"\nf 84 83 8")
    with pytest.raises(InputError, match=r"cut short.*no newline"):
        read_mesh(tmp_path / "a.obj", CategoryConfig())


def test_a_binary_stl_whose_header_says_solid_is_read(tmp_path):
    (tmp_path / "a.stl").write_bytes(b"solid cart\n".ljust(80) + cart().export(file_type="stl")[80:])
    assert len(read_mesh(tmp_path / "a.stl", CategoryConfig()).faces) == 24


def test_relative_indices_count_back_from_their_own_part(tmp_path):
    faces = "f -4 -3 -2\nf -4 -3 -1\nf -4 -2 -1\nf -3 -2 -1\n"
    (tmp_path / "a.obj").write_text("".join(f"v {x} 0 0\nv {x + 1} 0 0\nv {x} 1 0\nv {x} 0 1\n{faces}" for x in (0, 2)))
    assert corners_of(read_mesh(tmp_path / "a.obj", CategoryConfig()))[:, 0].tolist() == [0, 0, 0, 1, 2, 2, 2, 3]


def test_a_name_stands_for_a_detectors_label_with_spaces(tmp_path):
    user = UserCategory.from_folder("potted_plant", write_carts(tmp_path / "plants", 1), CategoryConfig())
    assert label_categories([user.category], {})["potted plant"] == "potted_plant"


@pytest.mark.parametrize(("limit", "value"), [("MOST_FACES", 20), ("MOST_MEGABYTES", 0.001)])
def test_a_huge_mesh_is_refused(limit, value, tmp_path, monkeypatch):
    monkeypatch.setattr(user_meshes, limit, value)
    with pytest.raises(InputError, match=r"cart0\.stl is too large"):
        read_meshes(write_carts(tmp_path / "carts", 1), CategoryConfig())


def test_a_folder_with_only_hidden_meshes_is_refused(tmp_path):
    (tmp_path / "._cart.obj").write_bytes(b"\0\5\26\7")
    with pytest.raises(InputError, match="holds 0 meshes"):
        read_meshes(tmp_path, CategoryConfig())


def test_up_and_front_must_differ(tmp_path):
    with pytest.raises(InputError, match="two different axes"):
        read_meshes(write_carts(tmp_path / "carts", 1), CategoryConfig(front="-z"))


def test_a_mesh_that_is_not_manifold_is_read_with_a_notice(tmp_path, caplog):
    cart().export(tmp_path / "sound.stl")
    boxes([(0, 0, 0), (1, 1, 1)], [(1, 1, 0), (2, 2, 1)]).export(tmp_path / "hinged.stl")
    assert [len(solid.faces) for solid in read_meshes(tmp_path, CategoryConfig()).values()] == [24, 24]
    assert "hinged.stl is not manifold" in caplog.text
    assert "sound.stl" not in caplog.text


@pytest.mark.parametrize(
    ("mesh", "symmetry"),
    [
        (cart(), Symmetry.NONE),
        (boxes([(0, 0, 0), (1, 1, 1)], [(0.9, 0.3, 0.6), (1.08, 0.7, 0.7)]), Symmetry.NONE),
        (boxes([(0, 0, 0), (1.2, 0.8, 0.14)]), Symmetry.HALF_TURN),
        (boxes([(0, 0, 0), (1, 1, 0.5)]), Symmetry.QUARTER_TURN),
        (trimesh.creation.cylinder(0.3, 0.9), Symmetry.ROUND),
    ],
)
def test_symmetry_is_found(mesh, symmetry):
    assert Outline(as_solid([mesh])).symmetry() is symmetry


def test_a_mesh_that_stands_sideways_gets_a_notice(tmp_path, caplog):
    folder = write_carts(tmp_path / "carts", 1)
    UserCategory.from_folder("cart", folder, CategoryConfig())
    assert not caplog.text
    UserCategory.from_folder("cart", folder, CategoryConfig(front="y"))
    assert "cart0.stl seems to stand sideways" in caplog.text


def test_found_keypoints_mean_the_same_on_each_mesh():
    sizes = [(1.0, 0.6, 0.9), (1.6, 0.4, 0.6)]
    skeleton = corner_skeleton([Outline(as_solid([cart(*size)])) for size in sizes])
    for (length, width, height), keypoints in zip(sizes, skeleton.keypoints, strict=True):
        named = dict(zip(skeleton.names, keypoints, strict=True))
        np.testing.assert_allclose(named["front_top_left"], (length, 0, 0.25), atol=0.02)
        np.testing.assert_allclose(named["back_top_right"], (-0.05, width, height), atol=0.02)
    assert len(skeleton.edges) == 12


def test_a_thin_panel_has_four_keypoints():
    skeleton = corner_skeleton([Outline(as_solid([boxes([(0, 0, 0), (0.02, 1, 2)])]))])
    assert set(skeleton.names) == {"top_left", "top_right", "bottom_left", "bottom_right"}
    assert len(skeleton.edges) == 4


def test_the_size_and_wireframe_come_from_the_training_meshes_alone(tmp_path):
    user = UserCategory.from_folder("cart", write_carts(tmp_path / "carts"), CategoryConfig(held_out=0.75))
    (shape,) = user.training
    extents = np.ptp(shape.solid.vertices, axis=0)
    assert len(user.held_out) == 3
    np.testing.assert_allclose(user.category.size_m, extents, rtol=1e-5)
    np.testing.assert_allclose(user.wireframe().deformed(np.zeros(3))[1], extents / np.linalg.norm(extents), atol=0.02)


def test_the_sheet_shows_a_wrong_axis(tmp_path):
    folder = write_carts(tmp_path / "carts", 1)
    right, wrong = (UserCategory.from_folder("cart", folder, CategoryConfig(up=up)).sheet() for up in ("z", "-z"))
    assert (right != wrong).any(axis=2).mean() > 0.02


def with_keypoints(tmp_path, saved):
    (tmp_path / "keypoints.yaml").write_bytes(saved)
    config = CategoryConfig(keypoints=tmp_path / "keypoints.yaml")
    return UserCategory.from_folder("cart", write_carts(tmp_path / "carts", 2), config)


@pytest.mark.parametrize("saved", [KEYPOINTS.encode(), KEYPOINTS.replace("\n", "\r\n").encode("utf-8-sig")], ids=len)
def test_own_keypoints_are_carried_to_the_other_meshes(saved, tmp_path):
    user = with_keypoints(tmp_path, saved)
    assert user.category.keypoints == ("nose", "top", "on")
    assert user.category.edges == ((0, 1), (1, 2), (2, 0))
    expected = [(1.1, 0, 0.25), (-0.05, 0, 0.9), (-0.05, 0.65, 0.9)]
    np.testing.assert_allclose(user.training[1].keypoints, expected, atol=0.03)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("version: 1", "version: 2", "its version is 2"),
        ("edges:", "edge:", "did you mean 'edges'"),
        ("cart0.stl", "cart0.obj", "did you mean 'cart0.stl'"),
        ("[on, nose]", "[on, noze]", "did you mean 'nose'"),
        ("[[nose, top, on], [on, nose]]", "[nose, top]", "list of chains"),
        ("25e-2", "0,25", "three numbers for nose"),
        ("25e-2", "250", "nose lies outside cart0.stl"),
        ("25e-2", "nan", "nose lies outside cart0.stl"),
        ("}", "", "line"),
    ],
)
def test_a_faulty_keypoint_file_is_named_with_the_cause(right, wrong, cause, tmp_path):
    with pytest.raises(InputError, match=rf"(?s)keypoints\.yaml.*{cause}"):
        with_keypoints(tmp_path, KEYPOINTS.replace(right, wrong).encode())
