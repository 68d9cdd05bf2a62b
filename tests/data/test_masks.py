"""Masks as people save them give the class numbers that they were made from."""

import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw

from vissl_uota import UsageError
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import (
    IGNORE,
    Legend,
    find_masks,
    has_masks,
    masks_to_test_on,
    overlay,
    write_mask,
)
from vissl_uota.data.masks.class_lists import read_class_list
from vissl_uota.data.masks.outlines import decode_run_lengths, fill_polygon
from vissl_uota.data.preprocessing import Preprocessing

TRUTH = np.zeros((48, 64), np.uint8)
TRUTH[4:20, 6:30], TRUTH[26:44, 20:60] = 1, 2
OBJECT = (TRUTH > 0).astype(np.uint8)
COLOURS = np.uint8([[0, 0, 0], [200, 30, 40], [10, 90, 250]])
PHOTO = np.random.RandomState(0).randint(0, 256, (48, 64, 3), np.uint8)


def save(file, content, **options):
    file.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        file.write_text(content)
    else:
        image = content if isinstance(content, Image.Image) else Image.fromarray(content)
        image.save(file, **options)


def data_of(folder, *masks, suffix=".png", classes=None):
    for number, mask in enumerate(masks):
        save(folder / f"images/{number}.jpg", PHOTO)
        save(folder / f"masks/{number}{suffix}", mask)
    if classes:
        save(folder / "classes.txt", classes)
    return Collection(folder)


def with_palette(indices, colours):
    image = Image.fromarray(indices)
    image.putpalette(np.uint8(colours).tobytes())
    return image


def masks_of(masked):
    return [masked.mask(row).tolist() for row in range(len(masked))]


def blurred(pixels):
    larger = Image.fromarray(pixels).resize((256, 192), Image.Resampling.NEAREST)
    return larger.resize((64, 48), Image.Resampling.BILINEAR)


def tagged(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


def changed(mask, old, new):
    return np.where(mask == old, new, mask).astype(np.uint8)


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


@pytest.mark.parametrize(
    ("image", "mask"),
    [
        ("images/{}.jpg", "masks/{}.png"),
        ("{}.jpg", "{}.png"),
        ("{}.tif", "{}.png"),
        ("{}.jpg", "{}.jpg.png"),
        ("{}.png", "{}_mask.png"),
        ("{}.png", "mask_{}.png"),
        ("{}_image.png", "{}-GT.bmp"),
        ("{}/image.png", "{}/mask.png"),
        ("{}.jpg", "labels/{}.png"),
        ("photos/{}.JPG", "Annotations/{}_seg.png"),
        ("photos/day/{}.jpg", "masks/{}.png"),
        ("images/a/b/{}.jpg", "masks/a/b/{}.png"),
        ("scans/crack/{}.png", "ground_truth/crack/{}_mask.png"),
        ("JPEGImages/{}.jpg", "SegmentationClass/{}.png"),
    ],
)
def test_masks_are_paired_and_never_listed_as_images(tmp_path, capsys, image, mask):
    for name in "abc":
        save(tmp_path / image.format(name), PHOTO)
    for name, values in {"a": TRUTH, "c": 2 - TRUTH, "spare": TRUTH}.items():
        save(tmp_path / mask.format(name), values)
    given = Collection(tmp_path)
    listed = set(given.images().names())
    assert listed - {"spare/mask.png"} == {image.format(name) for name in "abc"}
    assert "mask(s)" in capsys.readouterr().err and has_masks(given)
    found = find_masks(given)
    assert masks_of(found.train) == [TRUTH.tolist(), (2 - TRUTH).tolist()]
    assert found.without_masks.name(0) == image.format("b") and found.val is None


@pytest.mark.parametrize(
    ("images", "masks"),
    [
        ("{}/images", "{}/masks"),
        ("images/{}", "masks/{}"),
        ("{}", "{}annot"),
        ("{}", "{}_labels"),
        ("{}_frames", "{}_masks"),
        ("img_dir/{}", "ann_dir/{}"),
    ],
)
def test_each_split_has_its_own_masks(tmp_path, images, masks):
    for split, mask in {"train": TRUTH, "val": 2 - TRUTH}.items():
        save(tmp_path / images.format(split) / "1.jpg", PHOTO)
        save(tmp_path / masks.format(split) / "1.png", mask)
    save(tmp_path / "classes.txt", "a\nb\nc")
    found = find_masks(given := Collection(tmp_path, labelled=True))
    assert masks_of(found.train) + masks_of(found.val) == [TRUTH.tolist(), (2 - TRUTH).tolist()]
    assert len(given.images()) == 2
    alone = find_masks(Collection(tmp_path / images.format("val")))
    assert (masks_of(alone.train), alone.legend.classes) == (masks_of(found.val), ("a", "b", "c"))


@pytest.mark.parametrize(
    "other", ["masks/1.jpg", "masks/1.png", "masks/2.png", "faces/1.png", "faces/1_mask.jpg"]
)
def test_photos_that_are_named_like_masks_stay_images(tmp_path, other):
    for name in ("faces/1.jpg", other):
        save(tmp_path / name, PHOTO)
    given = Collection(tmp_path)
    assert [each.class_name for each in given.images().entries()] == ["faces", other[:5]]
    assert not has_masks(given)


def sketch(seed):
    """Black lines on white. Their soft edges leave some just under, and some over, 90% flat."""
    points = np.random.RandomState(seed).randint(0, 192, 2 * (2 + seed % 3)).tolist()
    ImageDraw.Draw(image := Image.new("L", (192, 192), 255)).line(points, 0, 4)
    return image.resize((64, 64), Image.Resampling.BOX if seed % 2 else Image.Resampling.LANCZOS)


@pytest.mark.parametrize("suffix", ["png", "jpg"])
@pytest.mark.parametrize(
    "classes",
    ["cat dog mask", "cat mask train", "with_mask without_mask", "label no_label torn_label"],
)
def test_classes_of_sketches_stay_classes(tmp_path, classes, suffix):
    files = [f"{name}/{number}.{suffix}" for name in classes.split() for number in range(5)]
    for seed, file in enumerate(files):
        save(tmp_path / file, sketch(seed))
    given = Collection(tmp_path)
    assert list(given.images().names()) == files and not has_masks(given)


def test_a_sketch_is_not_the_mask_of_its_jpeg(tmp_path):
    for name in ("0.jpg", "0.png"):
        save(tmp_path / name, sketch(3))
    assert len(Collection(tmp_path).images()) == 2


@pytest.mark.parametrize(
    ("image", "mask", "white"),
    [
        ("images/1.png", "masks/1.png", 255),
        ("inputs/1.png", "labels/1.png", 255),
        ("train/1.png", "train_masks/1.png", 255),
        ("1.png", "1_mask.png", 255),
        ("1.png", "masks/1.png", 255),
        ("shapes/1.png", "masks/1.png", 1),
    ],
)
def test_flat_images_have_masks_too(tmp_path, image, mask, white):
    save(tmp_path / image, COLOURS[TRUTH])
    save(tmp_path / mask, OBJECT * white)
    found = find_masks(given := Collection(tmp_path))
    assert list(given.images().names()) == [image] and masks_of(found.train) == [OBJECT.tolist()]
    assert found.about.startswith("1 image with a mask in")


@pytest.mark.parametrize("mask", ["{}_mask.png", "mask_{}.png", "masks/{}_mask.png"])
@pytest.mark.parametrize("stem", ["bottle_label_{}", "a_seg_{}_gt", "ann_{}", "face_mask_{}"])
def test_an_images_name_may_hold_a_word_for_masks(tmp_path, stem, mask):
    for number in range(3):
        save(tmp_path / f"{stem.format(number)}.jpg", PHOTO)
    for number, values in enumerate([TRUTH, 2 - TRUTH]):
        save(tmp_path / mask.format(stem.format(number)), values)
    found = find_masks(given := Collection(tmp_path))
    assert list(given.images().names()) == [f"{stem.format(n)}.jpg" for n in range(3)]
    assert masks_of(found.train) == [TRUTH.tolist(), (2 - TRUTH).tolist()]


def test_the_masks_of_images_are_not_those_of_namesakes(tmp_path):
    data_of(tmp_path, TRUTH)
    save(tmp_path / "new/0.jpg", PHOTO)
    assert not has_masks(Collection(tmp_path / "new"))
    assert list(find_masks(Collection(tmp_path)).without_masks.names()) == ["new/0.jpg"]


def test_predicted_masks_are_neither_images_nor_labels(tmp_path):
    given = data_of(tmp_path, TRUTH)
    save(tmp_path / "images/1.jpg", PHOTO)
    for name in "01":
        save(tmp_path / f"predicted_masks/{name}.png", OBJECT)
    assert len(given.images()) == 2 and masks_of(find_masks(given).train) == [TRUTH.tolist()]


def test_an_ambiguous_pair_is_refused(tmp_path):
    given = data_of(tmp_path / "a", TRUTH)
    save(tmp_path / "a/labels/0.png", TRUTH)
    with pytest.raises(UsageError, match=r"0\.jpg has several masks"):
        find_masks(given)
    for name in ("day/1.jpg", "night/1.jpg", "masks/1.png"):
        save(tmp_path / "b" / name, TRUTH if "masks" in name else PHOTO)
    with pytest.raises(UsageError, match=r"could be that of .*day/1\.jpg or of .*night/1\.jpg"):
        find_masks(Collection(tmp_path / "b"))


def test_held_out_masks_are_not_trained_on(tmp_path):
    for name in ("train/good/0.png", "test/good/0.png", "test/cut/0.png"):
        save(tmp_path / name, PHOTO)
    save(tmp_path / "ground_truth/cut/0_mask.png", OBJECT * 255)
    with pytest.raises(UsageError, match="Only those in test have"):
        find_masks(Collection(tmp_path))
    assert list(find_masks(Collection(tmp_path / "test")).train.images.names()) == ["cut/0.png"]


@pytest.mark.parametrize(
    "text",
    [
        "path,label,split\nimages/0.jpg,,val\nimages/1.jpg,,train\nimages/2.jpg,,train",
        "image;mask;split\nimages/0.jpg;masks/0.png;val\nimages/1.jpg;masks\\1.png;train\n"
        "images/2.jpg;;train",
        "path,label,split\nimages/0.jpg,masks/0.png,val\nimages/1.jpg,masks/1.png,train\n"
        "images/2.jpg,,train",
    ],
)
def test_a_list_gives_the_splits_and_may_name_the_masks(tmp_path, text):
    data_of(tmp_path, TRUTH, 2 - TRUTH)
    save(tmp_path / "images/2.jpg", PHOTO)
    save(tmp_path / "labels.csv", text)
    found = find_masks(Collection(tmp_path / "labels.csv", labelled=True))
    assert masks_of(found.val) + masks_of(found.train) == [TRUTH.tolist(), (2 - TRUTH).tolist()]
    assert list(found.without_masks.names()) == ["images/2.jpg"]


def test_a_listed_mask_must_exist(tmp_path):
    data_of(tmp_path, TRUTH)
    save(tmp_path / "list.csv", "path,mask\nimages/0.jpg,masks/7.png")
    with pytest.raises(UsageError, match="line 2: there is no mask file"):
        find_masks(Collection(tmp_path / "list.csv"))


def test_pascal_voc(tmp_path):
    for name in "abc":
        save(tmp_path / f"JPEGImages/{name}.jpg", PHOTO)
    for name in "ab":
        save(tmp_path / f"SegmentationClass/{name}.png", COLOURS[TRUTH])
        save(tmp_path / f"SegmentationObject/{name}.png", OBJECT)
    for split, names in {"train": "a\r\n", "val": "b\r\n", "trainval": "a\nb\n"}.items():
        save(tmp_path / f"ImageSets/Segmentation/{split}.txt", names)
    lines = "# label:color_rgb:parts:actions\nbackground:0,0,0::\ncar:200,30,40::\nbus:10,90,250::"
    save(tmp_path / "labelmap.txt", lines)
    found = find_masks(given := Collection(tmp_path))
    assert list(given.images("train").names()) == ["JPEGImages/a.jpg", "JPEGImages/c.jpg"]
    assert masks_of(found.train) == masks_of(found.val) == [TRUTH.tolist()]
    assert found.legend.classes == ("background", "car", "bus")


BOXES = {"car": [6, 4, 30, 4, 30, 20, 6, 20], "bus": [20, 26, 60, 26, 60, 44, 20, 44]}


def save_coco(file, names, annotations=None, images=("0.jpg",)):
    ids = {name: number for number, name in enumerate(names, 1)}
    outlines = [{"category_id": ids[name], "segmentation": [BOXES[name]]} for name in BOXES]
    content = {
        "images": [
            {"id": n, "file_name": name, "width": 64, "height": 48} for n, name in enumerate(images)
        ],
        "categories": [{"id": 0, "name": "all"}, *({"id": ids[e], "name": e} for e in names)],
        "annotations": [{"image_id": 0, **each} for each in annotations or outlines],
    }
    save(file, json.dumps(content))


@pytest.mark.parametrize("file", ["{}/_annotations.coco.json", "annotations/instances_{}.json"])
def test_coco_classes_are_matched_by_name(tmp_path, file):
    files = [tmp_path / file.format(split) for split in ("train", "valid")]
    for split, each, names in zip(("train", "valid"), files, (BOXES, ["bus", "car"]), strict=True):
        save(tmp_path / split / "0.jpg", PHOTO)
        save_coco(each, names)
    for data in (tmp_path, files):
        found = find_masks(Collection(data))
        assert found.legend.classes == ("background", "car", "bus")
        assert masks_of(found.train) == masks_of(found.val) == [TRUTH.tolist()]
    with pytest.raises(UsageError, match="'bus', which is not one of"):
        masks_to_test_on(Collection(files[1]), None, Legend.named(["background", "car"]))


def test_coco_crowds_bare_boxes_and_images_without_objects(tmp_path):
    crowd = {"size": [48, 64], "counts": [0, 48 * 10, 48 * 54]}
    annotations = [
        {"category_id": 1, "segmentation": [BOXES["car"]]},
        {"category_id": 2, "segmentation": crowd, "iscrowd": 1},
        {"category_id": 2, "bbox": [40, 0, 8, 8]},
    ]
    expected = changed(TRUTH, 2, 0)
    expected[:, :10][expected[:, :10] == 0], expected[:8, 40:48] = 2, IGNORE
    for name in "012":
        save(tmp_path / f"images/{name}.jpg", PHOTO)
    save_coco(file := tmp_path / "a.json", BOXES, annotations, ["0.jpg", "1.jpg"])
    assert masks_of(find_masks(Collection(file)).train) == [expected.tolist(), (0 * TRUTH).tolist()]
    save_coco(file, BOXES, annotations, ["0.jpg", "1.jpg", "2.jpg"])
    assert len(find_masks(Collection(file)).without_masks) == 2
    crowd["counts"] = [7]
    save_coco(file, BOXES, annotations)
    with pytest.raises(UsageError, match=r"faulty segmentation in 0\.jpg: its RLE has 7 pixels"):
        find_masks(Collection(file))


@pytest.mark.parametrize("ignore", [0, 1])
def test_a_class_of_outlines_is_ignored(tmp_path, ignore):
    save(tmp_path / "0.jpg", PHOTO)
    save_coco(file := tmp_path / "a.json", BOXES)
    found, expected = find_masks(Collection(file), ignore=ignore), changed(TRUTH, ignore, IGNORE)
    tested, _ = masks_to_test_on(Collection(file), None, Legend.from_json(found.legend.as_json()))
    assert masks_of(found.train) == masks_of(tested) == [expected.tolist()]
    with pytest.raises(UsageError, match=r"no class 3 to ignore. .* 0 background, 1 car, 2 bus"):
        find_masks(Collection(file), ignore=3)


def test_yolo_polygons(tmp_path):
    save(tmp_path / "images/0.jpg", PHOTO)
    shares = (np.divide(points, [64, 48] * 4) for points in BOXES.values())
    save(
        tmp_path / "labels/0.txt",
        "\n".join(" ".join(map(str, [n, *e])) for n, e in enumerate(shares)),
    )
    save(tmp_path / "data.yaml", "train: images\nnames: [car, bus]")
    for data in (tmp_path, tmp_path / "data.yaml"):
        assert masks_of(find_masks(Collection(data)).train) == [TRUTH.tolist()]


def test_compressed_run_lengths_as_pycocotools_writes_them():
    counts = f"T9`0P1{'0' * 27}VO{'22NN' * 9}2h{'0' * 60}V5"
    assert np.array_equal(
        decode_run_lengths({"size": [48, 64], "counts": counts}, (64, 48)), OBJECT
    )


def test_a_polygon_holds_the_pixel_centres_that_matplotlib_finds_in_it():
    from matplotlib.path import Path

    points = np.random.RandomState(0).uniform(-9, 70, (9, 2))
    centres = np.mgrid[:48, :64][::-1].reshape(2, -1).T + 0.5
    assert np.array_equal(
        fill_polygon(points, (64, 48)).ravel(), Path(points).contains_points(centres)
    )


NAMES, VALUES, LISTED = ["sky", "traffic light"], [0, 7], [(1, 2, 3), (250, 170, 30)]


@pytest.mark.parametrize(
    ("suffix", "text", "values", "colours"),
    [
        ("txt", "\ufeffsky\r\n\r\ntraffic light \r\n", None, None),
        ("txt", "__ignore__\nsky\ntraffic light", None, None),
        ("txt", "sky, traffic light", None, None),
        ("txt", "0: sky\n7: traffic light", VALUES, None),
        ("txt", "sky 0\ntraffic light 7", VALUES, None),
        ("txt", "1 2.0 3\tsky\n250 170 30\ttraffic light", None, LISTED),
        ("txt", "0 sky #010203\n7 traffic light #FAAA1E", VALUES, LISTED),
        ("csv", "Pixel Value, Class\n0, sky\n7, traffic light", VALUES, None),
        (
            "csv",
            "Classes\nname;r;g;b;note\nsky;1;2;3;\n;;;;\ntraffic light;250;170;30;x",
            None,
            LISTED,
        ),
        ("json", '{"7": "traffic light", "0": "sky"}', VALUES, None),
        ("json", '{"sky": [1, 2, 3], "traffic light": "#faaa1e"}', None, LISTED),
        ("yaml", "names: [sky, traffic light]", None, None),
    ],
)
def test_class_lists(tmp_path, suffix, text, values, colours):
    save(file := tmp_path / f"classes.{suffix}", text)
    expected = zip(NAMES, values or [None] * 2, colours or [None] * 2, strict=True)
    assert read_class_list(file).classes == tuple(expected)


def test_class_lists_that_could_be_misread(tmp_path):
    save(file := tmp_path / "classes.txt", "grade 1\ngrade 2")
    assert [each.name for each in read_class_list(file).classes] == ["grade 1", "grade 2"]
    for text, message in {"a\na": "to several", "a 1 2 3\nb 1 2 4\nc": "'c' is unlike"}.items():
        save(file, text)
        with pytest.raises(UsageError, match=message):
            read_class_list(file)


def test_an_overlay_leaves_ignored_pixels_and_a_black_class_bare():
    legend = Legend(("a", "b"), ((0, 0, 0), (200, 0, 100)))
    drawn = overlay(np.full((1, 3, 1), 100, np.uint8), np.uint8([[0, 1, IGNORE]]), legend)
    assert drawn.tolist() == [[[100, 100, 100], [150, 50, 100], [100, 100, 100]]]
