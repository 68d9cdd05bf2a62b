"""What a TIFF's tags say: where it has no data, and what its extra bands are."""

import subprocess
import sys

import numpy as np
import pytest
import tifffile

import vissl_uota as uota
from tests.data.pixels import EXACT, chosen, decode, write_geotiff
from tests.support import ROOT
from vissl_uota.data.preprocessing import Preprocessing

LEVELS = np.random.default_rng(0).integers(1, 255, (16, 20, 5))
OUTSIDE = np.tri(16, 20, -6, bool)[..., None]
BANDS = {"photometric": "minisblack", "planarconfig": "contig"}


def test_the_saved_tiles_have_the_range_of_their_data(shared_data):
    folder = shared_data("as_saved") / "nodata"
    values = np.stack([tifffile.imread(file) for file in folder.glob("*.tif")])
    data = values[values != -9999]
    found = uota.inspect(folder)
    assert found["ranges"] == [[data.min(), data.max()]] and data.min() >= 300
    assert found["splits"]["all"]["depths"]["1 x float32"]["range"] == [data.min(), data.max()]


@pytest.mark.parametrize(
    ("kind", "marker", "tag"),
    [
        ("float32", -9999, "-9999"),
        ("float32", -9999.9, "-9999.9"),
        ("float32", np.finfo("float32").min, "-3.40282e+38"),
        ("float64", np.nan, "nan"),
        ("int16", 450, "450"),
        ("uint16", 65535, " 65535 "),
        ("uint16", 0, "0"),
    ],
)
def test_no_data_is_black_and_no_part_of_the_range(tmp_path, kind, marker, tag):
    data = 500 + LEVELS[..., :1]
    data[0, -2:, 0] = 500, 755
    tiles = {"whole": data, "part": np.where(OUTSIDE, marker, data), "none": 0 * data + marker}
    for name, values in tiles.items():
        write_geotiff(tmp_path / f"{name}.tif", values[..., 0].astype(kind), tag)
    preprocessing = chosen(tmp_path)
    assert preprocessing.ranges == ((500, 755),)
    assert np.array_equal(
        decode(tmp_path / "part.tif", preprocessing)[..., :1], ~OUTSIDE * (data - 500)
    )
    assert not decode(tmp_path / "none.tif", preprocessing).any()


@pytest.mark.parametrize("tag", ["", "None"])
def test_a_tag_without_a_number_marks_nothing(tmp_path, tag):
    file = write_geotiff(tmp_path / "a.tif", LEVELS[..., 0].astype("uint16"), tag)
    assert np.array_equal(decode(file, EXACT), LEVELS[..., :1])


@pytest.mark.parametrize("bands", [3, 5])
def test_eight_bits_have_no_data_where_all_bands_say_so(tmp_path, bands):
    levels = LEVELS[..., :bands].astype("uint8")
    levels[0, :, 0] = 255
    options = BANDS if bands == 5 else {}
    file = write_geotiff(tmp_path / "a.tif", np.where(OUTSIDE, 255, levels), "255", **options)
    assert np.array_equal(decode(file, Preprocessing(bands)), levels * ~OUTSIDE)


@pytest.mark.parametrize("kind", ["uint8", "uint16"])
def test_a_mask_page_marks_no_data_and_an_overview_is_no_plane(tmp_path, kind):
    levels = LEVELS[..., :3].astype(kind)
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(levels, metadata=None)
        file.write(~OUTSIDE[..., 0], subfiletype=4, photometric="mask", metadata=None)
        file.write(levels[::2, ::2], subfiletype=1, metadata=None)
    assert np.array_equal(
        decode(tmp_path / "a.tif", Preprocessing(3, ((0, 255),))), levels * ~OUTSIDE
    )


@pytest.mark.parametrize("kind", ["uint8", "uint16"])
@pytest.mark.parametrize("declared", ["unspecified", "unassalpha"])
def test_infrared_is_a_band_even_where_gdal_calls_it_alpha(tmp_path, kind, declared):
    levels = LEVELS[..., :4].astype(kind)
    write_geotiff(tmp_path / "land.tif", levels, photometric="rgb", extrasamples=[declared])
    water = levels * np.array([1, 1, 1, 0], kind)
    write_geotiff(tmp_path / "water.tif", water, photometric="rgb", extrasamples=[declared])
    assert chosen(tmp_path).channels == 4
    assert np.array_equal(decode(tmp_path / "land.tif", Preprocessing(4, ((0, 255),))), levels)


@pytest.mark.parametrize(("bands", "opaque"), [(3, 65535), (3, 255), (5, 65535)])
def test_an_alpha_band_is_no_channel_and_what_it_hides_is_not_in_the_range(tmp_path, bands, opaque):
    data = 500 + LEVELS[..., :bands]
    data[0, -2:] = [[500], [755]]
    values = np.dstack([np.where(OUTSIDE, 100 + LEVELS[..., :1], data), opaque * ~OUTSIDE])
    kinds = {"extrasamples": ["unspecified"] * (bands - 1) + ["unassalpha"], **BANDS}
    kinds = kinds if bands == 5 else {"extrasamples": ["unassalpha"], "photometric": "rgb"}
    file = write_geotiff(tmp_path / "a.tif", values.astype("uint16"), **kinds)
    preprocessing = chosen(tmp_path)
    assert preprocessing.channels == bands and set(preprocessing.ranges) == {(500, 755)}
    assert np.array_equal(decode(file, preprocessing), np.where(OUTSIDE, 255, data - 500))


def test_a_premultiplied_colour_is_not_darkened_twice(tmp_path):
    values = np.array([[[0, 100 * 257 // 5, 0, 65535 // 5]]], "uint16")
    tifffile.imwrite(tmp_path / "a.tif", values, photometric="rgb", extrasamples=["assocalpha"])
    assert decode(tmp_path / "a.tif", Preprocessing(3, ((0, 65535),))).tolist() == [
        [[204, 224, 204]]
    ]


@pytest.mark.slow
def test_lzw_keeps_its_no_data_without_imagecodecs(tmp_path):
    pytest.importorskip("imagecodecs")
    values = np.where(OUTSIDE, 9000, LEVELS[..., :1])[..., 0].astype("uint16")
    file = write_geotiff(tmp_path / "a.tif", values, "9000", compression="lzw")
    program = (
        "import sys; sys.modules['imagecodecs'] = None; from pathlib import Path;"
        "from tests.data.pixels import EXACT, decode; print(decode(Path(sys.argv[1]), EXACT).sum())"
    )
    said = subprocess.check_output([sys.executable, "-c", program, file], cwd=ROOT)
    assert int(said) == (LEVELS[..., :1] * ~OUTSIDE).sum()


@pytest.mark.parametrize("order", ["contig", "separate"])
def test_three_bands_of_eight_bits_that_are_no_colours_are_all_read(tmp_path, order):
    bands = np.random.default_rng(0).integers(256, size=(12, 20, 3), dtype="uint8")
    stored = bands if order == "contig" else bands.transpose(2, 0, 1)
    file = write_geotiff(tmp_path / "a.tif", stored, photometric="minisblack", planarconfig=order)
    assert np.array_equal(decode(file, Preprocessing()), bands)
