"""`tp2m train`: renders in, a model folder out. With `--add`, a model learns one more category from a user's meshes."""

import argparse
from pathlib import Path

from tp2m_ros.cli import options
from tp2m_ros.errors import InputError
from tp2m_ros.training.add_config import AddConfig
from tp2m_ros.training.config import TrainingConfig

_TRAINING, _ADDING = ({setting.name for setting in kind.declared()} for kind in (TrainingConfig, AddConfig))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="A new folder, or an unfinished run's to resume it."
    )
    parser.add_argument(
        "--add",
        nargs=2,
        metavar=("NAME", "FOLDER"),
        help="Add a category to the shipped model, or to --start-from's, from a folder of OBJ, STL, PLY or GLB files.",
    )
    parser.add_argument(
        "--sheet-only", action="store_true", default=None, help="With --add: stop once the contact sheet is written."
    )
    options.add_settings(parser, AddConfig, "with --add", without=_TRAINING)
    options.add_settings(parser, TrainingConfig, "without --add (--start-from and --seed serve both)")


def run(args: argparse.Namespace) -> int:
    for name in sorted(_TRAINING - _ADDING if args.add else _ADDING - _TRAINING | {"sheet_only"}):
        if getattr(args, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} has no meaning {'with' if args.add else 'without'} --add.")
    (_add if args.add else _train)(args)
    return 0


def _train(args: argparse.Namespace) -> None:
    from tp2m_ros.synthetic.assets import gather_assets
    from tp2m_ros.training import team
    from tp2m_ros.training.train import check_run, train

    config = options.settings_from(args, TrainingConfig)
    check_run(config, args.out)
    train(config, gather_assets(), args.out)
    if team.leads():
        print(f"Done. Use it with --model {args.out}")


def _add(args: argparse.Namespace) -> None:
    from tp2m_ros.training import team
    from tp2m_ros.training.add import REPORT, add_category

    name, meshes = args.add
    add_category(name, Path(meshes), options.settings_from(args, AddConfig), args.out, bool(args.sheet_only))
    if team.leads() and not args.sheet_only:
        print((args.out / REPORT).read_text("utf-8"))
        print(f"Done. Use it with --model {args.out}, and boxes that are labelled {name}.")
