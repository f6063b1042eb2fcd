"""A Kalman filter for one object's pose and scale.

The state is in the current camera's axes, with lengths in diagonals of the object's box, as a match has them. A camera
that moves by c metres shifts the object by c times the inverse diagonal, which is linear in the state. So known motion
refines scale with no linearisation, however poor the size prior was.

A network repeats its error while its view stays the same. The state holds that error too, so that a thousand frames
from one spot do not count as a thousand opinions.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.perception.objects import PerceivedObject, ScaleSource
from tp2m_ros.perception.track_noise import Standing, measured_variance, position_in_diagonals, swing, view_covariance
from tp2m_ros.perception.track_scale import Scale, ScaleHistory

# The state's layout. TURN is a small rotation that is folded into the rotation matrix after each step.
_POSITION, _TURN, _VELOCITY, _SPIN, _POSITION_BIAS, _TURN_BIAS = (slice(i, i + 3) for i in range(0, 18, 3))
_POSE, _RATES, _POSE_BIAS, _BIASES = slice(0, 6), slice(6, 12), slice(12, 18), slice(12, 19)
_RANGE_BIAS, _INVERSE_DIAGONAL, _SIZE = 18, 19, 20
_SEEN_POSE = np.eye(6, _SIZE) + np.eye(6, _SIZE, _POSE_BIAS.start)

# Spreads are standard deviations, in diagonals and radians.
_REPEATED_SHARE = 0.6  # of a view's error variance
_NEW_VIEW_ANGLE = math.radians(20)  # over which the repeated error changes
_UNKNOWN_SPREAD = 3.0
_UNTRUSTED_VARIANCE, _ECHO_VARIANCE = 4.0, 100.0  # times that of a plain view's position: see `Standing`

_CREEP = np.repeat([0.003, math.radians(0.3)], 3)  # of a still object, in a second
_ODOMETRY_DRIFT = 0.005  # for each diagonal that the camera's motion shifts the object
_RATE_SPREAD = np.repeat([1.0, 0.5], 3)  # of a moving object's speed and spin, and their change in a second
_CAMERA_SPIN_SPREAD = 0.3  # the same for a camera that nothing measures
_RATE_MEMORY_S = 2.0

_OUTLIER = 16.0  # chi-squared of three degrees of freedom, passed once in a thousand
_ODD_TURN = 9.0  # the same measure, of which a view's yaw takes up nearly all
_SHIFT_PATIENCE = (3, 0.1)  # views and seconds of contradiction before a still object counts as moving
_TURN_PATIENCE = (5, 1.0)  # longer, since networks misjudge rotation far more often than position
_RANGE_PATIENCE = (5, 0.5)
_REST_S = 2.0


@dataclass
class _Contradiction:
    """A run of views that the filter has refused."""

    patience: tuple[int, float]
    views: int = 0
    since_s: float = 0.0

    def persists(self, refused: bool, now_s: float) -> bool:
        """True once for each run that outlasts the patience."""
        if not self.views:
            self.since_s = now_s
        self.views = self.views + 1 if refused else 0
        if self.views < self.patience[0] or now_s - self.since_s < self.patience[1]:
            return False
        self.views = 0
        return True


class PoseFilter:
    """Takes an object to be still until views contradict that, and to be moving until it has rested."""

    def __init__(self, view: PerceivedObject, standing: Standing, camera_is_tracked: bool) -> None:
        self.rotation = view.camera_from_object[:3, :3]
        self.moving = self._has_moved = False
        self._camera_is_tracked = camera_is_tracked
        self._age_s = 0.0
        self._state = np.zeros(_SIZE)
        self._state[_POSITION] = position_in_diagonals(view)
        self._covariance = np.zeros((_SIZE, _SIZE))
        self._view_noise = self._noise_of(view, standing)
        self._range_variance = 0.0
        self._covariance[_POSE_BIAS, _POSE_BIAS] = _REPEATED_SHARE * self._view_noise
        self._shifted, self._turned, self._misranged = map(
            _Contradiction, (_SHIFT_PATIENCE, _TURN_PATIENCE, _RANGE_PATIENCE)
        )
        self._first_line_of_sight, self._circled = self.line_of_sight, False
        self._restart_scale(view)
        self._rest_pose, self._rest_since_s = self.camera_from_object, 0.0
        self._loosen_position()
        self._loosen_turn()
        if not camera_is_tracked:
            self._start_moving()
        self.update(view, self.rotation, standing)

    @property
    def diagonal_m(self) -> float:
        return float(1 / self._state[_INVERSE_DIAGONAL])

    @property
    def position(self) -> Array:
        """(3,) in diagonals."""
        return self._state[_POSITION]

    @property
    def line_of_sight(self) -> Array:
        """(3,) of length 1, in the object's frame."""
        return np.asarray(self.position @ self.rotation / np.linalg.norm(self.position))

    @property
    def position_covariance(self) -> Array:
        """(3, 3) in diagonals."""
        return self._covariance[_POSITION, _POSITION]

    @property
    def camera_from_object(self) -> Array:
        return rigid(self.rotation, self.position * self.diagonal_m)

    @property
    def covariance(self) -> Array:
        """(6, 6) in metres and radians."""
        jacobian = np.eye(6, _SIZE)
        jacobian[_POSITION] *= self.diagonal_m
        jacobian[_POSITION, _INVERSE_DIAGONAL] = -self.position * self.diagonal_m**2
        return np.asarray(jacobian @ self._covariance @ jacobian.T)

    @property
    def scale_source(self) -> ScaleSource:
        return self._scales.source_of(self._scale)

    @property
    def _scale(self) -> Scale:
        spread = math.sqrt(self._covariance[_INVERSE_DIAGONAL, _INVERSE_DIAGONAL]) * self.diagonal_m
        return Scale(self.diagonal_m, spread)

    def predict(self, elapsed_s: float, camera_from_previous: Array | None) -> None:
        """Step to the next frame. `camera_from_previous` is None when the camera's motion is unknown."""
        if self._camera_is_tracked and camera_from_previous is None:
            self._camera_is_tracked = False
            self._start_moving()
        self._camera_is_tracked = camera_from_previous is not None
        motion = np.eye(4) if camera_from_previous is None else camera_from_previous
        turn, shift = motion[:3, :3], motion[:3, 3]
        distance = float(np.linalg.norm(self.position))
        travel = float(np.linalg.norm(shift)) / self.diagonal_m
        speed, spin = np.linalg.norm(self._state[_RATES].reshape(2, 3), axis=1)
        bias_kept = math.exp(-((travel + speed * elapsed_s) / distance + spin * elapsed_s) / _NEW_VIEW_ANGLE)
        rate_kept = math.exp(-elapsed_s / _RATE_MEMORY_S)

        transition = _for_vectors(turn, (_POSITION, _TURN, _VELOCITY, _SPIN, _POSITION_BIAS, _TURN_BIAS))
        transition[_POSE, _RATES] = transition[_RATES, _RATES] * _RATE_MEMORY_S * (1 - rate_kept)
        transition[_RATES] *= rate_kept
        transition[_BIASES] *= bias_kept
        transition[_POSITION, _INVERSE_DIAGONAL] = shift

        noise = np.zeros((_SIZE, _SIZE))
        drift = _ODOMETRY_DRIFT**2 * (travel + distance * float(np.linalg.norm(turn - np.eye(3))))
        noise[_POSE, _POSE] = np.diag(_CREEP**2 * elapsed_s + drift)
        both = transition[_POSE, _POSE]
        self._view_noise = both @ self._view_noise @ both.T
        noise[_POSE_BIAS, _POSE_BIAS], noise[_RANGE_BIAS, _RANGE_BIAS] = self._view_noise, self._range_variance
        noise[_BIASES, _BIASES] *= (1 - bias_kept**2) * _REPEATED_SHARE
        if self.moving:
            integrals = [[elapsed_s**3 / 3, elapsed_s**2 / 2], [elapsed_s**2 / 2, elapsed_s]]
            noise[: _RATES.stop, : _RATES.stop] += np.kron(integrals, self._rate_covariance())

        if_still = turn @ self.position + shift / self.diagonal_m
        self._state = transition @ self._state
        self._covariance = transition @ self._covariance @ transition.T + noise
        self.rotation = turn @ self.rotation
        if self.moving:
            self._fold_turn()
            self._keep_doubt_on_ray(if_still)
        self._rest_pose = motion @ self._rest_pose
        self._age_s += elapsed_s

    def update(self, view: PerceivedObject, rotation: Array, standing: Standing) -> bool:
        """Take in a view whose `rotation` has been turned to the filter's own front. False if it is refused."""
        noise = self._view_noise = self._noise_of(view, standing)
        measured = np.concatenate([position_in_diagonals(view), _turn_between(self.rotation, rotation)])
        residual = measured - _SEEN_POSE @ self._state
        doubt, fresh_noise = _SEEN_POSE @ self._covariance @ _SEEN_POSE.T, (1 - _REPEATED_SHARE) * noise
        shifted = _surprise(residual, doubt + noise, _POSITION) > _OUTLIER
        turn = _surprise(residual, doubt + fresh_noise, _TURN) / _ODD_TURN
        if standing.trusted and self._shifted.persists(shifted, self._age_s):
            self._start_moving()
            self._loosen_position()
        elif shifted:
            return False
        if standing.trusted and self._turned.persists(turn > 1, self._age_s):
            self._start_moving()
            self._loosen_turn()
        elif turn > 1:
            # It still pulls a little, or a first view that was wrong could only be undone by a jump.
            fresh_noise[_TURN, _TURN] += (turn - 1) * (doubt + fresh_noise)[_TURN, _TURN]
        if standing.echo and not self.moving:
            fresh_noise[_POSITION, _POSITION] *= _ECHO_VARIANCE

        self._correct(_SEEN_POSE, residual, fresh_noise)
        self._update_scale(view)
        if self.moving:
            self._stop_if_rested()
        return True

    def _noise_of(self, view: PerceivedObject, standing: Standing) -> Array:
        noise = view_covariance(view, self.position)
        noise[_POSITION, _POSITION] *= 1 if standing.trusted else _UNTRUSTED_VARIANCE
        return noise

    def _correct(self, observation: Array, residual: Array, noise: Array) -> None:
        cross = observation @ self._covariance
        gain = np.linalg.solve(cross @ observation.T + noise, cross).T
        may_be_moving = self.moving or (self._has_moved and not self._circled)
        if may_be_moving and not observation[:, _INVERSE_DIAGONAL].any():
            gain[_INVERSE_DIAGONAL] = 0  # a small, slow object looks just like a large, fast one
        before, self._state = self.position, self._state + gain @ residual
        kept = np.eye(_SIZE) - gain @ observation
        self._covariance = kept @ self._covariance @ kept.T + gain @ noise @ gain.T
        self._fold_turn()
        self._keep_doubt_on_ray(before)

    def _keep_doubt_on_ray(self, before: Array) -> None:
        """Two long, thin covariances that cross would fix a range. Only the camera's motion may make them cross."""
        swung = _for_vectors(swing(before, self.position), (_POSITION, _VELOCITY, _POSITION_BIAS))
        self._covariance = swung @ self._covariance @ swung.T
        self._state[_POSITION_BIAS] = swung[_POSITION_BIAS] @ self._state

    def _fold_turn(self) -> None:
        self.rotation = cv2.Rodrigues(self._state[_TURN])[0] @ self.rotation
        self._state[_TURN] = 0

    def _update_scale(self, view: PerceivedObject) -> None:
        if not self._scales.allows(self._state[_INVERSE_DIAGONAL]):
            self._scales.forget()
            self._start_moving()
        if self._scales.yields_to(view):
            self._restart_scale(view)
        if view.scale_source == self._scales.source != "prior":
            self._measure_range(view)
        self._circled |= bool(self.line_of_sight @ self._first_line_of_sight < math.cos(_NEW_VIEW_ANGLE))
        self._scales.note(self._age_s, self._scale)

    def _measure_range(self, view: PerceivedObject) -> None:
        """Depth and the ground measure the distance in metres, which ties the diagonal to the position."""
        position_m = view.camera_from_object[:3, 3]
        variance = self._range_variance = measured_variance(view)
        observation = np.zeros((1, _SIZE))
        observation[0, _POSITION] = self.position / (self.position @ self.position)
        observation[0, _INVERSE_DIAGONAL] = -self.diagonal_m
        observation[0, _RANGE_BIAS] = 1
        residual = np.log(np.linalg.norm(position_m) / np.linalg.norm(self.position * self.diagonal_m))
        residual -= self._state[_RANGE_BIAS]
        refused = residual**2 > _OUTLIER * ((observation @ self._covariance @ observation.T).item() + variance)
        if self._misranged.persists(refused, self._age_s):
            self._restart_scale(view)
        elif not refused:
            self._correct(observation, np.array([residual]), np.array([[(1 - _REPEATED_SHARE) * variance]]))

    def _restart_scale(self, view: PerceivedObject) -> None:
        self._scales = ScaleHistory(view)
        self._state[_RANGE_BIAS] = 0
        self._reset_doubt(slice(_RANGE_BIAS, _RANGE_BIAS + 1), np.array(_REPEATED_SHARE * measured_variance(view)))
        self._set_scale(self._scales.first)

    def _set_scale(self, scale: Scale) -> None:
        self._state[_INVERSE_DIAGONAL] = 1 / scale.diagonal_m
        self._reset_doubt(slice(_INVERSE_DIAGONAL, _SIZE), np.array([[(scale.spread / scale.diagonal_m) ** 2]]))

    def _start_moving(self) -> None:
        self.moving = self._has_moved = True
        self._rest_since_s = self._age_s
        self._reset_doubt(_RATES, self._rate_covariance())
        # An object that travels with the camera shows no parallax, and has been passing for a vast, distant one.
        unproven = self._scales.source == "prior" and not self._circled
        self._set_scale(self._scales.first if unproven else self._scales.proven)

    def _stop_if_rested(self) -> None:
        shift = self.position - self._rest_pose[:3, 3] / self.diagonal_m
        change = np.concatenate([shift, _turn_between(self._rest_pose[:3, :3], self.rotation)])
        shifted = _surprise(change, self._view_noise, _POSITION) > _OUTLIER
        if shifted or _surprise(change, (1 - _REPEATED_SHARE) * self._view_noise, _TURN) > _ODD_TURN:
            self._rest_pose, self._rest_since_s = self.camera_from_object, self._age_s
        elif self._age_s - self._rest_since_s >= _REST_S:
            self.moving = False
            self._state[_RATES] = 0
            self._reset_doubt(_RATES, np.zeros((6, 6)))

    def _loosen_position(self) -> None:
        self._reset_doubt(_POSITION, _UNKNOWN_SPREAD**2 * (self.position @ self.position) * np.eye(3))

    def _loosen_turn(self) -> None:
        self._reset_doubt(_TURN, _UNKNOWN_SPREAD**2 * np.eye(3))

    def _reset_doubt(self, block: slice, covariance: Array) -> None:
        self._covariance[block] = self._covariance[:, block] = 0
        self._covariance[block, block] = covariance

    def _rate_covariance(self) -> Array:
        covariance = np.diag(_RATE_SPREAD**2)
        if not self._camera_is_tracked:
            lever = np.vstack([np.cross(np.eye(3), self.position).T, np.eye(3)])
            covariance = covariance + _CAMERA_SPIN_SPREAD**2 * lever @ lever.T
        return covariance


def _surprise(residual: Array, covariance: Array, part: slice) -> float:
    """Chi-squared of the position or the turn."""
    return float(residual[part] @ np.linalg.solve(covariance[part, part], residual[part]))


def _turn_between(start: Array, end: Array) -> Array:
    """(3,) rotation vector. OpenCV converts one rotation many times faster than SciPy."""
    return np.asarray(cv2.Rodrigues(np.asarray(end @ start.T, float))[0].ravel())


def _for_vectors(rotation: Array, blocks: tuple[slice, ...]) -> Array:
    """The matrix that turns these vectors of the state and leaves the rest."""
    matrix = np.eye(_SIZE)
    for block in blocks:
        matrix[block, block] = rotation
    return matrix
