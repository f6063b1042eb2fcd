"""Lens models: between directions in the camera's frame and the normalised image plane, as OpenCV defines them.

A fitted polynomial holds only up to the angle where it stops growing. Past that it would map far-off points back into
the image, so every lens knows its range and sends what lies beyond it far outside instead.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.polynomial.polynomial import polyval

from tp2m_ros.arrays import Array, inverse
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.rotations import about_axis

FAR_OUTSIDE = 1000.0
"""Radius, in focal lengths, at which a direction lands if the lens cannot see it."""

_TABLE_SIZE = 4096
_INVERSE_STEPS = 8
_TINY = 1e-12


@dataclass(frozen=True)
class Lens:
    """An ideal pinhole, and the base of the lenses that distort."""

    coefficients: tuple[float, ...] = ()

    @property
    def description(self) -> tuple[str, tuple[float, ...]]:
        """`CameraInfo`'s `distortion_model` and `d`: what `lens_from_model` takes."""
        return "plumb_bob", (0.0,) * 5

    @property
    def max_angle(self) -> float:
        """The widest angle from the optical axis, in radians, for which the model holds."""
        return float(np.arctan(FAR_OUTSIDE))

    @property
    def max_radius(self) -> float:
        """Where `max_angle` lands on the normalised plane."""
        return FAR_OUTSIDE

    def to_plane(self, x: Array, y: Array, z: Array) -> tuple[Array, Array]:
        """Normalised image coordinates of points in the camera's frame."""
        off_axis = np.sqrt(x * x + y * y)
        seen = z * np.sin(self.max_angle) > off_axis * np.cos(self.max_angle)
        if seen.all():
            return self._distort(x, y, z, off_axis)
        u, v = self._distort(x * seen, y * seen, np.where(seen, z, 1.0), off_axis * seen)
        bearing = np.arctan2(y, x)
        return np.where(seen, u, FAR_OUTSIDE * np.cos(bearing)), np.where(seen, v, FAR_OUTSIDE * np.sin(bearing))

    def to_rays(self, u: Array, v: Array) -> Array:
        """(..., 3) unit directions. Coordinates past the model's range give the direction at its edge."""
        return np.asarray(np.stack([u, v, np.ones_like(u)], axis=-1) / np.sqrt(u * u + v * v + 1)[..., None])

    def _distort(self, x: Array, y: Array, z: Array, off_axis: Array) -> tuple[Array, Array]:
        return x / z, y / z


class _RadialLens(Lens):
    """A lens whose radius is a function of the angle from the axis, inverted through a table."""

    _widest_angle: float

    def _radius(self, angle: Array) -> Array:
        raise NotImplementedError

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        """Angles and their radii, for as long as the radius grows."""
        angles = np.linspace(0, self._widest_angle, _TABLE_SIZE)
        radii = self._radius(angles)
        grows = np.append(np.diff(radii) > 0, False)
        end = int(np.argmin(grows)) + 1
        return angles[:end], radii[:end]

    @property
    def max_angle(self) -> float:
        return float(self._table[0][-1])

    @property
    def max_radius(self) -> float:
        return float(self._table[1][-1])

    def to_rays(self, u: Array, v: Array) -> Array:
        angles, radii = self._table
        angle, bearing = np.interp(np.hypot(u, v), radii, angles), np.arctan2(v, u)
        return np.stack([np.sin(angle) * np.cos(bearing), np.sin(angle) * np.sin(bearing), np.cos(angle)], axis=-1)


class EquidistantLens(_RadialLens):
    """Kannala and Brandt's fisheye, `cv2.fisheye`: k1, k2, k3, k4. It may see behind the image plane."""

    _widest_angle = np.radians(120)

    @property
    def description(self) -> tuple[str, tuple[float, ...]]:
        return "equidistant", self.coefficients

    def _radius(self, angle: Array) -> Array:
        return np.asarray(angle * polyval(angle * angle, (1, *self.coefficients)))

    def _distort(self, x: Array, y: Array, z: Array, off_axis: Array) -> tuple[Array, Array]:
        gain = self._radius(np.arctan2(off_axis, z)) / np.maximum(off_axis, _TINY)
        return x * gain, y * gain


class RationalLens(_RadialLens):
    """OpenCV's standard model: k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau_x, tau_y."""

    _widest_angle = np.radians(85)

    @property
    def description(self) -> tuple[str, tuple[float, ...]]:
        count = next(count for count in (5, 8, 14) if not any(self.coefficients[count:]))
        return "plumb_bob" if count == 5 else "rational_polynomial", self.coefficients[:count]

    def _radius(self, angle: Array) -> Array:
        radius = np.tan(angle)
        return np.asarray(radius * self._gain(radius * radius))

    def _gain(self, r2: Array) -> Array:
        k1, k2, _, _, k3, k4, k5, k6 = self.coefficients[:8]
        gain = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        return gain / (1 + r2 * (k4 + r2 * (k5 + r2 * k6))) if k4 or k5 or k6 else gain

    def _shift(self, a: Array, b: Array, r2: Array) -> tuple[Array, Array]:
        """The tangential and thin-prism terms."""
        p1, p2 = self.coefficients[2:4]
        s1, s2, s3, s4 = self.coefficients[8:12]
        shared = 2 * (p2 * a + p1 * b)
        return a * shared + r2 * (p2 + s1 + s2 * r2), b * shared + r2 * (p1 + s3 + s4 * r2)

    @cached_property
    def _tilt(self) -> Array | None:
        """The homography of a sensor that is not square to the axis."""
        tau_x, tau_y = self.coefficients[12:]
        if not (tau_x or tau_y):
            return None
        r = about_axis(1, -tau_y) @ about_axis(0, -tau_x)
        return np.asarray(np.array([[r[2, 2], 0, -r[0, 2]], [0, r[2, 2], -r[1, 2]], [0, 0, 1]]) @ r)

    def _distort(self, x: Array, y: Array, z: Array, off_axis: Array) -> tuple[Array, Array]:
        a, b = x / z, y / z
        r2 = a * a + b * b
        gain, (du, dv) = self._gain(r2), self._shift(a, b, r2)
        u, v = a * gain + du, b * gain + dv
        return (u, v) if self._tilt is None else _through(self._tilt, u, v)

    def to_rays(self, u: Array, v: Array) -> Array:
        if self._tilt is not None:
            u, v = _through(inverse(self._tilt), u, v)
        rays = super().to_rays(u, v)
        # The table inverts the large radial term. The others are small, so taking them off repeatedly converges.
        for _ in range(_INVERSE_STEPS):
            a, b = rays[..., 0] / rays[..., 2], rays[..., 1] / rays[..., 2]
            du, dv = self._shift(a, b, a * a + b * b)
            rays = super().to_rays(u - du, v - dv)
        return rays


def _through(homography: Array, u: Array, v: Array) -> tuple[Array, Array]:
    x, y, w = (row[0] * u + row[1] * v + row[2] for row in homography)
    return x / w, y / w


PINHOLE = Lens()
_RATIONAL_MODELS = ("plumb_bob", "rational_polynomial")
_RATIONAL_COUNTS = (4, 5, 8, 12, 14)
_FISHEYE_MODELS = ("equidistant", "fisheye")
_FISHEYE_COUNT = 4


@lru_cache(maxsize=16)  # A driver repeats its calibration with every frame.
def lens_from_model(model: str, coefficients: tuple[float, ...]) -> Lens:
    """The lens that a `CameraInfo.distortion_model` and its coefficients describe."""
    count = len(coefficients)
    if not np.isfinite(coefficients).all():
        raise InputError(f"The distortion coefficients must be finite, not {list(coefficients)}.")
    if model in _FISHEYE_MODELS:
        # Some drivers always send five coefficients, the last of them zero.
        if count < _FISHEYE_COUNT or any(coefficients[_FISHEYE_COUNT:]):
            raise InputError(f"The {model} lens model has {_FISHEYE_COUNT} distortion coefficients, not {count}.")
        return EquidistantLens(coefficients[:_FISHEYE_COUNT])
    if model not in _RATIONAL_MODELS:
        known = ", ".join(_RATIONAL_MODELS + _FISHEYE_MODELS)
        raise InputError(f"The distortion model {model!r} is not one of {known}.")
    if not any(coefficients):
        return PINHOLE
    if count not in _RATIONAL_COUNTS:
        raise InputError(f"The {model} lens model has 4, 5, 8, 12 or 14 distortion coefficients, not {count}.")
    return RationalLens(coefficients + (0.0,) * (max(_RATIONAL_COUNTS) - count))
