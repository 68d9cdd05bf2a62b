"""Data sets as tools and people save them: real ones, and the same layouts written here."""

import csv
from collections import Counter

import numpy as np
import pytest
import yaml
from PIL import Image

from tests.data.forms import touch
from tests.support import planned
from vissl_uota import UsageError
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.data.collection import Collection
from vissl_uota.evaluation.splits import LabelledData

NAMES, CLASSES = [f"{n:03}.jpg" for n in range(12)], ["Forest", "River"] * 6
CELLS = ["WBC", "RBC", "Platelets"]


def write_list(file, header, *columns, images="."):
    touch(file.parent / images, *NAMES[: len(columns[0])])
    file.write_text("\n".join([header, *map(",".join, zip(*columns, strict=False))]) + "\n")


def write_layouts(root):
    notes = ["ok"] * 3 + ['"blurry'] + ["ok"] * 8
    write_list(root / "stray_quote/labels.csv", "path,label,note", NAMES, CLASSES, notes)
    phases = ["train"] * 8 + ["test"] * 4
    write_list(root / "phase_column/labels.csv", "path,label,phase", NAMES, CLASSES, phases)
    numbers = (["1", "2", "1.0", "2.0"] * 3)[:10] + ["#N/A"] * 2
    write_list(root / "number_labels/labels.csv", "path,label", NAMES, numbers)
    marks = [" 1, 0", " 0, 1"] * 6
    write_list(root / "one_hot/_classes.csv", "filename, Forest, River", NAMES, marks)
    boxes = NAMES * 3, CLASSES * 3, [f"{n},{n},60,60" for n in range(36)]
    write_list(root / "row_a_box/boxes.csv", "filename,class,xmin,ymin,xmax,ymax", *boxes)
    ids = [name[:3] for name in NAMES]
    write_list(root / "bare_ids/train.csv", "image_id,label", ids, CLASSES, images="train_images")
    for split, count in (("train", 8), ("test", 4)):
        file = root / f"list_a_split/{split}/metadata.csv"
        write_list(file, "file_name,label", NAMES[:count], CLASSES)
    for split, count in (("train", 24), ("val", 8)):
        for n in range(count):
            touch(root / "yolo", image := f"images/{split}/{n}.jpg", f"labels/{split}/{n}.txt")
            Image.new("RGB", (40, 20)).save(root / "yolo" / image)
            lines = (f"{kind} 0.5 0.4 0.2 0.{n % 5 + 1}\n" for kind in range(n % 3 + 1))
            (root / f"yolo/labels/{split}/{n}.txt").write_text("".join(lines))
    folders = {split: f"./images/{split}/" for split in ("train", "val", "test")}
    (root / "yolo/data.yaml").write_text(yaml.safe_dump({**folders, "nc": 3, "names": CELLS}))


@pytest.fixture(params=["generated", "real"])
def saved(request, made_once, shared_data):
    real = request.param == "real"
    return shared_data("as_saved") if real else made_once("layouts", write_layouts)


def labels_of(data):
    """For each role, the class of each image by its file's name."""
    found = LabelledData.find(data)
    return {
        role: [
            (images.path(n).name, found.classes[label])
            for n, label in enumerate(found.labels[role].tolist())
        ]
        for role, images in found.images.items()
    }


def pretrained_on(data):
    images = planned("config=pretrain/swav_uota_small", f"data={data}", "batch=2").listings["TRAIN"]
    return [images.images.path(n) for n in range(len(images.images))]


ALL = list(zip(NAMES, CLASSES, strict=True))


def test_a_stray_quote_is_refused_with_its_line(saved):
    with pytest.raises(UsageError, match=r"labels\.csv, line 5: a quote"):
        Collection(saved / "stray_quote/labels.csv").images()


def test_a_column_called_phase_holds_images_out(saved, capsys):
    file = saved / "phase_column/labels.csv"
    assert labels_of(file) == {"train": ALL[:8], "val": ALL[8:]}
    assert "splits in 'phase'; 12 row(s), 12 image(s) (8 train, 4 test)" in capsys.readouterr().err
    assert [path.name for path in pretrained_on(file)] == NAMES[:8]


def test_a_number_is_one_class_however_it_is_written(saved, capsys):
    file = saved / "number_labels/labels.csv"
    assert labels_of(file) == {"train": list(zip(NAMES, "12" * 5, strict=False))}
    assert "'#N/A' taken for no label" in capsys.readouterr().err
    assert len(Collection(file).images("train")) == 12


@pytest.mark.parametrize(
    "path", ["one_hot/_classes.csv", "one_hot", "row_a_box/boxes.csv", "bare_ids/train.csv"]
)
def test_twelve_images_come_once_each_with_their_class(saved, path):
    assert labels_of(saved / path) == {"train": ALL}


def test_bare_ids_are_found_and_it_is_said_where(saved, capsys):
    images = Collection(saved / "bare_ids/train.csv").images()
    assert list(images.names()) == [f"train_images/{name}" for name in NAMES]
    assert "found by name in train_images/" in capsys.readouterr().err


@pytest.mark.parametrize("paths", [["test/metadata.csv", "train/metadata.csv"], ["."]])
def test_a_list_in_each_splits_folder(saved, paths):
    data = [saved / "list_a_split" / path for path in paths]
    assert labels_of(data) == {"train": ALL[:8], "val": ALL[:4]}
    expected = [saved / "list_a_split/train" / name for name in NAMES[:8]]
    assert pretrained_on(f"[{','.join(map(str, data))}]") == expected


@pytest.mark.parametrize("path", ["yolo/data.yaml", "yolo"])
def test_yolo_gives_its_splits_and_boxes(saved, path):
    data, boxes, counts = Collection(saved / path), Boxes(saved / path), Counter()
    assert {split: len(data.images(split)) for split in data.splits} == {"train": 24, "val": 8}
    for split in data.splits:
        for n in range(len(images := data.images(split))):
            with (saved / f"yolo/labels/{split}/{images.path(n).stem}.txt").open() as text:
                rows = np.array(list(csv.reader(text, delimiter=" ")), float).reshape(-1, 5)
            centres, sizes = rows[:, 1:3], rows[:, 3:]
            expected = np.hstack([centres - sizes / 2, centres + sizes / 2])
            assert boxes.of(images, n) == pytest.approx(expected)
            counts.update(CELLS[int(kind)] for kind in rows[:, 0])
    assert boxes.classes == counts and len(counts) == 3
