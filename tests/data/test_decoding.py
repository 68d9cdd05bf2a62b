import io
import shutil
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.support import IMAGES, refusal, succeed, tiny
from vissl_uota.data.decoding import BrokenImage, open_image
from vissl_uota.data.finding import find_images
from vissl_uota.data.scenes import numbered_scene
from vissl_uota.runs import epochs

PICTURE = cv2.GaussianBlur(numbered_scene(3, seed=0)[0][:48], (0, 0), 2)
GREY = np.repeat(PICTURE[..., :1], 3, axis=2)


def decode(path):
    """Through both of the ways in, which must agree."""
    with open_image(path) as photo:
        pixels = photo.pixels()
        assert pixels.shape == (photo.height, photo.width, 3) and pixels.dtype == np.uint8
    with open_image(path) as photo:
        assert np.abs(pixels - np.asarray(photo.rgb(), int)).max() <= 1
    return pixels


def error(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(float) - b).mean()


@pytest.mark.parametrize(
    ("mode", "form"),
    [
        *(("RGB", form) for form in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM")),
        *[("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("RGBA", "PNG"), ("L", "JPEG")],
    ],
)
def test_modes_and_formats_under_a_wrong_name(tmp_path, mode, form):
    picture = GREY if mode == "L" else PICTURE
    image = Image.fromarray(picture)
    (image.quantize() if mode == "P" else image.convert(mode)).save(
        tmp_path / "é 1.JPG", form, quality=95
    )
    assert error(decode(tmp_path / "é 1.JPG"), picture) < 3


@pytest.mark.parametrize("name", ["deep.png", "deep.tif", "deep.pgm"])
def test_sixteen_bits_are_scaled(tmp_path, name):
    cv2.imwrite(str(tmp_path / name), GREY[..., 0].astype(np.uint16) * 257)
    assert error(decode(tmp_path / name), GREY) == 0


def test_transparency_lies_on_white(tmp_path):
    Image.new("RGBA", (1, 1), (0, 100, 0, 51)).save(tmp_path / "one.png")
    assert decode(tmp_path / "one.png").tolist() == [[[204, 224, 204]]]


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, orientation, form):
    stored = PICTURE.transpose(1, 0, 2) if orientation > 4 else PICTURE
    flipped = {2: [1], 3: [0, 1], 4: [0], 6: [0], 7: [0, 1], 8: [1]}.get(orientation, [])
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(np.flip(stored, flipped)).save(tmp_path / "x", form, exif=exif, quality=95)
    assert error(decode(tmp_path / "x"), PICTURE) < 3


def _png_by_opencv(path):
    """OpenCV has no colour key for grey, so that is read from the file's tRNS chunk."""
    data, pixels = path.read_bytes(), cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    pixels = pixels / np.iinfo(pixels.dtype).max
    if pixels.ndim == 2:
        if b"tRNS" in data:
            (key,) = struct.unpack_from(">H", data, data.index(b"tRNS") + 4)
            pixels[np.isclose(pixels, key / (2 ** data[24] - 1), rtol=0, atol=1e-7)] = 1
        pixels = np.dstack([pixels] * 3)
    alpha = pixels[..., 3:] if pixels.shape[2] == 4 else 1
    return 255 * (alpha * pixels[..., 2::-1] + 1 - alpha)


def test_unusual_files_show_what_opencvs_decoders_see(shared_data):
    images = find_images(shared_data("unusual_images"))
    assert len(images) == 76
    errors = {}
    for name in images.names():
        path = images.root / name
        if name.endswith((".png", "transparent.webp")):
            expected = _png_by_opencv(path)
        else:
            expected = cv2.imread(str(path))[..., ::-1]
        if name.endswith("orientation_6.webp"):
            stored = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[..., ::-1]
            expected = np.rot90(stored, -1)  # OpenCV does not read this file's EXIF
        errors[name] = error(decode(path), expected)
    assert not {name: value for name, value in errors.items() if value > 1.5}


def _encoded(form):
    buffer = io.BytesIO()
    Image.fromarray(numbered_scene(0, 0, 256)[0]).save(buffer, form)
    return buffer.getvalue()


def _huge_png(side):
    header = b"IHDR" + struct.pack(">II5B", side, side, 8, 2, 0, 0, 0)
    small = _encoded("PNG")
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        pytest.param(b"", "empty", id="empty"),
        pytest.param(b"<html>404</html>", "not an image", id="text"),
        pytest.param(_encoded("JPEG")[:5000], "truncated", id="half a JPEG"),
        pytest.param(_encoded("PNG")[:5000], "truncated", id="half a PNG"),
        pytest.param(_huge_png(12_500), "over 150,000,000 pixels", id="large"),
        pytest.param(_huge_png(90_000), "over 150,000,000 pixels", id="enormous"),
    ],
)
def test_broken_files(tmp_path, content, reason):
    (tmp_path / "x.jpg").write_bytes(content)
    with pytest.raises(BrokenImage, match=reason):
        decode(tmp_path / "x.jpg")


@pytest.mark.parametrize("pipeline", ["vissl", "opencv"])
@pytest.mark.slow
def test_a_run_names_a_broken_image_once_and_trains_on_another(scenes, tmp_path, pipeline):
    data = shutil.copytree(scenes / "train", tmp_path / "data")
    (data / "dots/00001.png").write_bytes(_encoded("PNG")[:5000])
    Image.new("L", (1, 1)).save(data / "dots/00007.png")
    result = succeed(*tiny("moco", data, tmp_path / "run", f"config.DATA.VIEW_PIPELINE={pipeline}"))
    assert (
        result.err.count("00001.png")
        == (tmp_path / "run/log.txt").read_text().count("00001.png")
        == 1
    )
    assert [line["broken_images"] for line in epochs.read(tmp_path / "run")] == [1] * 4


@pytest.mark.parametrize(("broken", "cause"), [(10, "10 of 48 images"), (IMAGES, "in a row")])
def test_too_many_broken_images_stop_the_run(scenes, tmp_path, broken, cause):
    data = shutil.copytree(scenes / "train", tmp_path / "data")
    for path in list(data.glob("*/*"))[:broken]:
        path.write_bytes(b"")
    assert cause in refusal(*tiny("swav", data, tmp_path / "run"), code=1)
