"""What a benchmark ran on, and the files that it leaves."""

import json
import logging
import os
import platform
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from tp2m_ros.engines.backends import ENGINE_CLASSES
from tp2m_ros.evaluation.timing.figures import Figure
from tp2m_ros.files import write_whole

FORMAT_VERSION = 1
FIGURES_FILE, REPORT_FILE, PLOT_FILE = "benchmark.json", "benchmark.md", "benchmark.png"

logger = logging.getLogger(__name__)


def describe_machine(backend: str) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "backend": backend,
        "cpu": model[1] if model else platform.machine(),
        "cores": str(len(os.sched_getaffinity(0))),
        "python": platform.python_version(),
        **resolve_name(ENGINE_CLASSES[backend]).environment(),
    }


def write_benchmark(folder: Path, machine: Mapping[str, str], figures: Sequence[Figure], report: str) -> None:
    contents = {"version": FORMAT_VERSION, "machine": machine, "figures": [asdict(figure) for figure in figures]}
    for name, text in {FIGURES_FILE: json.dumps(contents, indent=1), REPORT_FILE: report}.items():
        with write_whole(folder / name) as draft:
            draft.write_text(text + "\n")
    if find_spec("matplotlib") is None:
        logger.warning("There is no plot, since that needs matplotlib: pip install matplotlib")
        return
    from tp2m_ros.evaluation.timing.plot import plot_timings

    hardware = machine.get("gpu") or f"{machine['cpu']}, cores: {machine['cores']}"
    with write_whole(folder / PLOT_FILE) as draft:
        plot_timings(figures, f"{machine['backend']} on {hardware}", draft)
