"""A Kalman filter for one object's pose and scale: which views it believes, and whether the object moves."""

import math
from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.perception import track_kalman as kalman
from tp2m_ros.perception.algebra import add_matrix, chi_squared, dot, length, product, turn_between
from tp2m_ros.perception.objects import PerceivedObject, ScaleSource
from tp2m_ros.perception.track_kalman import (
    FRESH_SHARE,
    INVERSE_DIAGONAL,
    NEW_VIEW_ANGLE,
    POSE_BIAS,
    POSITION,
    RANGE_BIAS,
    RATES,
    REPEATED_SHARE,
    SIZE,
    TURN,
)
from tp2m_ros.perception.track_noise import Standing, measured_variance, position_in_diagonals, view_covariance
from tp2m_ros.perception.track_scale import Scale, ScaleHistory

_SEEN_POSE = np.eye(6, SIZE) + np.eye(6, SIZE, POSE_BIAS.start)
_NO_MOTION = np.eye(4)
_UNKNOWN_SPREAD = 3.0  # a standard deviation, in distances and radians
_UNTRUSTED_VARIANCE, _ECHO_VARIANCE = 4.0, 100.0  # times that of a plain view's position: see `Standing`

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
        self._state = np.zeros(SIZE)
        self._state[POSITION] = position_in_diagonals(view)
        self._covariance = np.zeros((SIZE, SIZE))
        self._view_noise = self._noise_of(view, standing)
        self._range_variance = 0.0
        self._covariance[POSE_BIAS, POSE_BIAS] = REPEATED_SHARE * self._view_noise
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
        return 1 / float(self._state[INVERSE_DIAGONAL])

    @property
    def position(self) -> Array:
        """(3,) in diagonals."""
        return self._state[POSITION]

    @property
    def line_of_sight(self) -> Array:
        """(3,) of length 1, in the object's frame."""
        return np.asarray(self.position @ self.rotation / length(self.position))

    @property
    def position_covariance(self) -> Array:
        """(3, 3) in diagonals."""
        return self._covariance[POSITION, POSITION]

    @property
    def camera_from_object(self) -> Array:
        return kalman.pose_in_metres(self._state, self.rotation)

    @property
    def covariance(self) -> Array:
        """(6, 6) in metres and radians."""
        return kalman.covariance_in_metres(self._state, self._covariance)

    @property
    def scale_source(self) -> ScaleSource:
        return self._scales.source_of(self._scale)

    @property
    def _scale(self) -> Scale:
        diagonal_m = self.diagonal_m
        return Scale(diagonal_m, math.sqrt(self._covariance[INVERSE_DIAGONAL, INVERSE_DIAGONAL]) * diagonal_m)

    def predict(self, elapsed_s: float, camera_from_previous: Array | None) -> None:
        """Step to the next frame. `camera_from_previous` is None when the camera's motion is unknown."""
        if self._camera_is_tracked and camera_from_previous is None:
            self._camera_is_tracked = False
            self._start_moving()
        self._camera_is_tracked = camera_from_previous is not None
        motion = _NO_MOTION if camera_from_previous is None else camera_from_previous
        before = self.position
        self._state, self._covariance, self._view_noise = kalman.predicted(
            self._state, self._covariance, self._view_noise, self._range_variance, motion, elapsed_s
        )
        if_still = before
        if camera_from_previous is not None:
            turn, shift = motion[:3, :3], motion[:3, 3]
            self.rotation, self._rest_pose = product(turn, self.rotation), product(motion, self._rest_pose)
            if_still = turn @ before + shift / self.diagonal_m
        if self.moving:
            rate_noise = kalman.rate_covariance(before, self._camera_is_tracked)
            kalman.add_acceleration(self._covariance, rate_noise, elapsed_s)
            self._fold(if_still)
        self._age_s += elapsed_s

    def update(self, view: PerceivedObject, rotation: Array, standing: Standing) -> bool:
        """Take in a view whose `rotation` has been turned to the filter's own front. False if it is refused."""
        noise = self._view_noise = self._noise_of(view, standing)
        measured = position_in_diagonals(view), turn_between(self.rotation, rotation)
        residual, doubt, shift, turn = kalman.compared(self._state, self._covariance, _SEEN_POSE, *measured, noise)
        shifted, turn, fresh_noise = shift > _OUTLIER, turn / _ODD_TURN, FRESH_SHARE * noise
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
            add_matrix(fresh_noise[TURN, TURN], doubt[TURN, TURN], turn - 1)
        if standing.echo and not self.moving:
            fresh_noise[POSITION, POSITION] *= _ECHO_VARIANCE

        # A small, slow object looks just like a large, fast one.
        may_be_moving = self.moving or (self._has_moved and not self._circled)
        self._correct(_SEEN_POSE, residual, fresh_noise, hold_scale=may_be_moving)
        self._update_scale(view)
        if self.moving:
            self._stop_if_rested()
        return True

    def _noise_of(self, view: PerceivedObject, standing: Standing) -> Array:
        noise = view_covariance(view, self.position)
        if not standing.trusted:
            noise[POSITION, POSITION] *= _UNTRUSTED_VARIANCE
        return noise

    def _correct(self, observation: Array, residual: Array, noise: Array, hold_scale: bool) -> None:
        before = self.position
        self._state, self._covariance = kalman.corrected(
            self._state, self._covariance, observation, residual, noise, hold_scale
        )
        self._fold(before)

    def _fold(self, before: Array) -> None:
        self._state, self._covariance, self.rotation = kalman.folded(
            self._state, self._covariance, self.rotation, before
        )

    def _update_scale(self, view: PerceivedObject) -> None:
        if not self._scales.allows(self._state[INVERSE_DIAGONAL]):
            self._scales.forget()
            self._start_moving()
        if self._scales.yields_to(view):
            self._restart_scale(view)
        if view.scale_source == self._scales.source != "prior":
            self._measure_range(view)
        self._circled = self._circled or dot(self.line_of_sight, self._first_line_of_sight) < math.cos(NEW_VIEW_ANGLE)
        self._scales.note(self._age_s, self._scale)

    def _measure_range(self, view: PerceivedObject) -> None:
        """Depth and the ground measure the distance in metres, which ties the diagonal to the position."""
        position_m = view.camera_from_object[:3, 3]
        variance = self._range_variance = measured_variance(view)
        observation = np.zeros((1, SIZE))
        observation[0, POSITION] = self.position / (self.position @ self.position)
        observation[0, INVERSE_DIAGONAL] = -self.diagonal_m
        observation[0, RANGE_BIAS] = 1
        residual = math.log(length(position_m) / abs(length(self.position) * self.diagonal_m))
        residual -= self._state[RANGE_BIAS]
        refused = residual**2 > _OUTLIER * ((observation @ self._covariance @ observation.T).item() + variance)
        if self._misranged.persists(refused, self._age_s):
            self._restart_scale(view)
        elif not refused:
            self._correct(observation, np.array([residual]), np.array([[FRESH_SHARE * variance]]), hold_scale=False)

    def _restart_scale(self, view: PerceivedObject) -> None:
        self._scales = ScaleHistory(view)
        self._state[RANGE_BIAS] = 0
        self._reset_doubt(slice(RANGE_BIAS, RANGE_BIAS + 1), np.array(REPEATED_SHARE * measured_variance(view)))
        self._set_scale(self._scales.first)

    def _set_scale(self, scale: Scale) -> None:
        self._state[INVERSE_DIAGONAL] = 1 / scale.diagonal_m
        self._reset_doubt(slice(INVERSE_DIAGONAL, SIZE), np.array([[(scale.spread / scale.diagonal_m) ** 2]]))

    def _start_moving(self) -> None:
        self.moving = self._has_moved = True
        self._rest_since_s = self._age_s
        self._reset_doubt(RATES, kalman.rate_covariance(self.position, self._camera_is_tracked))
        # An object that travels with the camera shows no parallax, and has been passing for a vast, distant one.
        unproven = self._scales.source == "prior" and not self._circled
        self._set_scale(self._scales.first if unproven else self._scales.proven)

    def _stop_if_rested(self) -> None:
        shift = self.position - self._rest_pose[:3, 3] / self.diagonal_m
        turn = turn_between(self._rest_pose[:3, :3], self.rotation)
        shifted = chi_squared(shift, self._view_noise[POSITION, POSITION]) > _OUTLIER
        if shifted or chi_squared(turn, self._view_noise[TURN, TURN]) > FRESH_SHARE * _ODD_TURN:
            self._rest_pose, self._rest_since_s = self.camera_from_object, self._age_s
        elif self._age_s - self._rest_since_s >= _REST_S:
            self.moving = False
            self._state[RATES] = 0
            self._reset_doubt(RATES, np.zeros((6, 6)))

    def _loosen_position(self) -> None:
        self._reset_doubt(POSITION, _UNKNOWN_SPREAD**2 * (self.position @ self.position) * np.eye(3))

    def _loosen_turn(self) -> None:
        self._reset_doubt(TURN, _UNKNOWN_SPREAD**2 * np.eye(3))

    def _reset_doubt(self, block: slice, covariance: Array) -> None:
        self._covariance[block] = self._covariance[:, block] = 0
        self._covariance[block, block] = covariance
