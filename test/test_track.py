import threading
from dataclasses import replace

import numpy as np
import pytest
from simulated_world import BLANK, CAMERA, SimulatedStages, depth_image, looking_at, orbit, thing, true_box, turned

from tp2m_ros.config import TrackerConfig
from tp2m_ros.errors import BackendError, InputError
from tp2m_ros.evaluation.sequences import score_tracking, sightings, steadiness
from tp2m_ros.geometry.rotations import about_axis, angle_between, rigid
from tp2m_ros.perception.boxes import overlap
from tp2m_ros.perception.objects import Detection
from tp2m_ros.perception.track import Track, Tracker
from tp2m_ros.perception.track_boxes import outline_boxes
from tp2m_ros.perception.track_slots import REST_S, Slots

CHAIR = thing("chair", 0, 0, yaw=1)
EYE = orbit(0)
LOOKING_AWAY = looking_at([9, 0, 1], EYE[:3, 3])


class Rig:
    """A tracker in a simulated world, with a clock."""

    def __init__(self, *things, rate_hz=30, tf=True, config=None, background_meshes=False, **world):
        self.stages = SimulatedStages(things, **world)
        self.tracker = Tracker(self.stages, config or TrackerConfig(), background_meshes)
        self.rate_hz, self.tf, self.now_s = rate_hz, tf, 0.0

    def step(self, eye=EYE, depth=None, **options):
        self.now_s += 1 / self.rate_hz
        self.tracks = self.tracker.update(self.stages.frame(eye, self.tf, depth), self.now_s, **options)
        self.seen = sightings(self.tracks, eye)
        return self.tracks

    def run(self, seconds, eye=EYE, **options):
        """The set of names in each frame."""
        return [{track.name for track in self.step(eye, **options)} for _ in range(round(seconds * self.rate_hz))]

    def errors(self, truth):
        """Metres and degrees, of the only track."""
        (a,), b = (each.world_from_object for each in self.seen), truth.world_from_object
        return np.linalg.norm(a[:3, 3] - b[:3, 3]), np.degrees(angle_between(a[:3, :3], b[:3, :3]))

    def misjudge(self, yaw, flip_chance=0.1, score=0.9):
        """From now on, every match has its front turned by `yaw`."""
        honest = SimulatedStages._match
        self.stages._match = lambda each: replace(
            turned(honest(self.stages, each), yaw), flip_chance=flip_chance, score=score
        )


def test_a_thousand_frames_round_a_crowded_room_have_no_switch_no_flip_and_a_third_of_the_jitter():
    room = [
        thing("chair a", 0.9, 0.3, yaw=1, scale=1.15),
        thing("chair b", -0.8, 0.6, yaw=2, scale=0.85),
        thing("table", 0, -0.9, yaw=0.3, size=(1.1, 1.1, 0.8), symmetry=4),
        thing("sofa", -0.3, 2, yaw=4, scale=0.9),
        thing("bottle", 0, -0.9, base_z=0.85, symmetry=0),
    ]
    rig, alone = Rig(*room, flip_share=0.1, dropout=0.05), SimulatedStages(room, flip_share=0.1)
    in_view, tracked, single = 0, [], []
    for angle in np.linspace(0, 2 * np.pi, 1000):
        eye = orbit(angle, 4, 1)
        rig.step(eye)
        tracked.append(rig.seen)
        in_view += len(rig.stages.in_view()) / len(room) / 1000
        if len(single) < 200:
            objects = alone.locate(alone.frame(eye), alone.detect(BLANK))
            single.append(sightings([Track("", obj) for obj in objects], eye))
    scores, baseline = score_tracking([room] * 1000, tracked), score_tracking([room] * 200, single)
    assert in_view < 0.8 and baseline.flips > 100, "the sequence must be a hard one"
    assert (scores.id_switches, scores.flips) == (0, 0)
    assert scores.coverage > 0.95 * in_view and scores.ghosts < 10
    assert scores.position_jitter_m < baseline.position_jitter_m / 3
    assert scores.rotation_jitter_deg < baseline.rotation_jitter_deg / 3


@pytest.mark.parametrize("seed", range(3))
def test_one_given_box_carries_a_cabinet_round_a_slow_circuit(seed):
    cabinet = thing("cabinet", 0, 0, scale=0.7)
    rig, seen = Rig(cabinet, rate_hz=1.5, seed=seed, dropout=0.0, ground_z=0), []
    rig.step(orbit(0, 1.6), detections=[Detection("cabinet", true_box(cabinet, orbit(0, 1.6)))])
    rig.stages.dropout, rig.stages.flip_share = 0.2, 0.1
    for angle in np.linspace(0.1, 2 * np.pi, 57):
        rig.step(orbit(angle, 1.6))
        seen += rig.seen
    result = steadiness(seen)
    assert result.names == 1 and len(seen) > 48
    assert result.position_std_m < 0.03 and result.yaw_std_deg < 3


@pytest.mark.parametrize("scale", [0.7, 1.4])
def test_the_cameras_motion_finds_an_unusual_size(scale):
    chair = thing("chair", 0, 0, scale=scale)
    rig = Rig(chair, rate_hz=10)
    rig.run(3)
    assert rig.tracks[0].object.scale_source == "prior" and rig.errors(chair)[0] > 0.5
    for angle in np.linspace(0, 1.5, 60):
        (track,) = rig.step(orbit(angle))
    assert (track.name, track.object.scale_source) == ("chair_0", "motion")
    assert track.object.size == pytest.approx(chair.size, rel=0.05)
    assert rig.errors(chair)[0] < 0.05


def test_depth_that_starts_late_replaces_the_prior_and_a_bad_reading_does_not_stick():
    toy = thing("chair", 1.5, 0, scale=0.4, base_z=0.5)
    rig, depth = Rig(toy), depth_image([toy], EYE)
    rig.run(0.5)
    for factor, seconds in [(1, 1), (0.5, 0.2), (1, 0.1)]:
        assert rig.run(seconds, depth=depth * factor)[-1] == {"chair_0"}
        assert rig.tracks[0].object.scale_source == "depth" and rig.errors(toy)[0] < 0.04
    rig.run(1, depth=depth * 2)
    distance = np.linalg.norm(toy.world_from_object[:3, 3] - EYE[:3, 3])
    assert np.linalg.norm(rig.tracks[0].object.camera_from_object[:3, 3]) == pytest.approx(2 * distance, rel=0.02)


def test_staring_does_not_shrink_the_covariance_to_nothing():
    rig = Rig(CHAIR, noise=0, tf=False)
    first = np.diag(rig.step()[0].object.covariance)[:3]
    rig.run(10)
    assert (np.diag(rig.tracks[0].object.covariance)[:3] > first / 2).all()


def test_a_still_camera_without_tf_gives_a_steady_pose():
    rig = Rig(CHAIR, tf=False)
    rig.run(4)
    scores = score_tracking([[CHAIR]] * 100, [sightings(rig.step(), EYE) for _ in range(100)])
    assert scores.position_jitter_m < 0.02 and scores.rotation_jitter_deg < 0.5


@pytest.mark.parametrize("tf", [True, False])
def test_a_pushed_and_turned_chair_is_followed(tf):
    rig = Rig(CHAIR, tf=tf)
    rig.run(3)
    for share in np.linspace(0, 1, 90):
        rig.stages.things = [pushed := thing("chair", 0, 1.5 * share, yaw=1 + 2 * share)]
        assert [track.name for track in rig.step()] == ["chair_0"]
        assert rig.errors(pushed)[0] < 0.4 and rig.errors(pushed)[1] < 25
    rig.run(3)
    assert rig.errors(pushed)[0] < 0.2 and rig.errors(pushed)[1] < 8


@pytest.mark.parametrize("speed", [1, 15])
def test_a_car_that_travels_with_the_camera_keeps_its_size(speed):
    rig, sizes = Rig(rate_hz=10), []
    for x in speed * np.arange(200) / 10:
        rig.stages.things = [car := thing("car", x + 12, 2)]
        sizes += [track.object.size[0] for track in rig.step(looking_at([x + 12, 0, 1], [x, 0, 1.5]))]
    assert [track.name for track in rig.tracks] == ["car_0"]
    assert sizes[-1] == pytest.approx(car.size[0], rel=0.15) and max(sizes) < 1.7 * car.size[0]


def test_a_name_outlives_a_jump_in_tf_and_a_gap_in_it():
    rig = Rig(CHAIR)
    rig.run(1)
    jump = rigid(np.eye(3), [0, 1, 0])
    rig.stages.things = [moved := replace(CHAIR, world_from_object=jump @ CHAIR.world_from_object)]
    for rig.tf in (True, False, True):
        assert all(names == {"chair_0"} for names in rig.run(0.6, jump @ EYE))
    assert rig.errors(moved)[0] < 0.25


def test_a_doubtful_front_is_held_back_and_then_settled():
    rig = Rig(CHAIR)
    rig.misjudge(np.pi, flip_chance=0.3)
    assert rig.step() == []
    rig.misjudge(0)
    while not rig.step():
        assert rig.now_s < 0.5
    assert rig.errors(CHAIR)[1] < 10


def test_a_front_that_stays_doubtful_is_withheld_or_reported_with_its_doubt():
    rig = Rig(CHAIR)
    rig.misjudge(0, flip_chance=0.45)
    assert not any(rig.run(0.6))
    rig.stages.config = replace(rig.stages.config, min_score=0.5)
    rig.step()
    assert rig.tracks[0].object.score < 0.65
    assert np.sqrt(np.trace(rig.tracks[0].object.covariance[3:, 3:])) > 1


def test_unsure_views_hold_a_track_but_only_a_sure_one_gets_it_reported():
    rig = Rig(cabinet := thing("cabinet", 0, 0))
    rig.misjudge(np.pi / 2, flip_chance=0.45, score=0.3)
    rig.step(detections=[Detection("cabinet", true_box(cabinet, EYE))])
    assert not any(rig.run(2))
    rig.misjudge(0)
    assert rig.run(0.5)[-1] == {"cabinet_0"} and rig.errors(cabinet)[1] < 10
    rig.misjudge(np.pi, flip_chance=0.5, score=0.3)
    assert all(rig.step(orbit(angle)) for angle in np.linspace(0, 1, 60)) and rig.errors(cabinet)[1] < 10
    rig.misjudge(0, score=0.05)
    assert not rig.run(1, orbit(1))[-1]


def test_an_unsure_label_does_not_keep_out_a_sure_one():
    rig, box = Rig(CHAIR), true_box(CHAIR, EYE)
    rig.misjudge(0, score=0.2)
    rig.step(detections=[Detection("sofa", box)])
    locate = rig.stages.locate
    rig.stages.locate = lambda *asked: [replace(o, score=0.9) if o.category == "chair" else o for o in locate(*asked)]
    assert rig.run(1, detections=[Detection("sofa", box), Detection("chair", box)])[-1] == {"chair_0"}


def test_other_viewpoints_outvote_a_long_stay_at_a_misleading_one_and_the_mesh_is_remade():
    rig = Rig(CHAIR, rate_hz=10)
    rig.misjudge(np.pi)
    rig.run(20)
    assert rig.errors(CHAIR)[1] > 160
    made = rig.stages.meshes_made
    rig.misjudge(0)
    reports = [rig.step(orbit(angle)) for angle in np.linspace(0.6, 1.6, 20)]
    assert [] in reports, "while the front is disputed, nothing is reported"
    (track,) = reports[-1]
    assert track.name == "chair_0" and rig.errors(CHAIR)[1] < 10
    assert rig.stages.meshes_made == made + 1 and track.object.mesh.vertices[0, 0] > 0


@pytest.mark.parametrize("first_yaw", [np.pi / 2, np.pi])
@pytest.mark.parametrize("hold", [True, False])
def test_a_box_keeps_its_first_frame_and_says_where_its_front_is(first_yaw, hold):
    cabinet = thing("cabinet", 0, 0)
    rig = Rig(cabinet, rate_hz=5, config=TrackerConfig(hold_frames=hold))
    rig.misjudge(first_yaw, flip_chance=0.02)
    rig.step(detections=[Detection("cabinet", true_box(cabinet, EYE))])
    seen = rig.seen
    rig.misjudge(0, flip_chance=0.02)
    for angle in np.linspace(0.1, 3, 40):
        rig.step(orbit(angle))
        seen += rig.seen
    (track,) = rig.tracks
    if not hold:
        assert rig.errors(cabinet)[1] < 10 and track.front_yaw == 0
        return
    assert len(seen) == 41 and steadiness(seen).yaw_std_deg < 4
    front = seen[-1].world_from_object[:3, :3] @ about_axis(2, track.front_yaw)
    assert np.degrees(angle_between(front, np.eye(3))) < 10
    assert np.trace(track.object.covariance[3:, 3:]) >= first_yaw**2
    assert track.object.size == pytest.approx(np.abs(cabinet.size @ about_axis(2, first_yaw)), rel=0.1)
    # The stand-in's mesh has a spike at the front, and that must stay at the true one.
    spike = seen[-1].world_from_object[:3, :3] @ track.object.mesh.vertices[0]
    assert spike == pytest.approx([cabinet.size[0] / 2, 0, 0], abs=0.05)


def test_a_table_that_some_views_take_for_a_desk_does_not_turn():
    table = thing("table", 0, 0, symmetry=2)
    rig = Rig(table, rate_hz=10)
    rig.run(3)
    seen, rig.stages.things = [], [replace(table, symmetry=1)]
    rig.misjudge(np.pi / 2)
    for angle in np.linspace(0, 2, 15):
        rig.step(orbit(angle))
        seen += rig.seen
    assert len(seen) == 15 and steadiness(seen).yaw_std_deg < 3


def test_a_first_view_that_was_far_off_is_undone_without_a_jump():
    rig, reports = Rig(CHAIR, rate_hz=10), []
    rig.misjudge(np.radians(-65), flip_chance=0.02)
    rig.step()
    rig.misjudge(0, flip_chance=0.02)
    for angle in np.linspace(0, 3, 100):
        reports.append(sightings(rig.step(orbit(angle)), orbit(angle)))
    assert score_tracking([[CHAIR]] * 100, reports).flips == 0 and rig.errors(CHAIR)[1] < 12


@pytest.mark.parametrize("degrees", [50, 100, 180])
def test_a_chair_that_is_turned_on_the_spot_is_followed(degrees):
    rig = Rig(CHAIR, rate_hz=10)
    rig.run(3)
    rig.stages.things = [swivelled := thing("chair", 0, 0, yaw=1 + np.radians(degrees))]
    assert rig.run(8)[-1] == {"chair_0"} and rig.errors(swivelled)[1] < 12


def test_an_unsure_view_weighs_less_than_a_sure_one():
    pulls = []
    for score in (0.95, 0.55):
        rig = Rig(CHAIR, noise=0)
        rig.step()
        rig.misjudge(np.radians(20), flip_chance=0, score=score)
        rig.step(orbit(0.3))
        pulls.append(rig.errors(CHAIR)[1])
    assert pulls[0] > 2 * pulls[1] > 0


def test_between_detections_the_detectors_box_is_carried_along():
    rig, asked = Rig(CHAIR, noise=0), []
    locate, detected = rig.stages.locate, np.add(true_box(CHAIR, EYE), [4, 0, 0, -6])
    rig.stages.locate = lambda frame, boxes, *rest: asked.extend(boxes) or locate(frame, boxes, *rest)
    rig.step(detections=[Detection("chair", tuple(detected))])
    panned = EYE @ rigid(about_axis(1, 0.1), 0)
    rig.step(panned, detect=False)
    assert asked[1].box_xyxy == pytest.approx(np.add(true_box(CHAIR, panned), [4, 0, 0, -6]), abs=1.5)


def test_a_stamp_that_is_a_little_early_loses_no_track():
    rig = Rig(thing("chair", 0, 1))
    rig.run(0.2)
    rig.stages.things.insert(0, CHAIR)
    before = [track.name for track in rig.step(detections=rig.stages.detect(BLANK))]
    rig.now_s -= 0.05
    assert [track.name for track in rig.step(detect=False)] == before == ["chair_0", "chair_1"]


def test_views_a_quarter_turn_off_change_neither_frame_nor_shape():
    cabinet = thing("cabinet", 0, 0)
    rig = Rig(cabinet, noise=0)
    rig.stages.unknown_to_detector = set()
    rig.run(1)
    before = rig.tracks[0].object
    rig.misjudge(np.pi / 2)
    rig.run(0.2)
    after = rig.tracks[0].object
    assert rig.tracks[0].seen and rig.errors(cabinet)[1] < 1
    np.testing.assert_allclose(after.size, before.size, rtol=1e-3)
    np.testing.assert_allclose(after.wireframe.points, before.wireframe.points, rtol=1e-3)
    assert after.wireframe.visible.tolist() == (after.wireframe.points[:, 1] > 0).tolist()


@pytest.mark.parametrize("rate_hz", [30, 5, 1])
def test_a_removed_objects_track_ends_within_a_second_though_its_box_still_matches(rate_hz):
    rig = Rig(CHAIR, rate_hz=rate_hz, config=TrackerConfig(detect_every=1000))
    assert rig.run(2)[-1] == {"chair_0"}
    rig.stages.things, rig.stages.imagined = [], [CHAIR]
    assert not any(rig.run(3)[rate_hz - 1 :])


@pytest.mark.parametrize("afterwards", [{"detections": []}, {"detect": False}])
def test_a_track_ends_when_the_users_detector_misses_it_or_falls_silent(afterwards):
    rig = Rig(CHAIR)
    for _ in range(3):
        rig.step(detections=[Detection(None, true_box(CHAIR, EYE))])
        assert all(rig.run(0.2, detect=False))
    assert not any(rig.run(2, **afterwards)[24:])
    assert rig.stages.detector_runs == 0


def test_a_track_from_a_single_box_ends_when_its_matches_do():
    rig = Rig(cabinet := thing("cabinet", 0, 0))
    rig.step(detections=[Detection("cabinet", true_box(cabinet, EYE))])
    assert all(rig.run(2))
    rig.stages.things = []
    assert not any(rig.run(2)[29:])


def test_a_track_from_a_single_box_is_not_kept_by_unsure_matches_that_have_no_outline():
    rig = Rig(cabinet := thing("cabinet", 0, 0))
    rig.step(detections=[Detection("cabinet", true_box(cabinet, EYE))])
    rig.misjudge(0, score=0.2)
    assert all(rig.run(2))
    match = rig.stages._match(cabinet)
    rig.stages._match = lambda _: replace(match, silhouette=replace(match.silhouette, visible=np.zeros((24, 24))))
    assert not any(rig.run(2)[29:])


def test_the_detector_runs_every_few_frames_and_tracks_fill_in():
    rig = Rig(CHAIR, config=TrackerConfig(detect_every=6))
    assert all(rig.step(orbit(angle))[0].seen for angle in np.linspace(0, 0.5, 60))
    assert rig.stages.detector_runs == 10


def test_a_box_that_misses_the_outline_is_drawn_again():
    rig = Rig(CHAIR, noise=0)
    rig.run(1)
    rig.stages.things = [nudged := thing("chair", 0, 0.07, yaw=1, scale=1.2)]
    asked, locate = [], rig.stages.locate
    rig.stages.locate = lambda frame, boxes, *rest: asked.extend(boxes) or locate(frame, boxes, *rest)
    rig.step(detect=False)
    first, second = overlap(true_box(nudged, EYE), [each.box_xyxy for each in asked])[0]
    assert first < 0.7 and second > 0.8


def loosely_boxed_chair(margin):
    """A rig that has been given one box, too large by this share on each side; the box; and those asked for since."""
    rig, asked, box = Rig(CHAIR, noise=0), [], np.array(true_box(CHAIR, EYE))
    box += margin * (box - np.roll(box, 2))
    rig.step(detections=[Detection("chair", tuple(box))])
    locate = rig.stages.locate
    rig.stages.locate = lambda frame, boxes, *rest: asked.extend(boxes) or locate(frame, boxes, *rest)
    return rig, box, asked


def test_a_fair_box_serves_with_one_look_a_frame_until_the_viewpoint_changes():
    rig, box, asked = loosely_boxed_chair(0.05)
    (outline,) = outline_boxes(CAMERA, [rig.tracks[0].object.match.silhouette])
    assert overlap(outline, box) < 0.8, "a track's own box would be drawn again"
    assert all(rig.run(2, detect=False))
    np.testing.assert_allclose([each.box_xyxy for each in asked], [box] * 60, atol=0.5)
    for angle in np.linspace(0, 0.2, 10):
        rig.step(orbit(angle), detect=False)
    assert overlap(asked[-1].box_xyxy, true_box(CHAIR, orbit(0.2))) > 0.9


def test_a_poor_box_is_drawn_again_and_given_up_once_it_is_old():
    rig, box, asked = loosely_boxed_chair(0.2)
    rig.step(detect=False)
    assert len(asked) == 2
    rig.run(1, detect=False)
    asked.clear()
    rig.step(detect=False)
    assert len(asked) == 1 and overlap(asked[0].box_xyxy, box) < 0.6


@pytest.mark.parametrize(("away_s", "name"), [(3, "chair_0"), (6, "chair_1"), (REST_S + 2, "chair_0")])
def test_an_object_out_of_view_keeps_its_name_while_remembered_and_then_the_name_rests(away_s, name):
    rig = Rig(CHAIR, rate_hz=5, config=TrackerConfig(remember_s=5))
    rig.run(1)
    assert not any(rig.run(away_s, LOOKING_AWAY)[4:])
    assert rig.run(1)[-1] == {name}


def test_a_hidden_chair_does_not_take_over_the_one_in_front():
    behind, in_front = thing("chair behind", -0.7, 0), thing("chair in front", 0, 0.1)
    rig, reports = Rig(behind, in_front), []
    for angle in np.linspace(-1, 1, 200):
        rig.step(orbit(angle, height=0.6))
        reports.append(rig.seen)
    scores = score_tracking([[behind, in_front]] * 200, reports)
    assert (scores.id_switches, scores.ghosts) == (0, 0) and 0.7 < scores.coverage < 0.95


def test_poor_views_of_a_half_hidden_chair_neither_move_it_nor_double_it():
    rig = Rig(CHAIR, thing("bench", 0.7, 0, size=(0.3, 1.6, 0.55)), noise=0, ground_z=0)
    rig.run(1)
    before, honest = rig.tracks, rig.stages._match

    def too_far(subject):
        match = honest(subject)
        pose = match.camera_from_object
        return replace(match, camera_from_object=rigid(pose[:3, :3], pose[:3, 3] * (2.5 if subject is CHAIR else 1)))

    rig.stages._match = too_far
    assert set().union(*rig.run(2)) == {"chair_0", "bench_0"}
    rig.stages._match = honest
    rig.run(0.3)
    for old, new in zip(before, rig.tracks, strict=True):
        np.testing.assert_allclose(new.object.camera_from_object, old.object.camera_from_object, atol=0.01)


def test_one_object_under_two_labels_gets_one_track():
    rig, box = Rig(CHAIR), true_box(CHAIR, EYE)
    detections = [Detection("sofa", box, 0.6), Detection("chair", box, 0.9), Detection("chair", box, 0.7)]
    assert all(names == {"chair_0"} for names in rig.run(0.5, detections=detections))


def test_names_stay_few_while_objects_come_and_go():
    rig, names = Rig(rate_hz=1, config=TrackerConfig(remember_s=2)), set()
    for index in range(100):
        rig.stages.things = [thing("chair", 0, index % 5 * 0.9 - 1.8)]
        names |= rig.run(1)[0]
    assert 5 < len(names) <= REST_S + 3


def test_slots_run_out_rather_than_grow():
    slots = Slots(2)
    assert [slots.take("car", 0) for _ in range(3)] == ["car_0", "car_1", None]
    slots.release("car_0", 5)
    assert [slots.take("car", 4 + REST_S), slots.take("car", 5 + REST_S)] == [None, "car_0"]


def test_a_bag_that_loops_gives_the_same_tracks_again():
    rig, laps = Rig(CHAIR, thing("sofa", -1, 1.5), noise=0), []
    for _ in range(2):
        rig.now_s = 0
        tracks = [track for angle in np.linspace(0, 0.3, 13) for track in rig.step(orbit(angle))]
        laps.append([(track.name, track.object.camera_from_object.tolist()) for track in tracks])
    assert laps[0] == laps[1] and len(laps[0]) == 26


def test_reset_forgets_objects_but_rests_their_names():
    rig = Rig(CHAIR)
    rig.step()
    rig.tracker.reset()
    assert [track.name for track in rig.step()] == ["chair_1"]


def test_a_bad_frame_is_refused_and_loses_nothing():
    rig = Rig(CHAIR)
    rig.step()
    frame = rig.stages.frame(EYE)
    for bad, stamp_s, cause in [
        (frame, np.nan, "stamp"),
        (replace(frame, rgb=BLANK[:10]), 1, "calibration"),
        (replace(frame, world_from_camera=EYE * np.nan), 1, "pose"),
        (replace(frame, world_from_camera=EYE * 2), 1, "pose"),
    ]:
        with pytest.raises(InputError, match=cause):
            rig.tracker.update(bad, stamp_s)
    assert [track.name for track in rig.step()] == ["chair_0"]


def test_a_mesh_is_made_when_asked_for_kept_at_the_filtered_size_and_remade_from_nearer():
    rig, far = Rig(thing("chair", 0, 0, scale=1.3)), orbit(0, 6)
    rig.run(0.2, far, meshes=False)
    assert (rig.tracks[0].object.mesh, rig.tracks[0].mesh_version, rig.stages.meshes_made) == (None, 0, 0)
    rig.run(1, far)
    assert rig.stages.meshes_made == 1
    meshes = {}
    for share in np.linspace(0, 1, 90):
        (track,) = rig.step(orbit(share, 6 - 3.5 * share))
        assert meshes.setdefault(track.mesh_version, track.object.mesh) is track.object.mesh
        assert np.ptp(track.object.mesh.vertices, axis=0) == pytest.approx(track.object.size, rel=0.021)
    assert 2 <= rig.stages.meshes_made <= 6 and len(meshes) < 30


def test_a_background_mesh_holds_up_no_pose():
    rig, gate = Rig(CHAIR, background_meshes=True), threading.Event()
    reconstruct = rig.stages.reconstruct
    rig.stages.reconstruct = lambda frame, obj: gate.wait(30) and reconstruct(frame, obj)
    assert all(rig.run(0.5)) and rig.tracks[0].object.mesh is None
    gate.set()
    while rig.step()[0].object.mesh is None:
        assert rig.now_s < 1000
    rig.tracker.close()
    assert rig.stages.meshes_made == 1
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("tp2m_meshes")]


def test_a_background_failure_reaches_the_caller_once():
    def fail(frame, obj):
        raise BackendError("out of memory")

    rig = Rig(CHAIR, background_meshes=True)
    rig.stages.reconstruct = fail
    with pytest.raises(BackendError, match="out of memory"):
        rig.run(1000)
    assert all(rig.run(0.5))
    rig.tracker.close()
