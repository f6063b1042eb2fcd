"""Photos through the pipeline, to a table on the terminal and files in a folder."""

import argparse
import logging
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np

from tp2m_ros.cli import options
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.rotations import looking_along, to_viewpoint
from tp2m_ros.heap import reuse_image_memory
from tp2m_ros.io.images import write_photo
from tp2m_ros.io.mesh_files import file_stem, write_mesh, write_scene
from tp2m_ros.io.overlay import draw_overlay
from tp2m_ros.io.results import RESULTS_FILE, named, write_results
from tp2m_ros.io.shot import Source
from tp2m_ros.io.viewer import show
from tp2m_ros.perception.objects import Detection, Frame, PerceivedObject

OVERLAY_FILE, SCENE_FILE = "overlay.jpg", "scene.glb"

_COLUMNS = "  {:<14} {:>5}  {:>20}  {:>17}  {:>7}  {}"
_log = logging.getLogger(__name__)


def run_photos(photos: Source, detections: Sequence[Detection] | None, args: argparse.Namespace) -> int:
    """A bad photo among several is reported and passed over. The exit status is then 1."""
    reuse_image_memory()
    # Made on first use, so that a bad photo is refused before any model is loaded.
    pipeline = cache(lambda: options.pipeline_from(args))
    taken = {RESULTS_FILE}
    failures, to_show = 0, []
    with write_results(args.out) as results:
        for shot in photos:
            try:
                frame = shot.load()
            except InputError as error:
                failures += 1
                if len(photos) == 1:
                    raise
                _log.error("%s", error)
                continue
            options.check_boxes(detections, frame.camera)
            objects = named(pipeline()(frame.rgb, frame.camera, detections=detections, meshes=args.meshes))
            if len(objects) < len(detections or ()):
                _log.warning(options.BOX_WITHOUT_POSE)
            folder = args.out / _free_name(file_stem(Path(shot.name).stem), taken)
            mesh_files = _write_files(folder, frame, objects, args.mesh_format)
            for name, each in objects.items():
                results.add(shot, name, each, mesh_files.get(name))
            print(f"{shot.name} -> {folder / OVERLAY_FILE}\n{_table(objects)}", flush=True)
            if args.show and objects:
                to_show.append((shot.name, objects))
        if failures == len(photos):
            raise InputError(f"None of the {failures} photos could be used.")
    print(f"Results: {args.out / RESULTS_FILE}")
    if failures:
        _log.error("%d of %d photos could not be used.", failures, len(photos))
    # Only now, so that a window that cannot open costs no result.
    for title, objects in to_show:
        show(title, objects)
    return 1 if failures else 0


def _write_files(
    folder: Path, frame: Frame, objects: Mapping[str, PerceivedObject], mesh_format: str
) -> dict[str, str]:
    """One photo's overlay, scene and meshes. Returns each mesh's path from the folder above."""
    write_photo(folder / OVERLAY_FILE, draw_overlay(frame.rgb, frame.camera, objects))
    write_scene(folder / SCENE_FILE, frame, objects)
    mesh_files = {}
    for name, each in objects.items():
        if each.mesh is not None:
            mesh_files[name] = f"{folder.name}/{file_stem(name)}.{mesh_format}"
            write_mesh(folder.parent / mesh_files[name], each.mesh)
    return mesh_files


def _free_name(stem: str, taken: set[str]) -> str:
    """`a.jpg` and `a.png` get the folders `a` and `a-2`, also on a disk that ignores case."""
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _table(objects: Mapping[str, PerceivedObject]) -> str:
    if not objects:
        return "  no objects reach --min-score"
    lines = [_COLUMNS.format("object", "score", "position x y z (m)", "size (m)", "azimuth", "scale from")]
    for name, each in objects.items():
        position = each.camera_from_object[:3, 3]
        azimuth = np.degrees(to_viewpoint(looking_along(position).T @ each.camera_from_object[:3, :3])[0])
        cells = (
            f"{each.score:.2f}",
            " ".join(f"{value:6.2f}" for value in position),
            " ".join(f"{value:5.2f}" for value in each.size),
            f"{azimuth:.0f}",
        )
        lines.append(_COLUMNS.format(name, *cells, each.scale_source))
    return "\n".join(lines)
