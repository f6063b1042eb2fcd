"""`tp2m benchmark`: the pipeline's speed beside its engines' alone, and beside a plain implementation's."""

import argparse
from functools import partial

from tp2m_ros.cli import options

_OBJECT_COUNTS = (1, 4, 16, 64)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    seconds = partial(options.number_within, 0, 600)
    parser.add_argument("--seconds", type=seconds, default=2.0, metavar="N", help="Time for each figure. Default: 2.")
    parser.add_argument("--sweep", action="store_true", help="Also 1 to 64 objects at 480p, 720p and 4K.")
    options.add_engine_settings(parser)


def run(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from tp2m_ros.evaluation import timing
    from tp2m_ros.evaluation.reports import table
    from tp2m_ros.perception.pipeline import Pipeline

    pipeline = options.pipeline_from(args)
    pipeline.config = pipeline.config.changed({"min_score": 0})
    clock, scene = partial(timing.clock, seconds=args.seconds), timing.scene("720p", 4)
    ours = {name: clock(work) for name, work in timing.tasks(pipeline, *scene).items()}
    print(f"Backend {pipeline.backend}. Peak host memory so far: {timing.peak_host_memory_mb():.0f} MB.\n")

    if args.sweep:
        rows = []
        for resolution in timing.RESOLUTIONS:
            for count in _OBJECT_COUNTS:
                tasks = timing.tasks(pipeline, *timing.scene(resolution, count))
                both = [clock(tasks[name]) for name in (timing.FRAME, timing.TRACKED_FRAME)]
                rows.append((resolution, count, *(f"{each.median_ms:.2f} ({each.p99_ms:.2f})" for each in both)))
        print(table(("Image", "Objects", f"{timing.FRAME}, ms (p99)", f"{timing.TRACKED_FRAME}, ms (p99)"), rows), "\n")

    eager = Pipeline(**asdict(pipeline.config) | {"backend": "torch"})
    plain = {name: clock(work) for name, work in timing.baseline_tasks(eager, *scene).items()}
    header = ("720p, four objects, ms", "Median", "p99", "In engines", "Baseline", "In its networks", "Speed-up")
    figures = {
        name: (it.median_ms, it.p99_ms, it.engines_ms, plain[name].median_ms, plain[name].engines_ms)
        for name, it in ours.items()
    }
    print(
        table(header, [(name, *(f"{ms:.2f}" for ms in row), f"{row[3] / row[0]:.1f}") for name, row in figures.items()])
    )
    return 0
