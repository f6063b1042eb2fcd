"""`tp2m train`: renders in, a model folder out."""

import argparse
from pathlib import Path

from tp2m_ros.cli import options
from tp2m_ros.training.config import TrainingConfig


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="A new folder, or an unfinished run's to resume it."
    )
    options.add_settings(parser, TrainingConfig, "training")


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.synthetic.assets import gather_assets
    from tp2m_ros.training.train import check_run, train

    config = options.settings_from(args, TrainingConfig)
    check_run(config, args.out)
    train(config, gather_assets(), args.out)
    print(f"Done. Use it with --model {args.out}")
    return 0
