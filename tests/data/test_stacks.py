"""A stack in depth or time shows what is in any of its planes."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from tests.data.pixels import EXACT, FIRST_FORMAT, chosen, decode
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError

STACK = np.full((6, 12, 20), 100)
STACK[2, :4, :4], STACK[5, -4:, -4:] = 240, 20
SEEN = np.full((12, 20, 1), 100)
SEEN[:4, :4], SEEN[-4:, -4:] = 170, 60


def test_the_disc_of_the_saved_stacks_is_seen(shared_data):
    folder = shared_data("as_saved") / "stacks"
    preprocessing = chosen(folder)
    for file in folder.glob("*.tif"):
        disc, levels = tifffile.imread(file)[4] > 1500, decode(file, preprocessing).astype(int)
        assert levels[disc].min() > levels[~disc].max() + 128


def page_by_page(path, planes, **options):
    with tifffile.TiffWriter(path) as file:
        for plane in planes:
            file.write(plane, **options)


def by_pillow(path, planes, form="TIFF", mode=None, **options):
    first, *others = (Image.fromarray(plane).convert(mode) for plane in planes)
    first.save(path, form, save_all=True, append_images=others, **options)


WRITERS = {
    "ImageJ": lambda path, x: tifffile.imwrite(path, x, imagej=True, metadata={"axes": "ZYX"}),
    "OME": lambda path, x: tifffile.imwrite(
        path, x.reshape(2, 3, 12, 20), ome=True, metadata={"axes": "TZYX"}, photometric="minisblack"
    ),
    "plain pages": lambda path, x: page_by_page(path, x, metadata=None),
    "appended arrays": page_by_page,
    "Pillow": by_pillow,
}


@pytest.mark.parametrize("kind", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("writer", WRITERS)
def test_a_bright_and_a_dark_object_show_from_one_plane_each(tmp_path, writer, kind):
    WRITERS[writer](tmp_path / "a.tif", STACK.astype(kind))
    assert np.array_equal(decode(tmp_path / "a.tif", EXACT), SEEN)
    assert (decode(tmp_path / "a.tif", FIRST_FORMAT) == 100).all()


@pytest.mark.parametrize(
    ("form", "mode"), [("GIF", "L"), ("PNG", "RGB"), ("WEBP", "RGB"), ("TIFF", "P")]
)
def test_an_animation_is_a_stack(tmp_path, form, mode):
    by_pillow(tmp_path / "a", STACK.astype("uint8"), form, mode, lossless=True)
    assert np.array_equal(decode(tmp_path / "a", EXACT), SEEN)
    assert (decode(tmp_path / "a", FIRST_FORMAT) == 100).all()


def test_channels_stay_apart(tmp_path):
    both = np.stack([STACK, 250 - STACK], 1).astype("uint16")
    tifffile.imwrite(tmp_path / "a.tif", both, imagej=True, metadata={"axes": "ZCYX"})
    tifffile.imwrite(tmp_path / "b.tif", both.transpose(0, 2, 3, 1))
    for file in tmp_path.iterdir():
        assert np.array_equal(
            decode(file, Preprocessing(2, ((0, 255),))), np.dstack([SEEN, 250 - SEEN])
        )


def test_a_preview_is_no_plane_and_separate_images_are_refused(tmp_path):
    first = STACK[2].astype("uint16")
    page_by_page(tmp_path / "a.tif", [first[::4, ::4] // 2, first])
    assert np.array_equal(decode(tmp_path / "a.tif", EXACT)[..., 0], first)
    page_by_page(tmp_path / "a.tif", [first, first.T])
    with pytest.raises(BrokenImage, match="holds 2 separate images"):
        decode(tmp_path / "a.tif", EXACT)


@pytest.mark.parametrize("bands", [1, 3])
@pytest.mark.parametrize("subfiletype", [0, 1])
def test_a_preview_before_a_photo_is_passed_over(tmp_path, bands, subfiletype):
    photo = np.dstack([STACK[2]] * bands).astype("uint8").squeeze()
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(photo[::2, ::2], subfiletype=subfiletype, metadata=None)
        file.write(photo, metadata=None)
    assert np.array_equal(decode(tmp_path / "a.tif", EXACT)[..., 0], STACK[2])


def test_an_animation_of_16_bits_keeps_its_depth(tmp_path):
    by_pillow(tmp_path / "a.png", (STACK + 1000).astype("uint16"), "PNG")
    assert np.array_equal(decode(tmp_path / "a.png", Preprocessing(1, ((1000, 1255),))), SEEN)


def test_stacks_of_several_depths_without_named_axes_are_told_of_them(tmp_path):
    for depth in (5, 6):
        tifffile.imwrite(tmp_path / f"{depth}.tif", STACK[:depth].astype("uint16"))
    with pytest.raises(UsageError, match="If they are stacks, save them with named axes"):
        chosen(tmp_path)
