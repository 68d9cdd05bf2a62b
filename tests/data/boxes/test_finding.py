"""The splits, classes and ids of a set of boxes."""

import pytest

from tests.data.boxes.written import (
    SCENES,
    as_coco,
    as_voc,
    coco_content,
    pictures,
    said,
    save,
    scenes_of,
    yolo_labels,
)
from vissl_uota import UsageError
from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.boxes.finding import boxes_by_split, boxes_to_test_on, coco_ids, find_boxes
from vissl_uota.data.collection import Collection

VAL, TEST = {"v.png": [("car", 1, 2, 30, 40)]}, {"t.png": [("van", 5, 6, 70, 50)]}
PARTS = {"train": SCENES, "val": VAL, "test": TEST}


def roboflow(root):
    for number, (split, scenes) in enumerate(PARTS.items()):
        ids = {"van": 1 + number, "car": 5, "bike": 6}
        content = coco_content(scenes, ids)
        content["categories"][:0] = [{"id": 0, "name": "vehicles"}, {"id": 9, "name": "car"}]
        folder = pictures(root / split.replace("val", "valid"), scenes)
        save(folder / "_annotations.coco.json", content)


def one_folder(root):
    for split, scenes in PARTS.items():
        pictures(root / "images", scenes)
        save(root / f"annotations/cars_{split}.json", coco_content(scenes))


def voc(root):
    as_voc(root, SCENES | VAL | TEST)
    for split, scenes in (PARTS | {"trainval": SCENES | VAL, "car_val": SCENES}).items():
        save(root / f"ImageSets/Main/{split}.txt", "\n".join(name[:-4] for name in scenes))


def yolo_lists(root):
    for split, scenes in PARTS.items():
        pictures(root / "images", scenes)
        yolo_labels(root / "labels", scenes)
        save(root / f"{split}.txt", "\n".join(f"./images/{name}" for name in scenes))
    keys = "".join(f"{split}: {split}.txt\n" for split in PARTS)
    save(root / "data.yaml", keys + "names: [van, car, bike]")


def tables(root):
    for split, scenes in PARTS.items():
        pictures(root / "images", scenes)
        rows = [[name, *each] for name in scenes for each in scenes[name] or [[""] * 5]]
        lines = ["path,label,xmin,ymin,xmax,ymax", *(",".join(map(str, row)) for row in rows)]
        save(root / f"{split}_labels.csv", "\n".join(lines))


@pytest.mark.parametrize("write", [roboflow, one_folder, voc, yolo_lists, tables])
def test_held_out_images_are_neither_fitted_nor_pretrained_on(tmp_path, write):
    write(tmp_path)
    data = find_boxes(given := Collection(tmp_path))
    assert (scenes_of(data.train), scenes_of(data.val), data.unannotated) == (SCENES, VAL, None)
    assert [each.name for each in data.train.classes] == ["bike", "car", "van"]
    assert {split: scenes_of(each[0]) for split, each in boxes_by_split(given).items()} == PARTS
    assert scenes_of(find_boxes(given, "test").val) == TEST
    assert [name.rpartition("/")[2] for name in given.images("train").names()] == list(SCENES)


@pytest.mark.parametrize(
    ("write", "paths"),
    [
        (one_folder, ["images"]),
        (one_folder, ["annotations/cars_val.json", "annotations/cars_train.json"]),
        (roboflow, ["train/_annotations.coco.json", "valid/_annotations.coco.json"]),
        (voc, ["JPEGImages"]),
        (voc, ["Annotations"]),
        (tables, ["train_labels.csv", "val_labels.csv"]),
    ],
)
def test_the_splits_hold_when_parts_are_passed(tmp_path, write, paths):
    write(tmp_path)
    data = find_boxes(Collection([tmp_path / path for path in paths]))
    assert (scenes_of(data.train), scenes_of(data.val)) == (SCENES, VAL)


def test_a_val_file_holds_out_images_in_the_train_folder(tmp_path):
    pictures(tmp_path / "train", SCENES | VAL)
    pictures(tmp_path / "test", TEST)
    save(tmp_path / "train.json", coco_content())
    save(tmp_path / "val.json", coco_content(VAL))
    data = find_boxes(Collection(tmp_path))
    assert (scenes_of(data.train), scenes_of(data.val), data.unannotated) == (SCENES, VAL, None)


@pytest.mark.parametrize(
    ("name", "scenes", "cause"),
    [("val", SCENES, "cannot be held out"), ("old", {"a.png": VAL["v.png"]}, "annotated twice")],
)
def test_an_image_in_two_files_is_refused(tmp_path, name, scenes, cause):
    save(pictures(tmp_path) / "train.json", coco_content())
    save(tmp_path / f"{name}.json", coco_content(scenes))
    with pytest.raises(UsageError, match=cause):
        find_boxes(Collection(tmp_path))


@pytest.mark.parametrize(
    ("ids", "wanted"),
    [((0, 17, 3), [3, 17, 0]), (("4", "5", "6"), [6, 5, 4]), (("v", "c", "b"), [1, 2, 3])],
)
def test_classes_keep_ids_that_are_numbers(tmp_path, ids, wanted):
    content = coco_content(ids=dict(zip(["van", "car", "bike"], ids, strict=True)))
    train = find_boxes(Collection(save(pictures(tmp_path) / "a.json", content))).train
    assert scenes_of(train) == SCENES and [each.id for each in train.classes] == wanted


def test_classes_are_matched_to_a_models_by_name(tmp_path, capsys):
    given, classes = Collection(as_coco(tmp_path)), [BoxClass(3, "Van"), BoxClass(0, "car")]
    boxed, about = boxes_to_test_on(given, None, classes)
    assert [each.labels.tolist() for each in boxed.objects] == [[0], [1], []]
    assert about.startswith("3 images with 2 boxes in") and "does not know bike" in said(capsys)
    with pytest.raises(UsageError, match="knows none of the classes"):
        boxes_to_test_on(given, None, [BoxClass(0, "cat")])


def test_predictions_take_the_ids_of_the_datas_coco_json(tmp_path):
    roboflow(tmp_path)
    pictures(tmp_path / "valid", ["new.png"])
    given = Collection(tmp_path)
    classes = [(0, "vehicles"), (5, "car"), (2, "van"), (6, "bike")]
    assert coco_ids(given, given.images("val")) == ([1, 10], ["new.png", "v.png"], classes)
    images = given.images()  # whose files use the same ids
    assert coco_ids(given, images) == ([1, 2, 3, 4, 5, 6], list(images.names()), None)
