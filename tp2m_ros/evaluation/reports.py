"""Evaluation results as Markdown tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from tp2m_ros.evaluation.outcomes import ELLIPSOID_DISTANCE, ELLIPSOID_SHARE, RIGHT_DEG, MeshOutcome, Outcome


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def accuracy(errors_deg: Sequence[float]) -> str:
    """The median error, and the share under 30 degrees."""
    return f"{np.median(errors_deg):.1f}°, {np.mean(np.less(errors_deg, RIGHT_DEG)):.2f}" if errors_deg else ""


def pose_report(outcomes: Sequence[Outcome], min_score: float) -> str:
    groups = {"all": outcomes, "clean": [o for o in outcomes if o.clean]}
    for source in sorted({o.source for o in outcomes} - {""}):
        groups[source] = [o for o in outcomes if o.source == source]
        groups[f"{source}, clean"] = [o for o in groups[source] if o.clean]
    for category in sorted({o.category for o in outcomes}):
        groups[category] = [o for o in outcomes if o.category == category]
    viewpoints = table(
        ("Objects", "Count", "Matched", "Distribution alone", "Keypoints alone"),
        (
            (
                name,
                len(group),
                accuracy([o.error_deg for o in group]),
                accuracy([o.distribution_error_deg for o in group]),
                accuracy([o.keypoints_error_deg for o in group]),
            )
            for name, group in groups.items()
            if group
        ),
    )
    others = [
        (name, len(values), f"{average(values):.2f}")
        for name, values, average in _measures(outcomes, min_score)
        if values
    ]
    return "\n\n".join((viewpoints, table(("Measure", "Count", "Value"), others), _scores(outcomes, min_score)))


def _scores(outcomes: Sequence[Outcome], min_score: float) -> str:
    rows = []
    for least in sorted({0, 0.5, min_score, 0.9}):
        if given := [o for o in outcomes if o.score >= least]:
            right, score = np.mean([(o.error_deg < RIGHT_DEG, o.score) for o in given], axis=0)
            rows.append((f"{least:g}", *(f"{share:.3f}" for share in (len(given) / len(outcomes), right, score))))
    return table(("min_score", "Objects that get a pose", "Poses within 30°", "Their mean score"), rows)


def _measures(
    outcomes: Sequence[Outcome], min_score: float
) -> Iterator[tuple[str, Sequence[float], Callable[[Any], Any]]]:
    clean, given = [o for o in outcomes if o.clean], [o for o in outcomes if o.score >= min_score]
    detected = [(o.detected_error_deg, o.detected_score) for o in outcomes if o.detected_error_deg is not None]
    for least in sorted({0, min_score}):
        found = [error_deg < RIGHT_DEG and score >= least for error_deg, score in detected]
        yield f"Found by the detector, with a pose within 30°, at min_score {least:g}", found, np.mean
    yield "Class right with none given, clean", [o.unhinted_category == o.category for o in clean], np.mean
    yield "Visible keypoints right, clean", [i < o.keypoints_right for o in clean for i in range(o.keypoints)], np.mean
    for category in sorted({o.category for o in outcomes}):
        errors = [o.position_error for o in outcomes if o.category == category and o.position_error is not None]
        yield f"Median position error, {category}", errors, np.median
    for part, source in product(("rotation", "position"), sorted({o.source for o in given})):
        distances = [getattr(o, f"{part}_distance") for o in given if o.source == source]
        inside = [distance < ELLIPSOID_DISTANCE for distance in distances if distance is not None]
        yield f"Given {part}s within their {ELLIPSOID_SHARE:.0%} ellipsoid, {source or 'all'}", inside, np.mean


def mesh_report(outcomes: Sequence[MeshOutcome]) -> str:
    groups = {name: [o for o in outcomes if o.category == name] for name in sorted({o.category for o in outcomes})}
    return table(
        ("Category", "Shapes", "Chamfer-L1", "F-score", "With open webs", "Best single training shape"),
        (
            (
                name,
                len({o.shape for o in group}),
                f"{np.mean([o.chamfer for o in group]):.2f}",
                f"{np.mean([o.f_score for o in group]):.3f}",
                f"{np.mean([o.open_f_score for o in group]):.3f}",
                f"{np.mean([o.single_shape_chamfer for o in group]):.2f}",
            )
            for name, group in (groups | {"all": outcomes}).items()
        ),
    )
