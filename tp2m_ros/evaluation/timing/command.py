"""Times the `tp2m` command from outside, by what it prints."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import Tp2mError
from tp2m_ros.evaluation.timing import figures as names
from tp2m_ros.evaluation.timing.children import Child, started
from tp2m_ros.evaluation.timing.figures import Figure, Memory, MemoryGauge, Run, more_starts, sample
from tp2m_ros.evaluation.timing.scene import HEADLINE, RESOLUTIONS, Case
from tp2m_ros.io.images import write_photo

TP2M = "tp2m_ros.cli.main"
# More than a GPU could get through, for each second of timing.
_PHOTOS_A_SECOND = 200
_SPARE_PHOTOS = 10


def engine_settings(config: PipelineConfig) -> dict[str, str]:
    return {setting.name: getattr(config, setting.name) for setting in config.declared() if not setting.live}


def build_engines(config: PipelineConfig, cases: Sequence[Case]) -> None:
    """In a process of its own, since a build takes far more memory than a run."""
    resolutions = {case.resolution for case in cases}
    sizes = ["--image-size={}x{}".format(*RESOLUTIONS[resolution]) for resolution in resolutions]
    command = [sys.executable, "-m", TP2M, "build-engines", *_options(config), *sorted(sizes)]
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        raise Tp2mError("The engines could not be built.")


def time_command_line(config: PipelineConfig, case: Case, seconds: float) -> Iterator[Figure]:
    """`tp2m infer` on copies of one photo, with as many of the detector's best boxes as the case has objects."""
    first, runs, memory = _infer(config, case, seconds)
    yield Figure.of(names.COMMAND_LINE, names.PHOTO, case, runs, memory)
    if case == HEADLINE:
        starts = [first, *(_infer(config, case, 0)[0] for _ in range(more_starts(seconds)))]
        yield Figure.of(names.COMMAND_LINE, names.START, case, starts, Memory())
        yield Figure.of(names.COMMAND_LINE, names.HELP, case, sample(_helps(), 0), Memory())


def _infer(config: PipelineConfig, case: Case, seconds: float) -> tuple[Run, list[Run], Memory]:
    """The time from the command's start to its first report, the photos that follow, and its memory."""
    frame, _ = case.scene()
    with TemporaryDirectory() as temporary:
        photos = Path(temporary, "photos")
        write_photo(photos / "0.jpg", frame.rgb)
        for number in range(1, _SPARE_PHOTOS + round(_PHOTOS_A_SECOND * seconds)):
            (photos / f"{number}.jpg").symlink_to("0.jpg")
        arguments = ["infer", str(photos), f"--out={temporary}/out", f"--focal-px={frame.camera.fx}", "--no-meshes"]
        arguments += [f"--max-objects={case.objects}", "--min-detection-score=0", "--min-score=0", *_options(config)]
        gauge, began = MemoryGauge(), time.perf_counter()
        with started(TP2M, arguments) as command:
            reports = _photo_reports(command, began)
            first = next(reports)
            return first, sample(reports, seconds), gauge.read(command.process_id)


def _options(config: PipelineConfig) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in engine_settings(config).items()]


def _photo_reports(command: Child, began: float) -> Iterator[Run]:
    """The command prints each photo's name when its files are written, and then a table of its objects, indented."""
    while " -> " not in command.line():
        pass
    while True:
        reported, rows = time.perf_counter(), 0
        while command.line().startswith(" "):
            rows += 1
        yield Run(1000 * (reported - began), found=rows - 1)
        began = reported


def _helps() -> Iterator[Run]:
    while True:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", TP2M, "--help"], stdout=subprocess.DEVNULL, check=True)
        yield Run(1000 * (time.perf_counter() - began), found=0)
