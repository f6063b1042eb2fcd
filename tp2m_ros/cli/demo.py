"""`tp2m demo`: `tp2m infer` on a calibrated photo of a motorbike."""

import argparse

from tp2m_ros.cli import options
from tp2m_ros.cli.infer import GROUND_SETTINGS
from tp2m_ros.config import PipelineConfig
from tp2m_ros.paths import DEMO_CALIBRATION, DEMO_PHOTO


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_outputs(parser)
    options.add_show(parser)
    options.add_settings(parser, PipelineConfig, "pipeline", without=GROUND_SETTINGS)


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.cli.photo_run import run_photos
    from tp2m_ros.io.photos import Photos
    from tp2m_ros.io.shot import by_size

    return run_photos(Photos([DEMO_PHOTO], by_size(DEMO_CALIBRATION, rectified=False)), None, args)
