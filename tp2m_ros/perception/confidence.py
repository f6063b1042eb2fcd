"""The chance that a fit is right: a logistic model of a few signs, which training calibrates."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.solver import CHANCE, UNMATCHED, Fit
from tp2m_ros.perception.viewpoint import mass_near

_REACH = np.radians(27)
_SUREST = 0.995


def signs(evidence: Evidence, fit: Fit) -> Array:
    """In the order of `Model.confidence`."""
    strengths = evidence.peaks[:, CHANCE]
    explained = strengths[fit.owners[fit.owners != UNMATCHED]].sum()
    return np.array(
        [
            1.0,
            _log_odds(evidence.categories[fit.category]),
            _log_odds(mass_near(evidence.viewpoint, fit.state[:3], evidence.symmetry, _REACH)),
            # The paper's test for an unknown object: how far the model's projection deviates from what was seen.
            fit.misfit,
            (strengths.sum() - explained) / (strengths.sum() + 0.5),
            np.log1p(explained),
        ]
    )


def confidence(evidence: Evidence, fit: Fit, weights: Array) -> float:
    return float(0.5 + 0.5 * np.tanh(signs(evidence, fit) @ weights / 2))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return float(np.log(chance / (1 - chance)))
