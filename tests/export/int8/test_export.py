import json
import shutil
from functools import cache

import numpy as np
import onnxruntime
import pytest
import tifffile
from PIL import Image
from torch.utils.data import Dataset

import vissl_uota as uota
from tests.evaluation.drawings import noise, with_a_defect, write_set, write_splits
from tests.generated_models import write_model
from tests.support import ROOT, said, succeed
from tests.tasks.detection.shapes import write_scenes
from tests.tasks.segmentation.patches import read_as, write_masked
from vissl_uota.data.collection import Collection
from vissl_uota.export import onnx
from vissl_uota.export.int8 import agreement, checked, quantiser, table, weights
from vissl_uota.export.int8.images import Roles
from vissl_uota.models.loading import open_model

STORED = ROOT / "tests/fixtures/format_2/shipped"
_convert = onnx.convert


def coloured(name, rng):
    return noise(name, rng) + np.array([50, 0, -50]) * (name == "warm")


@pytest.fixture(scope="module")
def folder(made_once):
    def write(folder):
        write_splits(folder / "data", coloured, {"warm": 30, "grey": 30}, {"warm": 10, "grey": 10})
        write_model(folder / "backbone", 0)
        uota.fit_classifier(folder / "backbone", folder / "data", folder / "sorter.safetensors")

    return made_once("to_quantise", write)


@cache
def converted(path, novelty):
    return _convert(open_model(path), novelty)


@pytest.fixture
def export(folder, tmp_path, monkeypatch):
    """Quantises the classifier, which is converted only once, and returns the figures."""
    monkeypatch.setattr(onnx, "convert", lambda model, novelty, _: converted(model.path, novelty))

    def run(data=folder / "data", model=folder / "sorter.safetensors", **options):
        return report_of(
            uota.export(model, "onnx", tmp_path / "x.onnx", int8=True, data=data, **options)
        )

    return run


def report_of(file):
    return json.loads(
        onnxruntime.InferenceSession(file).get_modelmeta().custom_metadata_map["int8"]
    )


def test_the_figures_are_those_of_the_file_that_is_written(folder, export, tmp_path, capsys):
    report, file, val = export(), tmp_path / "x.onnx", folder / "data/val"
    assert report["images"] == {"calibration": 40, "choice": 20, "check": 20}
    assert report["layers"]["integer"] == report["layers"]["all"] - 1
    assert report["bytes"]["int8"] == pytest.approx(file.stat().st_size, abs=1000)
    assert report["bytes"]["int8"] < report["bytes"]["float"] / 2
    assert f"overlap of the probabilities {report['agreement']['probabilities']:.1f}%" in said(
        capsys
    )
    ours, theirs = (uota.predict(each, val) for each in (file, folder / "sorter.safetensors"))
    assert [row["label"] for row in ours] == [row["label"] for row in theirs]
    moved = np.mean(
        [abs(a["confidence"] - b["confidence"]) for a, b in zip(ours, theirs, strict=True)]
    )
    assert report["agreement"]["probabilities"] == pytest.approx(100 - 100 * moved, abs=0.02)
    assert report["accuracy"]["top1"]["int8"] == uota.evaluate(file, val)["top1"] > 90


@pytest.mark.slow
def test_without_splits_it_is_scored_only_on_images_that_it_never_used(export, tmp_path, capsys):
    report = export(write_set(tmp_path / "new", coloured, {"warm": 30, "grey": 30}, seed=5))
    assert report["images"] == {"calibration": 24, "choice": 16, "check": 20}
    assert report["accuracy"]["val_images"] == 20
    assert "chose its layers count as training images" in said(capsys)


@pytest.mark.slow
def test_images_that_it_has_learnt_from_give_no_accuracy(folder, export, capsys):
    assert export(folder / "data/train")["accuracy"] is None
    assert "no accuracy" in said(capsys)


@pytest.mark.slow
def test_a_dataset_without_labels_will_do(folder, export):
    class Unlabelled(list, Dataset):
        pass

    files = sorted(folder.glob("data/*/*/*.png"))
    report = export(Unlabelled(Image.open(each).convert("RGB") for each in files))
    assert report["accuracy"] is None and sum(report["images"].values()) == 80


def test_no_val_image_nor_a_copy_of_one_calibrates_or_chooses(folder, tmp_path):
    data = shutil.copytree(folder / "data", tmp_path / "data")
    shutil.copytree(data / "val/warm", data / "train/copies")
    shutil.copytree(data / "train/warm", data / "train/twins")
    roles = Roles.of(Collection(data), open_model(folder / "backbone"))
    contents = [[each.path(row).read_bytes() for row in range(len(each))] for each in roles]
    assert sorted(contents[2]) == sorted(each.read_bytes() for each in data.glob("val/*/*"))
    train = folder.glob("data/train/*/*")
    assert sorted(contents[0] + contents[1]) == sorted(each.read_bytes() for each in train)


def test_it_computes_in_float_if_integers_would_damage_it(export, monkeypatch, capsys):
    monkeypatch.setattr(quantiser, "LARGEST_COMPUTED", 0.4)  # so that all weights become zero
    monkeypatch.setattr(quantiser, "_NOISE_LEFT", ())
    report = export()
    assert report["layers"]["integer"] == 0 and report["agreement"]["probabilities"] > 99.5
    assert "falls short" in (text := said(capsys)) and "computes in float" in text


def test_it_computes_in_float_if_integers_would_slow_it(export, monkeypatch, capsys):
    monkeypatch.setattr(quantiser, "integers_save_time", lambda *_: False)
    assert export()["layers"]["integer"] == 0
    assert "slower in integers" in (text := said(capsys)) and "falls short" not in text
    assert 'Its classes, in order: ["grey", "warm"]' in text


@pytest.mark.parametrize("gate", ["the same label", "top1 50.0%, down from"])
def test_a_damaged_file_is_never_written(gate, export, tmp_path, monkeypatch):
    monkeypatch.setattr(checked, "_fastest_that_agrees", lambda *_: None)
    monkeypatch.setattr(weights, "LARGEST_STORED", 0.4)
    if "top1" in gate:
        monkeypatch.setattr(agreement.Reference, "shortfalls", lambda *_, **__: [])
    (tmp_path / "x.onnx").write_bytes(b"earlier")
    with pytest.raises(uota.UotaError, match=f"would damage.*{gate}"):
        export()
    assert [each.read_bytes() for each in tmp_path.glob("*.onnx*")] == [b"earlier"]


@pytest.mark.parametrize(
    ("ms", "words"), [(0.5, "2.0 times as fast"), (0.95, "no faster"), (1.3, "slower")]
)
def test_it_says_whether_int8_is_faster(ms, words, capsys):
    report = {"layers": {"integer": 1, "all": 2}, "images": {"check": 9}, "latency_threads": 1}
    report |= {"agreement": {}, "accuracy": None, "bytes": {"float": 4, "int8": 1}}
    table.print_report(report | {"latency_ms": {"float": 1.0, "int8": ms}})
    assert f"25% of the float file's size, and is {words} in" in said(capsys)


def test_unfit_requests_and_images_are_refused(folder, export, tmp_path):
    model, output = folder / "sorter.safetensors", tmp_path / "x.onnx"
    for format, options, cause in [
        ("onnx", {"int8": True}, "Name them with --data"),
        (
            "safetensors",
            {"int8": True, "data": folder / "data"},
            "Only the format onnx can be int8",
        ),
        ("safetensors", {"data": folder / "data"}, "Leave out --data"),
    ]:
        with pytest.raises(uota.UsageError, match=cause):
            uota.export(model, format, output, **options)
    with pytest.raises(uota.UsageError, match=r"at least 48 images.* has 20\."):
        export(folder / "data/val")
    stripes = np.indices((32, 32, 3))[0] // 4 % 2 * np.array([0, 255, 0])
    foreign = write_set(tmp_path / "foreign", lambda *a: stripes + noise(*a) - 120, {"a": 48}, 0)
    with pytest.raises(uota.UsageError, match="are unknown to"):
        export(foreign)
    (bands := tmp_path / "bands").mkdir()
    tifffile.imwrite(bands / "a.tif", np.ones((32, 32, 5), np.uint16), planarconfig="contig")
    with pytest.raises(uota.UsageError, match=r"has 5 channel.* takes 3"):
        export(bands)
    assert not output.exists()


@pytest.mark.slow
def test_the_float_file_is_checked_on_the_data_or_on_the_runs_own_images(
    trained, scenes, folder, tmp_path, monkeypatch
):
    given = []

    def convert(model, novelty, images):
        given.append(images and {each.parent.parent for each in map(images.path, range(8))})
        return onnx.Converted(b"", "")

    monkeypatch.setattr(onnx, "convert", convert)
    uota.export(trained("swav"), "onnx", tmp_path / "x.onnx")
    uota.export(trained("swav"), "onnx", tmp_path / "x.onnx", data=folder / "data/val")
    uota.export(folder / "backbone", "onnx", tmp_path / "x.onnx")
    assert given == [{scenes / "train"}, {folder / "data/val"}, None]


@pytest.mark.slow
def test_a_backbone_from_the_command_line(folder, tmp_path):
    options = "--format", "onnx", "--int8", "--data", folder / "data", "-o", tmp_path / "x.onnx"
    assert "cosine" in succeed("export", folder / "backbone", *options).out
    ours, theirs = (
        uota.embed(m, folder / "data/val")[1] for m in (options[-1], folder / "backbone")
    )
    expected = 100 * agreement.of_features(theirs, ours)["cosine"]
    assert report_of(options[-1])["agreement"]["cosine"] == pytest.approx(expected, abs=0.05)
    assert expected > 97


@pytest.mark.slow
def test_a_classifier_of_tiles_with_novelty(export, tmp_path):
    data = write_set(tmp_path / "data", with_a_defect, {"bad": 24, "good": 24}, seed=3)
    report = export(data, STORED / "novelty_classifier.safetensors", novelty=True)
    assert list(report["agreement"]) == ["top1", "probabilities", "unknown", "novelty"]
    assert min(report["agreement"].values()) > 93


@pytest.mark.slow
@pytest.mark.parametrize("tile", [0, 32])
def test_a_segmenter(tile, export, tmp_path):
    model = read_as(STORED / "patch_segmenter.safetensors", tmp_path / "m.safetensors", tile=tile)
    for split, seeds in (("train", range(200, 232)), ("val", range(300, 316))):
        write_masked(tmp_path / "data" / split, seeds)
    report, file = export(tmp_path / "data", model), tmp_path / "x.onnx"
    ours, theirs = (uota.predict(each, tmp_path / "data", split="val") for each in (file, model))
    same = np.hstack([(a["mask"] == b["mask"]).ravel() for a, b in zip(ours, theirs, strict=True)])
    assert report["layers"]["integer"] > 0
    assert report["agreement"]["pixels"] == pytest.approx(100 * same.mean(), abs=0.1)
    assert report["accuracy"]["miou"]["int8"] == uota.evaluate(file, tmp_path / "data")["miou"]


@pytest.mark.slow
def test_a_detector(export, tmp_path):
    model, data = STORED / "shape_detector.safetensors", tmp_path / "data"
    write_scenes(data / "train", range(200, 232))
    write_scenes(data / "val", range(300, 316))
    report = export(data, model)
    assert report["layers"]["integer"] > 0 and min(report["agreement"].values()) > 90
    assert report["accuracy"]["ap50"]["int8"] == uota.evaluate(tmp_path / "x.onnx", data)["ap50"]
    assert report["accuracy"]["ap50"]["float"] == uota.evaluate(model, data)["ap50"]
    empty = write_set(
        tmp_path / "empty", lambda _, r: r.integers(60, 100, (48, 64, 3)), {"a": 48}, 0
    )
    with pytest.raises(uota.UsageError, match="too few to check"):
        export(empty, model)
