"""Masks as people save them give the class numbers that they were made from."""

import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image

from tests.data.masks.drawn import (
    COLOURS,
    OBJECT,
    PHOTO,
    TRUTH,
    changed,
    data_of,
    masks_of,
    save,
    with_palette,
)
from vissl_uota import UsageError
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import (
    IGNORE,
    Legend,
    find_masks,
    masks_to_test_on,
    overlay,
    write_mask,
)
from vissl_uota.data.preprocessing import Preprocessing


def blurred(pixels):
    larger = Image.fromarray(pixels).resize((256, 192), Image.Resampling.NEAREST)
    return larger.resize((64, 48), Image.Resampling.BILINEAR)


def tagged(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


FORMS = {
    "indices": (TRUTH, TRUTH),
    "unused indices": (TRUTH * 3, TRUTH * 3),
    "ignored": (changed(TRUTH, 1, 255), changed(TRUTH, 1, IGNORE)),
    "palette": (with_palette(TRUTH, COLOURS), TRUTH),
    "black palette": (with_palette(TRUTH, 0 * COLOURS), TRUTH),
    "optimised greys": (
        with_palette(TRUTH, [[5] * 3, [0] * 3, [1] * 3]),
        np.uint8([5, 0, 1])[TRUTH],
    ),
    "colours": (COLOURS[[0, 2, 1]][TRUTH], TRUTH),
    "greys in RGB": (np.dstack([TRUTH] * 3), TRUTH),
    "levels": (np.uint8([0, 128, 255])[TRUTH], TRUTH),
    "16 bits": (TRUTH.astype(np.uint16), TRUTH),
    "16-bit ids": (np.uint16([0, 300, 301])[TRUTH], TRUTH),
    "0 and 255": (OBJECT * 255, OBJECT),
    "0 and 65535": (OBJECT * np.uint16(65535), OBJECT),
    "1 bit": (OBJECT > 0, OBJECT),
    "white first": (with_palette(1 - OBJECT, [[255] * 3, [0] * 3]), OBJECT),
    "only alpha": (np.dstack([0 * PHOTO, OBJECT * 255]), OBJECT),
    "a layer": (np.dstack([0 * PHOTO + 255, OBJECT * 128]), OBJECT),
    "antialiased": (blurred(OBJECT * 255), OBJECT),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_and_what_is_written_reads_back(tmp_path, form):
    stored, expected = FORMS[form]
    found = find_masks(data_of(tmp_path / "a", stored))
    assert masks_of(pickle.loads(pickle.dumps(found.train))) == [expected.tolist()]
    legend = Legend.from_json(json.loads(json.dumps(found.legend.as_json())))
    assert legend == found.legend
    assert masks_of(masks_to_test_on(Collection(tmp_path / "a"), None, legend)[0]) == [
        expected.tolist()
    ]

    write_mask(written := io.BytesIO(), expected, legend)
    assert np.array_equal(Image.open(written), expected)
    again = data_of(tmp_path / "b", Image.open(written))
    assert masks_of(find_masks(again).train) == [expected.tolist()]
    assert masks_of(masks_to_test_on(again, None, legend)[0]) == [expected.tolist()]


@pytest.mark.parametrize("suffix", [".bmp", ".tif", ".gif", ".pgm", ".jpg"])
def test_other_formats(tmp_path, suffix):
    found = find_masks(data_of(tmp_path, OBJECT * 255, 0 * OBJECT, suffix=suffix))
    assert masks_of(found.train) == [OBJECT.tolist(), (0 * OBJECT).tolist()]


def test_palettes_in_another_order_are_read_by_colour(tmp_path):
    other = with_palette(2 - TRUTH, COLOURS[::-1])
    found = find_masks(data_of(tmp_path, with_palette(TRUTH, COLOURS), other))
    first, second = masks_of(found.train)
    assert first == second and np.array_equal(np.uint8(found.legend.colours)[first], COLOURS[TRUTH])


@pytest.mark.parametrize("mask", [TRUTH, COLOURS[TRUTH], with_palette(2 - TRUTH, COLOURS[::-1])])
def test_a_list_with_colours_orders_the_classes(tmp_path, mask):
    found = find_masks(data_of(tmp_path, mask, classes="sky 0 0 0\ncar 200 30 40\nbus 10 90 250"))
    assert masks_of(found.train) == [TRUTH.tolist()]
    assert np.array_equal(found.legend.colours, COLOURS)


@pytest.mark.parametrize(
    ("mask", "classes", "ignore", "names", "expected"),
    [
        (OBJECT * 255, "crack", None, ("background", "crack"), OBJECT),
        (OBJECT * 255, "0 good\n1 crack", None, ("good", "crack"), OBJECT),
        (changed(TRUTH, 2, 255), "a\nb\nc", 255, ("a", "b", "c"), changed(TRUTH, 2, IGNORE)),
        (TRUTH, "1 a\n2 b\n255 void", None, ("background", "a", "b"), TRUTH),
        (TRUTH, "a\nb", 2, ("a", "b"), changed(TRUTH, 2, IGNORE)),
        (TRUTH, "a\nb\nc", 0, ("a", "b", "c"), changed(TRUTH, 0, IGNORE)),
        (TRUTH * 20, "a\nb\nc", None, ("a", "b", "c"), TRUTH),
        (TRUTH * 100, "0 a\n100 b\n200 c", None, ("a", "b", "c"), TRUTH),
        (
            np.uint8([[0, 0, 0], [128, 0, 0], [0, 128, 0]])[TRUTH],
            "a\nb\nc",
            None,
            ("a", "b", "c"),
            TRUTH,
        ),
    ],
)
def test_names_and_the_ignored_value(tmp_path, mask, classes, ignore, names, expected):
    found = find_masks(data_of(tmp_path, mask, classes=classes), ignore=ignore)
    assert (found.legend.classes, masks_of(found.train)) == (names, [expected.tolist()])


def test_blends_of_listed_colours_are_ignored(tmp_path):
    classes = "sky 0 0 0\ncar 200 30 40\nbus 10 90 250"
    mask = find_masks(data_of(tmp_path, blurred(COLOURS[TRUTH]), classes=classes)).train.mask(0)
    assert (mask == TRUTH)[mask != IGNORE].all() and 0 < (mask == IGNORE).mean() < 0.2


def test_blended_indices_are_warned_of(tmp_path, capsys):
    for mask, warned in ((TRUTH * 4, False), (blurred(TRUTH * 4), True)):
        find_masks(data_of(tmp_path, mask))
        assert ("seem antialiased" in capsys.readouterr().err) == warned


def test_a_thin_class_is_no_blend(tmp_path):
    (thin := TRUTH.copy())[22] = 3
    colours = np.uint8([[0, 0, 0], [0, 0, 200], [100, 0, 0], [200, 0, 0]])
    assert masks_of(find_masks(data_of(tmp_path, colours[thin])).train) == [thin.tolist()]


@pytest.mark.parametrize(
    ("masks", "options", "message"),
    [
        ([TRUTH[:, :50]], {}, r"0\.png is 50 x 48, and its image .*0\.jpg is 64 x 48"),
        ([TRUTH[:-1, :-1]], {}, "is 63 x 47"),
        ([TRUTH.T], {}, "One of them is turned"),
        (
            [COLOURS[TRUTH]],
            {"classes": "a 0 0 0\nb 200 30 40"},
            r"0\.png holds the colour 10,90,250",
        ),
        ([with_palette(TRUTH, COLOURS)], {"classes": "a 0 0 0\nb 9 9 0\nc 200 30 40"}, "10,90,250"),
        ([COLOURS[TRUTH]], {"classes": "a\nb\nc"}, "does not say which is which"),
        ([TRUTH * 3], {"classes": "a\nb\nc\nd"}, r"0\.png holds the value 6"),
        ([TRUTH], {"classes": "a\nb"}, "If 0 is the background"),
        ([OBJECT * 255], {"classes": "a\nb\nc"}, "names 3 classes"),
        ([blurred(COLOURS[TRUTH])], {}, r"0\.png is antialiased"),
        ([blurred(TRUTH * 100)], {}, "is antialiased"),
        ([blurred(changed(TRUTH, 2, 255))], {}, "is antialiased"),
        ([COLOURS[TRUTH]], {"suffix": ".jpg"}, "is a JPEG"),
        ([TRUTH], {"suffix": ".jpg"}, "is a JPEG"),
        ([TRUTH * 9], {"suffix": ".webp"}, "another lossy file"),
        ([OBJECT, OBJECT * 255], {}, r"0\.png marks objects with 1, and .*1\.png with 255"),
        ([0 * OBJECT], {}, "mark nothing"),
        ([0 * OBJECT], {"classes": "a\nb"}, "mark nothing"),
        ([0 * OBJECT + 1] * 2, {}, "mark nothing"),
        ([0 * OBJECT + 255], {}, "mark nothing"),
        ([changed(OBJECT * 2, 0, 255)], {"classes": "a\nb\nc"}, "mark nothing"),
        (["damaged"], {}, r"Cannot read the mask .*0\.png"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(tmp_path, masks, options, message):
    with pytest.raises(UsageError, match=message):
        find_masks(data_of(tmp_path, *masks, **options))


def test_a_scaled_mask_is_resized(tmp_path, capsys):
    assert masks_of(find_masks(data_of(tmp_path, TRUTH[::2, ::2])).train) == [TRUTH.tolist()]
    assert "is 32 x 24" in capsys.readouterr().err


@pytest.mark.parametrize("drawn", ["upright", "as stored", "with the tag"])
def test_masks_follow_their_images_exif_tag(tmp_path, drawn):
    for orientation, turns in {6: 1, 8: 3, 3: 2}.items():
        exif = tagged(orientation)
        save(tmp_path / f"{orientation}.jpg", np.rot90(PHOTO, turns), exif=exif)
        mask = TRUTH if drawn == "upright" else np.rot90(TRUTH, turns)
        save(tmp_path / f"{orientation}.png", mask, exif=exif if drawn == "with the tag" else b"")
    assert masks_of(find_masks(Collection(tmp_path)).train) == [TRUTH.tolist()] * 3


def test_a_tile_has_its_part_of_the_mask(tmp_path):
    tiles = find_masks(data_of(tmp_path, TRUTH)).train.read_as(Preprocessing(tile=32)).tiled()
    assert np.array_equal(tiles.only([3]).mask(0), TRUTH[16:, 32:])


def test_tiles_of_several_images_have_their_own_masks(tmp_path):
    masked = find_masks(data_of(tmp_path, TRUTH, TRUTH[::-1])).train
    found = list(masked.read_as(Preprocessing(tile=32)).tiled().masks())
    assert np.array_equal(found[3::4], [TRUTH[16:, 32:], TRUTH[::-1][16:, 32:]])


def test_splits_share_one_legend(tmp_path, capsys):
    data_of(tmp_path / "train", COLOURS[changed(TRUTH, 2, 0)])
    data_of(tmp_path / "val", COLOURS[TRUTH])
    found = find_masks(Collection(tmp_path))
    assert found.train.mask(0)[5, 7] == found.val.mask(0)[5, 7] == 2
    assert "no train mask has: #0a5afa" in capsys.readouterr().err


def test_splits_that_are_saved_in_different_ways_are_refused(tmp_path):
    legend = find_masks(data_of(tmp_path / "train", OBJECT)).legend
    with pytest.raises(UsageError, match="hold only 0 and 255"):
        masks_to_test_on(data_of(tmp_path / "val", OBJECT * 255), None, legend)
    data_of(tmp_path / "val", OBJECT * 100)
    with pytest.raises(UsageError, match="saved in different ways"):
        find_masks(Collection(tmp_path))
    with pytest.raises(UsageError, match="gives b the value 0, and the model 1"):
        masks_to_test_on(data_of(tmp_path / "c", OBJECT, classes="b\na"), None, Legend.named("ab"))


def test_an_overlay_leaves_ignored_pixels_and_a_black_class_bare():
    legend = Legend(("a", "b"), ((0, 0, 0), (200, 0, 100)))
    drawn = overlay(np.full((1, 3, 1), 100, np.uint8), np.uint8([[0, 1, IGNORE]]), legend)
    assert drawn.tolist() == [[[100, 100, 100], [150, 50, 100], [100, 100, 100]]]
