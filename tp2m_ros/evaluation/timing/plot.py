"""A benchmark's figures as one picture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure as Picture
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter

from tp2m_ros.evaluation.timing import figures as names
from tp2m_ros.evaluation.timing.figures import Figure
from tp2m_ros.evaluation.timing.report import swept
from tp2m_ros.evaluation.timing.scene import HEADLINE, OBJECT_COUNTS, RESOLUTIONS

_TASKS = (names.FRAME, names.TRACKED_FRAME, names.MESH)
_PANEL_INCHES = (11, 3.4)


def plot_timings(figures: Sequence[Figure], title: str, path: Path) -> None:
    """Where the time goes, beside the baseline; and below, how it grows with the objects and the image."""
    series = swept(figures)
    rows = 2 if series else 1
    picture = Picture(figsize=(_PANEL_INCHES[0], rows * _PANEL_INCHES[1]), layout="constrained")
    picture.suptitle(title)
    panels = picture.subfigures(rows, squeeze=False)[:, 0]
    _plot_stages(panels[0].subplots(), figures)
    if series:
        row = panels[1].subplots(1, len(series), sharey=True, squeeze=False)[0]
        for axes, ((interface, task), found) in zip(row, series.items(), strict=True):
            _plot_sweep(axes, found, f"{interface}\n{task.lower()}")
        row[0].set_ylabel("Median and p99, ms")
        row[0].legend()
    picture.savefig(path, dpi=100)


def _plot_stages(axes: Any, figures: Sequence[Figure]) -> None:
    headline = {(it.task, it.interface): it for it in figures if (it.resolution, it.objects) == HEADLINE}
    keys = [(task, interface) for task in _TASKS for interface in (names.PYTHON, names.BASELINE)]
    bars = [headline[key] for key in keys if key in headline]
    labels = [f"{it.task}, baseline" if it.interface == names.BASELINE else it.task for it in bars]
    engines = dict.fromkeys(stage for it in bars for stage in it.stages if stage.endswith(names.ENGINE))
    ends = [0.0] * len(bars)
    for stage, colour in zip(engines, colormaps["tab10"](range(len(engines))), strict=True):
        widths = [it.stages[stage].median_ms if stage in it.stages else 0.0 for it in bars]
        axes.barh(labels, widths, left=ends, label=stage, color=colour)
        ends = [end + width for end, width in zip(ends, widths, strict=True)]
    rest = [it.whole.median_ms - end for it, end in zip(bars, ends, strict=True)]
    drawn = axes.barh(labels, rest, left=ends, label="outside the engines", color="lightgrey")
    axes.bar_label(drawn, [f"{it.whole.median_ms:.1f}" for it in bars], padding=3)
    axes.invert_yaxis()
    axes.set_xlim(0, 1.12 * max(it.whole.median_ms for it in bars))
    axes.set_xlabel("Median ms through Python: 720p, four objects")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _plot_sweep(axes: Any, series: Sequence[Figure], title: str) -> None:
    for resolution, marker in zip(RESOLUTIONS, "ox+", strict=True):
        line = [it for it in series if it.resolution == resolution]
        counts, medians = [it.found for it in line], [it.whole.median_ms for it in line]
        axes.loglog(counts, medians, marker=marker, linewidth=1, label=resolution)
        axes.fill_between(counts, medians, [it.whole.p99_ms for it in line], alpha=0.2)
    axes.set_xticks(OBJECT_COUNTS)
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(ScalarFormatter())
        axis.set_minor_formatter(NullFormatter())
    axes.set_title(title, fontsize="medium")
    axes.set_xlabel("Objects")
    axes.grid(alpha=0.3)
