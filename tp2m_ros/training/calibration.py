"""Fits `score` and the covariance to the poses' errors, on renders of shapes that the networks have not seen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.outcomes import ELLIPSOID_DISTANCE, ELLIPSOID_SHARE, RIGHT_DEG
from tp2m_ros.evaluation.poses import rotation_distance, squared_distance
from tp2m_ros.evaluation.staged import staged_photos
from tp2m_ros.geometry.crop import Crop
from tp2m_ros.geometry.rotations import angle_allowing_symmetry
from tp2m_ros.networks.model import Calibration, Model
from tp2m_ros.perception.confidence import signs
from tp2m_ros.perception.keypoints import PADDING, Evidence, KeypointFinder
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Match
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.renderer import Renderer

_HINTED, _WRONGLY_HINTED = 0.7, 0.05
# With fewer right poses, the share of them within an ellipsoid says little.
_FEWEST_RIGHT = 50


@dataclass(frozen=True)
class Sighting:
    evidence: Evidence
    category: str | None
    camera_from_object: Array
    symmetry: int


def sightings(model: Model, renderer: Renderer, count: int) -> Iterator[Sighting]:
    """With hints as a detector gives them: some are missing, and a few are wrong."""
    rng, bank, finder = renderer.rng, renderer.bank, KeypointFinder(model, "torch")
    subjects = renderer.stagehand.subjects(count, clutter=True)
    photos = staged_photos(renderer, subjects, Framing((PADDING, PADDING)), crowded=1, enlargement=1)
    for photo in tqdm(photos, "Calibrating", count, mininterval=5):
        truth = hint = photo.detection.category
        if truth is None or rng.random() < _WRONGLY_HINTED:
            hint = str(rng.choice(bank.categories))
        detection = replace(photo.detection, category=hint if rng.random() < _HINTED else None)
        crop = Crop.from_box(photo.frame.camera, detection.box_xyxy, PADDING)
        (evidence,) = finder(photo.frame, [detection], [crop])
        yield Sighting(evidence, truth, photo.camera_from_object, bank.symmetry[photo.shape])


def calibrated(model: Model, seen: Iterable[Sighting]) -> Model:
    matcher, rows, outcomes, right = Matcher(replace(model, calibration=Calibration())), [], [], []
    for sighting in seen:
        fit = matcher.best_fit(sighting.evidence)
        match = matcher.describe(sighting.evidence, fit)
        rotations = match.camera_from_object[:3, :3], sighting.camera_from_object[:3, :3]
        error_deg = np.degrees(angle_allowing_symmetry(*rotations, sighting.symmetry))
        rows.append(signs(sighting.evidence, fit))
        outcomes.append(match.category == sighting.category and error_deg < RIGHT_DEG)
        if outcomes[-1] and sighting.symmetry:
            right.append((sighting, match))
    weights = _logistic_regression(np.array(rows), np.array(outcomes))
    inflation = _inflation(right) if len(right) >= _FEWEST_RIGHT else Calibration().inflation
    return replace(model, calibration=Calibration(tuple(weights.round(4).tolist()), inflation))


def _logistic_regression(rows: Array, outcomes: Array) -> Array:
    """Few renders move it little from the default weights."""
    signed, usual = np.where(outcomes[:, None], rows, -rows), np.array(Calibration().weights)
    return np.asarray(minimize(lambda w: np.logaddexp(0, -signed @ w).sum() + np.square(w - usual).sum(), usual).x)


def _inflation(right: list[tuple[Sighting, Match]]) -> tuple[float, ...]:
    """The least factors with which the rotations' and the positions' ellipsoids hold their share of the truths.

    A front-or-back doubt is left out: it is there for the poses that are not right.
    """
    distances = []
    for sighting, match in right:
        truth, covariance = sighting.camera_from_object, match.covariance_without_flip
        turn = rotation_distance(replace(match, covariance=covariance), truth[:3, :3], sighting.symmetry)
        distances.append((turn, squared_distance(match.camera_from_object[:3, 3] - truth[:3, 3], covariance[:3, :3])))
    reached = np.quantile(np.array(distances, float), ELLIPSOID_SHARE, axis=0)
    return tuple(np.sqrt(reached / ELLIPSOID_DISTANCE).round(3).tolist())
