"""`tp2m infer`: photos in; results, overlays and meshes out."""

import argparse
from pathlib import Path

from tp2m_ros.cli import options
from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import InputError

# A photo has no pose in the world, so it has no ground plane.
GROUND_SETTINGS = ("use_ground", "ground_z")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", type=Path, nargs="+", metavar="PHOTO", help="Photos, or folders of them.")
    options.add_outputs(parser)
    options.add_show(parser)
    options.add_boxes(parser, "An object's box in pixels, in place of the detector's. Repeat it for more objects.")
    options.add_camera(parser)
    options.add_settings(parser, PipelineConfig, "pipeline", without=GROUND_SETTINGS)


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.cli.photo_run import run_photos
    from tp2m_ros.io.photos import Photos, photo_paths
    from tp2m_ros.io.shot import by_size

    paths = [photo for path in args.photos for photo in photo_paths(path)]
    if args.box and len(paths) > 1:
        raise InputError(f"--box is for one photo, and there are {len(paths)}.")
    camera = options.camera_from(args)
    if camera is None:
        raise InputError(f"A metric pose needs the camera's calibration. {options.HOW_TO_CALIBRATE}{_hint(paths[0])}")
    return run_photos(Photos(paths, by_size(camera, args.rectified)), options.detections_from(args), args)


def _hint(photo: Path) -> str:
    from tp2m_ros.io.images import exif_focal_px

    focal_px = exif_focal_px(photo)
    return f" The EXIF data of {photo.name} suggests --focal-px {focal_px:.0f}." if focal_px else ""
