"""`eval`, `predict` and `embed` of an ONNX file give what they give for the model behind it."""

import json
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import tifffile
import torch
from PIL import Image

import vissl_uota as uota
from tests.export.shipped import DETECTOR, OLD, SEGMENTER, STORED, exported
from tests.generated_models import write_model
from tests.runs.frozen_images import write_deep, write_wide
from tests.support import said
from tests.tasks.detection import shapes
from tests.tasks.segmentation.patches import read_as, saved, write_masked
from vissl_uota.cli import main
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import Legend
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.raw import RawPixels
from vissl_uota.evaluation.duplicates import digest_of
from vissl_uota.export import onnx_pixels
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.task_model import TaskModel

onnx = pytest.importorskip("onnx")
EXPECTED = json.loads((OLD / "expected.json").read_text())


@pytest.fixture(scope="session")
def sorter(made_once, scenes):
    def fit(folder):
        backbone = write_model(folder / "backbone", 0)
        uota.fit_classifier(backbone, scenes, folder / "sorter.safetensors")

    return made_once("sorter_to_export", fit) / "sorter.safetensors"


def assert_same_classes(rows, expected, within=0.01):
    """Pillow and PyTorch round a few resized pixels differently."""
    assert [list(row) for row in rows] == [list(row) for row in expected]
    for key in ("path", "label", "confidence"):
        wanted = [row[key] for row in expected]
        assert [row[key] for row in rows] == pytest.approx(wanted, abs=within)


def edited(file, output, **facts):
    """A copy with other metadata. None removes a key."""
    model = onnx.load(file)
    facts = {each.key: each.value for each in model.metadata_props} | facts
    onnx.helper.set_model_props(model, {k: v for k, v in facts.items() if v is not None})
    onnx.save(model, output)
    return output


@pytest.mark.parametrize(
    ("name", "write"),
    [("classifier", write_wide), ("tiled_classifier", write_wide), ("deep_classifier", write_deep)],
)
def test_a_file_of_the_first_format_predicts_as_its_model_did(
    name, write, scenes, tmp_path, capsys
):
    file, data = OLD / f"{name}.onnx", write(scenes / "val", tmp_path)
    rows, expected = uota.predict(file, data), EXPECTED[name]
    assert [row["label"] for row in rows] == expected["labels"].split()
    assert [row["confidence"] for row in rows] == pytest.approx(expected["confidences"], abs=5e-3)
    assert {(row["novelty"], row["unknown"]) for row in rows} == {(None, None)}
    assert "`export --novelty` adds it" in said(capsys)
    score = uota.evaluate(file, data)
    right = [f"/{row['label']}/" in row["path"] for row in rows]
    assert score["top1"] == round(100 * np.mean(right), 2) and score["parameters"] is None
    assert "does not record its training images" in said(capsys)
    assert score["latency_ms"] > 0 and score["file_bytes"] == file.stat().st_size


def test_another_range_reaches_a_file_that_holds_its_own(scenes, tmp_path):
    data, file = write_deep(scenes / "val", tmp_path), OLD / "deep_classifier.onnx"
    expected = uota.predict(file.with_suffix(".safetensors"), data, intensity=[7200, 7500])
    assert_same_classes(uota.predict(file, data, intensity=[7200, 7500]), expected, 5e-3)
    with pytest.raises(AssertionError):
        assert_same_classes(uota.predict(file, data), expected, 5e-3)


def test_raw_values_are_scaled_back_to_the_levels_that_they_stand_for():
    reading = Preprocessing(
        channels=2,
        raw_channels=2,
        ranges=((0.0, 60000.0), (-1.0, 1.0)),
        usual_ranges=((7000.0, 7400.0), (-1.0, 1.0)),
        usual_shares=(0.12, 0.0),
    )
    levels = np.arange(256, dtype=np.uint8).repeat(2).reshape(1, 16, 16, 2)
    (values,) = onnx_pixels._as_taken(levels, reading)
    assert np.array_equal(RawPixels(values).levels(reading), levels[0])


def test_a_classifier_and_its_file_are_compared_in_one_table(sorter, made_once, scenes, capsys):
    file = exported(made_once, sorter, novelty=True)
    rows, expected = (uota.predict(each, scenes / "val") for each in (file, sorter))
    assert_same_classes(rows, expected)
    novelty = [row["novelty"] for row in expected]
    assert [row["novelty"] for row in rows] == pytest.approx(novelty, abs=0.01)

    model, own = uota.evaluate([sorter, file], scenes, per_class=True)
    for key in ("top1", "top5", "balanced_top1", "confusion", "val_images", "size", "parameters"):
        assert own[key] == model[key]
    assert own["ece"] == pytest.approx(model["ece"], abs=0.05) and own["unknown"] is not None
    assert (own["gain"], own["newly_wrong"], own["verdict"]) == (0, 0, "unclear")
    for row, path in ((model, sorter), (own, file)):
        assert (row["latency_runtime"], row["latency_threads"]) == ("onnxruntime", 1)
        assert row["file_bytes"] == path.stat().st_size

    capsys.readouterr()
    main(["eval", str(sorter), str(file), "--data", str(scenes), "--no-convert"])
    text = said(capsys)
    assert text.count(" ms*") == 1 and "A * is timed in PyTorch" in text
    assert f"{file.stat().st_size / 1e3:.0f} kB" in text


def test_a_file_is_not_tested_on_what_its_model_has_learnt(sorter, made_once, scenes, tmp_path):
    file = exported(made_once, sorter, novelty=True)
    with pytest.raises(uota.UsageError, match="has learnt from the images"):
        uota.evaluate(file, scenes / "train")
    for split in ("train", "val"):
        shutil.copytree(scenes / split / "dots", tmp_path / "dots" / split)
        shutil.copytree(scenes / split / "grid", tmp_path / "grid" / split)
    data = [*(tmp_path / "dots/val").iterdir(), *(tmp_path / "grid/val").iterdir()]
    lines = [f"{path},{path.parent.parent.name}" for path in tmp_path.rglob("*.png")]
    (tmp_path / "mixed.csv").write_text("\n".join(["path,label", *lines]))
    assert uota.evaluate(file, tmp_path / "mixed.csv")["val_images"] == len(data) < len(lines)


def test_without_the_extra_pytorch_is_timed_and_named(sorter, scenes, monkeypatch, capsys):
    for name in ("onnx", "onnxscript", "onnxruntime"):
        monkeypatch.setitem(sys.modules, name, None)
    rows = uota.evaluate([sorter, sorter], scenes)
    assert all(row["latency_ms"] > 0 and row["latency_runtime"] == "pytorch" for row in rows)
    assert "is timed in PyTorch, and not in onnxruntime" in said(capsys)
    with pytest.raises(uota.UsageError, match=r"pip install 'vissl-uota\[onnx\]'"):
        uota.predict(OLD / "classifier.onnx", scenes)


def test_a_backbones_file_is_embedded_and_scored(made_once, scenes):
    model = OLD / "export.safetensors"
    file = exported(made_once, model)
    (paths, features), (same_paths, expected) = (
        uota.embed(m, scenes / "val") for m in (file, model)
    )
    assert paths == same_paths and features == pytest.approx(
        expected, abs=0.01 * float(expected.max())
    )
    first, own = uota.evaluate([model, file], scenes, shots=3, draws=2, convert=False)
    assert own["linear_top1"] == pytest.approx(first["linear_top1"], abs=4)
    assert (
        own["knn_top1"] == pytest.approx(first["knn_top1"], abs=4) and first["file_bytes"] is None
    )
    with pytest.raises(uota.UsageError, match="is a backbone, and knows no classes"):
        uota.predict(file, scenes)


def test_a_file_that_goes_to_the_standard_output_gets_no_message_in_it(capfdbinary):
    uota.export(OLD / "classifier.safetensors", "onnx", "/dev/stdout")
    content, messages = capfdbinary.readouterr()
    assert b"Wrote /dev/stdout" in messages and OnnxFile(content, "piped").task == "classifier"


def test_an_image_of_the_usual_size_is_timed(tmp_path):
    for number, width in enumerate((40, 200, 200, 200, 900)):
        Image.new("RGB", (width, 64)).save(tmp_path / f"{number}.png")
    file = OnnxFile((OLD / "tiled_classifier.onnx").read_bytes(), "tiled")
    tiles = -(-200 // file.preprocessing.tile) * -(-64 // file.preprocessing.tile)
    assert len(file.example(Collection(tmp_path).select("all"))) == tiles


def test_files_that_cannot_serve_say_why(scenes, tmp_path):
    file, bad, output = OLD / "classifier.onnx", tmp_path / "bad.onnx", tmp_path / "out"
    with pytest.raises(uota.UsageError, match=r"Cannot read .*bad.onnx: No such file"):
        uota.predict(bad, scenes)
    for content in (b"", b"text", file.read_bytes()[:9000]):
        bad.write_bytes(content)
        with pytest.raises(uota.UsageError, match="is damaged, or is not an ONNX file"):
            uota.predict(bad, scenes)
    for facts, message in (
        ({"mean": None}, "does not say how to prepare its images"),
        ({"reading": "{"}, "metadata of .* is damaged"),
        ({"learnt": "?"}, "metadata of .* is damaged"),
        ({"classes": '["a", "b"]'}, "names 2 classes, and gives 6 scores"),
        ({"format_version": "99"}, "Upgrade vissl-uota"),
    ):
        with pytest.raises(uota.UsageError, match=message):
            uota.evaluate(edited(file, bad, **facts), scenes)
    renamed = shutil.copy(file, tmp_path / "model.bin")
    for call, message in (
        (lambda: uota.fit_classifier(file, scenes, output), "is an ONNX file, which only `eval`"),
        (lambda: uota.export(renamed, "onnx", output), "is an ONNX file, which only `eval`"),
        (lambda: uota.embed(file, scenes), "does not give its backbone's features"),
        (lambda: uota.evaluate(file, scenes, shots=2), "does not give its backbone's features"),
        (lambda: uota.evaluate(file, scenes, size=64), "was exported at 40 pixels"),
        (lambda: uota.evaluate(file, scenes, tile=32), "Leave out --tile"),
        (lambda: uota.evaluate([file, SEGMENTER], scenes), "cannot be compared"),
        (lambda: uota.predict(file, scenes, threshold=0.5), "Leave out --threshold"),
        (lambda: uota.predict(file, scenes, draw=output), "Leave out --draw"),
        (lambda: uota.predict(renamed, scenes, renamed), "model.bin"),
    ):
        with pytest.raises(uota.UsageError, match=message):
            call()
    assert renamed.read_bytes() == file.read_bytes() and not output.exists()


@pytest.mark.slow
def test_a_run_cannot_start_from_an_onnx_file(scenes, tmp_path):
    file = OLD / "classifier.onnx"
    with pytest.raises(uota.UsageError, match="is an ONNX file, which only `eval`"):
        uota.train("pretrain/swav_uota_small", data=scenes, output=tmp_path, model=file, batch=8)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["defect_classifier", "novelty_classifier"])
def test_tiles_that_the_file_joins_itself_give_one_row(name, made_once, scenes):
    model = STORED / f"{name}.safetensors"
    file = exported(made_once, model, **({"novelty": True} if "novelty" in name else {}))
    assert_same_classes(uota.predict(file, scenes / "val"), uota.predict(model, scenes / "val"))


@pytest.mark.slow
@pytest.mark.parametrize("tile", [None, 32])
def test_a_file_that_scales_each_image_by_its_own_range_gets_raw_values(
    sorter, scenes, tmp_path, tile
):
    own = {"ranges": ((0.0, 9000.0),), "raw_channels": 1, "own_shares": (0.5,), "full": False}
    model = read_as(sorter, tmp_path / "own.safetensors", tile=tile, **own)
    file, data = uota.export(model, "onnx", tmp_path / "own.onnx"), tmp_path / "data"
    for path in sorted(write_deep(scenes / "val", data).rglob("*.tif"))[::2]:
        values = tifffile.imread(path).astype(np.float32)
        values[:9] = np.nan
        tifffile.imwrite(path, values)
    assert_same_classes(uota.predict(file, data), uota.predict(model, data), 0.02)
    with pytest.raises(uota.UsageError, match="Leave out --range"):
        uota.predict(file, data, intensity="auto")
    with pytest.raises(uota.UsageError, match="takes only the values of deep ones"):
        uota.predict(file, scenes / "val")


@pytest.mark.slow
def test_a_segmenters_file_gives_its_masks_and_its_score(tmp_path):
    data = write_masked(tmp_path / "data", range(5))
    for mask in (data / "masks").iterdir():  # only the segmenter knows what these codes stand for
        Image.fromarray(np.asarray(Image.open(mask)).clip(max=25) * 10).save(mask)
    (data / "classes.txt").unlink()
    model = TaskModel.stored_in(open_model(SEGMENTER))
    legend = Legend.from_json(model.settings["legend"])
    coded = replace(legend, codes=((0, 0), (10, 1), (20, 2)), ignored=(250,))
    model.settings["legend"] = coded.as_json()
    model.learnt = torch.tensor([digest_of(np.asarray(Image.open(data / "images/0.png")))])
    source = saved(model, tmp_path / "model.safetensors")
    file = uota.export(source, "onnx", tmp_path / "model.onnx")

    first, own = uota.evaluate([source, file], data, convert=False)
    assert first["miou"] > 70 and own["iou"] == pytest.approx(first["iou"], abs=0.5)
    assert uota.evaluate(file, data)["val_images"] == own["val_images"] == 4
    expected = uota.predict(source, data / "images", tmp_path / "a")
    older = edited(file, tmp_path / "older.onnx", task_settings=None, learnt=None)
    for each in (file, older):
        rows = uota.predict(each, data / "images", tmp_path / "b", draw=tmp_path / "drawn")
        for row, wanted in zip(rows, expected, strict=True):
            mask, true = Image.open(row["mask_file"]), Image.open(wanted["mask_file"])
            assert np.equal(mask, true).mean() > 0.99 and mask.getpalette() == true.getpalette()
            assert Image.open(row["overlay_file"]).size == mask.size
    assert (tmp_path / "b/classes.txt").read_text() == (tmp_path / "a/classes.txt").read_text()
    with pytest.raises(SystemExit, match="2"):
        main(["predict", str(file), "--data", str(data / "images")])


@pytest.mark.slow
def test_a_detectors_file_gives_its_boxes_and_its_score(made_once, tmp_path, capsys):
    file = exported(made_once, DETECTOR)
    data = shapes.write_scenes(tmp_path / "data", range(100, 106), shape=(60, 90))
    first, own = uota.evaluate([DETECTOR, file], data)
    assert first["ap50"] > 50 and own["class_ap"] == pytest.approx(first["class_ap"], abs=2)
    assert own["threshold"] == first["threshold"] and first["latency_runtime"] == "onnxruntime"
    older = edited(file, tmp_path / "older.onnx", task_settings=None, learnt=None)
    written = []
    for model in (DETECTOR, file, older):
        capsys.readouterr()
        main(["predict", str(model), "--data", str(data), "--threshold", "auto"])
        written.append(json.loads(capsys.readouterr().out))
    for found in written[1:]:
        assert all(found[key] == written[0][key] for key in ("info", "categories", "images"))
        for box, true in zip(found["annotations"], written[0]["annotations"], strict=True):
            assert box["bbox"] == pytest.approx(true["bbox"], abs=0.2)
            assert (box["image_id"], box["category_id"]) == (true["image_id"], true["category_id"])
    rows = uota.predict(file, data, tmp_path / "found.json", draw=tmp_path / "drawn", threshold=0.1)
    assert all(min(row["scores"]) >= 0.1 for row in rows)
    assert Image.open(rows[0]["overlay_file"]).size == (90, 60)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"tile": 32}, {"intensity": "full"}, {"masks": True}], ids=lambda each: min(each)
)
def test_backbones_are_converted_as_they_were_adapted_to_the_data(
    sorter, scenes, tmp_path, options
):
    data = write_masked(tmp_path, range(4)) if "masks" in options else write_deep(scenes, tmp_path)
    models = [sorter, sorter.with_name("backbone")]
    rows = uota.evaluate(models, data, shots=2, draws=2, **options)
    assert [row["latency_runtime"] for row in rows] == ["onnxruntime"] * 2
