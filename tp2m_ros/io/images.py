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
from tp2m_ros.io.raw_images import BAYER_TO_RGB, MILLIMETRE, unpack_colour, unpack_depth

_FILE_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "PPM")
_DAMAGED = "The image is damaged or cut short."
_EXIF_DIRECTORY, _FOCAL_IN_35MM_FILM = 0x8769, 0xA405
_FILM_DIAGONAL_MM = math.hypot(36, 24)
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
    return _decompress_colour(message) if hasattr(message, "format") else unpack_colour(message)


def depth_from_message(message: Any) -> Array:
    """(H, W) float32 metres from an `Image` or a compressedDepth `CompressedImage`; NaN where there is no reading."""
    depth = _decompress_depth(message) if hasattr(message, "format") else unpack_depth(message)
    # Holes are scattered, and indexing by a mask would stumble at each. Here they become 0 / 0, or NaN already.
    known = ((depth > 0) & (depth < np.inf)).astype(np.float32)
    with np.errstate(invalid="ignore"):
        depth *= known
        depth /= known
    return depth


def is_depth(message: Any) -> bool:
    """Whether an `Image` or `CompressedImage` says that it holds depth. mono16 may be either, and counts as grey."""
    described = message.format if hasattr(message, "format") else message.encoding
    return described.startswith(("16UC1", "32FC1")) or "compressedDepth" in described


def _decompress_colour(message: Any) -> Array:
    """`format` is "jpeg", or image_transport's "<original encoding>; jpeg compressed <stored encoding>"."""
    if "compressedDepth" in message.format:
        raise InputError("The compressed image holds depth, not colour.")
    # CameraInfo describes the sensor's rows, whatever an EXIF tag says.
    bgr = _decode(bytes(message.data), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    original, _, stored = message.format.partition(";")
    if original in BAYER_TO_RGB and "bgr" not in stored:
        return cv2.cvtColor(bgr[..., 0], BAYER_TO_RGB[original])  # The mosaic was stored as grey.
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
        return np.asarray(values * np.float32(MILLIMETRE))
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
