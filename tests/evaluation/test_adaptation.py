"""Which range a model reads deep images with, in each command."""

from dataclasses import replace

import numpy as np
import pytest
import tifffile
import torch

import vissl_uota as uota
from tests.data.test_ranges import PATCH, frame, write
from tests.support import ROOT, on_hub, relative_error, succeed, tiny
from vissl_uota.models.description import write_safetensors
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.classification import Classifier
from vissl_uota.tasks.task_model import TaskModel


def two_classes(folder, side=24, baselines=0, heat=0):
    folder.mkdir(exist_ok=True)
    write(folder / "plain", [frame(n, side) + baselines * n for n in range(60)])
    marked = [frame(n, side).T[::-1] + baselines * 10 * n for n in range(4)]
    marked[0][PATCH] += heat
    write(folder / "marked", marked)
    return folder


def test_a_deep_images_features_are_the_same_in_any_company(teacher, tmp_path):
    write(tmp_path / "alone", [frame(0)])
    write(tmp_path / "company", [frame(0), *(frame(n) * 3 for n in range(4))])
    alone, company = (uota.embed(teacher, tmp_path / name)[1] for name in ("alone", "company"))
    assert relative_error(company[0], alone[0]) < 1e-5
    values = frame(0).astype("uint16")
    levels = (255 * ((values - values.min()) / np.ptp(values))).round().astype("uint8")
    assert relative_error(alone, uota.embed(teacher, [levels])[1]) < 1e-3


@pytest.mark.slow
def test_a_classifier_says_the_same_of_an_image_in_any_company(teacher, tmp_path):
    data = two_classes(tmp_path, baselines=300)
    sorter = uota.fit_classifier(teacher, data, tmp_path / "sorter.safetensors")
    first = uota.predict(sorter, data / "plain")[0]
    assert uota.predict(sorter, first["path"]) == [pytest.approx(first, abs=1e-4)]


def test_a_model_of_the_first_format_tells_that_it_reads_one_plane(tmp_path, capsys):
    stack = np.stack([frame(n) for n in range(3)]).astype("uint16")
    tifffile.imwrite(tmp_path / "a.tif", stack, imagej=True, metadata={"axes": "ZYX"})
    tifffile.imwrite(tmp_path / "b.tif", stack[0])
    model = ROOT / "tests/fixtures/format_1/shipped/deep_classifier.safetensors"
    features = uota.embed(model, tmp_path)[1]
    assert relative_error(*features) < 1e-6 and "only the first" in capsys.readouterr().err


@pytest.mark.slow
def test_a_classifier_widens_a_runs_range_that_would_clip_a_class(tmp_path):
    data, run = two_classes(tmp_path / "data", heat=5000), tmp_path / "run"
    succeed(*tiny("swav", data / "plain", run))
    assert open_model(run).preprocessing.ranges[0][1] < 3200
    sorter = uota.fit_classifier(run, data, tmp_path / "sorter.safetensors")
    assert open_model(sorter).preprocessing.ranges[0][1] > 7800


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "field"), [({"baselines": 300}, "own_shares"), ({"heat": 9000}, "usual_ranges")]
)
def test_onnx_scales_as_predict_does(teacher, tmp_path, data, field):
    runtime = pytest.importorskip("onnxruntime")
    folder = two_classes(tmp_path, 40, **data)
    sorter = uota.fit_classifier(teacher, folder, tmp_path / "sorter.safetensors")
    assert getattr(open_model(sorter).preprocessing, field)
    backbone = uota.export(sorter, "safetensors", tmp_path / "backbone.safetensors")
    paths, features = uota.embed(sorter, folder / "marked")
    raw = np.stack([tifffile.imread(path) for path in paths])[..., None].astype("float32")
    session = runtime.InferenceSession(uota.export(backbone, "onnx", tmp_path / "a.onnx"))
    assert relative_error(session.run(None, {"images": raw})[0], features) < 1e-3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tile", "pooling", "interpolation"),
    [(None, None, "bicubic"), (20, None, "bilinear"), (20, "max", "bicubic")],
)
def test_onnx_takes_an_images_own_range_from_the_whole_of_it(
    teacher, tmp_path, tile, pooling, interpolation
):
    runtime = pytest.importorskip("onnxruntime")
    own = {"ranges": ((0, 60_000),), "own_shares": (0.5,), "raw_channels": 1}
    model, file = open_model(teacher), tmp_path / "model.safetensors"
    own |= {"tile": tile, "interpolation": interpolation}
    model = replace(model, preprocessing=replace(model.preprocessing, **own))
    with file.open("wb") as opened:
        if pooling:
            settings = {"classes": ["a", "b"], "tile_pooling": pooling}
            classifier = TaskModel(model, Classifier, settings, torch.empty(0, dtype=torch.int64))
            torch.nn.init.normal_(classifier.head.weight, std=0.1)
            classifier.write(opened)
        else:
            write_safetensors(model, opened, {}, {})
    session = runtime.InferenceSession(uota.export(file, "onnx", tmp_path / "a.onnx"))
    assert session.get_modelmeta().custom_metadata_map["batch"] == "whole_images"
    rng = np.random.default_rng(0)
    for shape in ((9, 13), (20, 20), (45, 131), (700, 750)):
        frames = rng.normal(0, 10, (2, *shape)) + np.linspace(0, 60, shape[1])
        frames = (frames + np.array([3000, 40_000])[:, None, None]).round()
        frames[0, 2, 2] = 50_000  # a faulty pixel
        write(tmp_path / "frames", frames)
        (found,) = session.run(None, {"images": frames[..., None].astype("float32")})
        if pooling:
            rows = uota.predict(file, tmp_path / "frames")
            assert found.max(1) == pytest.approx([row["confidence"] for row in rows], abs=2e-3)
        else:
            assert relative_error(found, uota.embed(file, tmp_path / "frames")[1]) < 5e-3


@pytest.mark.slow
def test_a_published_model_tells_textures_apart_whatever_their_baseline(tmp_path):
    model, rng = on_hub("timm/resnet18.a1_in1k"), np.random.default_rng(0)
    stripes = 20 * (np.arange(48) // 4 % 2)
    for split in ("train", "test"):
        (tmp_path / split).mkdir()
        for name, pattern in (("across", stripes[:, None]), ("down", stripes[None])):
            noise = rng.normal(0, 5, (12, 48, 48)) + rng.uniform(1000, 45_000, (12, 1, 1))
            write(tmp_path / split / name, noise + pattern)
    sorter = uota.fit_classifier(model, tmp_path / "train", tmp_path / "a.safetensors", size=48)
    rows = uota.predict(sorter, tmp_path / "test")
    assert all(f"/{row['label']}/" in row["path"] for row in rows) and len(rows) == 24
