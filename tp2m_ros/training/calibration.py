"""Fits `score` to how often poses are right, on renders of shapes that the networks have not seen."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from tp2m_ros.arrays import Array
from tp2m_ros.evaluation.outcomes import RIGHT_DEG
from tp2m_ros.evaluation.staged import staged_photos
from tp2m_ros.geometry.crop import Crop
from tp2m_ros.geometry.rotations import angle_allowing_symmetry
from tp2m_ros.networks.model import Model
from tp2m_ros.perception.confidence import signs
from tp2m_ros.perception.keypoints import PADDING, KeypointFinder
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.solver import orientation
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.renderer import Renderer

UNCALIBRATED = (-2.0, 0.7, 0.7, 0.0, 0.0, 0.0)
"""Weights that go by the network's own class and viewpoint chances. Few renders move the fit little from them."""
_HINTED, _WRONGLY_HINTED = 0.7, 0.05


def confidence_weights(model: Model, renderer: Renderer, count: int) -> Array:
    rng, bank = renderer.rng, renderer.bank
    finder, matcher = KeypointFinder(model, "torch"), Matcher(model)
    subjects = renderer.stagehand.subjects(count, clutter=True)
    photos = staged_photos(renderer, subjects, Framing((PADDING, PADDING)), crowded=1, enlargement=1)
    rows, right = [], []
    for photo in tqdm(photos, "Calibrating scores", count, mininterval=5):
        truth = hint = photo.detection.category
        if truth is None or rng.random() < _WRONGLY_HINTED:
            hint = str(rng.choice(bank.categories))
        detection = replace(photo.detection, category=hint if rng.random() < _HINTED else None)
        crop = Crop.from_box(photo.frame.camera, detection.box_xyxy, PADDING)
        (evidence,) = finder(photo.frame, [detection], [crop])
        fit = matcher.best_fit(evidence)
        rotation = crop.camera_from_crop @ orientation(fit.state)[0]
        error = angle_allowing_symmetry(rotation, photo.camera_from_object[:3, :3], bank.symmetry[photo.shape])
        rows.append(signs(evidence, fit))
        right.append(bank.categories[fit.category] == truth and np.degrees(error) < RIGHT_DEG)
    return logistic_regression(np.array(rows), np.array(right))


def logistic_regression(rows: Array, outcomes: Array) -> Array:
    signed = np.where(outcomes[:, None], rows, -rows)

    def cost(weights: Array) -> float:
        return float(np.logaddexp(0, -signed @ weights).sum() + np.square(weights - UNCALIBRATED).sum())

    return np.asarray(minimize(cost, UNCALIBRATED).x)
