"""Masks from COCO's and YOLO's polygons and run lengths."""

import json

import numpy as np
import pytest

from tests.data.masks.drawn import (
    OBJECT,
    PHOTO,
    TRUTH,
    changed,
    masks_of,
    save,
)
from vissl_uota import UsageError
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import (
    IGNORE,
    Legend,
    find_masks,
    masks_to_test_on,
)
from vissl_uota.data.masks.outlines import decode_run_lengths, fill_polygon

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
