"""Writes tiny data sets in the published layouts.

Each picture is drawn by its publisher's own formula, written out here, so that it checks the reader's geometry.
"""

import gzip
import json

import cv2
import numpy as np
import trimesh
from PIL import Image
from scipy.io import savemat
from scipy.spatial.transform import Rotation

# A seat with a back and one arm, on its left, so that no turn or mirror leaves it the same. x front, y left, z up.
PARTS = (
    [(-0.3, -0.2, -0.35), (0.3, 0.2, -0.1)],
    [(-0.3, -0.2, -0.1), (-0.2, 0.2, 0.4)],
    [(-0.2, 0.1, -0.1), (0.2, 0.2, 0.1)],
)
CHAIR = trimesh.util.concatenate([trimesh.creation.box(bounds=bounds) for bounds in PARTS])
ANCHORS = {
    "back_upper_left": (-0.3, -0.2, 0.4),
    "seat_lower_right": (0.3, 0.2, -0.1),
    "leg_upper_left": (-0.3, -0.2, -0.35),
}
RED = (200, 30, 30)
CHAIRS = "03001627"


def canonical(points):
    return (np.asarray(points) - CHAIR.bounds.mean(axis=0)) / np.linalg.norm(CHAIR.extents)


def outline(pixels, width, height):
    """The chair's mask, from its vertices' pixels, whose centres are at whole numbers."""
    fine = np.zeros((4 * height, 4 * width), np.uint8)
    for triangle in ((pixels[CHAIR.faces] + 0.5) * 4 - 0.5).round().astype(np.int32):
        cv2.fillConvexPoly(fine, triangle, 255)
    return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)


def painted(mask):
    return np.where(mask[..., None] > 127, RED, 230).astype(np.uint8)


def made(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def save_image(path, pixels):
    Image.fromarray(pixels).save(made(path), quality=95)


def save_mesh(path, vertices):
    text = trimesh.Trimesh(vertices, CHAIR.faces, process=False).export(file_type="obj")
    made(path).write_text(f"mtllib absent.mtl\nusemtl wood\n{text}\nl 1 2\n")


def structs(rows):
    """A MATLAB struct array."""
    return np.array([tuple(row.values()) for row in rows], [(name, object) for name in rows[0]])


def pascal_axes(points):
    front, left, up = np.transpose(points)
    return np.stack([left, -front, up], axis=-1)


def pascal_pixels(points, view):
    """PASCAL3D+'s project_3d.m. Pixels count from 1."""
    a, e, theta = np.radians([view["azimuth"], view["elevation"], view["theta"]])
    eye = view["distance"] * np.array([np.cos(e) * np.sin(a), -np.cos(e) * np.cos(a), np.sin(e)])
    x, y, z = Rotation.from_euler("zx", [-a, e - np.pi / 2]).apply(points - eye).T
    x, y = view["viewport"] * view["focal"] * np.array([x, y]) / -z
    x, y = np.cos(theta) * x - np.sin(theta) * y, np.sin(theta) * x + np.cos(theta) * y
    return np.stack([view["px"] + x, view["py"] - y], axis=-1)


def pascal_object(name="chair", azimuth=50, **fields):
    view = {"azimuth": azimuth, "elevation": 20, "theta": 12, "distance": 20.0}
    view |= {"focal": 1, "viewport": 3000, "px": 170.0, "py": 110.0}
    pixels = pascal_pixels(pascal_axes(CHAIR.vertices), view)
    clicked = pascal_pixels(pascal_axes(list(ANCHORS.values())), view)
    anchors = {anchor: {"location": xy, "status": 1} for anchor, xy in zip(ANCHORS, clicked, strict=True)}
    anchors["leg_upper_left"] = {"location": [], "status": 2}
    box = np.concatenate([pixels.min(axis=0), pixels.max(axis=0)])
    record = {"class": name, "bbox": box, "anchors": anchors, "viewpoint": view, "cad_index": 2}
    return record | {"truncated": 0, "occluded": 0, "difficult": 0} | fields


def write_pascal_photo(folder, subset, image, objects, rgb=None):
    if rgb is None:
        rgb = painted(outline(pascal_pixels(pascal_axes(CHAIR.vertices), objects[0]["viewpoint"]) - 1, 300, 200))
    save_image(folder / "Images" / subset / image, rgb)
    record = {"filename": image, "objects": structs(objects)}
    savemat(made(folder / "Annotations" / subset / image).with_suffix(".mat"), {"record": record})


def write_pascal3d(folder, name="chair"):
    cad = {"vertices": pascal_axes(CHAIR.vertices), "faces": (CHAIR.faces + 1).astype(np.uint16)}
    cad |= {"pnames": np.array([*ANCHORS, "seat_upper_left"], object), "seat_upper_left": []}
    cad |= {anchor: pascal_axes(point) for anchor, point in ANCHORS.items()}
    savemat(
        made(folder / "CAD" / f"{name}.mat"), {name: structs([cad | {"vertices": cad["vertices"] * (1, 1, 3)}, cad])}
    )

    coarse = {"azimuth_coarse": 45, "elevation_coarse": 0, "azimuth": 0, "elevation": 0, "distance": 0}
    unusable = [
        pascal_object("person", anchors=[], viewpoint=[], cad_index=[]),
        pascal_object(name, difficult=1),
        pascal_object(name, viewpoint=coarse),
    ]
    write_pascal_photo(folder, f"{name}_pascal", "2008_000001.jpg", [pascal_object(name, 310, occluded=1), *unusable])
    write_pascal_photo(folder, f"{name}_pascal", "2008_000002.jpg", [pascal_object(name)])
    sets = folder / "PASCAL/VOCdevkit/VOC2012/ImageSets/Main"
    made(sets / f"{name}_val.txt").write_text("2008_000001  1\r\n2008_000003 -1\r\n2008_000004  0\r\n")
    (sets / f"{name}_train.txt").write_text("2008_000002  1\n")
    for part, stem, azimuth in (("train", "n03001627_1", 140), ("val", "n03001627_2", 200)):
        write_pascal_photo(folder, f"{name}_imagenet", f"{stem}.JPEG", [pascal_object(name, azimuth)])
        made(folder / "Image_sets" / f"{name}_imagenet_{part}.txt").write_text(f"{stem}\n")
    return folder


def shapenet_axes(points):
    front, left, up = np.transpose(points)
    return np.stack([front, up, -left], axis=-1)


def pixel2mesh_camera(azimuth, elevation, distance):
    """Pixel2Mesh's camera_info: the camera's axes as rows, and its place."""
    a, e = np.radians([azimuth, elevation])
    back = np.array([np.cos(e) * np.cos(a), np.sin(e), np.cos(e) * np.sin(a)])
    right = np.cross([0, 1, 0], back) / np.cos(e)
    return np.array([right, np.cross(back, right), back]), distance * back


def write_shapenet(folder, shapes="model.obj", models=5, views=6):
    cameras = [(25 + 61 * view, 25 + view, 0.95 + 0.01 * view) for view in range(views)]
    points, faces = trimesh.sample.sample_surface(CHAIR, 3000, seed=0)
    points, normals = shapenet_axes(points), shapenet_axes(CHAIR.face_normals[faces])
    for model in range(models):
        renders = folder / "ShapeNetRendering" / CHAIRS / f"{model:032x}" / "rendering"
        made(renders / "rendering_metadata.txt").write_text("".join(f"{a} {e} 0 {d} 25\n" for a, e, d in cameras))
        for view, camera in enumerate(cameras):
            axes, eye = pixel2mesh_camera(*camera)
            x, y, z = axes @ (0.57 * shapenet_axes(CHAIR.vertices) - eye).T
            mask = outline(np.stack([x, -y], axis=1) / -z[:, None] * 149.84 + 68, 137, 137)
            save_image(renders / f"{view:02d}.png", np.dstack([np.full((137, 137, 3), RED, np.uint8), mask]))
        axes, eye = pixel2mesh_camera(*cameras[0])
        if shapes == "model.obj":
            save_mesh(folder / "ShapeNetCore.v1" / CHAIRS / renders.parent.name / shapes, shapenet_axes(CHAIR.vertices))
        elif shapes == "00.xyz":
            np.savetxt(renders / shapes, np.hstack([(0.57 * points - eye) @ axes.T, normals @ axes.T]))
        elif shapes == "00.dat":
            (renders / shapes).write_bytes(b"\x80\x02N.")
        else:
            np.savetxt(renders.parent / shapes, points if shapes == "model.xyz" else np.hstack([points, normals]))
    return folder


def write_pix3d(folder, split=False):
    front, left, up = CHAIR.vertices.T
    vertices, rows = np.stack([-left, up, -front], axis=1), []
    for index, category in enumerate(["chair", "chair", "chair", "bed"]):
        rotation = Rotation.from_euler("yxz", [40 - 70 * index, -20, 5], degrees=True).as_matrix()
        shift = [0.2, -0.1, 2.0]
        x, y, z = (vertices @ rotation.T + shift).T
        mask = outline(np.array([160, 120]) - 35 * 320 / 32 * np.stack([x / z, y / z], axis=1) - 0.5, 320, 240)
        box = cv2.boundingRect(mask)
        row = {
            "img": f"img/{category}/{index:04d}.jpg",
            "mask": f"mask/{category}/{index:04d}.png",
            "model": f"model/{category}/IKEA_{index // 2}/model.obj",
            "category": category,
            "img_size": [320, 240],
            "rot_mat": rotation.tolist(),
            "trans_mat": shift,
            "focal_length": 35.0,
            "bbox": [box[0], box[1], box[0] + box[2], box[1] + box[3]],
            "truncated": False,
            "occluded": False,
            "slightly_occluded": index == 1,
        }
        save_image(folder / row["img"], painted(mask))
        save_image(folder / row["mask"], mask)
        save_mesh(folder / row["model"], vertices)
        rows.append(row)
    (folder / "pix3d.json").write_text(json.dumps(rows))
    if split:
        for half, chosen in (("train", rows[:2]), ("test", rows[2:])):
            images = [{"file_name": row["img"]} for row in chosen]
            (folder / f"pix3d_s2_{half}.json").write_text(json.dumps({"images": images}))
    return folder


CO3D_TURN, CO3D_SCALE, CO3D_SHIFT = Rotation.from_euler("xyz", [130, 40, -70], degrees=True), 6.0, (1.0, -2.0, 0.5)


def co3d_world(points):
    return CO3D_SCALE * CO3D_TURN.apply(np.array(points)) + CO3D_SHIFT


def write_co3d(folder, intrinsics_format="ndc_isotropic"):
    width, height, frames = 180, 320, []
    unit = width / 2 if intrinsics_format == "ndc_isotropic" else np.array([width, height]) / 2
    focal, principal = np.array([300.0, 310.0]) / unit, np.array([9.0, -14.0]) / unit
    for number in range(6):
        rotation = (CO3D_TURN * Rotation.from_euler("xz", [110, 55 * number], degrees=True)).as_matrix()
        shift = np.array([0.3, 0.5, 16]) - CO3D_SHIFT @ rotation
        seen = co3d_world(CHAIR.vertices) @ rotation + shift
        ndc = focal * seen[:, :2] / seen[:, 2:] + principal
        mask = outline(np.array([width, height]) / 2 - ndc * unit - 0.5, width, height)
        image, mask_path = (
            f"chair/1_2_3/images/frame{number + 1:06d}.jpg",
            f"chair/1_2_3/masks/frame{number + 1:06d}.png",
        )
        save_image(folder / image, painted(mask) * np.uint8(number > 0))
        save_image(folder / mask_path, mask)
        view = {"R": rotation.tolist(), "T": shift.tolist(), "intrinsics_format": intrinsics_format}
        frames.append(
            {
                "sequence_name": "1_2_3",
                "frame_number": number,
                "image": {"path": image, "size": [height, width]},
                "mask": {"path": mask_path, "mass": float(mask.sum() / 255)},
                "viewpoint": view | {"focal_length": focal.tolist(), "principal_point": principal.tolist()},
            }
        )
    strays = np.random.default_rng(0).uniform(-5, 5, (20, 3))
    points = np.vstack([trimesh.sample.sample_surface(CHAIR, 4000, seed=0)[0], strays])
    trimesh.PointCloud(co3d_world(points), np.full((len(points), 3), 99)).export(folder / "chair/1_2_3/pointcloud.ply")
    cloud = {"path": "chair/1_2_3/pointcloud.ply", "quality_score": -0.5, "n_points": len(points)}
    videos = [
        {"sequence_name": "1_2_3", "point_cloud": cloud, "viewpoint_quality_score": 1.4},
        {"sequence_name": "withheld", "point_cloud": None, "viewpoint_quality_score": 1.4},
        {
            "sequence_name": "absent",
            "point_cloud": cloud | {"path": "chair/absent/a.ply"},
            "viewpoint_quality_score": 1,
        },
        {"sequence_name": "shaky", "point_cloud": cloud, "viewpoint_quality_score": float("nan")},
    ]
    frames += [frames[1] | {"sequence_name": video["sequence_name"]} for video in videos[1:]]
    for name, rows in (("frame", frames), ("sequence", videos)):
        (folder / "chair" / f"{name}_annotations.jgz").write_bytes(gzip.compress(json.dumps(rows).encode()))
    hidden = {"train": [], "val": [], "test": [["1_2_3", 0, frames[0]["image"]["path"]]]}
    made(folder / "chair/set_lists/set_lists_manyview_test_0.json").write_text(json.dumps(hidden))
    return folder


WRITERS = {"pascal3d": write_pascal3d, "shapenet": write_shapenet, "pix3d": write_pix3d, "co3d": write_co3d}
