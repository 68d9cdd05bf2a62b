import shutil
import sys

import numpy as np
import pytest
from PIL import Image

import vissl_uota as uota
from tests.data.pixels import chosen, decode
from tests.support import ROOT
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.preprocessing import Preprocessing

# Stored on its side, as a phone does. Upright, it is 48 by 32 pixels with these quarters.
HEIC = ROOT / "tests/fixtures/turned.heic"
QUARTERS = [[[200, 40, 40], [40, 200, 40]], [[40, 40, 200], [220, 220, 220]]]
LEVELS = np.random.default_rng(0).integers(0, 256, (32, 40, 5))


def test_all_nine_images_of_the_saved_phone_folder_are_read(shared_data, teacher):
    pytest.importorskip("pi_heif")
    paths, features = uota.embed(teacher, shared_data("as_saved") / "phone")
    assert len(paths) == 9 and np.isfinite(features).all()


def test_heic_is_upright_under_any_name(tmp_path):
    pytest.importorskip("pi_heif")
    pixels = decode(shutil.copy(HEIC, tmp_path / "a.jpg"), Preprocessing())
    assert pixels.shape == (32, 48, 3) and np.abs(pixels[8::16, 12::24] - QUARTERS).max() < 4
    (tmp_path / "half.heic").write_bytes(HEIC.read_bytes()[:-100])
    with pytest.raises(BrokenImage, match=r"half\.heic"):
        decode(tmp_path / "half.heic", Preprocessing())


@pytest.mark.parametrize(("name", "others"), [("IMG_1.HEIC", 300), ("renamed.jpg", 3)])
def test_one_heic_among_photos_names_the_extra(tmp_path, monkeypatch, name, others):
    for number in range(others):
        Image.new("RGB", (1, 1)).save(tmp_path / f"{number}.png")
    shutil.copy(HEIC, tmp_path / name)
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(uota.UsageError, match=rf"{name}: .*pip install 'vissl-uota\[heic\]'"):
        chosen(tmp_path)


@pytest.mark.parametrize("name", ["a.jp2", "a.j2k"])
@pytest.mark.parametrize(("kind", "bands"), [("uint8", 1), ("uint8", 3), ("uint16", 1)])
def test_jpeg_2000_from_pillow(tmp_path, name, kind, bands):
    levels = LEVELS[..., :bands]
    Image.fromarray(levels.squeeze().astype(kind)).save(tmp_path / name)
    assert chosen(tmp_path).channels == 3
    assert np.array_equal(decode(tmp_path / name, Preprocessing(bands, ((0, 255),))), levels)


@pytest.mark.parametrize(
    ("kind", "bits", "bands"), [("uint16", 12, 1), ("uint16", 16, 3), ("int16", 16, 5)]
)
def test_deep_jpeg_2000_keeps_its_values(tmp_path, kind, bits, bands):
    encode, levels = pytest.importorskip("imagecodecs").jpeg2k_encode, LEVELS[..., :bands]
    values = (3000 + levels).astype(kind)
    (tmp_path / "a.jp2").write_bytes(encode(values, bitspersample=bits, reversible=True))
    preprocessing = chosen(tmp_path)
    assert set(preprocessing.ranges) == {(3000, 3255)}
    assert np.array_equal(decode(tmp_path / "a.jp2", preprocessing)[..., :bands], levels)
