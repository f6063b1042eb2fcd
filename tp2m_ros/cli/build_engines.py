"""`tp2m build-engines`: everything that a first start would wait for."""

import argparse

from tp2m_ros.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-detector", dest="with_detector", action="store_false", help="You bring the boxes.")
    parser.add_argument("--no-meshes", dest="meshes", action="store_false", help="Poses and wireframes only.")
    options.add_engine_settings(parser)


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.paths import cache_folder

    pipeline = options.pipeline_from(args)
    pipeline.warm_up(detector=args.with_detector, meshes=args.meshes)
    print(f"Ready on the {pipeline.backend} backend. The cache is {cache_folder()}.")
    return 0
