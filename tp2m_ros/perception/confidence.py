"""The chance that a fitted pose is right."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.viewpoint import mass_near


def confidence(evidence: Evidence, category: int, angles: Array, owners: Array, misfit: float) -> float:
    return float(
        evidence.categories[category] * mass_near(evidence.viewpoint, angles, evidence.symmetry, np.radians(27))
    )
