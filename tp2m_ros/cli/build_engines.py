"""`tp2m build-engines`: everything that a first start would wait for."""

import argparse
import re

from tp2m_ros.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-detector", dest="with_detector", action="store_false", help="You bring the boxes.")
    parser.add_argument("--no-meshes", dest="meshes", action="store_false", help="Poses and wireframes only.")
    parser.add_argument(
        "--image-size",
        type=_size,
        action="append",
        metavar="WxH",
        help="Build the detector only for this shape of image. Default: every shape.",
    )
    options.add_engine_settings(parser)


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.networks.detector_model import CANVASES
    from tp2m_ros.paths import cache_folder

    pipeline = options.pipeline_from(args)
    pipeline.warm_up(detector=False, meshes=args.meshes)
    if args.with_detector:
        for width, height in args.image_size or CANVASES:
            pipeline.detector.prepare(width, height)
    print(f"Ready on the {pipeline.backend} backend. The cache is {cache_folder()}.")
    return 0


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([1-9]\d{0,4})[xX]([1-9]\d{0,4})", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{text!r} is not a width and a height, such as 1280x720")
