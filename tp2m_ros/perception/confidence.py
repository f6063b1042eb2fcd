"""The chance that a fit is right: a logistic model of a few signs, which training calibrates."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.solver import CHANCE, SPREAD, UNMATCHED, Fit
from tp2m_ros.perception.viewpoint import mass_near

_REACH = np.radians(27)
_SUREST = 0.995
_CLEAR_LEAD = 8.0
_USUAL_SPREAD, _WORST_SPREAD = 0.04, 0.12


def signs(evidence: Evidence, fit: Fit) -> Array:
    """In the order of `Calibration.weights`."""
    strengths, spreads = evidence.peaks[:, CHANCE], np.sort(evidence.surface[:, SPREAD])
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
            min(fit.lead / _CLEAR_LEAD, 1),
            np.log((spreads[len(spreads) // 2] if len(spreads) else _WORST_SPREAD) / _USUAL_SPREAD),
        ]
    )


def confidence(evidence: Evidence, fit: Fit, weights: Sequence[float]) -> float:
    return float(0.5 + 0.5 * np.tanh(signs(evidence, fit) @ np.array(weights) / 2))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return float(np.log(chance / (1 - chance)))
