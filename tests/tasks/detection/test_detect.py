"""`detect`, from images with boxes to a file."""

import json
import os
import re
import signal

import numpy as np
import pytest
import timm
import torch
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from safetensors.torch import load_file

import vissl_uota as uota
from tests.support import ROOT, said
from tests.tasks.detection.shapes import scene, write_scenes
from vissl_uota.cli import main
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.detection import finetuning, mosaics
from vissl_uota.tasks.detection.scoring import box_figures
from vissl_uota.tasks.progress_file import ProgressFile

STORED = ROOT / "tests/fixtures/format_2/shipped/shape_detector.safetensors"


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(mosaics, "_MOST_CROPS", 4)


@pytest.fixture
def split(tmp_path):
    write_scenes(tmp_path / "split/train", range(8))
    write_scenes(tmp_path / "split/val", range(20, 26))
    return tmp_path / "split"


def fit(backbone, data, **options):
    output = data.parent / "m.safetensors"
    return uota.fit_detector(backbone, data, output, **{"size": 32, "epochs": 1} | options)


@pytest.mark.slow
def test_from_boxes_to_onnx(backbone, split, tmp_path, capsys):
    model = fit(backbone, split, size=64, epochs=60)
    printed = float(re.search(r"AP50 is ([\d.]+)", said(capsys))[1])
    figures = uota.evaluate(model, split)
    assert figures["ap50"] == pytest.approx(printed, abs=0.06) and printed > 85
    assert min(figures["precision"], figures["recall"]) > 75

    rows = uota.predict(model, split / "val/boxes.json", tmp_path / "found.json")
    true = COCO(split / "val/boxes.json")
    found = true.loadRes(json.loads((tmp_path / "found.json").read_text())["annotations"])
    scorer = COCOeval(true, found, "bbox")
    scorer.evaluate(), scorer.accumulate(), scorer.summarize()
    assert 100 * scorer.stats[:2] == pytest.approx([figures["ap"], figures["ap50"]], abs=0.01)

    runtime = pytest.importorskip("onnxruntime")
    session = runtime.InferenceSession(uota.export(model, "onnx", tmp_path / "m.onnx"))
    boxes, scores, _ = session.run(None, {"images": np.asarray(scene(20)[0])[None]})
    sure = boxes[scores >= figures["threshold"]]
    assert len(sure) and sure == pytest.approx(np.array(rows[0]["boxes"]), abs=0.1)


def test_a_stopped_fit_goes_on_to_the_same_file(backbone, tmp_path, monkeypatch, capsys):
    data = write_scenes(tmp_path / "data", range(12))

    def detect(output):
        main(list(map(str, ["detect", backbone, "--data", data, "-o", output, *options])))

    def stopping(self, step, reached=ProgressFile.reached):
        if step in (2, 5):  # before and after the held-out images join
            os.kill(os.getpid(), signal.SIGTERM)
        reached(self, step)

    options = "--size", 32, "--epochs", 2
    detect(tmp_path / "whole")
    assert "for 6 step(s)" in said(capsys)
    monkeypatch.setattr(ProgressFile, "reached", stopping)
    for _ in range(2):
        with pytest.raises(SystemExit, match="75"):
            detect(tmp_path / "stopped")
    detect(tmp_path / "stopped")
    assert "Going on from step 5" in said(capsys) and not list(tmp_path.glob("*.progress"))
    whole, stopped = (load_file(tmp_path / name) for name in ("whole", "stopped"))
    torch.testing.assert_close(stopped, whole, rtol=0, atol=0)


@pytest.mark.parametrize(("ap50", "threshold"), [(30.0, "0.03"), (1.3, "0.4")])
def test_without_val_the_threshold_comes_from_images_not_yet_learnt(
    backbone, tmp_path, monkeypatch, capsys, ap50, threshold
):
    sizes, draw = [], mosaics.Mosaics.draw

    def counting(self, samples, *others):
        sizes.append(len(samples))
        return draw(self, samples, *others)

    monkeypatch.setattr(mosaics.Mosaics, "draw", counting)
    monkeypatch.setattr(
        "vissl_uota.tasks.detection.fitting.best_threshold", lambda *_: len(sizes) / 100
    )
    monkeypatch.setattr(
        "vissl_uota.tasks.detection.fitting.box_figures",
        lambda *given: box_figures(*given) | {"ap50": ap50},
    )
    model = fit(backbone, write_scenes(tmp_path / "data", range(20)))
    assert sizes == [17, 17, 17, 20, 20] and "On 3 held-out images" in said(capsys)
    assert open_model(model).description["threshold"] == threshold
    with pytest.raises(uota.UsageError, match="has learnt from all"):
        uota.evaluate(model, tmp_path / "data")


def test_copies_of_training_images_do_not_test_it(backbone, tmp_path, capsys):
    write_scenes(tmp_path / "data/train", [0, 1, 1])
    write_scenes(tmp_path / "data/val", [1, 2, 3])
    fit(backbone, tmp_path / "data")
    assert "On 2 held-out images" in said(capsys)


def test_the_images_that_shots_leave_over_test_it(backbone, tmp_path, capsys):
    data = write_scenes(tmp_path / "data", range(5))
    assert uota.evaluate(fit(backbone, data, shots=2), data)["val_images"] == 3
    assert "On 3 held-out images" in said(capsys)
    with pytest.raises(uota.UsageError, match="too few for 6"):
        fit(backbone, data, shots=6)


def test_a_second_round_holds_out_only_new_images(backbone, tmp_path, capsys):
    first = fit(backbone, write_scenes(tmp_path / "a", range(19))).rename(tmp_path / "first")
    capsys.readouterr()
    fit(first, write_scenes(tmp_path / "b", range(20)))
    assert "On 1 held-out image," in said(capsys)
    fit(first, tmp_path / "a", shots=4)
    assert "is not tested" in said(capsys)


def test_a_fit_that_diverges_writes_nothing(backbone, split, monkeypatch):
    monkeypatch.setattr(finetuning, "_RATE", float("inf"))
    with pytest.raises(uota.UotaError, match="diverged"):
        fit(backbone, split)
    assert list(split.parent.iterdir()) == [split]


def test_it_starts_from_a_dense_runs_pyramid(split, monkeypatch):
    monkeypatch.setattr(finetuning, "_RATE", 0.0)
    run = ROOT / "tests/fixtures/format_2/dense/run"
    kept = load_file(fit(run, split))
    for name, tensor in open_model(run).pyramid.state_dict().items():
        assert torch.equal(kept[f"uota_task.network.pyramid.{name}"], tensor)


@pytest.mark.slow
def test_a_backbone_with_one_input_size_reads_small_objects_in_tiles(tmp_path):
    arguments, fed = {"img_size": 64}, {"input_size": (3, 64, 64)}
    mixer = timm.create_model("mixer_s16_224", pretrained_cfg_overlay=fed, **arguments)
    timm.models._hub.save_for_hf(
        mixer, tmp_path / "m", model_args=arguments, safe_serialization=True
    )
    data = write_scenes(tmp_path / "data", [0], shape=(200, 200), sides=(13, 14))
    reading = open_model(fit(tmp_path / "m", data, size=None)).preprocessing
    assert (reading.shape, reading.tile) == ((64, 64), 64)


def test_a_stored_detector_finds_what_it_found(tmp_path):
    image, boxes, labels = scene(20)
    image.save(tmp_path / "new.png")
    (row,) = uota.predict(STORED, tmp_path / "new.png")
    expected = json.loads(STORED.with_suffix(".json").read_text())
    assert row["labels"] == expected["labels"] and len(labels) == len(row["labels"])
    assert row["scores"] == pytest.approx(np.array(expected["scores"]), abs=2e-3)
    assert np.array(row["boxes"]) == pytest.approx(np.array(expected["boxes"]), abs=0.05)
    assert np.array(sorted(row["boxes"])) == pytest.approx(boxes, abs=3)
