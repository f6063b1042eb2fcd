"""The state of a track's Kalman filter, and the compiled steps on it. `track_filter.py` decides which to take.

The state is in the current camera's axes, with lengths in diagonals of the object's box, as a match has them. A camera
that moves by c metres shifts the object by c times the inverse diagonal, which is linear in the state. So known motion
refines scale with no linearisation, however poor the size prior was.

A network repeats its error while its view stays the same. The state holds that error too, so that a thousand frames
from one spot do not count as a thousand opinions.
"""

import math

import numpy as np

from tp2m_ros.compiled import Matrix, Vector, kernel
from tp2m_ros.perception.algebra import (
    add_identity,
    add_matrix,
    add_vector,
    applied,
    chi_squared,
    cross_matrix,
    from_rotation_vector,
    identity,
    inverted,
    length,
    product,
    propagated,
    swing,
)

# The state's layout. TURN is a small rotation that is folded into the rotation matrix after each step.
POSITION, TURN, VELOCITY, SPIN, POSITION_BIAS, TURN_BIAS = (slice(i, i + 3) for i in range(0, 18, 3))
POSE, RATES, POSE_BIAS = slice(0, 6), slice(6, 12), slice(12, 18)
RANGE_BIAS, INVERSE_DIAGONAL, SIZE = 18, 19, 20

# Spreads are standard deviations, in diagonals and radians.
REPEATED_SHARE = 0.6  # of a view's error variance
FRESH_SHARE = 1 - REPEATED_SHARE
NEW_VIEW_ANGLE = math.radians(20)  # over which the repeated error changes

_CREEP, _TURN_CREEP = 0.003, math.radians(0.3)  # of a still object, in a second
_ODOMETRY_DRIFT = 0.005  # for each diagonal that the camera's motion shifts the object
_SPEED_SPREAD, _SPIN_SPREAD = 1.0, 0.5  # of a moving object, and of their change in a second
_CAMERA_SPIN_SPREAD = 0.3  # the same for a camera that nothing measures
_RATE_MEMORY_S = 2.0


@kernel
def rate_covariance(position: Vector, camera_is_tracked: bool) -> Matrix:
    """(6, 6) of a moving object's velocity and spin."""
    covariance = np.zeros((6, 6))
    add_identity(covariance[POSITION, POSITION], _SPEED_SPREAD**2)
    add_identity(covariance[TURN, TURN], _SPIN_SPREAD**2)
    if not camera_is_tracked:
        lever = np.zeros((6, 3))
        add_matrix(lever[POSITION], cross_matrix(position), -1.0)
        add_identity(lever[TURN], 1.0)
        add_matrix(covariance, product(lever, lever.T), _CAMERA_SPIN_SPREAD**2)
    return covariance


@kernel
def predicted(
    state: Vector, covariance: Matrix, view_noise: Matrix, range_variance: float, motion: Matrix, elapsed_s: float
) -> tuple[Vector, Matrix, Matrix]:
    """The first three after the camera's (4, 4) `motion`, if the object keeps to its rates."""
    turn, shift = motion[:3, :3], motion[:3, 3]
    distance, travel = length(state[POSITION]), length(shift) * state[INVERSE_DIAGONAL]
    view_change = (travel + length(state[VELOCITY]) * elapsed_s) / distance + length(state[SPIN]) * elapsed_s
    bias_kept, rate_kept = math.exp(-view_change / NEW_VIEW_ANGLE), math.exp(-elapsed_s / _RATE_MEMORY_S)

    both = np.zeros((6, 6))
    add_matrix(both[POSITION, POSITION], turn, 1.0)
    add_matrix(both[TURN, TURN], turn, 1.0)
    transition = np.zeros((SIZE, SIZE))
    add_matrix(transition[POSE, POSE], both, 1.0)
    add_matrix(transition[POSE, RATES], both, _RATE_MEMORY_S * (1 - rate_kept))
    add_matrix(transition[RATES, RATES], both, rate_kept)
    add_matrix(transition[POSE_BIAS, POSE_BIAS], both, bias_kept)
    add_vector(transition[POSITION, INVERSE_DIAGONAL], shift, 1.0)
    transition[RANGE_BIAS, RANGE_BIAS], transition[INVERSE_DIAGONAL, INVERSE_DIAGONAL] = bias_kept, 1.0

    doubt, turned_noise = propagated(transition, covariance), propagated(both, view_noise)
    turned_by = math.sqrt(max(2 * (3 - turn[0, 0] - turn[1, 1] - turn[2, 2]), 0.0))  # its distance from the identity
    drift = _ODOMETRY_DRIFT**2 * (travel + distance * turned_by)
    add_identity(doubt[POSITION, POSITION], _CREEP**2 * elapsed_s + drift)
    add_identity(doubt[TURN, TURN], _TURN_CREEP**2 * elapsed_s + drift)
    renewed = (1 - bias_kept**2) * REPEATED_SHARE
    add_matrix(doubt[POSE_BIAS, POSE_BIAS], turned_noise, renewed)
    doubt[RANGE_BIAS, RANGE_BIAS] += renewed * range_variance
    return applied(transition, state), doubt, turned_noise


@kernel
def add_acceleration(covariance: Matrix, rate_noise: Matrix, elapsed_s: float) -> None:
    """The doubt that a moving object gains by changing its rates."""
    add_matrix(covariance[POSE, POSE], rate_noise, elapsed_s**3 / 3)
    add_matrix(covariance[POSE, RATES], rate_noise, elapsed_s**2 / 2)
    add_matrix(covariance[RATES, POSE], rate_noise, elapsed_s**2 / 2)
    add_matrix(covariance[RATES, RATES], rate_noise, elapsed_s)


@kernel
def folded(state: Vector, covariance: Matrix, rotation: Matrix, before: Vector) -> tuple[Vector, Matrix, Matrix]:
    """The first three, with the turn in the rotation, and the doubt swung from the ray of `before` to the position's.

    Two long, thin covariances that cross would fix a range. Only the camera's motion may make them cross.
    """
    swung, change = identity(SIZE), swing(before, state[POSITION])
    add_identity(change, -1.0)
    add_matrix(swung[POSITION_BIAS, POSITION_BIAS], change, 1.0)
    new_state = applied(swung, state)
    add_vector(new_state[TURN], state[TURN], -1.0)
    add_matrix(swung[POSITION, POSITION], change, 1.0)
    add_matrix(swung[VELOCITY, VELOCITY], change, 1.0)
    return new_state, propagated(swung, covariance), product(from_rotation_vector(state[TURN]), rotation)


@kernel
def compared(
    state: Vector, covariance: Matrix, observation: Matrix, position: Vector, turn: Vector, noise: Matrix
) -> tuple[Vector, Matrix, float, float]:
    """A measured pose's residual; its covariance without the repeated error; the position's and turn's chi-squared."""
    residual = np.zeros(6)
    add_vector(residual[POSITION], position, 1.0)
    add_vector(residual[TURN], turn, 1.0)
    add_vector(residual, applied(observation, state), -1.0)
    doubt = propagated(observation, covariance)
    add_matrix(doubt, noise, FRESH_SHARE)
    position_doubt = np.zeros((3, 3))
    add_matrix(position_doubt, doubt[POSITION, POSITION], 1.0)
    add_matrix(position_doubt, noise[POSITION, POSITION], REPEATED_SHARE)
    shifted, turned = chi_squared(residual[POSITION], position_doubt), chi_squared(residual[TURN], doubt[TURN, TURN])
    return residual, doubt, shifted, turned


@kernel
def corrected(
    state: Vector, covariance: Matrix, observation: Matrix, residual: Vector, noise: Matrix, hold_scale: bool
) -> tuple[Vector, Matrix]:
    """Kalman's correction of the first two, in Joseph's form, which holds for any gain."""
    doubt = propagated(observation, covariance)
    add_matrix(doubt, noise, 1.0)
    gain = product(inverted(doubt), product(observation, covariance)).T
    if hold_scale:
        add_vector(gain[INVERSE_DIAGONAL], gain[INVERSE_DIAGONAL], -1.0)
    new_state, kept = applied(gain, residual), identity(SIZE)
    add_vector(new_state, state, 1.0)
    add_matrix(kept, product(gain, observation), -1.0)
    new_covariance = propagated(kept, covariance)
    add_matrix(new_covariance, propagated(gain, noise), 1.0)
    return new_state, new_covariance


@kernel
def pose_in_metres(state: Vector, rotation: Matrix) -> Matrix:
    pose = np.zeros((4, 4))
    add_matrix(pose[:3, :3], rotation, 1.0)
    add_vector(pose[:3, 3], state[POSITION], 1 / state[INVERSE_DIAGONAL])
    pose[3, 3] = 1
    return pose


@kernel
def covariance_in_metres(state: Vector, covariance: Matrix) -> Matrix:
    jacobian, diagonal_m = np.zeros((6, SIZE)), 1 / state[INVERSE_DIAGONAL]
    add_identity(jacobian[POSITION, POSITION], diagonal_m)
    add_identity(jacobian[TURN, TURN], 1.0)
    add_vector(jacobian[POSITION, INVERSE_DIAGONAL], state[POSITION], -(diagonal_m**2))
    return propagated(jacobian, covariance)
