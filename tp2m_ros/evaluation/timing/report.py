"""A benchmark's figures as Markdown tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from tp2m_ros.evaluation.reports import table
from tp2m_ros.evaluation.timing import figures as names
from tp2m_ros.evaluation.timing.figures import Figure, Times
from tp2m_ros.evaluation.timing.scene import CROWD, HEADLINE, SWEEP, Case

AT_MOST, AT_LEAST = "at most", "at least"


def timing_report(figures: Sequence[Figure], on_gpu: bool) -> str:
    headline = [it for it in figures if (it.resolution, it.objects) == HEADLINE and it.interface != names.IN_TURNS]
    tasks = (names.FRAME, names.TRACKED_FRAME, names.MESH)
    stages = [
        _stages("Stage", [it for it in headline if it.interface == names.PYTHON and it.task in tasks]),
        _stages("Through ROS", [it for it in headline if it.interface == names.ROS and it.stages]),
    ]
    tables = [_targets(figures, on_gpu), _overview(headline), *stages, _sweep(figures)]
    return "\n\n".join(filter(None, tables))


def swept(figures: Sequence[Figure]) -> dict[tuple[str, str], list[Figure]]:
    """By interface and task, the figures of those that were timed in several cases."""
    series: dict[tuple[str, str], list[Figure]] = {}
    for figure in sorted(figures, key=lambda figure: figure.objects):
        series.setdefault((figure.interface, figure.task), []).append(figure)
    return {key: found for key, found in series.items() if len(found) > 1 and key[0] != names.IN_TURNS}


def _targets(figures: Sequence[Figure], on_gpu: bool) -> str:
    rows = []
    for name, measure, bound, limit in _goals(figures, on_gpu):
        # A target is left out if what it needs was not timed.
        with suppress(KeyError):
            value = measure()
            met = value <= limit if bound == AT_MOST else value >= limit
            rows.append((name, _number(value), f"{bound} {limit:g}", "yes" if met else "no"))
    return table(("720p, four objects", "Measured", "Target", "Met"), rows) if rows else ""


def _goals(figures: Sequence[Figure], on_gpu: bool) -> Iterator[tuple[str, Callable[[], float], str, float]]:
    index = {(figure.interface, figure.task, Case(figure.resolution, figure.objects)): figure for figure in figures}

    def of(task: str, interface: str = names.PYTHON, case: Case = HEADLINE) -> Figure:
        return index[interface, task, case]

    def ms(task: str, interface: str = names.PYTHON, case: Case = HEADLINE) -> float:
        return of(task, interface, case).whole.median_ms

    def speed_up(task: str) -> float:
        return of(task, names.BASELINE).engines.median_ms / ms(task)

    def growth(task: str) -> float:
        return ms(task, names.IN_TURNS, CROWD) / ms(task, names.IN_TURNS)

    if on_gpu:
        yield f"{names.FRAME}, ms", lambda: ms(names.FRAME), AT_MOST, 5
        yield f"{names.TRACKED_FRAME}, ms", lambda: ms(names.TRACKED_FRAME), AT_MOST, 2.5
        yield f"{names.MESH}, ms", lambda: ms(names.MESH), AT_MOST, 4
    else:
        against = "speed against the baseline's networks"
        yield f"{names.FRAME}, {against}", lambda: speed_up(names.FRAME), AT_LEAST, 2.5
        yield f"{names.TRACKED_FRAME}, {against}", lambda: speed_up(names.TRACKED_FRAME), AT_LEAST, 2.5
        yield f"{names.MESH}, {against}", lambda: speed_up(names.MESH), AT_LEAST, 4
    over_floor = 1.5 if on_gpu else 1.2
    yield "Frame against its engines", lambda: ms(names.FRAME) / of(names.FRAME).engines.median_ms, AT_MOST, over_floor
    yield "Matching, ms", lambda: ms(names.MATCHING), AT_MOST, 0.5
    climbing = "Matching, speed against hill climbing"
    yield climbing, lambda: ms(names.MATCHING, names.BASELINE) / ms(names.MATCHING), AT_LEAST, 200
    yield "ROS's share, ms", lambda: of(names.FRAME, names.ROS).stages[names.ROS_SHARE].median_ms, AT_MOST, 2
    yield "Frame, 64 objects against 4", lambda: growth(names.FRAME), AT_MOST, 16
    yield f"{names.TRACKED_FRAME}, 64 objects against 4", lambda: growth(names.TRACKED_FRAME), AT_MOST, 16
    yield f"{names.START}, command line, s", lambda: ms(names.START, names.COMMAND_LINE) / 1000, AT_MOST, 5
    yield f"{names.START}, node, s", lambda: ms(names.START, names.ROS) / 1000, AT_MOST, 5
    yield f"`{names.HELP}`, s", lambda: ms(names.HELP, names.COMMAND_LINE) / 1000, AT_MOST, 0.3
    if host := [figure.memory.host_mb for figure in figures if figure.memory.host_mb is not None]:
        yield "Most host memory in any case, MB", lambda: max(host), AT_MOST, 1500
    if on_gpu and (gpu := [figure.memory.gpu_mb for figure in figures if figure.memory.gpu_mb is not None]):
        yield "Most GPU memory in any case, MB", lambda: max(gpu), AT_MOST, 1500


def _overview(headline: Sequence[Figure]) -> str:
    header = ("Through", "Task", "Median, ms", "p99", "In engines", "Runs", "Objects", "Host, MB", "GPU, MB")
    rows = [
        (
            it.interface,
            it.task,
            *map(_number, (it.whole.median_ms, it.whole.p99_ms if it.runs > 1 else None, it.engines.median_ms)),
            it.runs,
            it.found or "",
            *map(_number, (it.memory.host_mb, it.memory.gpu_mb)),
        )
        for it in headline
    ]
    return table(header, rows) if rows else ""


def _stages(title: str, columns: Sequence[Figure]) -> str:
    stages = dict.fromkeys(stage for figure in columns for stage in figure.stages)
    ordered = sorted(stages, key=lambda stage: stage == names.OTHER)
    rows = [(stage, *(_times(figure.stages.get(stage)) for figure in columns)) for stage in ordered]
    return table((f"{title}, ms (p99)", *(figure.task for figure in columns)), rows) if rows else ""


def _sweep(figures: Sequence[Figure]) -> str:
    cells = {
        f"{interface}: {task.lower()}": {Case(it.resolution, it.objects): _sweep_cell(it) for it in series}
        for (interface, task), series in swept(figures).items()
    }
    cases = [case for case in SWEEP if any(case in column for column in cells.values())]
    rows = [(*case, *(column.get(case, "") for column in cells.values())) for case in cases]
    return table(("Image, ms (p99)", "Objects", *cells), rows) if rows else ""


def _sweep_cell(figure: Figure) -> str:
    return _times(figure.whole) + ("" if figure.found == figure.objects else f", {figure.found} objects")


def _times(times: Times | None) -> str:
    return f"{_number(times.median_ms)} ({_number(times.p99_ms)})" if times else ""


def _number(value: float | None) -> str:
    """About three digits, and nothing for what was not measured."""
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}" if value else ""
