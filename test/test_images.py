import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from camera_messages import COLOUR_ENCODINGS, compressed_message, image_message, raw_message
from PIL import Image, ImageOps

from tp2m_ros.errors import InputError
from tp2m_ros.io.images import depth_from_message, exif_focal_px, read_photo, rgb_from_message

_x, _y = np.meshgrid(np.arange(64), np.arange(48))
RGB = np.dstack([220 - 2 * _x, 40 + 2 * _y, 20 + _x]).astype(np.uint8)
BGR = RGB[..., ::-1]
GREY = cv2.cvtColor(RGB, cv2.COLOR_RGB2GRAY)


def assert_close(image, expected, levels=5):
    assert (image.shape, image.dtype) == (expected.shape, np.uint8)
    assert np.abs(image.astype(int) - expected).max() <= levels


@pytest.mark.parametrize("layout", [{}, {"padding": 7}, {"big_endian": True}], ids=str)
@pytest.mark.parametrize("encoding", [*COLOUR_ENCODINGS, "mono8", "mono16"])
def test_every_encoding_gives_the_picture(encoding, layout):
    image = rgb_from_message(image_message(RGB, encoding, **layout))
    assert_close(image, np.dstack([GREY] * 3) if "mono" in encoding else RGB)
    assert image.flags.c_contiguous


@pytest.mark.parametrize(
    "encoding", ["rgb8", "bgr8", "rgba8", "bgra8", "mono8", "mono16", "bgr16", "yuv422", "bayer_rggb8", "bayer_grbg8"]
)
def test_agrees_with_cv_bridge(encoding):
    bridge = pytest.importorskip("cv_bridge").CvBridge()
    noise = np.random.default_rng(0).integers(0, 256, RGB.shape, np.uint8)
    message = pytest.importorskip("sensor_msgs.msg").Image(
        **{**vars(image_message(noise, encoding)), "is_bigendian": 0}
    )
    assert_close(rgb_from_message(message), bridge.imgmsg_to_cv2(message, "rgb8"), levels=1)


def test_nv12_whose_step_covers_both_planes():
    message = image_message(RGB, "nv12")
    message.step = 96
    assert_close(rgb_from_message(message), RGB)


@pytest.mark.parametrize(
    ("stored", "suffix", "described"),
    [
        (BGR, ".jpg", "jpeg"),
        (BGR, ".jpg", "rgb8; jpeg compressed bgr8"),
        (RGB, ".jpg", "rgb8; jpeg compressed rgb8"),
        (BGR.astype(np.uint16) * 257, ".png", "bgr16; png compressed bgr16"),
        (
            np.frombuffer(image_message(RGB, "bayer_gbrg8").data, np.uint8).reshape(48, 64),
            ".png",
            "bayer_gbrg8; png compressed ",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_compressed(stored, suffix, described):
    assert_close(rgb_from_message(compressed_message(stored, suffix, described)), RGB, levels=7)


def test_a_grey_jpeg_has_three_channels():
    assert_close(rgb_from_message(compressed_message(GREY)), np.dstack([GREY] * 3))


@pytest.mark.parametrize(
    ("encoding", "fields", "cause"),
    [
        ("rgb8", {"data": b""}, "has 0"),
        ("rgb8", {"data": bytes(9215)}, "needs 9,216 bytes"),
        ("nv12", {"data": bytes(64 * 48)}, "nv12"),
        ("rgb8", {"step": 64}, "step is 64"),
        ("rgb8", {"width": 0}, "no pixels"),
        ("rgb8", {"width": 60_000, "height": 60_000}, "limit"),
        ("rgb8", {"encoding": "32FC1"}, "32FC1"),
        ("yuyv", {"width": 63}, "even"),
        ("nv12", {"height": 47}, "even"),
    ],
)
def test_a_bad_image_message_is_refused(encoding, fields, cause):
    with pytest.raises(InputError, match=cause):
        rgb_from_message(SimpleNamespace(**{**vars(image_message(RGB, encoding)), **fields}))


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_damaged_compressed_data_gives_an_image_or_an_input_error(suffix):
    data, rng, refused = compressed_message(BGR, suffix).data, np.random.default_rng(0), 0
    for _ in range(200):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[rng.integers(len(data), size=3)] = rng.integers(256, size=3)
        try:
            assert rgb_from_message(SimpleNamespace(format="", data=damaged)).shape[2] == 3
        except InputError:
            refused += 1
    assert refused > 10


@pytest.mark.parametrize("kept", [0, 10, 700])
def test_a_cut_jpeg_is_refused(kept):
    with pytest.raises(InputError, match=r"not a JPEG|cut short"):
        rgb_from_message(SimpleNamespace(format="jpeg", data=compressed_message(BGR).data[:kept]))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [9000, 12_000, 60_000])
def test_a_huge_image_is_refused_from_its_header(tmp_path, side):
    (tmp_path / "huge.pgm").write_bytes(f"P5 {side} {side} 255 ".encode())
    with pytest.raises(InputError, match="limit"):
        read_photo(tmp_path / "huge.pgm")


MILLIMETRES = np.array([[0, 1500], [250, 9000]], np.uint16)
METRES = np.array([[np.nan, 1.5], [0.25, 9.0]], np.float32)
INVERSE = np.nan_to_num(10_100 / METRES - 1009).round().astype(np.uint16)


@pytest.mark.parametrize(
    "message",
    [
        raw_message(MILLIMETRES, "16UC1"),
        raw_message(MILLIMETRES, "mono16", padding=3, big_endian=True),
        raw_message(METRES, "32FC1"),
        raw_message(np.nan_to_num(METRES, nan=np.inf), "32FC1", big_endian=True),
        compressed_message(MILLIMETRES, ".png", "16UC1; png compressed"),
        compressed_message(MILLIMETRES, ".png", "16UC1; compressedDepth png", bytes(12)),
        compressed_message(INVERSE, ".png", "32FC1; compressedDepth", struct.pack("<iff", 0, 10_100, -1009)),
    ],
)
def test_depth_is_in_metres_with_nan_for_holes(message):
    depth = depth_from_message(message)
    assert depth.dtype == np.float32
    np.testing.assert_allclose(depth, METRES, rtol=1e-3)


@pytest.mark.parametrize(
    "message",
    [
        image_message(RGB, "rgb8"),
        compressed_message(BGR),
        SimpleNamespace(format="16UC1; compressedDepth rvl", data=b""),
    ],
)
def test_what_is_not_readable_depth_is_refused(message):
    with pytest.raises(InputError, match="depth"):
        depth_from_message(message)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_are_turned_as_exif_says(tmp_path, orientation, suffix):
    photo, path = Image.fromarray(RGB), tmp_path / f"é photo{suffix}"
    photo.getexif()[0x0112] = orientation
    photo.save(path, exif=photo.getexif(), **({} if suffix == ".tif" else {"quality": 100}))
    assert_close(read_photo(path), np.asarray(ImageOps.exif_transpose(photo)), levels=8)


@pytest.mark.parametrize(("mode", "suffix"), [("RGBA", ".png"), ("P", ".png"), ("CMYK", ".jpg"), ("RGB", ".bmp")])
def test_photos_of_other_modes(tmp_path, mode, suffix):
    Image.fromarray(RGB).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / f"a{suffix}")
    assert_close(read_photo(tmp_path / f"a{suffix}"), RGB, levels=10)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
def test_a_16_bit_photo_is_scaled(tmp_path, suffix):
    cv2.imwrite(str(tmp_path / f"a{suffix}"), GREY.astype(np.uint16) * 257)
    assert_close(read_photo(tmp_path / f"a{suffix}"), np.dstack([GREY] * 3), levels=0)


@pytest.mark.parametrize(
    ("data", "cause"), [(b"text", "not a JPEG"), (compressed_message(BGR).data[:700], "cut short")]
)
def test_a_bad_photo_is_named(tmp_path, data, cause):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(InputError, match=f"a.jpg: .*{cause}"):
        read_photo(tmp_path / "a.jpg")


def test_exif_focal_length(tmp_path):
    photo = Image.new("RGB", (360, 240))
    photo.save(tmp_path / "plain.jpg")
    exif = Image.Exif()
    exif[0x8769] = {0xA405: 28}
    photo.save(tmp_path / "phone.jpg", exif=exif)
    assert exif_focal_px(tmp_path / "phone.jpg") == pytest.approx(280)
    assert exif_focal_px(tmp_path / "plain.jpg") is None
