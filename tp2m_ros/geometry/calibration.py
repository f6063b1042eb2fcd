"""A calibration as a file or a `CameraInfo` states it, before it is trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError

MAX_FILE_BYTES = 1_000_000
ROI_FIELDS = ("x_offset", "y_offset", "width", "height")

# A real lens is centred to within a few percent. A matrix made for another resolution is off along both axes, in the
# same direction, whereas cutting off the sky or the bonnet moves it along one.
_MAX_OFF_CENTRE = 0.11
# The keys of width, height, K, D and P: in a calibration file, and in a message that ROS 2 or ROS 1 has echoed.
_FILE_KEYS = ("image_width", "image_height", "camera_matrix", "distortion_coefficients", "projection_matrix")
_ECHO_KEYS = ("width", "height", "k", "d", "p")
_MAX_LIST_LENGTH = 14  # OpenCV's fullest distortion model


@dataclass(frozen=True)
class Calibration:
    """The fields of REP 104. The size and the matrices describe the whole sensor, unbinned."""

    width: int
    height: int
    matrix: Array
    """K, nine numbers by rows."""
    distortion: Array
    model: str
    projection: Array
    """P, twelve numbers by rows, or none."""
    binning: tuple[int, ...]
    """Columns and rows; 0 means 1."""
    roi: tuple[int, ...]
    """`ROI_FIELDS`; all zeros for the whole image."""
    roi_is_raw: bool
    """`roi.do_rectify`: the region is a window of the raw image."""

    @classmethod
    def from_camera_info(cls, message: Any) -> "Calibration":
        """From the message of ROS 2, or of ROS 1, which spells the matrices in capitals."""
        k, d, p = (np.asarray(getattr(message, name), float) for name in ("kdp" if hasattr(message, "k") else "KDP"))
        return cls(
            width=int(message.width),
            height=int(message.height),
            matrix=k,
            distortion=d,
            model=_model_name(message.distortion_model),
            projection=p,
            binning=(int(message.binning_x), int(message.binning_y)),
            roi=tuple(int(getattr(message.roi, name)) for name in ROI_FIELDS),
            roi_is_raw=bool(message.roi.do_rectify),
        )

    @classmethod
    def from_yaml(cls, path: Path) -> "Calibration":
        """From the file of `camera_calibration` or of OpenCV's `FileStorage`, or from an echoed `CameraInfo`."""
        fields = _read_fields(path)
        width, height, matrix, distortion, projection = _ECHO_KEYS if "k" in fields else _FILE_KEYS
        roi = fields["roi"] if isinstance(fields.get("roi"), dict) else {}
        return cls(
            matrix=_numbers(fields, matrix),
            width=_whole_number(fields, width),
            height=_whole_number(fields, height),
            distortion=_numbers(fields, distortion),
            model=_file_model(fields),
            projection=_numbers(fields, projection) if projection in fields else np.zeros(0),
            binning=tuple(_whole_number(fields, key) if key in fields else 0 for key in ("binning_x", "binning_y")),
            roi=tuple(_whole_number(roi, key) if roi else 0 for key in ROI_FIELDS),
            roi_is_raw=roi.get("do_rectify") in ("true", "True"),
        )

    @property
    def rectified_matrix(self) -> Array:
        """The camera matrix of the rectified image."""
        if self.projection.size != 12 or not self.projection.any():
            raise InputError("A rectified image needs the 3 x 4 projection matrix P, which the calibration lacks.")
        if self.roi_is_raw and self.roi not in ((0, 0, 0, 0), (0, 0, self.width, self.height)):
            raise InputError(
                "A rectified image of a raw region of interest (roi.do_rectify) has no stated position. "
                "Use the raw image."
            )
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
    """The first document's entries, by lower-case key."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)  # A device or a pipe states no size, and may never end.
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"A calibration file is at most {MAX_FILE_BYTES:,} bytes; this is something else.")
        # OpenCV's first line is not valid YAML, so it becomes a comment.
        data = data.replace(b"%YAML:", b"#YAML:")
        # BaseLoader builds only strings, lists and maps: it passes over OpenCV's tags, and leaves `1e-05` to float().
        fields = next(yaml.load_all(data, Loader=yaml.BaseLoader), None)
    except OSError as error:
        raise InputError(f"Cannot read the calibration file: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"The calibration is not valid YAML{line}: {error.problem}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"The calibration is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(fields, dict):
        raise InputError("This is not a calibration file: it has no keys such as camera_matrix.")
    return {key.lower(): value for key, value in fields.items()}


def _file_model(fields: Mapping[str, Any]) -> str:
    if fields.get("fisheye_model") == "1":  # How OpenCV's calibration sample marks one.
        return "equidistant"
    # Old files have no model, and are plumb_bob. A misspelt key must not pass for that.
    if "distortion_model" not in fields and (hint := _hint(fields, "distortion_model")):
        raise InputError(f"The calibration has no distortion_model.{hint}")
    model = fields.get("distortion_model", "")
    if not isinstance(model, str):
        raise InputError("distortion_model must be a name, such as plumb_bob.")
    return _model_name(model)


def _model_name(stated: str) -> str:
    return "_".join(stated.lower().split()) or "plumb_bob"


def _numbers(fields: Mapping[str, Any], key: str) -> Array:
    """From a number, a list, a list of rows, or a map with one of those as its `data`."""
    if key not in fields:
        raise InputError(f"The calibration has no {key}.{_hint(fields, key)}")
    value = fields[key].get("data") if isinstance(fields[key], dict) else fields[key]
    try:
        return np.array([float(number) for row in _short_list(value) for number in _short_list(row)])
    except (TypeError, ValueError) as error:
        raise InputError(f"{key} must hold numbers ({error}).") from error


def _short_list(value: Any) -> list[Any]:
    if isinstance(value, list) and len(value) > _MAX_LIST_LENGTH:
        raise ValueError(f"at most {_MAX_LIST_LENGTH}, not {len(value)}")
    return value if isinstance(value, list) else [value]


def _whole_number(fields: Mapping[str, Any], key: str) -> int:
    numbers = _numbers(fields, key)
    if numbers.size != 1 or not float(numbers[0]).is_integer() or numbers[0] < 0:
        raise InputError(f"{key} must be a whole number, not {numbers.tolist()}.")
    return int(numbers[0])


def _hint(fields: Mapping[str, Any], key: str) -> str:
    nearest = get_close_matches(key, [each for each in fields if each not in _FILE_KEYS], n=1, cutoff=0.8)
    return f" Is {nearest[0]} meant for it?" if nearest else ""
