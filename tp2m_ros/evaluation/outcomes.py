"""One row of an evaluation's results."""

from dataclasses import dataclass

NO_ANSWER_DEG = 180.0
RIGHT_DEG = 30.0
ELLIPSOID_SHARE, ELLIPSOID_DISTANCE = 0.9, 6.25
"""That share of a three-dimensional Gaussian lies within that squared Mahalanobis distance."""


@dataclass(frozen=True)
class Outcome:
    """How one labelled object fared."""

    image: str
    source: str
    category: str
    clean: bool
    error_deg: float = NO_ANSWER_DEG
    distribution_error_deg: float = NO_ANSWER_DEG
    """Of the viewpoint distribution's likeliest mode, without matching."""
    keypoints_error_deg: float = NO_ANSWER_DEG
    """Of matching on the heatmap's peaks, without the distribution or the dense coordinates."""
    score: float = 0.0
    position_error: float | None = None
    rotation_distance: float | None = None
    position_distance: float | None = None
    """These two are squared Mahalanobis distances to the label, under the pose's covariance."""
    keypoints: int = 0
    keypoints_right: int = 0
    unhinted_category: str | None = None
    """What the matcher takes it for when it is given no class."""
    detected_error_deg: float | None = None
    """From the detector's own box, whatever the pose's score; None where that was not tried."""
    detected_score: float = 0.0


@dataclass(frozen=True)
class MeshOutcome:
    """One view of one shape. Distances are hundredths of the radius of the true shape's ball."""

    shape: int
    category: str
    chamfer: float
    f_score: float
    open_f_score: float
    """With the mesh's webs opened."""
    single_shape_chamfer: float
    """Of the one training shape that suits this category's held-out shapes best."""
