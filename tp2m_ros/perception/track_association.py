"""Decide which view belongs to which track."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import Mask, Matrices, Matrix, kernel
from tp2m_ros.perception.algebra import inverted
from tp2m_ros.perception.boxes import Box, share_within
from tp2m_ros.perception.objects import PerceivedObject
from tp2m_ros.perception.track_estimate import Estimate

# A half-hidden object's view can be off by far more than its covariance says, and is still that object.
_LATERAL_SLACK = 0.12  # diagonals
_RELATIVE_RANGE_SLACK = 0.1
_GATE = 12.0  # chi-squared of three degrees of freedom
_SAME_OBJECT = 3.0  # the same measure: two chairs that touch are about 12 apart
_PART_SHARE = 0.6
_FORBIDDEN = 1e6
_LATERAL_DOUBT = _LATERAL_SLACK**2 * np.eye(3)


def associate(
    estimates: Sequence[Estimate],
    lost: Sequence[bool],
    obscured_boxes: Sequence[Box | None],
    views: Sequence[PerceivedObject],
) -> dict[int, int]:
    """The index of the estimate for each view that has one: the likeliest pairing by 3D position, within a class.

    An estimate that is not `lost` goes first. It may also claim a view that is where the camera last saw it, which
    carries it over a jump in TF, and keeps it on an object that travels with the camera. One that is partly
    hidden may claim any view within its box, since a sliver's 3D position says little.
    """
    if not estimates or not views:
        return {}
    expected = np.array([estimate.filter.position for estimate in estimates])
    seen, view_doubt = _positions(views)
    doubt = np.array([estimate.filter.position_covariance for estimate in estimates])[:, None] + view_doubt
    offsets = seen - expected[:, None]
    distances = (offsets * np.linalg.solve(doubt, offsets[..., None])[..., 0]).sum(axis=-1)

    is_lost = np.array(lost)[:, None]
    last_seen, _ = _positions([estimate.stray or estimate.view for estimate in estimates])
    unmoved = _are_at(last_seen, seen, view_doubt)
    allowed = (distances < _GATE) | (unmoved & ~is_lost)
    boxes = [view.detection.box_xyxy for view in views]
    allowed |= share_within(boxes, [box or (0, 0, 0, 0) for box in obscured_boxes]).T > _PART_SHARE
    allowed &= np.array([[estimate.category == view.category for view in views] for estimate in estimates])
    # The determinant keeps a vague track from taking the view of a sharp one.
    vagueness = np.linalg.slogdet(doubt)[1] - np.linalg.slogdet(view_doubt)[1]
    costs = np.where(allowed, np.minimum(distances, _GATE) + vagueness + _GATE * is_lost, _FORBIDDEN)
    # Every view may also stay unpaired. Otherwise two poor pairs would beat one good one.
    unpaired = np.full((len(views), len(views)), 3 * _GATE)
    rows, columns = linear_sum_assignment(np.vstack([costs, unpaired]))
    return {int(column): int(row) for row, column in zip(rows, columns, strict=True) if row < len(estimates)}


def without_repeats(kept: Sequence[PerceivedObject], candidates: Sequence[PerceivedObject]) -> list[int]:
    """The indices of the candidates that show another object than those `kept`, and than the earlier ones."""
    views = [*kept, *candidates]
    if not candidates or len({view.category for view in views}) == len(views):
        return list(range(len(candidates)))
    seen, doubt = _positions(views)
    repeats: set[int] = set()
    for later, earlier in zip(*np.nonzero(_are_at(seen, seen, doubt)), strict=True):
        is_rival = earlier < later and earlier not in repeats and views[earlier].category == views[later].category
        if is_rival and later >= len(kept):
            repeats.add(later)
    return [index for index in range(len(candidates)) if len(kept) + index not in repeats]


def _positions(views: Sequence[PerceivedObject]) -> tuple[Array, Array]:
    """(N, 3) positions in diagonals, and their (N, 3, 3) covariances with slack."""
    seen = np.array([view.match.camera_from_object[:3, 3] for view in views])
    slack = _LATERAL_DOUBT + _RELATIVE_RANGE_SLACK**2 * seen[:, :, None] * seen[:, None, :]
    return seen, np.array([view.match.covariance[:3, :3] for view in views]) + slack


@kernel
def _are_at(points: Matrix, seen: Matrix, doubt: Matrices) -> Mask:
    """(A, B): whether each point is where each view's object is."""
    result = np.zeros((len(points), len(seen)), np.bool_)
    for view in range(len(seen)):
        information = inverted(doubt[view])
        for point in range(len(points)):
            squared = 0.0
            for i in range(3):
                for j in range(3):
                    squared += (
                        (points[point, i] - seen[view, i]) * information[i, j] * (points[point, j] - seen[view, j])
                    )
            result[point, view] = squared < _SAME_OBJECT
    return result
