from dataclasses import replace

import numpy as np
import pytest
from simulated_world import thing

from tp2m_ros.evaluation.sequences import score_tracking, steadiness

CHAIR, OTHER = thing("chair a", 0, 0), thing("chair b", 3, 0)


def test_a_constant_error_on_a_moving_object_is_not_jitter():
    truths = [[thing("chair", x, 0, yaw=x)] for x in range(5)]
    scores = score_tracking(truths, [[thing("chair 0", x, 0.2, yaw=x + 0.1)] for x in range(5)])
    assert (scores.id_switches, scores.flips, scores.ghosts, scores.coverage) == (0, 0, 0, 1)
    assert (scores.position_jitter_m, scores.rotation_jitter_deg) == pytest.approx((0, 0), abs=1e-4)
    assert scores.position_error_m == pytest.approx(0.2)


def test_jitter_is_the_step_between_neighbouring_frames():
    reports = [[thing("chair 0", 0.03 * (i % 2), 0, yaw=np.radians(2 * (i % 2)))] for i in range(6)]
    scores = score_tracking([[CHAIR]] * 8, [*reports, [], [thing("chair 0", 0.5, 0)]])
    assert (scores.position_jitter_m, scores.rotation_jitter_deg) == pytest.approx((0.03, 2))
    assert scores.coverage == 7 / 8


def test_switches_and_flips_count_across_a_gap():
    swapped = [replace(thing("chair", 0, 0, yaw=np.pi), name=OTHER.name), replace(OTHER, name=CHAIR.name)]
    scores = score_tracking([[CHAIR, OTHER]] * 3, [[CHAIR, OTHER], [], swapped])
    assert (scores.id_switches, scores.flips) == (2, 1)


def test_reports_that_are_far_off_doubled_or_of_another_class_are_ghosts():
    assert score_tracking([[CHAIR]], [[CHAIR, CHAIR, OTHER]]).ghosts == 2
    nothing_right = score_tracking([[CHAIR]], [[thing("sofa", 0, 0)]])
    assert (nothing_right.ghosts, nothing_right.coverage) == (1, 0)
    assert np.isnan(nothing_right.position_jitter_m)


def test_steadiness_wraps_yaw_and_counts_names():
    result = steadiness([thing(f"chair {i}", 0.3 * i, 0.4 * i, yaw=np.radians(175 * i)) for i in (-1, 1)])
    assert (result.names, result.position_std_m, result.yaw_std_deg) == pytest.approx((2, 0.5, 5))


def test_a_corrected_front_shows_in_yaw():
    result = steadiness([thing("cabinet", 0, 0, yaw=np.radians(yaw)) for yaw in (0, 94)])
    assert result.yaw_std_deg == pytest.approx(47)


@pytest.mark.parametrize(("symmetry", "error_deg", "right_share"), [(1, 170, 0), (2, 10, 1)])
def test_a_front_that_is_always_wrong_is_no_flip_but_an_error(symmetry, error_deg, right_share):
    truth, report = thing("table a", 0, 0, symmetry=symmetry), thing("table 0", 0, 0, yaw=np.radians(170))
    scores = score_tracking([[truth]] * 3, [[report]] * 3)
    assert (scores.flips, scores.rotation_error_deg, scores.right_share) == pytest.approx((0, error_deg, right_share))
