"""Whether an engine computes what torch does.

Rounding may flip a discrete choice, such as a nearest neighbour or the order of two detections. So a few values may
differ much, as long as nearly all are close and the differences are small in sum.
"""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import BackendError

FULL_TOLERANCE = 0.005
HALF_TOLERANCE = 0.1
BFLOAT_TOLERANCE = 0.2
CLOSE_SHARE = 0.95
# An output that is nearly all background, such as a heatmap, could lose every peak within the other 5%.
RMS_LIMIT = 0.3
# An output that hardly varies is measured against this share of its size.
LEAST_SPREAD = 0.1
# Detectors give at most some hundred rows. Anything longer is a map or a mesh, whose order has meaning.
MOST_REORDERED_ROWS = 1000


def check_agreement(names: Sequence[str], actual: Sequence[Array], expected: Sequence[Array], tolerance: float) -> None:
    """Raises a BackendError unless each item of the batch is within `tolerance`, in spreads of the expected output."""
    for name, ours, reference in zip(names, actual, expected, strict=True):
        if ours.shape != reference.shape or ours.dtype != reference.dtype:
            raise BackendError(f"{name!r} is {ours.dtype}{ours.shape}, but {reference.dtype}{reference.shape} in torch")
        if not (np.isfinite(ours).all() and np.isfinite(reference).all()):
            raise BackendError(f"{name!r} holds NaN or infinity")
        spread = max(float(reference.std()), LEAST_SPREAD * _rms(reference), float(np.finfo(np.float16).tiny))
        for item, reference_item in zip(ours / spread, reference / spread, strict=True):
            if not _is_close(item, reference_item, tolerance) and not _is_reordered(item, reference_item, tolerance):
                error = _rms(item - reference_item)
                raise BackendError(f"{name!r} differs from torch's by {error:.1%} of its spread")


def _is_close(item: Array, reference: Array, tolerance: float) -> bool:
    error = np.abs(item - reference)
    return bool(np.quantile(error, CLOSE_SHARE) <= tolerance and _rms(error) <= RMS_LIMIT)


def _is_reordered(item: Array, reference: Array, tolerance: float) -> bool:
    """Whether a table holds the reference's rows in another order."""
    if item.ndim != 2 or len(item) > MOST_REORDERED_ROWS:
        return False
    nearest = [np.square(item - row).sum(axis=1).argmin() for row in reference]
    return _is_close(item[nearest], reference, tolerance)


def _rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values, dtype=np.float64))))
