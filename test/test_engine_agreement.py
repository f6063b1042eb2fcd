import numpy as np
import pytest

from tp2m_ros.engines.agreement import HALF_TOLERANCE, check_agreement
from tp2m_ros.errors import BackendError


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)


def agrees(actual, expected):
    try:
        check_agreement(["out"], [actual], [expected], HALF_TOLERANCE)
    except BackendError as error:
        assert "'out'" in str(error)
        return False
    return True


@pytest.mark.parametrize("expected", [noise(4, 50), 1000 * noise(1, 7, 8, 8), 5 + 1e-4 * noise(2, 1), 0 * noise(2, 3)])
def test_rounding_to_halves_agrees(expected):
    assert agrees(expected.astype(np.float16).astype(np.float32), expected)


def test_a_few_swapped_neighbours_agree():
    expected = noise(2, 5000, 3)
    actual = expected.copy()
    actual[:, :50] = expected[:, 50:100]
    assert agrees(actual, expected)


def test_detections_may_be_reordered_but_not_a_mesh():
    assert agrees(noise(1, 300, 4)[:, ::-1], noise(1, 300, 4))
    assert not agrees(noise(1, 2466, 3)[:, ::-1], noise(1, 2466, 3))


@pytest.mark.parametrize("value", [np.nan, np.inf, 6e4])
def test_one_overflow_disagrees(value):
    actual = noise(2, 5000, 3)
    actual[1, 7, 0] = value
    assert not agrees(actual, noise(2, 5000, 3))


@pytest.mark.parametrize(
    "fault",
    [
        lambda values: values * 1.1,
        lambda values: values + 0.2,
        lambda values: values[..., ::-1],
        lambda values: values[:, :-1],
        lambda values: values.astype(np.float16),
        lambda values: np.concatenate([values[:-1], values[:1]]),
    ],
    ids=["scaled", "shifted", "columns swapped", "shape", "type", "last of the batch wrong"],
)
def test_faults_disagree(fault):
    assert not agrees(fault(noise(32, 100, 4)), noise(32, 100, 4))


def test_a_heatmap_that_lost_its_peaks_disagrees():
    expected = np.zeros((1, 1, 64, 64), np.float32)
    expected[0, 0, 10, 10:14] = 1
    assert not agrees(np.zeros_like(expected), expected)
