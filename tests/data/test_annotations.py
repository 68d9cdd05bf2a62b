import json

import pytest

from tests.data.forms import touch
from vissl_uota import UsageError
from vissl_uota.data.annotations import Category, Instance, read_annotations


def test_coco_keeps_classes_crowds_segmentations_and_keypoints(tmp_path):
    rle, polygon = {"size": [8, 9], "counts": [70, 2]}, [[1, 2, 4, 2, 4, 6]]
    content = {
        "images": [
            {"id": 5, "file_name": "a.png", "width": 9, "height": 8},
            {"id": 6, "file_name": "empty.png"},
        ],
        "categories": [{"id": 7, "name": "cat", "keypoints": ["nose"]}],
        "annotations": [
            {"image_id": 5.0, "category_id": "7", "bbox": [1, 2, 3, 4], "keypoints": [2, 3, 1]},
            {"image_id": 5, "category_id": 7, "iscrowd": 1, "area": 2, "segmentation": rle},
            {"image_id": 5, "bbox": [0.1, 0, 0.2, 0], "segmentation": polygon},
        ],
    }
    (tmp_path / "a.json").write_text(json.dumps(content))
    found, cat = read_annotations(tmp_path / "a.json"), Category(7, "cat", ["nose"])
    assert found.categories == [cat] and not found.relative
    assert [(each.size, len(each.instances)) for each in found.images] == [((9, 8), 3), (None, 0)]
    posed, crowd, outlined = found.instances
    assert posed == Instance((1, 2, 4, 6), cat, keypoints=(2, 3, 1))
    assert crowd == Instance((), cat, crowd=True, area=2, segmentation=rle)
    assert (outlined.category, outlined.segmentation) == (None, polygon)
    assert outlined.bbox == (0.1, 0, 0.2, 0)


@pytest.mark.parametrize(("written", "area"), [("12.5", 12.5), ("N/A", None), (0, 0)])
def test_an_area_may_be_text_as_in_json_made_from_a_spreadsheet(tmp_path, written, area):
    objects = [{"image_id": 1, "bbox": ["1", "2", "3", "4"], "area": written}]
    content = {"images": [{"id": 1, "file_name": "a.png"}], "annotations": objects}
    (tmp_path / "a.json").write_text(json.dumps(content))
    assert read_annotations(tmp_path / "a.json").instances[0].area == area


def test_yolo_gives_classes_and_relative_boxes_from_utf8_only(tmp_path):
    touch(tmp_path, "images/1.png", "labels/1.txt")
    (tmp_path / "data.yaml").write_text("train: images\nnames: [cat, dog]")
    (tmp_path / "labels/1.txt").write_text("1 0.5 0.5 0.5 1")
    found = read_annotations(tmp_path)
    assert found.relative and found.instances == [Instance((0.25, 0, 0.75, 1), Category(1, "dog"))]
    (tmp_path / "labels/1.txt").write_text("1 0.5 0.5 0.5 1", "utf-16")
    with pytest.raises(UsageError, match=r"1\.txt: 'utf-8' codec"):
        read_annotations(tmp_path)
