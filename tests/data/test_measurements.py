"""Deep images, other channels, TIFF and DICOM, and the range that is chosen for them."""

import sys
import warnings
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from tests.data import forms
from tests.data.pixels import chosen, decode
from vissl_uota import UsageError
from vissl_uota.data.decoding import BrokenImage, open_image
from vissl_uota.data.finding import find_images
from vissl_uota.data.image_stats import with_range
from vissl_uota.data.preprocessing import FULL, Preprocessing
from vissl_uota.data.tiles import grid

LEVELS = np.random.default_rng(0).integers(0, 256, (12, 20, 7))


@pytest.mark.parametrize("kind", ["uint16", ">i2", "int32", "float32", "float64"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4, 7])
def test_any_type_and_number_of_channels_in_any_layout(tmp_path, kind, channels):
    levels = LEVELS[..., :channels]
    values, first = (
        (1000 + 2 * levels).astype(kind),
        (1000 + 2 * levels).astype(kind).transpose(2, 0, 1),
    )
    as_gdal = {"photometric": "minisblack", "metadata": None}
    layouts = [
        (values, {}),
        (first, {}),
        (first, {"ome": True, "metadata": {"axes": "CYX"}, "photometric": "minisblack"}),
    ]
    if channels > 1:
        layouts += [(values, as_gdal | {"planarconfig": "contig", "compression": "zlib"})]
        layouts += [(first, as_gdal | {"planarconfig": "separate", "tile": (16, 16)})]
    for array, options in layouts:
        tifffile.imwrite(tmp_path / "a.tif", array, **options)
        found = decode(tmp_path / "a.tif", Preprocessing(channels, ((1000, 1510),)))
        assert np.array_equal(found, levels), options


@pytest.mark.parametrize("name", ["a.png", "lzw.tif"])
@pytest.mark.parametrize("channels", [1, 3])
def test_sixteen_bits_from_opencv_keep_their_lower_byte(tmp_path, name, channels):
    if (name, channels) == ("lzw.tif", 3):
        pytest.importorskip("imagecodecs")
    cv2.imwrite(str(tmp_path / name), (7800 + LEVELS[..., :channels][..., ::-1]).astype(np.uint16))
    preprocessing = Preprocessing(channels, ((7800, 8055),))
    assert np.array_equal(decode(tmp_path / name, preprocessing), LEVELS[..., :channels])


def test_a_fourth_channel_of_eight_bits_is_a_band_unless_it_is_transparency(tmp_path):
    levels = LEVELS[..., :4].astype(np.uint8)
    tifffile.imwrite(tmp_path / "a.tif", levels)
    assert chosen(tmp_path).channels == 4
    for name in ("a.tif", "a.png"):
        Image.fromarray(levels).save(tmp_path / name)
        assert chosen(tmp_path).channels == 3
        assert np.array_equal(decode(tmp_path / name, Preprocessing(4)), levels)


@pytest.mark.parametrize(
    ("low", "high", "kind", "expected"),
    [
        (7800, 7930, "uint16", (7800, 7930)),
        (100, 4000, "uint16", (0, 4095)),
        (500, 65000, "uint16", (0, 65535)),
        (-20, 45, "float32", (-20, 45)),
    ],
)
def test_the_range_keeps_a_small_object_and_passes_over_markers(
    tmp_path, low, high, kind, expected
):
    for number in range(4):
        values = np.random.default_rng(number).uniform(low, (low + high) / 2, (300, 300))
        values[0, 0], values[5:10, 5:10] = low, high - np.arange(25).reshape(5, 5) // 2
        if high < 10_000:
            values[-1], values[-2] = (np.nan, -9999) if low < 0 else (65535, 65535)
        tifffile.imwrite(tmp_path / f"{number}.tif", values.astype(kind))
    assert chosen(tmp_path).ranges == (pytest.approx(expected, abs=0.05 * (high - low)),)
    assert chosen(tmp_path).raw_channels == 1


def test_each_band_gets_its_own_range_and_mixed_channels_are_refused(scenes, tmp_path):
    preprocessing = chosen(forms.as_measurements(scenes, tmp_path, forms.five_bands))
    file = forms.files_of(scenes / "val")[0]
    found = decode(tmp_path / file.relative_to(scenes).with_suffix(".tif"), preprocessing)
    assert np.abs(found - np.asarray(Image.open(file), int)[..., [0, 1, 2, 1, 0]]).max() < 20
    Image.open(file).save(tmp_path / "photo.png")
    with pytest.raises(UsageError, match=r"different numbers of channels: .*photo\.png has 3"):
        chosen(tmp_path)
    with pytest.raises(BrokenImage, match=r"3 channel.*where 5"):
        decode(tmp_path / "photo.png", preprocessing)


@pytest.mark.parametrize(
    ("shape", "cause"), [((13000, 13000), "pixels"), ((600, 601, 602), "channels")]
)
def test_an_enormous_tiff_is_refused_from_its_header(tmp_path, shape, cause):
    tifffile.imwrite(tmp_path / "a.tif", shape=shape, dtype="uint16")  # sparse
    with pytest.raises(BrokenImage, match=f"over [0-9,]+ {cause}"):
        decode(tmp_path / "a.tif", Preprocessing())


@pytest.fixture
def samples():
    return Path(pytest.importorskip("pydicom").__file__).parent / "data/test_files"


def displayed(file):
    """By pydicom's own steps. The levels are not yet spread over 0 to 255."""
    from pydicom import dcmread, pixels

    facts = dcmread(file)
    values = facts.pixel_array
    if int(facts.get("NumberOfFrames", 1)) > 1:
        values = values.min(0) / 2 + values.max(0) / 2
    if facts.PhotometricInterpretation == "PALETTE COLOR":
        return pixels.apply_color_lut(values, facts)
    if facts.SamplesPerPixel == 1:
        values = pixels.apply_voi_lut(pixels.apply_modality_lut(values, facts), facts)
    return np.atleast_3d(values) * (
        -1.0 if facts.PhotometricInterpretation == "MONOCHROME1" else 1.0
    )


def test_pydicoms_samples_are_shown_as_it_shows_them_or_refused_by_name(samples):
    shown = 0
    for file in sorted(samples.glob("*.dcm")):
        try:
            with warnings.catch_warnings(record=True):
                expected = displayed(file)
        except Exception:
            with pytest.raises(BrokenImage, match=file.name.replace("+", ".")):
                decode(file, Preprocessing())
            continue
        found = decode(file, Preprocessing(expected.shape[2])).ravel()
        if np.ptp(expected) == 0:  # two frames, each the other's negative
            assert np.ptp(found) == 0
            continue
        slope, offset = np.polyfit(expected.ravel() / np.abs(expected).max(), found, 1)
        assert np.abs(slope * expected.ravel() / np.abs(expected).max() + offset - found).max() < 1
        assert slope > 0 and np.ptp(found) > 80, file.name
        shown += 1
    assert shown >= 45


@pytest.mark.parametrize("kind", ["MONOCHROME1", "MONOCHROME2"])
def test_rescale_window_and_inversion_follow_the_standard(samples, tmp_path, kind):
    facts = sys.modules["pydicom"].dcmread(samples / "CT_small.dcm")
    units = facts.pixel_array[..., None] * 2.0 - 2000
    facts.RescaleSlope, facts.RescaleIntercept, facts.PhotometricInterpretation = 2, -2000, kind
    facts.WindowCenter, facts.WindowWidth = [40, 0], [400, 10]
    facts.save_as(tmp_path / "IM0001")
    assert list(find_images(tmp_path).names()) == ["IM0001"] and chosen(tmp_path).ranges == ()
    by_hand = with_range(Preprocessing(1), [-1000, 1000])
    for preprocessing, share in (
        (Preprocessing(1), (units - 39.5) / 399 + 0.5),
        (by_hand, units / 2000 + 0.5),
    ):
        expected = 255 * (share if kind == "MONOCHROME2" else 1 - share).clip(0, 1)
        assert np.abs(decode(tmp_path / "IM0001", preprocessing) - expected).max() < 0.51


def test_dicom_without_pydicom_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "a.dcm").write_bytes(bytes(128) + b"DICM")
    monkeypatch.setitem(sys.modules, "pydicom", None)
    with pytest.raises(UsageError, match=r"a\.dcm: .*pip install 'vissl-uota\[dicom\]'"):
        chosen(tmp_path)


@pytest.mark.parametrize("axis", [0, 2])
def test_a_square_patch_may_have_more_bands_than_rows(tmp_path, axis):
    cube = np.random.RandomState(0).randint(65536, size=(8, 8, 20)).astype(np.uint16)
    tifffile.imwrite(tmp_path / "cube.tif", np.moveaxis(cube, 2, axis))
    with open_image(tmp_path / "cube.tif", Preprocessing(20)) as photo:
        assert np.array_equal(photo.raw.values, cube)


def test_oblong_views_get_oblong_tiles(tmp_path):
    Image.new("L", (32, 32)).save(tmp_path / "1.png")
    tiles, _ = find_images(tmp_path).read_as(Preprocessing(tile=16, aspect=2)).tiled()
    assert [each.tile[1:] for each in tiles.entries()] == [(0, 0, 32, 16), (0, 16, 32, 16)]


def test_the_full_range_is_that_of_the_type(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.array([[7800, 65535]], np.uint16))
    cv2.imwrite(str(tmp_path / "colour.png"), np.full((1, 1, 3), 511, np.uint16))
    tifffile.imwrite(tmp_path / "a.tif", np.array([[np.nan, 1, 5]], np.float32))
    found = [
        decode(tmp_path / name, FULL)[0, :, 0].tolist() for name in ("a.png", "colour.png", "a.tif")
    ]
    assert found == [[30, 255], [1], [0, 51, 255]]


def test_tiles_cover_any_image_without_waste():
    for width, height, side in np.random.default_rng(0).integers(1, 60, (200, 3)):
        covered = np.zeros((height, width), bool)
        for _, left, top, w, h in (boxes := grid(width, height, (side, side))):
            assert covered[top : top + h, left : left + w].shape == (
                min(side, height),
                min(side, width),
            )
            covered[top : top + h, left : left + w] = True
        assert covered.all() and len(boxes) == np.ceil(width / side) * np.ceil(height / side)
