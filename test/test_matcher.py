"""The matcher on evidence made from known wireframes and poses."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tp2m_ros.errors import BackendError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import Crop
from tp2m_ros.geometry.rotations import angle_between, from_viewpoint, looking_along, to_viewpoint
from tp2m_ros.geometry.wireframe import WireframeModel
from tp2m_ros.networks.layouts import VIEWPOINT_BINS
from tp2m_ros.networks.model import Model
from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.perception import keypoints, solver
from tp2m_ros.perception.keypoints import Evidence
from tp2m_ros.perception.match import Matcher
from tp2m_ros.perception.objects import Detection, Frame, Silhouette
from tp2m_ros.perception.viewpoint import modes

CROP = Crop(looking_along(np.array([0.3, -0.2, 1.0])), np.array([0.15, 0.12]), 0.125)


@pytest.fixture(scope="module")
def model():
    return Model.open(SHIPPED_MODEL)


def bumps(bins, *angles, spread_deg=8.0):
    offsets = np.arccos(np.cos(np.subtract.outer(angles, bins.centres)))
    chances = np.exp(-0.5 * (offsets / np.radians(spread_deg)) ** 2).sum(axis=0)
    return chances / chances.sum()


def scene(model, name, rng, bias_deg=0.0):
    """Exact keypoints of a random shape and pose, and a viewpoint distribution whose azimuth is off by `bias_deg`."""
    index = [category.name for category in model.categories].index(name)
    points, extents = model.wireframes[index].deformed(rng.normal(0, 0.7, 3))
    angles = rng.uniform((-np.pi, 0.1, -0.1), (np.pi, 0.6, 0.1))
    rotation, position = from_viewpoint(*angles), np.array([0.03, -0.02, CROP.focal / 1.8])

    def seen(xyz):
        inside = xyz @ rotation.T + position
        return np.column_stack([CROP.focal * inside[:, :2] / inside[:, 2:], xyz, np.tile([0.01, 0.9], (len(xyz), 1))])

    believed = angles + np.radians([bias_deg, 0, 0])
    evidence = Evidence(
        detection=Detection(name, (0, 0, 1, 1)),
        silhouette=Silhouette(CROP, np.ones((64, 64)), np.ones((64, 64)), np.zeros((3, 64, 64))),
        peaks=seen(rng.permutation(points)),
        surface=seen(rng.uniform(-0.5, 0.5, (40, 3)) * extents),
        viewpoint=tuple(bumps(bins, angle) for bins, angle in zip(VIEWPOINT_BINS, believed, strict=True)),
        categories=np.full(len(model.categories) + 1, 1 / (len(model.categories) + 1)),
        symmetries=np.eye(4)[0],
        extents=extents / np.linalg.norm(extents),
        placement=np.array([0.0, 0.0, np.log(1.7)]),
    )
    return evidence, CROP.camera_from_crop @ rotation, CROP.camera_from_crop @ position


def error_deg(match, rotation):
    return np.degrees(angle_between(match.camera_from_object[:3, :3], rotation))


def test_the_compiled_rotation_and_its_axes_match_the_plain_one():
    for angles in np.random.default_rng(0).uniform(-1.4, 1.4, (20, 3)):
        rotation, axes = solver.orientation(angles)
        np.testing.assert_allclose(rotation, from_viewpoint(*angles), atol=1e-12)
        np.testing.assert_allclose(to_viewpoint(rotation), angles, atol=1e-9)
        turns = [Rotation.from_matrix(from_viewpoint(*angles + 1e-6 * step) @ rotation.T) for step in np.eye(3)]
        np.testing.assert_allclose([turn.as_rotvec() / 1e-6 for turn in turns], axes, atol=1e-6)


def test_three_components_recover_shapes_that_vary_in_three_ways():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(9, 3)) + np.tensordot(rng.normal(size=(200, 3)), rng.normal(size=(3, 9, 3)), 1)
    fitted = WireframeModel.fit(rows[:, :-1], 2 * rows[:, -1])
    weights = np.linalg.lstsq(fitted.components.reshape(3, -1).T, (rows - fitted.mean).reshape(200, -1).T, rcond=None)[
        0
    ]
    np.testing.assert_allclose(fitted.deformed(weights[:, 7])[0], rows[7, :-1], atol=1e-9)
    np.testing.assert_allclose(weights.std(axis=1), 1)
    assert fitted.residual.max() < 1e-9


@pytest.mark.parametrize("name", ["chair", "car", "motorbike", "sofa"])
def test_keypoints_correct_a_biased_distribution(model, name):
    rng = np.random.default_rng(1)
    for _ in range(5):
        evidence, rotation, position = scene(model, name, rng, bias_deg=12)
        match = Matcher(model)(evidence)
        assert error_deg(match, rotation) < 4
        assert np.linalg.norm(match.camera_from_object[:3, 3] - position) < 0.03 * np.linalg.norm(position)
        assert match.wireframe.visible.all()
        assert np.linalg.eigvalsh(match.covariance).min() > 0


@pytest.mark.parametrize("name", ["chair", "car", "bicycle", "airplane", "table"])
def test_the_wireframes_alone_tell_the_class(model, name):
    evidence, _, _ = scene(model, name, np.random.default_rng(2))
    assert Matcher(model)(replace(evidence, detection=Detection(None, (0, 0, 1, 1)))).category == name


def test_false_and_missing_keypoints_are_left_out(model):
    rng = np.random.default_rng(3)
    blind, errors = Matcher(model, solver.Trust(surface=0.0, viewpoint=0.0)), []
    for _ in range(10):
        evidence, rotation, _ = scene(model, "car", rng)
        peaks = evidence.peaks[:-2].copy()
        peaks[:3, :2] = -np.sign(peaks[:3, :2]) * 0.9
        match = blind(replace(evidence, peaks=peaks))
        errors.append(error_deg(match, rotation))
        assert match.wireframe.visible.sum() <= 7
    assert np.median(errors) < 3


def test_a_front_or_back_doubt_is_settled_by_keypoints_and_still_shows(model):
    evidence, rotation, _ = scene(model, "car", np.random.default_rng(4))
    azimuth = modes(evidence.viewpoint)[0, 0]
    doubtful = replace(
        evidence, viewpoint=(bumps(VIEWPOINT_BINS[0], azimuth, azimuth + np.pi), *evidence.viewpoint[1:])
    )
    sure, unsure = Matcher(model)(evidence), Matcher(model)(doubtful)
    assert error_deg(unsure, rotation) < 3
    assert sure.flip_chance < 0.01 < 0.4 < unsure.flip_chance
    assert unsure.score < sure.score
    assert rotation[:, 2] @ unsure.covariance[3:, 3:] @ rotation[:, 2] > 1
    assert 0 < np.trace(unsure.covariance_without_flip[3:, 3:]) < 2 * np.trace(sure.covariance[3:, 3:])
    assert np.linalg.eigvalsh(replace(sure, flip_chance=0.5).covariance_without_flip[3:, 3:]).min() > -1e-8


def test_no_evidence_at_all_gives_a_finite_pose(model):
    evidence, _, _ = scene(model, "chair", np.random.default_rng(5))
    match = Matcher(model)(replace(evidence, peaks=np.empty((0, 7)), surface=np.empty((0, 7))))
    assert np.isfinite(match.camera_from_object).all() and np.isfinite(match.covariance).all()
    assert not match.wireframe.visible.any()


@pytest.mark.parametrize("part", ["mean", "components", "residual"])
def test_a_wireframe_whose_parts_do_not_fit_is_refused(model, part):
    wireframe = model.wireframes[0]
    with pytest.raises(ValueError, match="do not fit together"):
        replace(wireframe, **{part: getattr(wireframe, part)[..., :-1]})


def test_a_network_that_overflows_gives_a_clear_error(model, monkeypatch):
    monkeypatch.setattr(keypoints, "load_engine", lambda *_: lambda *_: [np.full((1, 7, 64, 64), np.nan, np.float32)])
    frame = Frame(np.zeros((48, 64, 3), np.uint8), Camera.assumed(64, 48))
    with pytest.raises(BackendError, match="NaN"):
        keypoints.KeypointFinder(model, "torch")(frame, [Detection(None, (0, 0, 9, 9))], [CROP])
