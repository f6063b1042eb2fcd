"""`tp2m benchmark`: each stage and the whole, through each interface, beside a plain implementation."""

import argparse
import logging
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tp2m_ros.cli import options
from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import Tp2mError

if TYPE_CHECKING:
    from tp2m_ros.evaluation.timing.figures import Figure

OPTIONAL_PARTS = ("sweep", "command-line", "ros", "baseline")
_SWEEP_SHARE, _IN_TURNS_SHARE = 0.2, 6

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds",
        type=partial(options.number_within, 0, 600),
        default=5.0,
        metavar="N",
        help="Time for each figure at 720p with four objects; the sweep's get a fifth. Default: 5.",
    )
    parser.add_argument("--skip", choices=OPTIONAL_PARTS, nargs="+", default=(), help="Parts to leave out.")
    parser.add_argument("--out", type=Path, metavar="DIR", help="Write the figures, tables and plot there.")
    options.add_engine_settings(parser)


def run(args: argparse.Namespace) -> int:
    """A case that fails is reported and passed over. The exit status is then 1."""
    from tp2m_ros.engines.backends import choose_backend
    from tp2m_ros.evaluation.timing.files import describe_machine, write_benchmark
    from tp2m_ros.evaluation.timing.report import timing_report

    options.make_out_folder(args)
    config = options.settings_from(args, PipelineConfig).changed({"min_score": 0})
    figures: list[Figure] = []
    status = 0
    for subject, measure in _measurements(config, args):
        try:
            figures.extend(measure())
        except (Tp2mError, OSError) as error:
            _log.error("%s was not timed: %s", subject, error)
            status = 1
    if not figures:
        return status
    machine = describe_machine(choose_backend(config.backend))
    described = ", ".join(f"{name} {value}" for name, value in machine.items())
    report = f"Run with {described}.\n\n{timing_report(figures, on_gpu='gpu' in machine)}"
    print(report)
    if args.out:
        write_benchmark(args.out, machine, figures, report)
    return status


def _measurements(
    config: PipelineConfig, args: argparse.Namespace
) -> Iterator[tuple[str, Callable[[], Iterator["Figure"]]]]:
    from tp2m_ros.evaluation.timing.command import build_engines, time_command_line
    from tp2m_ros.evaluation.timing.figures import BASELINE, COMMAND_LINE, IN_TURNS, PYTHON, ROS, MemoryGauge
    from tp2m_ros.evaluation.timing.python import time_baseline, time_in_turns, time_python
    from tp2m_ros.evaluation.timing.ros import has_ros, time_ros
    from tp2m_ros.evaluation.timing.scene import HEADLINE, SWEEP
    from tp2m_ros.perception.pipeline import Pipeline

    sweep = [] if "sweep" in args.skip else [case for case in SWEEP if case != HEADLINE]
    seconds = {HEADLINE: args.seconds} | dict.fromkeys(sweep, _SWEEP_SHARE * args.seconds)
    build_engines(config, list(seconds))
    gauge = MemoryGauge()
    pipeline = Pipeline(**asdict(config))
    interfaces = {PYTHON: partial(time_python, pipeline, gauge)}
    if "command-line" not in args.skip:
        interfaces[COMMAND_LINE] = partial(time_command_line, config)
    if "ros" not in args.skip and has_ros():
        interfaces[ROS] = partial(time_ros, config)
    elif "ros" not in args.skip:
        _log.warning("ROS topics are not timed: there is no rclpy. Source ROS 2 to include them.")
    for interface, measure in interfaces.items():
        for case, duration in seconds.items():
            yield f"{interface} at {case.resolution} with {case.objects} objects", partial(measure, case, duration)
    if sweep:
        yield IN_TURNS, partial(time_in_turns, pipeline, _IN_TURNS_SHARE * args.seconds)
    # Last, so that its memory is in no other figure.
    if "baseline" not in args.skip:
        yield BASELINE, partial(time_baseline, config, args.seconds)
