import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from tp2m_ros.geometry import transforms
from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.geometry.transforms import TransformBuffer, TransformError, TransformPendingError

NO_TURN = (0, 0, 0, 1)
EPOCH_S = 1.8e9


def driving(stamps, history_s=10.0):
    """A base whose x is the time, with a camera fixed a metre above it."""
    buffer = TransformBuffer(history_s)
    buffer.add("base", "camera", (0, 0, 1), NO_TURN, None)
    for stamp in stamps:
        buffer.add("odom", "base", (stamp, 0, 0), NO_TURN, stamp)
    return buffer


def position(buffer, stamp, **options):
    return buffer.lookup("odom", "camera", stamp, **options)[:3, 3].tolist()


def test_any_two_frames_of_a_random_tree_agree_with_their_poses_in_the_root():
    rng, buffer, in_root = np.random.default_rng(0), TransformBuffer(), [np.eye(4)]
    for child in range(1, 12):
        parent, shift, turn = rng.integers(child), rng.normal(size=3), Rotation.from_quat(rng.normal(size=4))
        buffer.add(str(parent), str(child), shift, turn.as_quat(), None if child % 2 else 5.0)
        in_root.append(in_root[parent] @ rigid(turn.as_matrix(), shift))
    for a, b in np.ndindex(12, 12):
        np.testing.assert_allclose(buffer.lookup(str(a), str(b), 5), np.linalg.inv(in_root[a]) @ in_root[b], atol=1e-9)


@pytest.mark.parametrize("sign", [1, -1])
def test_interpolation_takes_the_short_way_whatever_the_quaternions_sign(sign):
    turns, buffer = Rotation.from_rotvec([[0.1, 0, 3.0], [0, 0.2, -3.0]]), TransformBuffer()
    buffer.add("a", "b", (0, 0, 0), turns[0].as_quat(), EPOCH_S)
    buffer.add("a", "b", (4, 8, 0), sign * turns[1].as_quat(), EPOCH_S + 1)
    expected = rigid(Slerp([0, 1], turns)(0.25).as_matrix(), (1, 2, 0))
    np.testing.assert_allclose(buffer.lookup("a", "b", EPOCH_S + 0.25), expected, atol=1e-6)


def test_late_and_repeated_messages_fall_into_place():
    buffer = driving([0, 1, 0.5, 0.5])
    buffer.add("odom", "base", (9, 0, 0), NO_TURN, 0.5)
    assert position(buffer, 0.25) == [4.5, 0, 1]
    assert position(buffer, 1) == [1, 0, 1]


def test_a_time_outside_the_history_is_refused_unless_within_the_tolerance():
    buffer = driving([1, 2])
    with pytest.raises(TransformPendingError, match=r"newest transform from 'odom' to 'base' is 0\.500 s before"):
        position(buffer, 2.5)
    with pytest.raises(TransformError, match=r"oldest .* 0\.250 s after") as refusal:
        position(buffer, 0.75)
    assert not isinstance(refusal.value, TransformPendingError)
    assert position(buffer, 2.5, tolerance_s=0.5) == [2, 0, 1]
    assert position(buffer, 0.75, tolerance_s=0.5) == [1, 0, 1]


def test_a_stale_link_above_both_frames_does_not_matter():
    buffer = driving([100])
    buffer.add("map", "odom", (5, 0, 0), NO_TURN, 1.0)
    assert position(buffer, 100) == [100, 0, 1]


def test_a_clock_that_goes_back_drops_the_future_and_keeps_static_transforms():
    buffer = driving([5, 6, 7, 1, 2])
    assert position(buffer, 1.5) == [1.5, 0, 1]
    with pytest.raises(TransformPendingError):
        position(buffer, 6)


def test_clearing_keeps_only_static_transforms():
    buffer = driving([1])
    buffer.clear()
    assert buffer.lookup("base", "camera", 1)[2, 3] == 1
    with pytest.raises(TransformError, match="'odom'"):
        position(buffer, 1)


def test_a_frame_follows_its_newest_parent():
    buffer = driving([1])
    buffer.add("odom", "camera", (7, 0, 0), NO_TURN, None)
    assert position(buffer, 1) == [7, 0, 0]


def test_leading_slashes_of_ros_1_are_ignored():
    assert driving([1]).lookup("/odom", "/camera", 1)[2, 3] == 1


def test_history_is_bounded_in_time_and_in_count(monkeypatch):
    buffer = driving(range(100), history_s=10)
    assert position(buffer, 89) == [89, 0, 1]
    with pytest.raises(TransformError, match="oldest"):
        position(buffer, 87)
    monkeypatch.setattr(transforms, "MAX_SAMPLES", 5)
    with pytest.raises(TransformError, match="oldest"):
        position(driving(np.arange(20) / 100), 0.1)


def test_a_flood_of_names_evicts_only_frames_that_have_gone_quiet(monkeypatch):
    monkeypatch.setattr(transforms, "MAX_FRAMES", 6)
    buffer = driving([0])
    for stamp in range(1, 50):
        buffer.add("odom", f"tag_{stamp}", (0, 0, 0), NO_TURN, stamp)
        buffer.add("odom", "base", (stamp, 0, 0), NO_TURN, stamp)
    assert position(buffer, 45) == [45, 0, 1]
    with pytest.raises(TransformError, match="No transform names the frame 'tag_1'"):
        buffer.lookup("odom", "tag_1", 1)


def test_errors_name_the_missing_frame_the_separate_trees_and_the_loop():
    buffer = driving([1])
    with pytest.raises(TransformError, match=r"frame 'map'\. Known frames: 'base', 'camera', 'odom'"):
        buffer.lookup("map", "camera", 1)
    buffer.add("map", "dock", (0, 0, 0), NO_TURN, None)
    with pytest.raises(TransformError, match="roots 'map' and 'odom'"):
        buffer.lookup("dock", "camera", 1)
    buffer.add("camera", "odom", (0, 0, 0), NO_TURN, None)
    with pytest.raises(TransformError, match="loop"):
        position(buffer, 1)


@pytest.mark.parametrize(
    ("transform", "cause"),
    [
        (("odom", "base", (np.nan, 0, 0), NO_TURN, 2), "finite"),
        (("odom", "base", (0, 0, 0), NO_TURN, np.inf), "finite"),
        (("odom", "base", (0, 0, 0), (0, 0, 0, 0), 2), "length 0"),
        (("base", "base", (0, 0, 0), NO_TURN, 2), "different"),
        (("", "base", (0, 0, 0), NO_TURN, 2), "different"),
    ],
)
def test_a_bad_transform_is_refused_and_loses_nothing(transform, cause):
    buffer = driving([1])
    with pytest.raises(TransformError, match=cause):
        buffer.add(*transform)
    assert position(buffer, 1) == [1, 0, 1]
