"""The pixels of an uncompressed `sensor_msgs/Image`, in each encoding that cameras send."""

from typing import Any

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import check_image_size

MILLIMETRE = 0.001

# ROS names a Bayer pattern by its first two rows; OpenCV's short names start from the second row and column.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
BAYER_TO_RGB = {f"bayer_{pattern}{bits}": code for pattern, code in _BAYER.items() for bits in (8, 16)}
_PLAIN = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    **{f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()},
}
_PACKED_YUV = {
    "yuv422": cv2.COLOR_YUV2RGB_UYVY,
    "uyvy": cv2.COLOR_YUV2RGB_UYVY,
    "yuv422_yuy2": cv2.COLOR_YUV2RGB_YUYV,
    "yuyv": cv2.COLOR_YUV2RGB_YUYV,
}
_PLANAR_YUV = {"nv12": cv2.COLOR_YUV2RGB_NV12, "nv21": cv2.COLOR_YUV2RGB_NV21}

# encoding: element type, channels, OpenCV's conversion to RGB
_COLOUR_ENCODINGS: dict[str, tuple[str, int, int | None]] = {
    **{f"{name}{8 * size}": (f"u{size}", *layout) for name, layout in _PLAIN.items() for size in (1, 2)},
    **{name: ("u1", 2, code) for name, code in _PACKED_YUV.items()},
    **{name: ("u1", 1, code) for name, code in _PLANAR_YUV.items()},
    # cv_bridge's "passthrough" gives these names to OpenCV's own grey, BGR and BGRA images.
    "8UC1": ("u1", *_PLAIN["mono"]),
    "8UC3": ("u1", *_PLAIN["bgr"]),
    "8UC4": ("u1", *_PLAIN["bgra"]),
}
# encoding: element type, metres per unit (REP 118)
_DEPTH_ENCODINGS = {"16UC1": ("u2", MILLIMETRE), "mono16": ("u2", MILLIMETRE), "32FC1": ("f4", 1.0)}


def unpack_colour(message: Any) -> Array:
    """(H, W, 3) uint8 RGB. It may share the message's memory."""
    encoding = message.encoding
    if encoding not in _COLOUR_ENCODINGS:
        known = "rgb8, bgr8, rgba8, bgra8, mono8, bayer_*8, their 16-bit forms, uyvy, yuyv, nv12 or nv21"
        raise InputError(f"The image encoding {encoding!r} is not a colour one. Use {known}.")
    element, channels, conversion = _COLOUR_ENCODINGS[encoding]
    pixels = _planar_pixels(message) if encoding in _PLANAR_YUV else _pixels(message, element, channels)
    if encoding in _PACKED_YUV and message.width % 2:
        raise InputError(f"A {encoding} image has an even width, not {message.width}.")
    if pixels.dtype != np.uint8:
        pixels = cv2.convertScaleAbs(pixels, alpha=255 / 65535)
    return np.ascontiguousarray(pixels) if conversion is None else cv2.cvtColor(pixels, conversion)


def unpack_depth(message: Any) -> Array:
    """(H, W) float32 metres, with holes marked as the camera marks them."""
    if message.encoding not in _DEPTH_ENCODINGS:
        raise InputError(f"The depth encoding {message.encoding!r} is not 16UC1 (millimetres) or 32FC1 (metres).")
    element, metres = _DEPTH_ENCODINGS[message.encoding]
    return np.asarray(_pixels(message, element, 1)[..., 0] * np.float32(metres))


def _pixels(message: Any, element: str, channels: int) -> Array:
    """(H, W, channels), without the rows' padding and in this machine's byte order."""
    dtype = np.dtype((">" if message.is_bigendian else "<") + element)
    rows = _rows(message, message.height, message.width * channels * dtype.itemsize)
    values = np.ascontiguousarray(rows).view(dtype).astype(element, copy=False)
    return values.reshape(message.height, message.width, channels)


def _planar_pixels(message: Any) -> Array:
    """(1.5 H, W): the rows of brightness, then half as many of colour."""
    if message.width % 2 or message.height % 2:
        raise InputError(f"An {message.encoding} image has even sides, not {message.width} x {message.height}.")
    row_count = message.height * 3 // 2
    # Drivers disagree on whether `step` is one row or the data's length over the height.
    whole_image = message.step * message.height == len(message.data)
    return _rows(message, row_count, message.width, len(message.data) // row_count if whole_image else None)


def _rows(message: Any, count: int, row_bytes: int, step: int | None = None) -> Array:
    check_image_size(message.width, message.height)
    step = step or message.step or row_bytes
    described = f"{message.width} x {message.height} {message.encoding} image"
    if step < row_bytes:
        raise InputError(f"A row of a {described} takes {row_bytes} bytes, but its step is {step}.")
    if len(message.data) < count * step:
        raise InputError(f"The {described} needs {count * step:,} bytes of data, but has {len(message.data):,}.")
    return np.frombuffer(message.data, np.uint8, count * step).reshape(count, step)[:, :row_bytes]
