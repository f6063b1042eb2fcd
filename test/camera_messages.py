"""What camera drivers send, made from an RGB image."""

from types import SimpleNamespace

import cv2
import numpy as np

BAYER_PATTERNS = ("rggb", "bggr", "gbrg", "grbg")
COLOUR_ENCODINGS = (
    *(f"{name}{bits}" for name in ("rgb", "bgr", "rgba", "bgra") for bits in (8, 16)),
    *(f"bayer_{pattern}{bits}" for pattern in BAYER_PATTERNS for bits in (8, 16)),
    *("yuv422", "uyvy", "yuv422_yuy2", "yuyv", "nv12", "nv21", "8UC3"),
)


def raw_message(pixels, encoding, padding=0, big_endian=False, height=None):
    rows = pixels.astype(pixels.dtype.newbyteorder(">" if big_endian else "<"), order="C")
    rows = np.pad(rows.reshape(len(rows), -1).view(np.uint8), [(0, 0), (0, padding)], constant_values=77)
    size = {"height": height or len(pixels), "width": pixels.shape[1], "step": rows.shape[1]}
    return SimpleNamespace(encoding=encoding, is_bigendian=big_endian, data=rows.tobytes(), **size)


def image_message(rgb, encoding, **layout):
    return raw_message(_encoded(rgb, encoding), encoding, height=len(rgb), **layout)


def compressed_message(pixels, suffix=".jpg", described="jpeg", header=b""):
    return SimpleNamespace(format=described, data=header + cv2.imencode(suffix, pixels)[1].tobytes())


def camera_info(camera, binning=(0, 0), roi=(0, 0, 0, 0), do_rectify=False, **fields):
    model, distortion = camera.lens.description
    region = dict(zip(("x_offset", "y_offset", "width", "height"), roi, strict=True))
    message = {
        "width": camera.width,
        "height": camera.height,
        "distortion_model": model,
        "d": distortion,
        "k": camera.matrix.ravel(),
        "p": np.column_stack([camera.matrix, np.zeros(3)]).ravel(),
        "binning_x": binning[0],
        "binning_y": binning[1],
        "roi": SimpleNamespace(**region, do_rectify=do_rectify),
    }
    return SimpleNamespace(**{**message, **fields})


def _encoded(rgb, encoding):
    if encoding in ("yuv422", "uyvy", "yuv422_yuy2", "yuyv", "nv12", "nv21"):
        return _yuv(rgb, encoding)
    name = "bgr" if encoding == "8UC3" else encoding.rstrip("168")
    channels = dict(zip("rgba", [*rgb.transpose(2, 0, 1), np.full(rgb.shape[:2], 255, np.uint8)], strict=True))
    if name == "mono":
        pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    elif name.startswith("bayer_"):
        pixels = np.empty(rgb.shape[:2], np.uint8)
        for index, colour in enumerate(name[-4:]):
            pixels[index // 2 :: 2, index % 2 :: 2] = channels[colour][index // 2 :: 2, index % 2 :: 2]
    else:
        pixels = np.dstack([channels[colour] for colour in name])
    # The low byte differs from the high one, so that a wrong byte order shows.
    return pixels.astype(np.uint16) * 256 + 128 if encoding.endswith("16") else pixels


def _yuv(rgb, encoding):
    """ITU-R BT.601, in its limited range."""
    weights = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112.0], [112.0, -93.786, -18.214]]) / 255
    y, u, v = np.round(rgb @ weights.T + [16, 128, 128]).astype(np.uint8).transpose(2, 0, 1)
    chroma = np.dstack([v, u] if encoding == "nv21" else [u, v])[:, ::2].reshape(y.shape)
    if encoding.startswith("nv"):
        return np.vstack([y, chroma[::2]])
    return np.dstack([chroma, y] if encoding in ("yuv422", "uyvy") else [y, chroma])
