"""A calibration as a file or a `CameraInfo` states it, before it is trusted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError

MAX_FILE_BYTES = 1_000_000

# A real lens is centred to within a few percent. A matrix made for another resolution is off along both axes, in the
# same direction, whereas cutting off the sky or the bonnet moves it along one.
_MAX_OFF_CENTRE = 0.11
_OPENCV_DIRECTIVE = re.compile(r"^%YAML:.*", flags=re.MULTILINE)


@dataclass(frozen=True)
class Calibration:
    """The fields of REP 104 that describe the whole sensor."""

    width: int
    height: int
    matrix: Array
    """K, nine numbers by rows."""
    distortion: Array
    model: str
    projection: Array
    """P, twelve numbers by rows, or none."""

    @classmethod
    def from_camera_info(cls, message: Any) -> "Calibration":
        """From the message of ROS 2, or of ROS 1, which spells the matrices in capitals."""
        k, d, p = (np.asarray(getattr(message, name), float) for name in ("kdp" if hasattr(message, "k") else "KDP"))
        return cls(int(message.width), int(message.height), k, d, message.distortion_model or "plumb_bob", p)

    @classmethod
    def from_yaml(cls, path: Path) -> "Calibration":
        """From the file of `camera_calibration`, or one with the same keys from OpenCV's `FileStorage`."""
        fields = _read_fields(path)
        fisheye = fields.get("fisheye_model") == "1"  # How OpenCV's calibration sample marks one.
        return cls(
            width=_whole_number(fields, "image_width"),
            height=_whole_number(fields, "image_height"),
            matrix=_numbers(fields, "camera_matrix"),
            distortion=_numbers(fields, "distortion_coefficients"),
            model=str(fields.get("distortion_model") or ("equidistant" if fisheye else "plumb_bob")),
            projection=_numbers(fields, "projection_matrix") if "projection_matrix" in fields else np.zeros(0),
        )

    @property
    def rectified_matrix(self) -> Array:
        """The camera matrix of the rectified image."""
        if self.projection.size != 12 or not self.projection.any():
            raise InputError("A rectified image needs the 3 x 4 projection matrix P, which the calibration lacks.")
        return self.projection.reshape(3, 4)[:, :3]

    def check(self, rectified: bool) -> None:
        """Refuse the zeros of an uncalibrated camera, and a matrix that was made for another image size."""
        if not self.matrix.any() and not (rectified and self.projection.any()):
            raise InputError("The camera is not calibrated: its matrix K is all zeros. Calibrate it first.")
        if self.matrix.size != 9 or not self.matrix.any() or min(self.width, self.height) < 1:
            return  # Camera names these faults.
        cx, cy = self.matrix[[2, 5]]
        offsets = np.array([cx / self.width, cy / self.height]) - 0.5
        if offsets.min() > _MAX_OFF_CENTRE or offsets.max() < -_MAX_OFF_CENTRE or np.abs(offsets).max() > 0.5:
            raise InputError(
                f"The camera matrix is centred at ({cx:.0f}, {cy:.0f}), which fits an image of about {2 * cx:.0f} x "
                f"{2 * cy:.0f}, but the stated size is {self.width} x {self.height}. Correct the size or the matrix."
            )


def _read_fields(path: Path) -> Mapping[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"A calibration file is at most {MAX_FILE_BYTES:,} bytes; this is something else.")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        # BaseLoader builds only strings, lists and maps: it passes over OpenCV's tags, and leaves `1e-05` to float().
        fields = yaml.load(_OPENCV_DIRECTIVE.sub("", text), Loader=yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"Cannot read the calibration file: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"The calibration is not valid UTF-8 YAML: {' '.join(str(error).split())}") from error
    if not isinstance(fields, dict):
        raise InputError("This is not a calibration file: it has no keys such as camera_matrix.")
    return fields


def _numbers(fields: Mapping[str, Any], key: str) -> Array:
    if key not in fields:
        raise InputError(f"The calibration has no {key}.")
    value = fields[key]
    try:
        return np.array(value["data"] if isinstance(value, dict) else value, dtype=float).ravel()
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{key} must hold numbers ({error}).") from error


def _whole_number(fields: Mapping[str, Any], key: str) -> int:
    numbers = _numbers(fields, key)
    if numbers.size != 1 or not float(numbers[0]).is_integer():
        raise InputError(f"{key} must be a whole number, not {fields[key]}.")
    return int(numbers[0])
