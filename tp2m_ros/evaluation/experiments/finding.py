"""An experiment's result, as a table and as a plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tp2m_ros.evaluation.reports import table


@dataclass(frozen=True)
class Finding:
    varied: str
    cases: Sequence[str] | Sequence[float]
    """Names are plotted as bars, and numbers as lines."""
    measure: str
    series: Mapping[str, Sequence[float]]
    """One value of the measure for each case."""
    notes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """More columns, for the table alone."""
    digits: int = 1
    logarithmic: bool = False

    def markdown(self) -> str:
        cases = [case if isinstance(case, str) else f"{case:g}" for case in self.cases]
        figures = ([f"{value:.{self.digits}f}" for value in values] for values in self.series.values())
        rows = zip(cases, *figures, *self.notes.values(), strict=True)
        return f"{self.measure}:\n\n{table((self.varied, *self.series, *self.notes), rows)}"

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7, 3.4), dpi=100, layout="constrained")
        axes = figure.subplots()
        places, width = np.arange(len(self.cases)), 0.8 / len(self.series)
        for index, (name, values) in enumerate(self.series.items()):
            if isinstance(self.cases[0], str):
                axes.bar(places + (index + 0.5) * width - 0.4, values, width, label=name)
                axes.set_xticks(places, [str(case) for case in self.cases], rotation=25, ha="right")
            else:
                axes.plot(self.cases, values, marker="o", label=name)
        axes.set(xlabel=self.varied, ylabel=self.measure, yscale="log" if self.logarithmic else "linear")
        axes.set_axisbelow(True)
        axes.grid(axis="y", alpha=0.3)
        figure.legend(loc="outside upper center", ncols=3, frameon=False)
        figure.savefig(path, format="png")
