"""A tree of coordinate frames over time, as TF describes it, for live topics and bags alike."""

import math
import threading
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from tp2m_ros.arrays import Array, inverse
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.rotations import rigid

MAX_FRAMES = 2000
MAX_SAMPLES = 10_000
"""For each frame: ten seconds at 1 kHz."""
CLOCK_JUMP_S = 1.0
"""A transform this much older than its frame's newest is no late message: the clock has gone back."""

_STAMP_ROUNDING_S = 1e-6  # float64 holds seconds since 1970 to a quarter of this
_QUATERNION_SLACK = 0.01
_FRAMES_NAMED = 12


class TransformError(InputError):
    """A transform that is invalid, or that the buffer cannot give."""


class TransformPendingError(TransformError):
    """The time asked for is after the newest transform, so waiting may help."""


@dataclass
class _Link:
    """One frame's poses in its parent, oldest first, each as x, y, z and a unit quaternion."""

    parent: str
    static: bool
    stamps: list[float] = field(default_factory=list)
    poses: list[Array] = field(default_factory=list)

    def insert(self, stamp_s: float, pose: Array, history_s: float) -> None:
        index = bisect_left(self.stamps, stamp_s)
        end = index + (self.stamps[index : index + 1] == [stamp_s])
        self.stamps[index:end], self.poses[index:end] = [stamp_s], [pose]
        # One sample from before the history stays, so that all of the history can be interpolated.
        stale = max(bisect_left(self.stamps, self.stamps[-1] - history_s) - 1, len(self.stamps) - MAX_SAMPLES, 0)
        del self.stamps[:stale], self.poses[:stale]

    def at(self, stamp_s: float) -> Array:
        """(4, 4) parent-from-child, held at its first and last value outside the history."""
        after = bisect_left(self.stamps, stamp_s)
        if after in (0, len(self.stamps)):
            pose = self.poses[max(after - 1, 0)]
            return rigid(Rotation.from_quat(pose[3:]).as_matrix(), pose[:3])
        share = (stamp_s - self.stamps[after - 1]) / (self.stamps[after] - self.stamps[after - 1])
        first, second = self.poses[after - 1 : after + 1]
        start = Rotation.from_quat(first[3:])
        turn = (start.inv() * Rotation.from_quat(second[3:])).as_rotvec()
        rotation = start * Rotation.from_rotvec(share * turn)
        return rigid(rotation.as_matrix(), first[:3] + share * (second[:3] - first[:3]))


class TransformBuffer:
    """Recent transforms between frames. Its memory is bounded, and threads may share it."""

    def __init__(self, history_s: float = 10.0) -> None:
        self._history_s = history_s
        self._links: dict[str, _Link] = {}  # by child, the least recently updated first
        self._lock = threading.Lock()

    def add(
        self, parent: str, child: str, translation: ArrayLike, quaternion_xyzw: ArrayLike, stamp_s: float | None
    ) -> None:
        """Record the pose of `child` in `parent`. With no stamp it is static, and holds at all times.

        A frame that gets a new parent, or whose clock goes back, starts its history again.
        """
        parent, child = _plain(parent), _plain(child)
        if not parent or not child or parent == child:
            raise TransformError(f"A transform needs two different frame names, not {parent!r} and {child!r}.")
        pose = np.concatenate([translation, quaternion_xyzw], dtype=float)
        static, stamp_s = stamp_s is None, stamp_s or 0.0
        if pose.shape != (7,) or not math.isfinite(pose.sum() + stamp_s):
            raise TransformError(f"The transform from {parent!r} to {child!r} is not seven finite numbers and a time.")
        length = math.hypot(*pose[3:])
        if abs(length - 1) > _QUATERNION_SLACK:
            raise TransformError(f"The quaternion from {parent!r} to {child!r} has length {length:.3g}, not 1.")
        pose[3:] /= length

        with self._lock:
            link = self._links.pop(child, None)
            if link is None:
                self._make_room(child)
            if not link or (link.parent, link.static) != (parent, static) or stamp_s < link.stamps[-1] - CLOCK_JUMP_S:
                link = _Link(parent, static)
            link.insert(stamp_s, pose, self._history_s)
            self._links[child] = link

    def lookup(self, target: str, source: str, stamp_s: float, tolerance_s: float = 0.0) -> Array:
        """(4, 4) target-from-source at `stamp_s`, interpolated and never extrapolated.

        Up to `tolerance_s` outside a frame's history, its nearest transform serves. Raises `TransformError`.
        """
        target, source = _plain(target), _plain(source)
        with self._lock:
            above_target, above_source = self._ancestry(target), self._ancestry(source)
            if above_target[-1] != above_source[-1]:
                raise TransformError(self._why_unconnected(target, source))
            # Links above the nearest common ancestor cancel, so their age must not matter.
            shared = set(above_target) & set(above_source)
            ancestor_from_target, ancestor_from_source = (
                self._chain(list(takewhile(lambda name: name not in shared, names)), stamp_s, tolerance_s)
                for names in (above_target, above_source)
            )
        return np.asarray(inverse(ancestor_from_target) @ ancestor_from_source)

    def clear(self) -> None:
        """Forget the timed transforms. Static ones stay, since they are sent only once."""
        with self._lock:
            self._links = {child: link for child, link in self._links.items() if link.static}

    def _make_room(self, child: str) -> None:
        if len(self._links) < MAX_FRAMES:
            return
        stalest = next((name for name, link in self._links.items() if not link.static), None)
        if stalest is None:
            raise TransformError(f"No room for the frame {child!r}: there are already {MAX_FRAMES} static frames.")
        del self._links[stalest]

    def _ancestry(self, frame: str) -> list[str]:
        """`frame`, its parent, and so on to the root."""
        names = [frame]
        while names[-1] in self._links:
            parent = self._links[names[-1]].parent
            if parent in names:
                raise TransformError(f"The transforms form a loop: {' -> '.join(map(repr, [*names, parent]))}.")
            names.append(parent)
        return names

    def _chain(self, children: list[str], stamp_s: float, tolerance_s: float) -> Array:
        transform = np.eye(4)
        for child in children:
            link = self._links[child]
            early, late = link.stamps[0] - stamp_s, stamp_s - link.stamps[-1]
            if not link.static and not max(early, late) <= tolerance_s + _STAMP_ROUNDING_S:
                between = f"transform from {link.parent!r} to {child!r}"
                if late > 0:
                    raise TransformPendingError(f"The newest {between} is {late:.3f} s before the time asked for.")
                raise TransformError(f"The oldest {between} is {early:.3f} s after the time asked for.")
            transform = link.at(stamp_s) @ transform
        return transform

    def _why_unconnected(self, target: str, source: str) -> str:
        known = sorted({*self._links, *(link.parent for link in self._links.values())})
        for frame in (target, source):
            if frame not in known:
                listed = ", ".join(map(repr, known[:_FRAMES_NAMED])) + (", ..." if len(known) > _FRAMES_NAMED else "")
                return f"No transform names the frame {frame!r}. Known frames: {listed or 'none'}."
        roots = " and ".join(repr(self._ancestry(frame)[-1]) for frame in (target, source))
        return f"No chain of transforms joins {target!r} and {source!r}: their trees have the roots {roots}."


def _plain(frame: str) -> str:
    """ROS 1 bags may write `/map` for `map`."""
    return frame.removeprefix("/")
