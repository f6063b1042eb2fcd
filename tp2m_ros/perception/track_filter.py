"""A Kalman filter for one object's pose and scale.

The state is in the current camera's axes, with lengths in diagonals of the object's box, as a match has them. A camera
that moves by c metres shifts the object by c times the inverse diagonal, which is linear in the state. So known motion
refines scale with no linearisation, however poor the size prior was.

A network repeats its error while its view stays the same. The state holds that error too, so that a thousand frames
from one spot do not count as a thousand opinions.
"""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.perception.objects import Match, PerceivedObject, ScaleSource

# The state's layout. TURN is a small rotation that is folded into the rotation matrix after each step.
_POSITION, _TURN, _VELOCITY, _SPIN, _POSITION_BIAS, _TURN_BIAS = (slice(i, i + 3) for i in range(0, 18, 3))
_POSE, _RATES, _POSE_BIAS, _BIASES = slice(0, 6), slice(6, 12), slice(12, 18), slice(12, 19)
_RANGE_BIAS, _INVERSE_DIAGONAL, _SIZE = 18, 19, 20
_SEEN_POSE = np.eye(6, _SIZE) + np.eye(6, _SIZE, _POSE_BIAS.start)

# Spreads are standard deviations, in diagonals and radians.
_REPEATED_SHARE = 0.6  # of a view's error variance
_NEW_VIEW_ANGLE = math.radians(20)  # over which the repeated error changes
_LEAST_LATERAL, _LEAST_RELATIVE_RANGE, _LEAST_TURN = 0.02, 0.02, math.radians(2)
_LEAST_SCALE_SPREAD, _WIDE_SCALE_SPREAD = 0.01, 0.2
_UNKNOWN_SPREAD = 3.0
_UNTRUSTED_VARIANCE = 4.0
_TINY = 1e-9 * np.eye(3)

_CREEP = np.repeat([0.003, math.radians(0.3)], 3)  # of a still object, in a second
_ODOMETRY_DRIFT = 0.005  # for each diagonal that the camera's motion shifts the object
_RATE_SPREAD = np.repeat([1.0, 0.5], 3)  # of a moving object's speed and spin, and their change in a second
_CAMERA_SPIN_SPREAD = 0.3  # the same for a camera that nothing measures
_RATE_MEMORY_S = 2.0

_OUTLIER = 16.0  # chi-squared of three degrees of freedom, passed once in a thousand
_SHIFT_PATIENCE = (3, 0.1)  # views and seconds of contradiction before a still object counts as moving
_TURN_PATIENCE = (5, 1.0)  # longer, since networks misjudge rotation far more often than position
_RANGE_PATIENCE = (5, 0.5)
_REST_S = 2.0
_SCALE_TRIAL_S = 2.0  # scale learned this shortly before an object was seen to move is not trusted
_MAX_PRIOR_SIGMAS = 4.0

_RANK: dict[ScaleSource, int] = {"prior": 0, "motion": 0, "ground": 1, "depth": 2}


@dataclass
class _Contradiction:
    """A run of views that the filter has refused."""

    patience: tuple[int, float]
    views: int = 0
    since_s: float = 0.0

    def persists(self, refused: bool, now_s: float) -> bool:
        if not self.views:
            self.since_s = now_s
        self.views = self.views + 1 if refused else 0
        return self.views >= self.patience[0] and now_s - self.since_s >= self.patience[1]


class PoseFilter:
    """Takes an object to be still until views contradict that, and to be moving until it has rested."""

    def __init__(self, view: PerceivedObject, camera_is_tracked: bool) -> None:
        self.rotation = view.camera_from_object[:3, :3]
        self.moving = self._has_moved = False
        self._camera_is_tracked = camera_is_tracked
        self._age_s = 0.0
        self._state = np.zeros(_SIZE)
        self._state[_POSITION] = _position(view)
        self._covariance = np.zeros((_SIZE, _SIZE))
        self._view_noise = _view_covariance(view, self.position)
        self._range_variance = 0.0
        self._covariance[_POSE_BIAS, _POSE_BIAS] = _REPEATED_SHARE * self._view_noise
        self._shifted, self._turned, self._misranged = map(
            _Contradiction, (_SHIFT_PATIENCE, _TURN_PATIENCE, _RANGE_PATIENCE)
        )
        self._first_line_of_sight, self._circled = self.line_of_sight, False
        self._restart_scale(view)
        self._rest_pose, self._rest_since_s = self.camera_from_object, 0.0
        self._loosen_pose()
        if not camera_is_tracked:
            self._start_moving()
        self.update(view, self.rotation, trusted=True)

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
        """`motion` once the camera's motion has halved the doubt that the prior left."""
        refined = self._source == "prior" and self._scale_spread() < self._first_spread / 2
        return "motion" if refined else self._source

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

    def update(self, view: PerceivedObject, rotation: Array, trusted: bool) -> bool:
        """Take in a view whose `rotation` has been turned to the filter's own front. False if it is refused.

        `trusted` views weigh more, and only they can convince the filter that the object has moved.
        """
        observation, noise = _SEEN_POSE, _view_covariance(view, self.position)
        noise = self._view_noise = noise if trusted else _UNTRUSTED_VARIANCE * noise
        measured = np.concatenate([_position(view), _turn_between(self.rotation, rotation)])
        residual = measured - observation @ self._state
        shifted, turned = _outliers(residual, observation @ self._covariance @ observation.T + noise)
        if trusted and self._shifted.persists(shifted, self._age_s) | self._turned.persists(turned, self._age_s):
            self._start_moving()
            self._loosen_pose()
            self._shifted.views = self._turned.views = 0
        elif shifted:
            return False
        elif turned:
            observation, residual, noise = observation[_POSITION], residual[_POSITION], noise[_POSITION, _POSITION]

        self._correct(observation, residual, (1 - _REPEATED_SHARE) * noise)
        self._update_scale(view)
        if self.moving:
            self._stop_if_rested()
        return True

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
        swing = _for_vectors(_swing(before, self.position), (_POSITION, _VELOCITY, _POSITION_BIAS))
        self._covariance = swing @ self._covariance @ swing.T
        self._state[_POSITION_BIAS] = swing[_POSITION_BIAS] @ self._state

    def _fold_turn(self) -> None:
        self.rotation = cv2.Rodrigues(self._state[_TURN])[0] @ self.rotation
        self._state[_TURN] = 0

    def _update_scale(self, view: PerceivedObject) -> None:
        ratio = self._state[_INVERSE_DIAGONAL] * self._first_diagonal_m
        if ratio <= 0 or (self._source == "prior" and abs(math.log(ratio)) > _MAX_PRIOR_SIGMAS * self._first_spread):
            self._scales = deque([(self._age_s, self._first_diagonal_m, self._first_spread)])
            self._start_moving()
        if _RANK[view.scale_source] > _RANK[self._source]:
            self._restart_scale(view)
        if view.scale_source == self._source != "prior":
            self._measure_range(view)
        self._circled |= bool(self.line_of_sight @ self._first_line_of_sight < math.cos(_NEW_VIEW_ANGLE))
        self._scales.append((self._age_s, self.diagonal_m, self._scale_spread()))
        while self._scales[1][0] < self._age_s - _SCALE_TRIAL_S:
            self._scales.popleft()

    def _measure_range(self, view: PerceivedObject) -> None:
        """Depth and the ground measure the distance in metres, which ties the diagonal to the position."""
        position_m = view.camera_from_object[:3, 3]
        variance = self._range_variance = _range_variance(view)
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
        self._source = view.scale_source
        self._first_diagonal_m = float(np.linalg.norm(view.size))
        # What placing added to the match's doubt along the ray is the prior's spread. A measured scale starts wide,
        # since its range is about to be taken in.
        added = max(_range_variance(view) - _range_variance(view.match), _LEAST_SCALE_SPREAD**2)
        self._first_spread = math.sqrt(added) if self._source == "prior" else _WIDE_SCALE_SPREAD
        self._state[_RANGE_BIAS] = 0
        self._reset_doubt(slice(_RANGE_BIAS, _RANGE_BIAS + 1), np.array(_REPEATED_SHARE * _range_variance(view)))
        self._scales = deque([(self._age_s, self._first_diagonal_m, self._first_spread)])
        self._set_scale(self._first_diagonal_m, self._first_spread)

    def _set_scale(self, diagonal_m: float, spread: float) -> None:
        self._state[_INVERSE_DIAGONAL] = 1 / diagonal_m
        self._reset_doubt(slice(_INVERSE_DIAGONAL, _SIZE), np.array([[(spread / diagonal_m) ** 2]]))

    def _scale_spread(self) -> float:
        return math.sqrt(self._covariance[_INVERSE_DIAGONAL, _INVERSE_DIAGONAL]) * self.diagonal_m

    def _start_moving(self) -> None:
        self.moving = self._has_moved = True
        self._rest_since_s = self._age_s
        self._reset_doubt(_RATES, self._rate_covariance())
        # An object that travels with the camera shows no parallax, and has been passing for a vast, distant one.
        unproven = self._source == "prior" and not self._circled
        self._set_scale(*((self._first_diagonal_m, self._first_spread) if unproven else self._scales[0][1:]))

    def _stop_if_rested(self) -> None:
        shift = self.position - self._rest_pose[:3, 3] / self.diagonal_m
        turn = _turn_between(self._rest_pose[:3, :3], self.rotation)
        if any(_outliers(np.concatenate([shift, turn]), self._view_noise)):
            self._rest_pose, self._rest_since_s = self.camera_from_object, self._age_s
        elif self._age_s - self._rest_since_s >= _REST_S:
            self.moving = False
            self._state[_RATES] = 0
            self._reset_doubt(_RATES, np.zeros((6, 6)))

    def _loosen_pose(self) -> None:
        self._reset_doubt(_POSE, _UNKNOWN_SPREAD**2 * np.diag(np.repeat([self.position @ self.position, 1], 3)))

    def _reset_doubt(self, block: slice, covariance: Array) -> None:
        self._covariance[block] = self._covariance[:, block] = 0
        self._covariance[block, block] = covariance

    def _rate_covariance(self) -> Array:
        covariance = np.diag(_RATE_SPREAD**2)
        if not self._camera_is_tracked:
            swing = np.vstack([np.cross(np.eye(3), self.position).T, np.eye(3)])
            covariance = covariance + _CAMERA_SPIN_SPREAD**2 * swing @ swing.T
        return covariance


def _view_covariance(view: PerceivedObject, position: Array) -> Array:
    """(6, 6) error of such a view of an object at `position`, with a floor for what a matcher cannot know."""
    seen = _position(view)
    moved = _swing(seen, position) * np.linalg.norm(position) / np.linalg.norm(seen)
    covariance = np.diag(np.repeat([_LEAST_LATERAL**2, _LEAST_TURN**2], 3))
    covariance[_POSITION, _POSITION] += moved @ view.match.covariance[:3, :3] @ moved.T
    covariance[_POSITION, _POSITION] += _LEAST_RELATIVE_RANGE**2 * np.outer(position, position)
    # A view's doubt between front and back is in its yaw variance, but here the vote has already settled that.
    z_axis, turn = view.camera_from_object[:3, 2], view.covariance[3:, 3:]
    flip_variance = min(math.pi**2 * view.match.flip_chance, 1 / (z_axis @ np.linalg.solve(turn + _TINY, z_axis)))
    covariance[_TURN, _TURN] += turn - flip_variance * np.outer(z_axis, z_axis)
    return covariance


def _position(view: PerceivedObject) -> Array:
    return np.asarray(view.camera_from_object[:3, 3] / np.linalg.norm(view.size))


def _range_variance(posed: PerceivedObject | Match) -> float:
    """Of the logarithm of the distance."""
    position = posed.camera_from_object[:3, 3]
    return max(position @ posed.covariance[:3, :3] @ position / (position @ position) ** 2, _LEAST_SCALE_SPREAD**2)


def _outliers(residual: Array, covariance: Array) -> tuple[bool, ...]:
    """Whether the position, and whether the rotation, is too far off."""
    return tuple(
        bool(residual[part] @ np.linalg.solve(covariance[part, part], residual[part]) > _OUTLIER)
        for part in (_POSITION, _TURN)
    )


def _turn_between(start: Array, end: Array) -> Array:
    """(3,) rotation vector. OpenCV converts one rotation many times faster than SciPy."""
    return np.asarray(cv2.Rodrigues(np.asarray(end @ start.T, float))[0].ravel())


def _swing(start: Array, end: Array) -> Array:
    """The smallest rotation from one direction to another."""
    start, end = start / np.linalg.norm(start), end / np.linalg.norm(end)
    skew = np.outer(end, start) - np.outer(start, end)
    return np.asarray(np.eye(3) + skew + skew @ skew / max(1 + start @ end, 1e-9))


def _for_vectors(rotation: Array, blocks: tuple[slice, ...]) -> Array:
    """The matrix that turns these vectors of the state and leaves the rest."""
    matrix = np.eye(_SIZE)
    for block in blocks:
        matrix[block, block] = rotation
    return matrix
