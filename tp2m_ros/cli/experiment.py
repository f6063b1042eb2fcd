"""`tp2m experiment`: one of the papers' experiments, or one of the other measurements that the manual quotes."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from tp2m_ros.cli import options
from tp2m_ros.cli.infer import GROUND_SETTINGS
from tp2m_ros.config import PipelineConfig


@dataclass(frozen=True)
class _Input:
    """One argument of an experiment's function, after the pipeline."""

    declare: Callable[[argparse.ArgumentParser], object]
    read: Callable[[argparse.Namespace], Any]


def _read_photos(args: argparse.Namespace) -> Any:
    from tqdm import tqdm

    from tp2m_ros.evaluation.labels import read_labelled_photos

    return tqdm(read_labelled_photos(args.folder), "Photos", mininterval=2)


def _gather_assets(args: argparse.Namespace) -> Any:
    from tp2m_ros.synthetic.assets import gather_assets

    return gather_assets()


def _path(name: str, description: str, read: Callable[[argparse.Namespace], Any] | None = None) -> _Input:
    return _Input(
        lambda parser: parser.add_argument(name, type=Path, metavar=name.upper(), help=description),
        read or (lambda args: getattr(args, name)),
    )


def _count(name: str, default: int, description: str, least: int = 8) -> _Input:
    number, described = partial(options.number_within, least, 1e8), f"{description} Default: {default}."
    return _Input(
        lambda parser: parser.add_argument(f"--{name}", type=number, default=default, metavar="N", help=described),
        lambda args: int(getattr(args, name)),
    )


_PHOTOS = _path("folder", "Photos, labelled in objects.jsonl.", _read_photos)
_ASSETS = _Input(lambda parser: None, _gather_assets)
# By name: a summary, the function, which is imported only when it runs, and its inputs.
EXPERIMENTS: dict[str, tuple[str, str, tuple[_Input, ...]]] = {
    "per-class": ("Viewpoint error beside the paper's.", "evaluation.experiments.viewpoints.per_class", (_PHOTOS,)),
    "false-keypoints": (
        "Viewpoint error as false keypoints are added.",
        "evaluation.experiments.viewpoints.false_keypoints",
        (_PHOTOS,),
    ),
    "occlusion": ("Viewpoint error as objects are hidden.", "evaluation.experiments.viewpoints.occlusion", (_PHOTOS,)),
    "classes": ("Matching time by the number of classes.", "evaluation.experiments.viewpoints.classes", (_PHOTOS,)),
    "rejection": ("Boxes on things of no known class.", "evaluation.experiments.rejection.rejection", (_PHOTOS,)),
    "outlines": ("Meshes' outlines against SAM 2.1's masks.", "evaluation.experiments.outlines.outlines", (_PHOTOS,)),
    "lss": ("Linear Scale Search on and off.", "evaluation.experiments.scale_search.scale_search", (_ASSETS,)),
    "ablations": (
        "Train and score every mesh preset at one budget.",
        "training.ablations.ablations",
        (_ASSETS, _count("samples", 1200, "Training samples for each preset.")),
    ),
    "sequence": (
        "Tracking through a rendered room.",
        "evaluation.tracking.sequence_report",
        (_count("frames", 1000, "Frames in one circuit."), _count("scene", 0, "Chooses the furniture.", least=0)),
    ),
    "circuit": (
        "Tracking round the TUM RGB-D benchmark's cabinet.",
        "evaluation.tracking.circuit_report",
        (_path("folder", "Its frames and sequence.json."),),
    ),
    "depth": (
        "The demo motorbike's mesh against measured depth.",
        "evaluation.scale.depth_report",
        (_path("file", "The demo photo's depth: a 16-bit PNG of millimetres."),),
    ),
    "ground": ("Scale from the ground plane, on renders.", "evaluation.scale.ground_report", ()),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    experiments = parser.add_subparsers(dest="experiment", metavar="NAME", required=True)
    for name, (summary, _, inputs) in EXPERIMENTS.items():
        each = experiments.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for needed in inputs:
            needed.declare(each)
        each.add_argument("--out", type=Path, metavar="DIR", help=f"Write DIR/{name}.md, and its plot if it has one.")
        options.add_settings(each, PipelineConfig, "pipeline", without=GROUND_SETTINGS)


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.evaluation.experiments.finding import Finding
    from tp2m_ros.files import write_whole

    options.make_out_folder(args)
    _, path, inputs = EXPERIMENTS[args.experiment]
    module, _, function = path.rpartition(".")
    measure = getattr(import_module(f"tp2m_ros.{module}"), function)
    result = measure(options.pipeline_from(args), *(needed.read(args) for needed in inputs))
    print(text := result.markdown() if isinstance(result, Finding) else result)
    if args.out:
        with write_whole(args.out / f"{args.experiment}.md") as draft:
            draft.write_text(text + "\n", "utf-8")
        if isinstance(result, Finding):
            with write_whole(args.out / f"{args.experiment}.png") as draft:
                result.plot(draft)
    return 0
