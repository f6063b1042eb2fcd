"""`tp2m replay`: every frame of a recording through the tracker, with the same result each time."""

import argparse
from functools import partial
from pathlib import Path

from tp2m_ros.cli import options
from tp2m_ros.config import InputConfig, PipelineConfig, TrackerConfig
from tp2m_ros.errors import InputError

DIFFERS = 3
DIFFERENCES_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, metavar="BAG", help="A bag, a video, or a folder of frames.")
    options.add_outputs(parser)
    parser.add_argument("--no-video", dest="video", action="store_false", help="Draw no overlay.mp4.")
    options.add_boxes(parser, "An object's box in the first frame, followed from there without the detector.")
    rate = partial(options.number_within, 0.001, 1000)
    parser.add_argument("--rate-hz", type=rate, default=10.0, metavar="N", help="Of a folder's frames. Default: 10.")

    topics = parser.add_argument_group("topics of a bag")
    for name, description in {
        "image": "Needed if the bag holds several cameras.",
        "camera-info": "Default: the camera_info beside the image topic.",
        "depth": "Depth that is registered to the image, for true scale.",
        "detections": "Your Detection2DArray, in place of the detector.",
    }.items():
        topics.add_argument(f"--{name}-topic", default="", metavar="TOPIC", help=description)

    check = parser.add_argument_group("comparison")
    check.add_argument("--expect", type=Path, metavar="PATH", help="Earlier results. Exit with 3 if these differ.")
    for name, greatest in {"angle-deg": 180, "position-percent": 100, "size-percent": 100}.items():
        within = partial(options.number_within, 0, greatest)
        check.add_argument(f"--max-{name}", type=within, default=3.0, metavar="N", help="Default: 3.")

    options.add_camera(parser)
    for_nodes_only = ("calibration_file", "rectified", "use_detections", "input_wait_s", "detections_wait_s")
    options.add_settings(parser, InputConfig, "inputs", without=for_nodes_only)
    options.add_settings(parser, TrackerConfig, "tracking")
    options.add_settings(parser, PipelineConfig, "pipeline")


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.cli.replay_run import run_replay
    from tp2m_ros.io.bag_reader import BagTopics
    from tp2m_ros.io.recorder import VIDEO_FILE
    from tp2m_ros.io.results import RESULTS_FILE, read_results, results_file
    from tp2m_ros.io.shot import NoCalibrationError
    from tp2m_ros.io.sources import open_source

    if args.expect and results_file(args.expect).resolve() == (args.out / RESULTS_FILE).resolve():
        raise InputError("This run would replace the results that --expect names. Give another --out.")
    if args.video and args.recording.resolve() == (args.out / VIDEO_FILE).resolve():
        raise InputError("This run would replace the video that it reads. Give another --out.")
    if args.box and args.detections_topic:
        raise InputError("Give --box or --detections-topic, not both.")
    expected = read_results(args.expect) if args.expect else None
    inputs = options.settings_from(args, InputConfig)
    if args.use_ground and not inputs.fixed_frame:
        raise InputError("--use-ground needs --fixed-frame, to know where the ground is.")
    topics = BagTopics(
        args.image_topic,
        args.camera_info_topic,
        args.depth_topic,
        args.detections_topic,
        inputs.rectified,
        inputs.depth_tolerance_s,
    )
    try:
        source = open_source(args.recording, options.camera_from(args), topics, args.rate_hz)
    except NoCalibrationError as error:
        raise InputError(f"{error} {options.HOW_TO_CALIBRATE}") from error
    run_replay(source, inputs, args)
    return 0 if expected is None else _compare(expected, read_results(args.out), args)


def _compare(expected: list[dict], found: list[dict], args: argparse.Namespace) -> int:
    from tp2m_ros.io.comparison import Tolerances, differences

    tolerances = Tolerances(args.max_angle_deg, args.max_position_percent / 100, args.max_size_percent / 100)
    sentences = differences(expected, found, tolerances)
    if not sentences:
        print(f"All {len(found)} poses agree with {args.expect}.")
        return 0
    print(f"Differences from {args.expect}: {len(sentences)}", *sentences[:DIFFERENCES_SHOWN], sep="\n  ")
    return DIFFERS
