"""The chance that a fit is right: a logistic model of a few signs, which training calibrates."""

import math
from collections.abc import Sequence

from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.solver import CHANCE, SPREAD, UNMATCHED, Fit
from tp2m_ros.perception.viewpoint import mass_near

_REACH = math.radians(27)
_SUREST = 0.995
_CLEAR_LEAD = 8.0
_USUAL_SPREAD, _WORST_SPREAD = 0.04, 0.12


def signs(evidence: Evidence, fit: Fit) -> tuple[float, ...]:
    """In the order of `Calibration.weights`."""
    strengths, spreads = evidence.peaks[:, CHANCE].tolist(), sorted(evidence.surface[:, SPREAD].tolist())
    total, explained = sum(strengths), sum([strengths[owner] for owner in fit.owners.tolist() if owner != UNMATCHED])
    return (
        1.0,
        _log_odds(float(evidence.categories[fit.category])),
        _log_odds(mass_near(evidence.viewpoint, fit.state[:3].tolist(), evidence.symmetry, _REACH)),
        # The paper's test for an unknown object: how far the model's projection deviates from what was seen.
        fit.misfit,
        (total - explained) / (total + 0.5),
        math.log1p(explained),
        min(fit.lead / _CLEAR_LEAD, 1),
        math.log((spreads[len(spreads) // 2] if spreads else _WORST_SPREAD) / _USUAL_SPREAD),
    )


def confidence(evidence: Evidence, fit: Fit, weights: Sequence[float]) -> float:
    log_odds = sum([sign * weight for sign, weight in zip(signs(evidence, fit), weights, strict=True)])
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))
