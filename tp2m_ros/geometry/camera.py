"""A calibrated camera. Its frame is x right, y down, z forward, and pixel centres are at whole numbers."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.calibration import Calibration
from tp2m_ros.geometry.lenses import PINHOLE, Lens, RationalLens, lens_from_model

MAX_SIDE = 16_384
MAX_PIXELS = 64_000_000
ASSUMED_FOCAL_IN_SIDES = 1.5

_MIN_FOCAL_IN_SIDES = 0.04  # a field of view of 171 degrees, for a pinhole
# A round fisheye image has blank margins, so a model that reaches this far need not reach the image's border.
_WHOLE_FISHEYE_ANGLE = np.radians(80)


def check_image_size(width: int, height: int) -> None:
    """Refuse an empty or oversized image, before any memory is spent on it."""
    if width < 1 or height < 1:
        raise InputError(f"The image size is {width} x {height}, which holds no pixels.")
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        limit = f"{MAX_SIDE} pixels a side and {MAX_PIXELS // 10**6} megapixels"
        raise InputError(f"The image size is {width} x {height}, over the limit of {limit}.")


@dataclass(frozen=True)
class Camera:
    """Intrinsics for images of one size. Equal calibrations give equal, hashable cameras."""

    fx: float
    fy: float
    cx: float
    cy: float
    width: int
    height: int
    skew: float = 0.0
    lens: Lens = PINHOLE

    def __post_init__(self) -> None:
        check_image_size(self.width, self.height)
        if not np.isfinite(self.matrix).all():
            raise InputError(f"The camera matrix must be finite, not {self.matrix.ravel().tolist()}.")
        if self.fx <= 0 or self.fy <= 0:
            raise InputError(f"The focal lengths must be positive, not {self.fx:g} and {self.fy:g}.")
        if self.fx < _MIN_FOCAL_IN_SIDES * self.width or self.fy < _MIN_FOCAL_IN_SIDES * self.height:
            raise InputError(
                f"A focal length of {min(self.fx, self.fy):g} is too short for a {self.width} x {self.height} image. "
                "It must be in pixels, not in millimetres."
            )

    @classmethod
    def from_matrix(
        cls, matrix: ArrayLike, width: int, height: int, distortion: ArrayLike = (), model: str = "plumb_bob"
    ) -> "Camera":
        """From the (3, 3) matrix K, and distortion coefficients in OpenCV's order."""
        try:
            values, coefficients = (np.asarray(each, dtype=float).ravel().tolist() for each in (matrix, distortion))
        except (TypeError, ValueError) as error:
            raise InputError(f"The camera matrix and the distortion must hold numbers: {error}") from error
        if len(values) != 9:
            raise InputError(f"The camera matrix must have 3 x 3 numbers, not {len(values)}.")
        fx, skew, cx, below_fx, fy, cy, *last_row = values
        lens = lens_from_model(model, tuple(coefficients))
        camera = cls(fx, fy, cx, cy, int(width), int(height), skew, lens)
        if not np.allclose([below_fx, *last_row], [0, 0, 0, 1]):
            raise InputError(f"The camera matrix must read [fx, skew, cx, 0, fy, cy, 0, 0, 1], not {values}.")
        camera._check_lens_covers_image(len(coefficients))
        return camera

    @classmethod
    def from_yaml(cls, path: str | Path, rectified: bool = False) -> "Camera":
        """From a calibration file of ROS or OpenCV. With `rectified`, for images whose distortion is already undone."""
        try:
            return cls._from_calibration(Calibration.from_yaml(Path(path).expanduser()), rectified)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    @classmethod
    def from_camera_info(cls, message: Any, rectified: bool = False) -> "Camera":
        """From a `sensor_msgs/CameraInfo`, for the images that go with it: after its region of interest and binning."""
        return cls._from_calibration(Calibration.from_camera_info(message), rectified)

    @classmethod
    def from_focal_length(cls, focal_px: float, width: int, height: int) -> "Camera":
        """An ideal camera whose axis passes through the image's centre."""
        return cls(focal_px, focal_px, (width - 1) / 2, (height - 1) / 2, width, height)

    @classmethod
    def assumed(cls, width: int, height: int) -> "Camera":
        """A guess for a photo of unknown origin: good for rotations, but not for distances."""
        return cls.from_focal_length(ASSUMED_FOCAL_IN_SIDES * max(width, height), width, height)

    @property
    def matrix(self) -> Array:
        """(3, 3) K."""
        return np.array([[self.fx, self.skew, self.cx], [0.0, self.fy, self.cy], [0.0, 0.0, 1.0]])

    @property
    def distorted(self) -> bool:
        """False if `matrix` alone describes the camera."""
        return self.lens != PINHOLE

    def project(self, points: ArrayLike) -> Array:
        """(..., 2) pixels of (..., 3) points. What the lens cannot see lands far outside the image, never at NaN."""
        points = np.asarray(points)
        u, v = self.lens.to_plane(points[..., 0], points[..., 1], points[..., 2])
        return np.stack([self.fx * u + self.skew * v + self.cx, self.fy * v + self.cy], axis=-1)

    def rays(self, pixels: ArrayLike) -> Array:
        """(..., 3) unit directions of (..., 2) pixels."""
        pixels = np.asarray(pixels, dtype=float)
        v = (pixels[..., 1] - self.cy) / self.fy
        return self.lens.to_rays((pixels[..., 0] - self.cx - self.skew * v) / self.fx, v)

    def cropped(self, left: int, top: int, width: int, height: int) -> "Camera":
        """The camera of a window of the image."""
        if min(left, top) < 0 or min(width, height) < 1 or left + width > self.width or top + height > self.height:
            raise InputError(
                f"The region of interest, {width} x {height} at ({left}, {top}), "
                f"is not a part of the calibrated {self.width} x {self.height} image."
            )
        return replace(self, cx=self.cx - left, cy=self.cy - top, width=width, height=height)

    def binned(self, columns: int, rows: int) -> "Camera":
        """The camera that merges each block of `columns` by `rows` pixels into one."""
        return self._scaled(1 / columns, 1 / rows, self.width // columns, self.height // rows)

    def resized(self, width: int, height: int) -> "Camera":
        """The camera of the whole image, stretched to another size as `cv2.resize` does."""
        return self._scaled(width / self.width, height / self.height, width, height)

    def check_image(self, rgb: Array) -> None:
        """Raise `InputError` unless `rgb` is an (H, W, 3) uint8 image of the calibrated size."""
        if not isinstance(rgb, np.ndarray):
            raise InputError(f"The image must be a numpy array, not {type(rgb).__name__}.")
        if rgb.ndim != 3 or rgb.shape[2] != 3 or rgb.dtype != np.uint8:
            raise InputError(f"The image must be (height, width, 3) uint8, not {rgb.shape} {rgb.dtype}.")
        height, width = rgb.shape[:2]
        check_image_size(width, height)
        if (width, height) != (self.width, self.height):
            raise InputError(
                f"The image is {width} x {height} but the calibration is for {self.width} x {self.height}. "
                "Calibrate at the size that the camera sends."
            )

    @classmethod
    def _from_calibration(cls, calibration: Calibration, rectified: bool) -> "Camera":
        calibration.check(rectified)
        size = calibration.width, calibration.height
        if rectified:
            camera = cls.from_matrix(calibration.rectified_matrix, *size)
        else:
            camera = cls.from_matrix(calibration.matrix, *size, calibration.distortion, calibration.model)
        if any(calibration.roi):
            camera = camera.cropped(*calibration.roi)
        columns, rows = (factor or 1 for factor in calibration.binning)
        return camera if columns == rows == 1 else camera.binned(columns, rows)

    def _check_lens_covers_image(self, coefficient_count: int) -> None:
        """Calibrations often fail in the very corners, so the model need only reach the middle of each border."""
        border = max(max(self.cx, self.width - self.cx) / self.fx, max(self.cy, self.height - self.cy) / self.fy)
        if self.lens.max_radius >= border or self.lens.max_angle >= _WHOLE_FISHEYE_ANGLE:
            return
        advice = "Calibrate again with the target near the borders"
        if isinstance(self.lens, RationalLens) and coefficient_count == 4:
            advice = "If these four coefficients are a fisheye's, set distortion_model to equidistant"
        raise InputError(
            f"The distortion model folds back {self.lens.max_radius / border:.0%} of the way to the image's border, "
            f"so it cannot describe this image. {advice}."
        )

    def _scaled(self, x_scale: float, y_scale: float, width: int, height: int) -> "Camera":
        # Scaling is about the first pixel's outer corner, which is at (-0.5, -0.5).
        cx, cy = (self.cx + 0.5) * x_scale - 0.5, (self.cy + 0.5) * y_scale - 0.5
        return Camera(self.fx * x_scale, self.fy * y_scale, cx, cy, width, height, self.skew * x_scale, self.lens)
