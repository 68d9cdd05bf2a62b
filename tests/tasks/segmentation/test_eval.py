"""`eval` of segmenters."""

import json

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import jaccard_score

import vissl_uota as uota
from tests.support import ROOT
from tests.tasks.segmentation.patches import CLASSES, new_segmenter, read_as, saved, write_masked
from vissl_uota.cli import main


@pytest.mark.parametrize("tile", [None, 32])
def test_it_scores_the_masks_of_predict_as_scikit_learn_does(segmenter, masked, tmp_path, tile):
    model = read_as(segmenter, tmp_path / "model.safetensors", tile=tile)
    said = np.concatenate([row["mask"].ravel() for row in uota.predict(model, masked / "images")])
    true = np.concatenate([np.ravel(Image.open(masked / f"masks/{n}.png")) for n in range(4)])
    ious = 100 * jaccard_score(true[true != 255], said[true != 255], average=None)
    figures = uota.evaluate(model, masked)
    assert figures["miou"] == pytest.approx(ious.mean(), abs=0.01)
    assert figures["iou"] == pytest.approx(dict(zip(CLASSES, ious, strict=True)), abs=0.01)
    assert figures["val_images"] == 4 and 0 < figures["miou_interval"] < 20


def test_none_is_tested_on_what_any_has_learnt(segmenter, backbone, tmp_path, capsys):
    unfitted = saved(new_segmenter(backbone), tmp_path / "unfitted.safetensors")
    data = write_masked(tmp_path / "data", [99, 1, 2, 3])
    command = ["eval", str(unfitted), str(segmenter), "--data", str(data), "--no-convert"]
    main([*command, "--json"])
    first, second = json.loads(capsys.readouterr().out)
    assert first["val_images"] == second["val_images"] == 3
    assert second["gain"] == pytest.approx(second["miou"] - first["miou"], abs=0.02)
    assert second["gain"] > second["gain_interval"] > 0
    main(command)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["leaf", *(f"{row['iou']['leaf']:.2f}" for row in (first, second))] in lines
    with pytest.raises(uota.UsageError, match="has learnt from all the images"):
        uota.evaluate(segmenter, write_masked(tmp_path / "learnt", [99]))


def test_unlike_models_are_not_compared(segmenter, backbone, masked, tmp_path):
    other = saved(new_segmenter(backbone, ["a", "b", "c"]), tmp_path / "other.safetensors")
    with pytest.raises(uota.UsageError, match="have different classes"):
        uota.evaluate([segmenter, other], masked)
    classifier = ROOT / "tests/fixtures/format_2/shipped/novelty_classifier.safetensors"
    with pytest.raises(uota.UsageError, match=r"is a segmenter and .* is a classifier"):
        uota.evaluate([segmenter, classifier], masked)


def test_with_shots_it_stands_for_its_backbone(segmenter, scenes):
    assert uota.evaluate(segmenter, scenes, shots=1, draws=1, knn_only=True)["knn_top1"] > 0
