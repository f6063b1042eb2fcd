"""`tp2m evaluate`: poses on labelled photos, meshes on renders, or both on the papers' data sets."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tp2m_ros.cli import options
from tp2m_ros.cli.infer import GROUND_SETTINGS
from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import DATASETS

if TYPE_CHECKING:
    from tp2m_ros.perception.pipeline import Pipeline

FORMAT_VERSION = 1
_VIEWS = 3
_GENERATED_HELD_OUT = 100
_GENERATED_RIVALS = 300


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "folder", type=Path, nargs="?", metavar="FOLDER", help="Photos with objects.jsonl, or a data set."
    )
    what.add_argument("--meshes", choices=("artists", "generated"), help="Score meshes on these held-out shapes.")
    parser.add_argument("--dataset", choices=tuple(DATASETS), help="FOLDER is this data set, as it is published.")
    parser.add_argument(
        "--limit",
        type=_count,
        metavar="N",
        help="Score at most N photos, or N objects of each of a data set's classes.",
    )
    parser.add_argument("--detect", action="store_true", help="Photos: also score from the detector's own boxes.")
    parser.add_argument("--rough-boxes", action="store_true", help="Meshes: use loose boxes, and cut the objects.")
    parser.add_argument("--out", type=Path, metavar="DIR", help="Write each object's result to DIR/evaluation.jsonl.")
    options.add_settings(parser, PipelineConfig, "pipeline", without=GROUND_SETTINGS)


def run(args: argparse.Namespace) -> int:
    from tp2m_ros.files import write_whole

    if args.meshes and (args.dataset or args.limit):
        raise InputError("--dataset and --limit go with a FOLDER, not with --meshes.")
    if args.dataset and (args.detect or args.rough_boxes):
        raise InputError("A data set is scored from its own boxes, so --detect and --rough-boxes do not apply.")
    if (args.meshes and args.detect) or (args.folder and args.rough_boxes):
        raise InputError("--detect goes with a FOLDER of photos, and --rough-boxes with --meshes.")
    options.make_out_folder(args)
    score = _meshes if args.meshes else _dataset if args.dataset else _photos
    outcomes, report = score(options.pipeline_from(args), args)
    print(report)
    if args.out:
        with write_whole(args.out / "evaluation.jsonl") as draft:
            draft.write_text("".join(json.dumps({"version": FORMAT_VERSION} | asdict(o)) + "\n" for o in outcomes))
    return 0


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _dataset(pipeline: "Pipeline", args: argparse.Namespace) -> tuple[Sequence[Any], str]:
    from tp2m_ros.evaluation.recorded import recorded_report, score_subjects

    dataset = DATASETS[args.dataset]
    outcomes = score_subjects(pipeline, dataset, dataset.subjects(args.folder, "test", pipeline.categories), args.limit)
    return outcomes, recorded_report(outcomes)


def _photos(pipeline: "Pipeline", args: argparse.Namespace) -> tuple[Sequence[Any], str]:
    from tqdm import tqdm

    from tp2m_ros.evaluation.labels import evenly, read_labelled_photos
    from tp2m_ros.evaluation.poses import score_photos
    from tp2m_ros.evaluation.reports import pose_report

    photos = evenly(read_labelled_photos(args.folder), args.limit)
    outcomes = score_photos(pipeline, tqdm(photos, "Scoring photos", mininterval=2), args.detect)
    if not outcomes:
        raise InputError(
            f"No object in {args.folder} has one of the model's categories: {', '.join(pipeline.categories)}."
        )
    return outcomes, pose_report(outcomes, pipeline.config.min_score)


def _meshes(pipeline: "Pipeline", args: argparse.Namespace) -> tuple[Sequence[Any], str]:
    from tp2m_ros.evaluation.meshes import score_meshes
    from tp2m_ros.evaluation.reports import mesh_report
    from tp2m_ros.evaluation.staged import LOOSE_AND_CUT, PLAIN
    from tp2m_ros.synthetic.assets import gather_assets
    from tp2m_ros.synthetic.library import HELD_OUT_SEED, generated_shapes

    assets, names = gather_assets(), list(pipeline.categories)
    held_out = (
        assets.held_out if args.meshes == "artists" else generated_shapes(names, _GENERATED_HELD_OUT, HELD_OUT_SEED)
    )
    training = [*assets.training, *generated_shapes(names, _GENERATED_RIVALS)]
    outcomes = score_meshes(
        pipeline, held_out, training, assets.textures, LOOSE_AND_CUT if args.rough_boxes else PLAIN, _VIEWS
    )
    return outcomes, mesh_report(outcomes)
