"""Each format as its tools write it."""

import os
from urllib.parse import quote

import numpy as np
import pytest

from tests.data.boxes.written import (
    SCENES,
    as_coco,
    as_csv,
    as_voc,
    as_yolo,
    coco_content,
    pictures,
    read,
    said,
    save,
    xml_files,
    yolo_labels,
)
from vissl_uota import UsageError
from vissl_uota.data.annotations import read_annotations
from vissl_uota.data.boxes.finding import find_boxes, has_boxes
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.data.collection import Collection

WRITERS = [as_coco, as_yolo, as_voc, as_csv]


@pytest.mark.parametrize("by_folder", [False, True])
@pytest.mark.parametrize("write", WRITERS)
def test_all_four_formats_give_the_same_targets(tmp_path, write, by_folder):
    file = write(tmp_path)
    given = Collection(tmp_path if by_folder else file)
    train = find_boxes(given).train
    assert has_boxes(given) and [each.name for each in train.classes] == ["bike", "car", "van"]
    assert [train.images.path(row).name for row in range(3)] == list(SCENES)
    assert train.sizes.tolist() == [[97, 61]] * 3
    boxes = [[[3, 5, 40, 31], [50, 0, 97, 61]], [[10.5, 20.25, 30, 45]], np.empty((0, 4))]
    for found, corners, labels in zip(train.objects, boxes, [[2, 0], [1], []], strict=True):
        wanted = np.float32(corners), np.int64(labels), np.zeros(len(labels), bool)
        for one, other in zip(found, wanted, strict=True):
            np.testing.assert_array_equal(one, other, strict=True)


@pytest.mark.parametrize("write", WRITERS)
def test_steering_reads_all_four_formats(tmp_path, write):
    boxes, images = Boxes(write(tmp_path)), Collection(tmp_path).images()
    assert boxes.of(images, 1)[0] * [97, 61, 97, 61] == pytest.approx([10.5, 20.25, 30, 45], 1e-4)
    assert boxes.boxed_share(images) == 2 / 3


@pytest.mark.parametrize("write", WRITERS)
def test_an_image_that_was_never_annotated_is_no_negative(tmp_path, write, capsys):
    write(tmp_path)
    pictures(next(tmp_path.rglob("a.png")).parent, ["new.png", "newer.png"])
    data = find_boxes(Collection(tmp_path))
    assert len(data.train) == 3 and data.about == f"3 images with 3 boxes in {tmp_path}"
    assert [data.unannotated.path(n).name for n in range(2)] == ["new.png", "newer.png"]
    assert "2 images with objects, 1 without (negatives), and 2 never annotated" in said(capsys)


@pytest.mark.parametrize(
    "spell",
    [
        lambda name: f"C:\\Users\\kim\\cars\\{name}",
        lambda name: f"/home/kim/export/{name}",
        lambda name: f"/data/local-files/?d=cars/{quote(name)}",
        lambda name: f"/data/upload/3/1f3a9c2e-{quote(name)}",
        lambda name: f"https://example.com/cars/{quote(name)}?token=1",
    ],
)
def test_paths_from_another_machine(tmp_path, spell):
    pictures(tmp_path / "frames")
    assert read(save(tmp_path / "result.json", coco_content(spell=spell))) == SCENES
    rows = [",".join(map(str, [spell(name), *e])) for name in SCENES for e in SCENES[name]]
    table = save(tmp_path / "boxes.csv", "\n".join(["image,label,x1,y1,x2,y2", *rows]))
    assert read(table) | {"empty.png": []} == SCENES


def test_namesakes_from_another_machine_are_told_apart_by_their_folders(tmp_path):
    scenes = {"day/1.png": SCENES["a.png"], "night/1.png": SCENES["b c.png"]}
    for folder in ("day", "night"):
        pictures(tmp_path / "images" / folder, ["1.png"])
    file = save(tmp_path / "a.json", coco_content(scenes, spell=lambda name: f"/mnt/x/{name}"))
    train = find_boxes(Collection(file)).train
    assert dict(zip(train.images.names(), (len(e.labels) for e in train.objects), strict=True)) == {
        "day/1.png": 2,
        "night/1.png": 1,
    }


@pytest.mark.parametrize(
    ("images", "labels", "names"),
    [
        ("images", "labels", "classes.txt"),
        ("images/train", "labels/train", "classes.txt"),
        ("frames", "frames", "frames/classes.txt"),
        ("obj_train_data", "obj_train_data", "obj.names"),
    ],
)
def test_yolo_without_a_data_yaml(tmp_path, images, labels, names):
    pictures(tmp_path / images)
    yolo_labels(tmp_path / labels)
    save(tmp_path / names, "van\r\ncar\r\nbike\r\n")
    assert read(tmp_path) == read(tmp_path / images) == SCENES


def test_a_data_yaml_from_another_machine(tmp_path):
    pictures(tmp_path / "train/images")
    yolo_labels(tmp_path / "train/labels")
    text = "train: /content/cars/train/images\nnames: [van, car, bike]"
    assert read(save(tmp_path / "data.yaml", text)) == SCENES


def test_cvats_yolo_lists_begin_with_a_folder_that_is_not_there(tmp_path):
    pictures(tmp_path / "images/train")
    yolo_labels(tmp_path / "labels/train")
    lines = (f"data/images/train/{each.name}\n" for each in sorted(tmp_path.glob("images/*/*")))
    save(tmp_path / "train.txt", "".join(lines))
    save(tmp_path / "data.yaml", "path: .\ntrain: train.txt\nnames: {0: van, 1: car, 2: bike}")
    assert read(tmp_path / "data.yaml") == read(tmp_path) == SCENES


def test_captions_and_a_cameras_xml_are_no_boxes(tmp_path):
    pictures(tmp_path)
    save(tmp_path / "a.txt", "2 cars on a road")
    save(tmp_path / "a.xml", '<?xml version="1.0"?>\n<Metadata><Iso>100</Iso></Metadata>')
    save(tmp_path / "settings.json", {"images": 3})
    assert not has_boxes(Collection(tmp_path))
    with pytest.raises(UsageError, match="There are no boxes"):
        read(tmp_path)


def test_xml_beside_the_image_with_a_difficult_object_and_parts(tmp_path):
    xml_files(pictures(tmp_path))
    part = "<part><name>wheel</name><bndbox><xmin>1</xmin></bndbox></part>"
    text = (tmp_path / "a.xml").read_text()
    save(tmp_path / "a.xml", text.replace("0</difficult>", f"1</difficult>{part}", 1))
    assert read(tmp_path) == SCENES
    assert find_boxes(Collection(tmp_path)).train.objects[0].crowd.tolist() == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        "path,label,x,y,w,h\na.png,van,3,5,37,26.5",
        "Image;Class;X;Y;Width;Height\r\na.png;van;3;5;37;26,5\r\n",
        "image_id,name,xmin,ymin,xmax,ymax,file\n7,van,3,5,40,31.5,a.png",
        "label_name,bbox_x,bbox_y,bbox_width,bbox_height,image_name,image_width,image_height\n"
        "van,6,10,74,53,a.png,194,122",
        "file,class,x_center,y_center,w,h\na.png,van,0.221649,0.299180,0.381443,0.434426",
    ],
)
def test_a_tables_usual_columns(tmp_path, text):
    assert read(save(pictures(tmp_path) / "t.csv", text)) == {"a.png": [("van", 3, 5, 40, 31.5)]}


def test_a_table_of_boxes_as_plain_data_lists_each_image_once(tmp_path):
    assert list(Collection(as_csv(tmp_path)).images().names()) == list(SCENES)


def test_predictions_count_from_their_threshold_and_only_if_they_are_named(tmp_path):
    content = coco_content() | {"info": {"score_threshold": 0.4}}
    content["annotations"][0]["score"], content["annotations"][1]["score"] = 0.4, 0.39
    file = save(pictures(tmp_path) / "predictions.json", content)
    assert read(file) == SCENES | {"a.png": SCENES["a.png"][:1]}
    assert not has_boxes(Collection(tmp_path))


ALIASES = "a: &a [x, x]\nb: &b [*a, *a]\ntrain: images\nnames: [*b, *b]"
ENTITIES = '<!DOCTYPE annotation [<!ENTITY a "aa">]><annotation>&a;</annotation>'
HEADER = "path,label,x,y,w,h\n"


@pytest.mark.parametrize(
    ("write", "name", "text", "cause"),
    [
        (as_coco, "*.json", '{"images": [{"id": 1, "file_na', "cut short"),
        (as_coco, "*.json", '{"images": [{"file_name": "a"}], "image_id": {"bbox": 1}', "cut"),
        (as_coco, "*.json", "", "cut short"),
        (as_coco, "*.json", "PK\x03\x04", "a zip archive"),
        (as_coco, "*.json", "<!DOCTYPE html><html>", "a web page"),
        (as_yolo, "*.yaml", ALIASES, "by alias"),
        (as_yolo, "*.yaml", "train: images\nnc: 1000000000000", "at most 100,000 classes"),
        (as_yolo, "*.yaml", "names: " + "[" * 5000, "nests lists"),
        (as_yolo, "a.txt", "0 0.5 0.5 0.1", "line 1"),
        (as_voc, "a.xml", '{"shapes": []}', "is JSON, though"),
        (as_voc, "a.xml", "<annotation><object><name>van", "cut short"),
        (as_voc, "a.xml", ENTITIES, "entity"),
        (as_voc, "a.xml", "<annotation><object><name>a</name></object></annotation>", "xmin"),
        (as_csv, "*.csv", HEADER + "a.png,van,3,5", "line 2 ends before its box"),
        (as_csv, "*.csv", HEADER + "a.png,van,3,5,,7", "line 2: w is blank"),
        (as_csv, "*.csv", HEADER + "a.png,,3,5,6,7", "line 2: the box has no label"),
        (as_csv, "*.csv", HEADER + 'a.png,van,"1,024",5,6,7', "thousands or decimals"),
        (as_csv, "*.csv", "PK\x03\x04", "a zip archive or a workbook"),
    ],
    ids=lambda value: str(getattr(value, "__name__", value))[:20],
)
def test_a_faulty_file_is_refused_by_name(tmp_path, write, name, text, cause):
    given = write(tmp_path)
    file = save(next(tmp_path.rglob(name)), text)
    for path in (given, tmp_path):
        with pytest.raises(UsageError, match=cause) as refusal:
            read(path)
        assert file.name in str(refusal.value)


def test_a_list_of_results_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"r\.json is not COCO JSON, but a list"):
        read_annotations(save(tmp_path / "r.json", [{"image_id": 1, "bbox": [1, 2, 3, 4]}]))


@pytest.mark.parametrize(
    ("write", "name", "megabytes"),
    [
        (as_coco, "*.json", 1000),
        (as_csv, "*.csv", 1000),
        (as_voc, "a.xml", 10),
        (as_yolo, "a.txt", 10),
        (as_yolo, "*.yaml", 1),
    ],
)
def test_a_file_past_the_limit_is_refused_unread(tmp_path, write, name, megabytes):
    given = write(tmp_path)
    os.truncate(file := next(tmp_path.rglob(name)), megabytes * 10**6 + 1)
    with pytest.raises(UsageError, match=f"{file.name} has .* limit .* {megabytes:,} MB"):
        read_annotations(given)
