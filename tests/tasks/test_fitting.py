"""`classify` writes the best model that its labels allow."""

import numpy as np
import pytest
import torch
from PIL import Image
from sklearn.metrics import recall_score

from tests.evaluation import drawings
from tests.evaluation.drawings import share_right, write_set, write_splits
from vissl_uota import evaluate, export, fit_classifier, load_backbone, predict
from vissl_uota.evaluation.linear import fit_probe
from vissl_uota.tasks import classifier_selection


@pytest.fixture
def model(trained):
    return trained("swav")


def test_a_rare_class_is_found_and_has_its_own_figure(teacher, tmp_path, capsys):
    """The network is untrained, so the result does not depend on how a tiny run turns out."""
    counts = {"common": 792, "rare": 8}, {"common": 60, "rare": 40}
    data = write_splits(tmp_path / "data", drawings.tinted, *counts)
    rows = predict(fit_classifier(teacher, data, tmp_path / "sorter"), data / "val")
    common, rare = share_right(rows, "common"), share_right(rows, "rare")
    assert rare > 85 and common > 85
    said = " ".join(capsys.readouterr().out.split())
    assert f"is {(common + rare) / 2:.1f}%" in said and f"rare {rare:.1f}" in said


def test_a_rare_class_is_found_in_many_dimensions():
    """Class weights alone find 30% of it."""
    torch.manual_seed(0)
    labels, tested = torch.tensor([0] * 990 + [1] * 10), torch.arange(2000) % 2
    train, test = (torch.randn(len(y), 256) + 0.25 * y[:, None] for y in (labels, tested))
    probe, _ = fit_probe(train, labels, 2)
    assert recall_score(tested, probe.predict(test), average=None).min() > 0.7


def test_the_sides_of_a_wide_image_are_seen(model, tmp_path):
    counts = {"marked": 15, "plain": 15}
    data = write_splits(tmp_path / "data", drawings.marked_at_the_side, counts, counts)
    assert share_right(predict(fit_classifier(model, data, tmp_path / "a"), data / "val")) == 100
    assert evaluate(model, data)["linear_top1"] == 100


@pytest.mark.slow
def test_a_defect_in_one_tile_is_not_diluted_and_onnx_agrees(model, tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    counts = {"bad": 15, "good": 15}
    data = write_splits(tmp_path / "data", drawings.with_a_defect, counts, counts)
    sorter = fit_classifier(model, data, tmp_path / "sorter", tile=32)
    rows = predict(sorter, data / "val")
    assert share_right(rows) > 90
    assert evaluate(model, data, tile=32)["linear_top1"] == pytest.approx(
        share_right(rows), abs=0.01
    )
    session = onnxruntime.InferenceSession(export(sorter, "onnx", tmp_path / "sorter.onnx"))
    assert session.get_modelmeta().custom_metadata_map["batch"] == "tiles_of_one_image"
    for row in rows[::5]:
        tiles = np.asarray(Image.open(row["path"])).reshape(5, 32, 5, 32, 3).swapaxes(1, 2)
        ((scores,),) = session.run(None, {"images": tiles.reshape(25, 32, 32, 3)})
        assert scores[list(counts).index(row["label"])] == pytest.approx(
            row["confidence"], abs=1e-3
        )
    tuned = fit_classifier(model, data, tmp_path / "tuned", tile=32, finetune=True, epochs=2)
    assert share_right(predict(tuned, data / "val")) >= share_right(rows)


@pytest.mark.slow
@pytest.mark.parametrize("part", [".", "train"])
def test_finetuning_learns_left_from_right(model, tmp_path, part):
    data = write_splits(tmp_path / "data", drawings.arrow, *[{"left": 40, "right": 40}] * 2)
    probe = fit_classifier(model, data / part, tmp_path / "probe")
    tuned = fit_classifier(model, data / part, tmp_path / "tuned", finetune=True, epochs=30)
    before, after = (load_backbone(each).state_dict() for each in (probe, tuned))
    for key in before:
        assert torch.equal(before[key], after[key]) == ("running" in key or "tracked" in key)
    assert share_right(predict(tuned, data / "val")) >= share_right(predict(probe, data / "val"))


@pytest.mark.parametrize("part", [".", "train"])
def test_a_finetuned_network_that_is_worse_is_not_written(
    model, scenes, tmp_path, monkeypatch, part
):
    def spoil(classifier, *_, **__):
        next(classifier.backbone.parameters()).data.zero_()

    probe = fit_classifier(model, scenes / part, tmp_path / "probe")
    monkeypatch.setattr(classifier_selection, "train", spoil)
    tuned = fit_classifier(model, scenes / part, tmp_path / "tuned", finetune=True)
    assert predict(tuned, scenes / "val") == predict(probe, scenes / "val")


def test_a_class_with_one_image_is_learnt_and_not_tested(model, tmp_path, capsys):
    data = write_set(tmp_path / "data", drawings.marked_at_the_side, {"marked": 6, "plain": 6}, 0)
    write_set(data, drawings.noise, {"lone": 1}, 1)
    found = evaluate(model, data, per_class=True)
    assert found["val_images"] == 12 and found["per_class"]["lone"] is None
    assert evaluate(model, data, shots=1, draws=2)["val_images"] == 10
    fit_classifier(model, data, tmp_path / "sorter")
    said = capsys.readouterr().out
    assert f"right on {found['linear_top1']:.1f}%" in said and "too few labels" in said


def test_the_images_that_shots_leave_over_test_the_classifier(model, scenes, tmp_path, capsys):
    sorter = fit_classifier(model, scenes / "train", tmp_path / "sorter", shots=2)
    said, found = " ".join(capsys.readouterr().out.split()), evaluate(sorter, scenes / "train")
    assert found["val_images"] == 48 - 6 * 2
    assert f"{found['top1']:.1f}% ± {found['top1_interval']:.1f} of 36 held-out" in said
