"""The `tp2m` command. A subcommand is a module with `add_arguments(parser)` and `run(args) -> int`."""

import argparse
import io
import logging
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module

from tp2m_ros.errors import Tp2mError

COMMANDS = {
    "demo": "Run on the photo that comes with the package.",
    "infer": "Find poses, wireframes and meshes in photos.",
    "replay": "Track objects through a bag or a video, without ROS.",
    "build-engines": "Download the models and build the engines, so that the first start is quick.",
    "doctor": "Check the installation, and name each fix.",
    "train": "Train a model, or add a category to one.",
    "evaluate": "Score a model on labelled photos, renders or the papers' data sets.",
    "experiment": "Repeat one of the manual's experiments.",
    "benchmark": "Time each stage.",
}
FAILED, INTERRUPTED = 1, 130
_TRAIN_EXTRA = ("fast_simplification", "matplotlib")


def main(arguments: Sequence[str] | None = None) -> int:
    args = parse(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name need not be in the terminal's encoding.
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tp2m_ros").setLevel(logging.INFO)
    try:
        return int(args.run(args))
    except (Tp2mError, OSError) as error:
        print(f"tp2m {args.command}: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return FAILED
    except ModuleNotFoundError as error:
        if error.name not in _TRAIN_EXTRA:
            raise
        print(
            f'tp2m {args.command}: this needs {error.name}. In the clone, run pip install -e ".[train]"',
            file=sys.stderr,
        )
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tp2m", description="Class, metric pose, wireframe and mesh of the objects that a colour camera sees."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    chosen = parser
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Only the chosen command's module is imported, which keeps `--help` quick.
        if name in arguments[:1]:
            module = import_module(f"{__package__}.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
            chosen = command
    args, unknown = parser.parse_known_args(arguments or ["--help"])
    if unknown:
        options = [word.strip(",") for word in chosen.format_help().split() if word.startswith("--")]
        nearest = get_close_matches(unknown[0].partition("=")[0], options, n=1)
        chosen.error(f"unknown argument {unknown[0]}" + (f": did you mean {nearest[0]}?" if nearest else ""))
    return args


if __name__ == "__main__":
    sys.exit(main())
