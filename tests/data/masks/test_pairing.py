"""Each mask is found for its own image, and no image is taken for a mask."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.data.masks.drawn import (
    COLOURS,
    OBJECT,
    PHOTO,
    TRUTH,
    data_of,
    masks_of,
    save,
)
from vissl_uota import UsageError
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import (
    find_masks,
    has_masks,
)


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
