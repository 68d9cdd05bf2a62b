"""`predict` of detectors."""

import json

import numpy as np
import pytest
import torch
from PIL import Image
from torchvision.ops import batched_nms

import vissl_uota as uota
from tests.support import ROOT
from tests.tasks.detection.rectangles import CLASSES, SHAPE, rectangles, write_detector
from vissl_uota.cli import main
from vissl_uota.data.boxes.drawing import draw_boxes
from vissl_uota.data.masks.legend import default_colour
from vissl_uota.tasks.detection import suppression

pytestmark = pytest.mark.usefixtures("stand_in")


def objects(boxes, names):
    return sorted((*map(float, box), name) for box, name in zip(boxes, names, strict=True))


def found_in(detector, pixels, folder):
    Image.fromarray(pixels).save(folder / "image.png")
    (row,) = uota.predict(detector, folder / "image.png", threshold=0)
    assert row["scores"] == sorted(row["scores"], reverse=True)
    return objects(row["boxes"], row["labels"])


@pytest.mark.parametrize("shape", [(20, 30), (32, 48), (25, 150), (56, 84), (91, 131), (33, 49)])
def test_tiles_give_each_object_once_and_whole(detector, tmp_path, shape):
    for seed in range(2):
        pixels, boxes, labels = rectangles(seed, shape)
        expected = objects(boxes, [CLASSES[label][1] for label in labels])
        assert found_in(detector, pixels, tmp_path) == expected


@pytest.mark.parametrize("tile", [None, 64])
def test_boxes_are_in_the_upright_images_own_pixels(backbone, tmp_path, tile):
    pixels = np.zeros((2 * SHAPE[0], 4 * SHAPE[1], 3), np.uint8)
    pixels[10:22, 160:176, 1] = 240
    turned = Image.fromarray(pixels).transpose(Image.Transpose.ROTATE_90)
    (exif := turned.getexif())[0x0112] = 6
    turned.save(tmp_path / "turned.png", exif=exif)
    model = write_detector(backbone, tmp_path / "model.safetensors", tile=tile)
    (row,) = uota.predict(model, tmp_path / "turned.png", tmp_path / "found.json")
    assert (row["boxes"], row["labels"]) == ([[160, 10, 176, 22]], ["green"])
    written = json.loads((tmp_path / "found.json").read_text())
    assert written["images"] == [{"id": 1, "file_name": "turned.png", "width": 192, "height": 64}]
    assert written["categories"] == [{"id": 3, "name": "red"}, {"id": 7, "name": "green"}]
    same = {"id": 1, "image_id": 1, "category_id": 7, "bbox": [160, 10, 16, 12], "area": 192}
    assert written["annotations"] == [same | {"score": row["scores"][0], "iscrowd": 0}]


def test_suppression_is_torchvisions_class_by_class():
    torch.manual_seed(0)
    starts, scores = 30 * torch.rand(2, 150, 2), torch.rand(2, 150, 3) ** 4
    boxes = torch.cat([starts, starts + 10 + 10 * torch.rand(2, 150, 2)], 2)
    found = suppression.best_of_tiles(boxes, scores)
    for image in range(2):
        cells, labels = (scores[image] > 0.05).nonzero().T
        kept = batched_nms(boxes[image, cells], scores[image, cells, labels], labels, 0.6)
        filled = found.scores[image] > 0
        assert len(kept) < len(cells)
        assert torch.equal(found.boxes[image, filled], boxes[image, cells[kept]])
        assert torch.equal(found.labels[image, filled], labels[kept])


@pytest.mark.parametrize(
    "threshold, in_file, in_rows", [(None, 0, 0.8), ("auto", 0.8, 0.8), (0.9, 0.9, 0.9)]
)
def test_the_threshold_cuts_the_file_only_if_it_is_given(
    detector, annotated, tmp_path, capsys, threshold, in_file, in_rows
):
    scenes = [rectangles(seed, (70, 100)) for seed in range(4)]
    scores = np.array([p[int(y), int(x)].max() / 255 for p, b, _ in scenes for x, y, *_ in b])
    scores = np.sort(scores.round(6))
    rows = uota.predict(detector, annotated, tmp_path / "found.json", threshold=threshold)
    written = json.loads((tmp_path / "found.json").read_text())
    kept = sorted(each["score"] for each in written["annotations"])
    assert kept == pytest.approx(scores[scores >= in_file], abs=2e-6)
    sure = sorted(score for row in rows for score in row["scores"])
    assert sure == pytest.approx(scores[scores >= in_rows], abs=2e-6)
    assert written["info"]["score_threshold"] == in_rows
    said = capsys.readouterr().err
    assert f"Found {len(sure)} box(es)" in said
    assert (f"holds {len(kept) - len(sure)} weaker" in said) == (threshold is None)
    flags = ["--threshold", str(threshold)] if threshold else []
    main(["predict", str(detector), "--data", str(annotated), *flags])
    assert json.loads(capsys.readouterr().out) == written


def test_a_class_that_the_data_lacks_gets_an_unused_id(backbone, annotated, tmp_path):
    model = write_detector(backbone, tmp_path / "m.safetensors", classes=[[1, "Red"], [5, "leaf"]])
    uota.predict(model, annotated, tmp_path / "found.json")
    written = json.loads((tmp_path / "found.json").read_text())
    assert [tuple(each.values()) for each in written["categories"]] == [
        (5, "green"),
        (12, "red"),
        (13, "leaf"),
    ]
    assert {each["category_id"] for each in written["annotations"]} == {12, 13}


def test_only_its_own_unchanged_json_is_replaced(detector, annotated, tmp_path):
    images, output = annotated.parent / "images", annotated.parent / "found.json"
    before = uota.evaluate(detector, annotated.parent)
    for _ in range(2):
        uota.predict(detector, annotated.parent, output)
    assert uota.evaluate(detector, annotated.parent) == before  # it is not taken for annotations
    output.write_text(output.read_text().replace('"category_id": 5', '"category_id": 12', 1))
    (tmp_path / "utf16.json").write_text(annotated.read_text(), "utf-16")
    for kept in (annotated, output, tmp_path / "utf16.json"):
        content = kept.read_bytes()
        with pytest.raises(uota.UsageError, match="is not overwritten"):
            uota.predict(detector, images, kept)
        assert kept.read_bytes() == content


def test_wrong_thresholds_are_refused(detector, annotated):
    for wrong in (50, -0.1, "high", float("nan"), True):
        with pytest.raises(uota.UsageError, match="a score from 0 to 1"):
            uota.predict(detector, annotated, threshold=wrong)
    classifier = ROOT / "tests/fixtures/format_2/shipped/novelty_classifier.safetensors"
    with pytest.raises(uota.UsageError, match="is a classifier, and only a detector"):
        uota.predict(classifier, annotated, threshold=0.5)


def test_pictures_show_the_boxes_that_reach_the_threshold(detector, tmp_path):
    pixels = np.zeros((70, 100, 3), np.uint8)
    pixels[40:48, 40:48, 0], pixels[40:48, 60:68, 0] = 250, 180
    (tmp_path / "data").mkdir()
    Image.fromarray(pixels).save(tmp_path / "data/a.png")
    for _ in range(2):
        (row,) = uota.predict(detector, tmp_path / "data", draw=tmp_path / "data/drawn")
    drawn = np.asarray(Image.open(row["overlay_file"]), int)
    assert drawn.shape == pixels.shape
    assert np.abs(drawn[39, 44] - default_colour(0)).max() < 40 and drawn[39, 64].max() < 40


@pytest.mark.parametrize("name", ["person", "猫\ud800\0", "two\nlines", "", "x" * 500])
def test_no_name_hides_a_small_object(name):
    pixels = np.full((512, 640, 1), 90, np.uint8)
    boxes = np.array([[5, 5, 17, 17], [210, 188, 222, 200], [200, 200, 400, 400]])
    drawn = draw_boxes(pixels, boxes, [0, 0, 0], [name], [0.9, 0.8, 0.7])
    assert (drawn[5:17, 5:17] == 90).all() and (drawn[188:198, 210:222] == 90).all()
    assert tuple(drawn[4, 10]) == default_colour(0)
    assert (drawn[:10, -10:] != 90).any()  # the legend
