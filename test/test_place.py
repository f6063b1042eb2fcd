from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from simulated_world import BLANK, CAMERA, SimulatedStages, depth_image, looking_at, orbit, thing, true_match

from tp2m_ros.categories import shipped_categories
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.rotations import angle_between, rigid
from tp2m_ros.perception.objects import Frame
from tp2m_ros.perception.place import place

EYE = orbit(0.6)
LARGE_CHAIR = thing("chair", 0, 0, scale=1.3)


def placed(subject, depth=None, eye=EYE, tf=False, ground_z=None, match=None, occluders=()):
    frame = Frame(BLANK, CAMERA, depth, eye if tf or ground_z is not None else None)
    match = match or true_match(subject, eye, occluders)
    return place(match, shipped_categories()[subject.category], frame, ground_z)


def tilted(match, degrees):
    pose = match.camera_from_object @ rigid(Rotation.from_euler("y", degrees, degrees=True).as_matrix(), 0)
    return replace(match, camera_from_object=pose)


def tilt_deg(obj):
    return np.degrees(np.arccos(min((EYE @ obj.camera_from_object)[2, 2], 1)))


def test_an_object_of_the_usual_size_is_placed_where_it_is():
    chair = thing("chair", 0.3, -0.2, yaw=1)
    obj = placed(chair)
    assert obj.scale_source == "prior"
    np.testing.assert_allclose(EYE @ obj.camera_from_object, chair.world_from_object, atol=1e-9)
    np.testing.assert_allclose(obj.size, chair.size)
    np.testing.assert_allclose(np.ptp(obj.wireframe.points, axis=0), chair.size)


def test_the_prior_trusts_the_extents_that_vary_least():
    long_train = thing("train", -60, 0, size=(70, 2.9, 3.9))
    assert placed(long_train).size == pytest.approx(long_train.size, rel=0.02)


def test_the_priors_doubt_lies_along_the_ray():
    obj = placed(LARGE_CHAIR)
    position = obj.camera_from_object[:3, 3]
    variances, axes = np.linalg.eigh(obj.covariance[:3, :3])
    assert abs(axes[:, 2] @ position) == pytest.approx(np.linalg.norm(position))
    assert 0.1 < np.sqrt(variances[2]) / np.linalg.norm(position) < 0.2
    assert np.sqrt(variances[1]) < 0.03


@pytest.mark.parametrize("resolution", [(640, 480), (160, 120), (1280, 720)])
@pytest.mark.parametrize("hole", [0, np.nan, np.inf])
def test_depth_gives_the_size_through_holes_at_any_resolution(resolution, hole):
    toy = thing("chair", 0.2, 0.9, scale=0.6)
    depth = cv2.resize(depth_image([toy], EYE), resolution, interpolation=cv2.INTER_NEAREST_EXACT)
    depth[np.random.default_rng(0).random(depth.shape) < 0.5] = hole
    obj = placed(toy, depth)
    assert obj.scale_source == "depth"
    assert obj.size == pytest.approx(toy.size, rel=0.005)


def test_depth_is_not_pulled_by_the_wall_seen_through_an_object():
    depth = depth_image([LARGE_CHAIR], EYE)
    gaps = np.random.default_rng(0).random(depth.shape) < 0.55
    depth[gaps] = np.linspace(4, 12, gaps.sum())[np.random.default_rng(1).permutation(gaps.sum())]
    assert placed(LARGE_CHAIR, depth).size == pytest.approx(LARGE_CHAIR.size, rel=0.005)


def test_depth_of_what_stands_in_front_is_not_read():
    screen = thing("cabinet", 1.2, 0.85, size=(0.5, 0.5, 0.95))
    obj = placed(LARGE_CHAIR, depth_image([LARGE_CHAIR, screen], EYE), occluders=[screen])
    assert obj.match.silhouette.visible.sum() < 0.4 * obj.match.silhouette.whole.sum()
    assert obj.size == pytest.approx(LARGE_CHAIR.size, rel=0.005)


def test_missing_or_senseless_depth_leaves_the_prior():
    noise = np.exp(np.random.default_rng(0).uniform(-1, 3, (480, 640)))
    millimetres = 1000 * depth_image([LARGE_CHAIR], EYE)
    black_object = np.where(depth_image([LARGE_CHAIR], EYE) < 8, 0, 8.0)
    for depth in (np.zeros((480, 640)), np.full((4, 4), np.nan), noise, black_object, millimetres):
        assert placed(LARGE_CHAIR, depth).scale_source == "prior"


@pytest.mark.parametrize("depth", [np.ones((48, 64), np.uint16), np.ones((48, 64, 1)), np.ones((0, 0))])
def test_depth_that_is_not_a_map_of_metres_is_refused(depth):
    with pytest.raises(InputError, match="in metres"):
        placed(LARGE_CHAIR, depth)


@pytest.mark.parametrize("scale", [0.7, 1.4])
def test_the_ground_gives_an_unusual_size(scale):
    chair = thing("chair", 0, 0.4, scale=scale, base_z=-0.2)
    obj = placed(chair, ground_z=-0.2)
    assert obj.scale_source == "ground"
    assert obj.size == pytest.approx(chair.size, rel=1e-6)


def test_depth_goes_before_the_ground_and_the_ground_must_be_asked_for():
    assert placed(LARGE_CHAIR, depth_image([LARGE_CHAIR], EYE), ground_z=0).scale_source == "depth"
    assert placed(LARGE_CHAIR, tf=True).scale_source == "prior"


@pytest.mark.parametrize(
    ("subject", "options"),
    [
        pytest.param(thing("bottle", 1, 0.7, base_z=0.2), {}, id="a class that stands on furniture"),
        pytest.param(thing("chair", 0, 0, base_z=0.72), {}, id="a chair on a table"),
        pytest.param(LARGE_CHAIR, {"occluders": [thing("sofa", 0.9, 0.6, yaw=0.6, scale=0.7)]}, id="hidden legs"),
        pytest.param(LARGE_CHAIR, {"eye": looking_at([0, 0, 1.75], [2.2, 0, 1.0])}, id="legs below the image"),
        pytest.param(LARGE_CHAIR, {"eye": orbit(0, 12, 0.1)}, id="a grazing view"),
        pytest.param(LARGE_CHAIR, {"eye": orbit(0, 3, -0.5)}, id="a camera under the ground"),
        pytest.param(LARGE_CHAIR, {"match": tilted(true_match(LARGE_CHAIR, EYE), 90)}, id="a toppled chair"),
    ],
)
def test_the_ground_is_not_used_for(subject, options):
    obj = placed(subject, ground_z=0, **options)
    assert obj.scale_source == "prior"
    np.testing.assert_allclose(obj.size, placed(subject, **options).size)


def test_the_ground_needs_feet_that_were_found_and_then_legs_may_be_too_thin_for_the_mask():
    match = true_match(LARGE_CHAIR, EYE)
    seat = match.silhouette.whole * (match.silhouette.coordinates[2] > 0)
    thin_legs = replace(match, silhouette=replace(match.silhouette, whole=seat, visible=seat))
    no_feet = replace(match, wireframe=replace(match.wireframe, visible=match.wireframe.points[:, 2] > 0))
    assert placed(LARGE_CHAIR, ground_z=0, match=thin_legs).scale_source == "ground"
    assert placed(LARGE_CHAIR, ground_z=0, match=no_feet).scale_source == "prior"


def test_gravity_corrects_tilt_as_far_as_the_match_is_unsure_and_leaves_yaw():
    match = tilted(true_match(LARGE_CHAIR, EYE), 6)
    unsure = placed(LARGE_CHAIR, tf=True, match=match)
    sure = placed(LARGE_CHAIR, tf=True, match=replace(match, covariance=match.covariance / 16))
    assert tilt_deg(unsure) == pytest.approx(6 * 2**2 / (2**2 + 4**2), abs=0.01)
    assert tilt_deg(sure) == pytest.approx(6 * 2**2 / (2**2 + 1**2), abs=0.01)
    assert (EYE @ unsure.camera_from_object)[1, 0] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("degrees", [20, 90, 180])
def test_gravity_leaves_a_leaning_or_toppled_object_as_it_is(degrees):
    assert tilt_deg(placed(LARGE_CHAIR, tf=True, match=tilted(true_match(LARGE_CHAIR, EYE), degrees))) == pytest.approx(
        degrees, abs=1e-4
    )


@pytest.mark.parametrize("source", ["depth", "ground"])
def test_noisy_matches_are_placed_within_their_covariance(source):
    stages = SimulatedStages([LARGE_CHAIR], ground_z=0)
    frame = stages.frame(EYE, depth=depth_image([LARGE_CHAIR], EYE) if source == "depth" else None)
    truth = np.linalg.solve(EYE, LARGE_CHAIR.world_from_object)
    objects = [stages.locate(frame, stages.detect(BLANK))[0] for _ in range(200)]
    errors = np.array([obj.camera_from_object[:3, 3] - truth[:3, 3] for obj in objects])
    distances = [e @ np.linalg.solve(obj.covariance[:3, :3], e) for e, obj in zip(errors, objects, strict=True)]
    assert {obj.scale_source for obj in objects} == {source}
    assert 1 < np.mean(distances) < 5
    assert np.sqrt(np.square(errors).sum(axis=1).mean()) < 0.04 * np.linalg.norm(truth[:3, 3])
    assert np.median([angle_between(obj.camera_from_object[:3, :3], truth[:3, :3]) for obj in objects]) < np.radians(4)
