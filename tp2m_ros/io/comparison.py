"""Two runs' results, held against each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.transform import Rotation

from tp2m_ros.io.results import Row

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Tolerances:
    angle_deg: float
    position: float
    """A share of the expected distance."""
    size: float
    """A share of each expected extent."""


def differences(expected: Sequence[Row], found: Sequence[Row], tolerances: Tolerances) -> list[str]:
    """One sentence for each. Objects of a category are paired by position in each image."""
    groups: dict[tuple[str, str], tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((expected, found)):
        for row in rows:
            groups[row["image"], row["category"]][side].append(row)
    return [
        f"{image}: {sentence}"
        for (image, _), (wanted, got) in sorted(groups.items())
        for sentence in _group_differences(wanted, got, tolerances)
    ]


def _group_differences(wanted: list[Row], got: list[Row], tolerances: Tolerances) -> Iterator[str]:
    gaps = [[np.linalg.norm(one["position"] - other["position"]) for other in got] for one in wanted]
    rows, columns = linear_sum_assignment(np.reshape(gaps, (len(wanted), len(got))))
    yield from (f"{one['id']} is missing" for index, one in enumerate(wanted) if index not in rows)
    yield from (f"{other['id']} was not expected" for index, other in enumerate(got) if index not in columns)
    for row, column in zip(rows, columns, strict=True):
        yield from _pair_differences(wanted[row], got[column], tolerances)


def _pair_differences(one: Row, other: Row, tolerances: Tolerances) -> Iterator[str]:
    name = one["id"]
    turn = Rotation.from_quat(one["quaternion_xyzw"]).inv() * Rotation.from_quat(other["quaternion_xyzw"])
    angle_deg = np.degrees(turn.magnitude())
    moved = np.linalg.norm(other["position"] - one["position"]) / np.linalg.norm(one["position"])
    resized = np.max(np.abs(other["size"] - one["size"]) / np.maximum(one["size"], _ROUNDING))
    if other["id"] != name:
        yield f"{name} is now called {other['id']}"
    if angle_deg > tolerances.angle_deg + _ROUNDING:
        yield f"{name} turned by {angle_deg:.1f} degrees"
    if moved > tolerances.position + _ROUNDING:
        yield f"{name} moved by {moved:.1%} of its distance"
    if resized > tolerances.size + _ROUNDING:
        yield f"{name} changed size by {resized:.1%}"
