"""Pixels from photos and from ROS messages. Messages are duck-typed, so those of rclpy and of a bag both work."""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import MAX_PIXELS, check_image_size

_FILE_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "PPM")
_DAMAGED = "The image is damaged or cut short."
_EXIF_DIRECTORY, _FOCAL_IN_35MM_FILM = 0x8769, 0xA405
_FILM_DIAGONAL_MM = math.hypot(36, 24)

# ROS names a Bayer pattern by its first two rows; OpenCV's short names start from the second row and column.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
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
_DEPTH_ENCODINGS = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}
# compressed_depth_image_transport puts this before its PNG: a format, and the two constants of its inverse depth.
_DEPTH_HEADER = struct.Struct("<iff")


def read_photo(path: str | Path) -> Array:
    """(H, W, 3) uint8 RGB, turned upright as its EXIF orientation says."""
    try:
        with Path(path).open("rb") as file, _opened(file) as photo:
            upright = ImageOps.exif_transpose(photo)
            if upright.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion would clip
                upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            return np.array(upright.convert("RGB"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def write_photo(path: Path, rgb: Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(rgb).save(path, quality=92, subsampling=0)


def exif_focal_px(path: Path) -> float | None:
    """The focal length that a photo's EXIF data implies, if it has any. It holds only for an uncropped photo."""
    try:
        with path.open("rb") as file, _opened(file) as photo:
            focal_mm = float(photo.getexif().get_ifd(_EXIF_DIRECTORY).get(_FOCAL_IN_35MM_FILM, 0))
            return focal_mm * math.hypot(*photo.size) / _FILM_DIAGONAL_MM or None
    except (OSError, TypeError, InputError):
        return None


def rgb_from_message(message: Any) -> Array:
    """(H, W, 3) uint8 RGB from an `Image` or `CompressedImage`. It may share the message's memory."""
    if hasattr(message, "format"):
        return _decompress_colour(message)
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


def depth_from_message(message: Any) -> Array:
    """(H, W) float32 metres from an `Image` or a compressedDepth `CompressedImage`; NaN where there is no reading."""
    if hasattr(message, "format"):
        depth = _decompress_depth(message)
    elif message.encoding in _DEPTH_ENCODINGS:
        element, metres = _DEPTH_ENCODINGS[message.encoding]
        depth = _pixels(message, element, 1)[..., 0] * np.float32(metres)
    else:
        raise InputError(f"The depth encoding {message.encoding!r} is not 16UC1 (millimetres) or 32FC1 (metres).")
    depth[~(np.isfinite(depth) & (depth > 0))] = np.nan
    return depth


def is_depth(message: Any) -> bool:
    """Whether an `Image` or `CompressedImage` says that it holds depth. mono16 may be either, and counts as grey."""
    described = message.format if hasattr(message, "format") else message.encoding
    return described.startswith(("16UC1", "32FC1")) or "compressedDepth" in described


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


def _decompress_colour(message: Any) -> Array:
    """`format` is "jpeg", or image_transport's "<original encoding>; jpeg compressed <stored encoding>"."""
    if "compressedDepth" in message.format:
        raise InputError("The compressed image holds depth, not colour.")
    # CameraInfo describes the sensor's rows, whatever an EXIF tag says.
    bgr = _decode(bytes(message.data), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    original, _, stored = message.format.partition(";")
    if original.startswith("bayer_") and original in _COLOUR_ENCODINGS and "bgr" not in stored:
        return cv2.cvtColor(bgr[..., 0], _BAYER[original[len("bayer_") :][:4]])  # The mosaic was stored as grey.
    if stored.endswith(("rgb8", "rgb16")):
        return bgr  # The sender handed RGB to an encoder that expects BGR, and the decoder has swapped it back.
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)


def _decompress_depth(message: Any) -> Array:
    if "rvl" in message.format:
        raise InputError("RVL-compressed depth is not supported. Set the transport's format to png, or use raw depth.")
    data = bytes(message.data)
    header_size = _DEPTH_HEADER.size if "compressedDepth" in message.format else 0
    values = _decode(data[header_size:], cv2.IMREAD_UNCHANGED)
    if values.ndim != 2 or values.dtype != np.uint16:
        raise InputError(f"The compressed image ({message.format!r}) is not 16-bit depth.")
    if not (header_size and message.format.startswith("32FC1")):
        return np.asarray(values * np.float32(0.001))
    _, scale, offset = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(divide="ignore"):
        return np.where(values > 0, scale / (values.astype(np.float32) - offset), 0).astype(np.float32)


def _decode(data: bytes, flags: int) -> Array:
    """OpenCV's decoder is the one that image_transport's encoder mirrors. Pillow first checks the header."""
    with _opened(BytesIO(data)):
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if pixels is None:
        raise InputError(_DAMAGED)
    return np.asarray(pixels)


@contextmanager
def _opened(file: BinaryIO) -> Iterator[Image.Image]:
    """Opening reads only the header, so a huge image is refused before memory is spent on it."""
    try:
        with Image.open(file, formats=_FILE_FORMATS) as image:
            check_image_size(*image.size)
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"The image is over the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except UnidentifiedImageError as error:
        raise InputError("The data is not a JPEG, PNG, WebP, TIFF, BMP or PNM image.") from error
    except (OSError, SyntaxError, ValueError, cv2.error) as error:
        raise InputError(_DAMAGED) from error
