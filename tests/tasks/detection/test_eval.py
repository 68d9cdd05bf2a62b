"""`eval` of detectors."""

import json

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import vissl_uota as uota
from tests.tasks.detection.rectangles import write_annotated, write_detector
from vissl_uota.cli import main
from vissl_uota.data.boxes.boxed_images import BoxClass, BoxedImages, Objects
from vissl_uota.intervals import bootstrap_draws
from vissl_uota.tasks.detection.detections import Detections
from vissl_uota.tasks.detection.scoring import best_threshold, box_figures, score_boxes

pytestmark = pytest.mark.usefixtures("stand_in")


def cells(places):
    """Boxes in a row that do not touch."""
    return np.array([[20 * n, 0, 20 * n + 10, 10] for n in places], np.float32).reshape(-1, 4)


def with_objects(counts):
    objects = [Objects(cells(range(n)), np.zeros(n, np.int64), np.zeros(n, bool)) for n in counts]
    classes = [BoxClass(1, "cell"), BoxClass(2, "absent")]
    return BoxedImages([None] * len(counts), classes, objects, np.zeros((len(counts), 2)))


def detections(places, scores):
    return Detections(cells(places), np.zeros(len(places), np.int64), np.float32(scores))


@pytest.mark.parametrize("tile", [None, 32])
def test_pycocotools_scores_the_file_of_predict_alike(backbone, annotated, tmp_path, tile):
    model = write_detector(backbone, tmp_path / "model.safetensors", tile=tile)
    uota.predict(model, annotated, tmp_path / "found.json")
    truth, written = COCO(annotated), json.loads((tmp_path / "found.json").read_text())
    theirs = COCOeval(truth, truth.loadRes(written["annotations"]), "bbox")
    theirs.evaluate(), theirs.accumulate(), theirs.summarize()
    ours = uota.evaluate(model, annotated)
    assert [ours["ap"], ours["ap50"], ours["ap75"]] == pytest.approx(
        100 * theirs.stats[:3], abs=0.006
    )
    green, red = 100 * theirs.eval["precision"][..., 0, -1].mean((0, 1))
    assert ours["class_ap"] == pytest.approx({"green": green, "red": red}, abs=0.006)
    assert 0 < ours["ap"] < ours["ap50"] < 100


def test_none_is_tested_on_what_any_has_learnt(detector, backbone, tmp_path, capsys):
    swapped = [[1, "green"], [2, "red"]]  # so it calls every red rectangle green
    wrong = write_detector(backbone, tmp_path / "wrong.safetensors", classes=swapped, tile=32)
    data = write_annotated(tmp_path / "data", [99, 1, 2, 3, 4])
    command = ["eval", str(wrong), str(detector), "--data", str(data), "--no-convert"]
    main([*command, "--json"])
    first, second = json.loads(capsys.readouterr().out)
    assert first["val_images"] == second["val_images"] == 4
    assert first["ap50"] == 0 and second["gain"] == second["ap50"] > second["gain_interval"] > 0
    main(command)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    figures = [row[key]["red"] for key in ("class_ap50", "class_ap") for row in (first, second)]
    assert ["red", str(first["class_boxes"]["red"]), *(f"{each:.2f}" for each in figures)] in lines
    with pytest.raises(uota.UsageError, match="has learnt from all the images"):
        uota.evaluate(detector, write_annotated(tmp_path / "learnt", [99]))


def test_unlike_models_are_not_compared(detector, backbone, annotated, tmp_path):
    other = write_detector(backbone, tmp_path / "other.safetensors", classes=[[1, "red"]])
    with pytest.raises(uota.UsageError, match="have different classes"):
        uota.evaluate([detector, other], annotated)
    with pytest.raises(uota.UsageError, match="is a backbone, and the others are detectors"):
        uota.evaluate([detector, backbone], annotated)
    for data in (annotated, annotated.parent):
        with pytest.raises(uota.UsageError, match="only a detector can be scored on boxes"):
            uota.evaluate(backbone, data)


def test_precision_and_recall_count_every_box_of_a_crowded_image():
    places = [*range(150), *range(200, 260)]
    found = {0: detections(places, [0.9] * 150 + [0.7] * 50 + [0.2] * 10)}
    figures = box_figures(with_objects([160, 40]), found, 0.7)
    assert (figures["precision"], figures["recall"]) == (75, 75)
    assert figures["ap50"] == pytest.approx(100 * 51 / 101, abs=0.01)
    assert figures["crowded_images"] == 1 and figures["class_ap"]["absent"] is None


def test_finding_nothing_scores_zero():
    for found in ({}, {0: detections([], [])}):
        figures = box_figures(with_objects([2, 0]), found, 0.5)
        assert (figures["ap"], figures["recall"], figures["precision"]) == (0, 0, None)
        assert best_threshold(with_objects([2, 0]), found) is None


def test_the_threshold_lies_between_the_right_boxes_and_the_wrong_ones():
    found = {0: detections(range(8), [0.9, 0.8, 0.72, 0.7, 0.3, 0.28, 0.2, 0.1])}
    assert best_threshold(with_objects([4]), found) == pytest.approx(0.5, abs=0.03)


def test_a_resample_scores_as_its_images_would_in_pycocotools():
    rng, counts = np.random.default_rng(0), [3, 0, 7, 5, 2]
    found = [detections(rng.permutation(9)[:6], np.sort(rng.random(6))[::-1]) for _ in counts]
    resampled = score_boxes(with_objects(counts), dict(enumerate(found)), 0.5).resampled
    for times, ours in zip(bootstrap_draws(5, len(resampled))[:4], resampled, strict=False):
        rows = np.arange(5).repeat(times)
        drawn = with_objects([counts[n] for n in rows]), dict(enumerate(found[n] for n in rows))
        assert 100 * ours == pytest.approx(box_figures(*drawn, 0.5)["ap50"], abs=0.006)
