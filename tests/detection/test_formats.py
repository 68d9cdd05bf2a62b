"""`--train-json` and `--val-json` in the formats other than COCO's."""

import json
import shutil

import pytest

from tests.detection.test_detect import needs_detectron2

pytestmark = needs_detectron2
NAMES = ["checks", "dots"]
# Each image's split, and its objects' classes and corners. The val split lacks the first class.
OBJECTS = {
    "0": ("train", [(0, 6, 12, 48, 60), (1, 24, 24, 96, 72)]),
    "1": ("train", [(1, 0, 3, 30, 33)]),
    "2": ("train", []),
    "4": ("val", [(1, 12, 18, 36, 90)]),
}


def write_yolo(folder):
    for stem, (split, objects) in OBJECTS.items():
        lines = [
            f"{kind} {(a + c) / 192} {(b + d) / 192} {(c - a) / 96} {(d - b) / 96}\n"
            for kind, a, b, c, d in objects
        ]
        (folder / split / "labels").mkdir(exist_ok=True)
        (folder / split / f"labels/{stem}.txt").write_text("".join(lines))
    (folder / "data.yaml").write_text(f"train: train/images\nval: val/images\nnames: {NAMES}\n")
    return {"train": folder / "data.yaml", "val": folder / "data.yaml"}


def write_voc(folder):
    for stem, (split, objects) in OBJECTS.items():
        text = "".join(
            f"<object><name>{NAMES[kind]}</name><bndbox><xmin>{a}</xmin><ymin>{b}</ymin>"
            f"<xmax>{c}</xmax><ymax>{d}</ymax></bndbox></object>"
            for kind, a, b, c, d in objects
        )
        (folder / split / "Annotations").mkdir(exist_ok=True)
        (folder / split / f"Annotations/{stem}.xml").write_text(f"<annotation>{text}</annotation>")
    return {split: folder / split / "Annotations" for split in ("train", "val")}


def write_csv(folder):
    lines = {split: ["filename,class,xmin,ymin,xmax,ymax"] for split in ("train", "val")}
    for stem, (split, objects) in OBJECTS.items():
        rows = [f"{NAMES[kind]},{a},{b},{c},{d}" for kind, a, b, c, d in objects]
        lines[split] += [f"{stem}.png,{row}" for row in rows or [",,,,"]]
    for split, rows in lines.items():
        (folder / f"{split}.csv").write_text("\n".join(rows))
    return {split: folder / f"{split}.csv" for split in lines}


@pytest.fixture
def folder(own_data, tmp_path):
    """The images of `OBJECTS` by split, and one that was never annotated."""
    for stem, (split, _) in {**OBJECTS, "3": ("train", None)}.items():
        (images := tmp_path / "set" / split / "images").mkdir(parents=True, exist_ok=True)
        shutil.copy(own_data / f"{stem}.png", images)
    return tmp_path / "set"


def flags(files, images):
    return [e for s in files for e in (f"--{s}-images", images(s), f"--{s}-json", files[s])]


def given_to_detectron2(output):
    found = {}
    for split in ("train", "val"):
        copy = json.loads((output / f"own_{split}.json").read_text())
        assert [each["name"] for each in copy["categories"]] == NAMES
        places = {each["id"]: place for place, each in enumerate(copy["categories"])}
        for image in copy["images"]:
            own = (each for each in copy["annotations"] if each["image_id"] == image["id"])
            boxes = [(places[each["category_id"]], *each["bbox"]) for each in own]
            corners = [(kind, x, y, x + w, y + h) for kind, x, y, w, h in boxes]
            found[image["file_name"][-5]] = split, corners
    return found


@pytest.mark.parametrize("write", [write_yolo, write_voc, write_csv])
def test_each_format_gives_the_same_objects(prepared, folder, tmp_path, write):
    cfg = prepared(flags(write(folder), lambda split: folder / split / "images"))
    assert given_to_detectron2(tmp_path / "out") == OBJECTS
    assert cfg.MODEL.ROI_HEADS.NUM_CLASSES == 2


def test_the_files_own_splits_divide_one_folder(prepared, folder, tmp_path):
    prepared(flags(write_yolo(folder), lambda _: folder))
    assert given_to_detectron2(tmp_path / "out") == OBJECTS


def test_yolos_outlines_become_masks(prepared, folder, tmp_path):
    files = write_yolo(folder)
    flat, triangle = "0 .5 .5 .5 .5 .5 .5", "1 0 0 .5 0 .25 .75"
    (folder / "val/labels/4.txt").write_text(f"{flat}\n{triangle}")
    prepared(flags(files, lambda _: folder))
    (found,) = json.loads((tmp_path / "out/own_val.json").read_text())["annotations"]
    assert (found["bbox"], found["segmentation"]) == ([0, 0, 48, 72], [[0, 0, 48, 0, 24, 72]])


def test_annotations_of_another_folder_are_refused(prepared, folder, capsys):
    with pytest.raises(SystemExit):
        prepared(flags(write_voc(folder), lambda _: folder / "val/images"))
    assert "None of the images that are annotated in" in capsys.readouterr().err
