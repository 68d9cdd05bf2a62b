"""The table and the programs of docs/onnx.md, in the runtimes that dev/runtimes installs."""

import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
from PIL import Image

import vissl_uota as uota
from tests.export.shipped import SEGMENTER, exported
from tests.generated_models import write_model
from tests.support import ROOT, relative_error, unavailable
from tests.tasks.detection.rectangles import write_detector
from tests.tasks.segmentation.patches import patches, saved
from vissl_uota.data.masks import Legend
from vissl_uota.export.int8.quantiser import Quantiser
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.export.onnx_input import example_images
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.classification import Classifier
from vissl_uota.tasks.segmentation.task import Segmenter
from vissl_uota.tasks.task_model import TaskModel

pytestmark = pytest.mark.slow
pytest.importorskip("onnxruntime")
VENV, SCRIPT = ROOT / ".runtimes", Path(__file__).with_name("in_other_runtime.py")
RUNTIMES = ("onnxruntime", "openvino", "opencv", "last_opencv")
OPENCV, OPENVINO = re.findall(r"```python\n(.*?)```", (ROOT / "docs/onnx.md").read_text(), re.S)
STUDENTS = ("resnet18", "mobilenetv3_small_100", "mobilenetv4_conv_small", "efficientnet_b0")
DEEP_GREY = {"channels": 1, "ranges": ((1000.0, 5000.0),), "raw_channels": 1}
OWN_RANGE = DEEP_GREY | {"own_shares": (0.5,)}


def student(folder, name=None):
    """Its weights are random, and its statistics such that its features depend on the image."""
    if name is None:
        return write_model(folder / "student", 0)
    if name == "dinov2":
        from tests.models import test_transformers_folders as families

        families.saved(name, folder / "student")
        return folder / "student"
    torch.manual_seed(0)
    arguments = {"depth": 2} if name.startswith("vit") else {}
    model = timm.create_model(name, **arguments)
    torch.optim.swa_utils.update_bn([torch.randn(16, 3, 64, 64)], model)
    timm.models._hub.save_for_hf(
        model, folder / "student", model_args=arguments, safe_serialization=True
    )
    return folder / "student"


def task_model(folder, name, task, settings, **reading):
    pretrained = open_model(student(folder, name)).with_channels(reading.get("channels", 3))
    preprocessing = replace(pretrained.preprocessing, crop_share=None, **reading)
    pretrained = replace(pretrained, preprocessing=preprocessing)
    return TaskModel(pretrained, task, settings, torch.zeros(0, dtype=torch.int64))


def classifier(folder, name=None, size=64, **reading):
    settings = {"classes": list("abc"), "tile_pooling": "max"}
    model = task_model(folder, name, Classifier, settings, size=size, **reading)
    with torch.no_grad():
        features = model.features(torch.randn(30, model.backbone.in_channels, size, size))
        model.head.fit_novelty(features.pooled, torch.arange(30) % 3)
        model.head.weight.normal_().div_(features.pooled.norm(dim=1).mean())
    return saved(model, folder / "model.safetensors")


def segmenter(folder, name=None, **reading):
    """Not all strides divide its input's sides."""
    settings = {"legend": Legend.named(list("abc")).as_json(), "shape": [72, 108]}
    model = task_model(folder, name, Segmenter, settings, size=72, aspect=1.5, **reading)
    if model.head.decoder.fine_stride:  # whose branch starts at zero
        torch.nn.init.normal_(model.head.decoder.correction.weight)
    return saved(model, folder / "segmenter.safetensors")


def detector(folder, name=None, **reading):
    return write_detector(student(folder, name), folder / "model.safetensors", **reading)


def kind(make, name=None, export=None, **reading):
    return lambda folder: uota.export(
        make(folder, name, **reading), "onnx", folder / "model.onnx", **export or {}
    )


NOVELTY = {"novelty": True}
EVERYWHERE = {
    "backbone": kind(student),
    **{f"{name} classifier": kind(classifier, name, NOVELTY) for name in STUDENTS},
    **{f"{name} segmenter": kind(segmenter, name) for name in STUDENTS},
    "tiled classifier": kind(classifier, tile=64),
    "grey classifier": kind(classifier, channels=1),
    "deep classifier": kind(classifier, **DEEP_GREY),
    "bilinear segmenter": kind(segmenter, interpolation="bilinear"),
    "grey segmenter": kind(segmenter, channels=1),
    "deep segmenter": kind(segmenter, **DEEP_GREY),
}
NOT_IN_OPENCV = {
    "dinov2 backbone": kind(student, "dinov2"),
    "vit classifier": kind(classifier, "vit_tiny_patch16_224", NOVELTY),
    "vit segmenter": kind(segmenter, "vit_tiny_patch16_224"),
    "own range classifier": kind(classifier, tile=64, **OWN_RANGE),
    "tiled segmenter": kind(segmenter, tile=43),
    "own range segmenter": kind(segmenter, **OWN_RANGE),
    "detector": kind(detector),
    "tiled detector": kind(detector, tile=32),
    "deep detector": kind(detector, **DEEP_GREY),
}
KINDS = EVERYWHERE | NOT_IN_OPENCV


@pytest.fixture
def run_in(tmp_path):
    """`run_in(runtime, *arguments)` runs that environment's Python in `tmp_path`."""
    if not (VENV / "installed").exists():
        unavailable("dev/runtimes has not installed the other runtimes")

    def run(runtime, *arguments):
        path = str(VENV / runtime) if runtime == "last_opencv" else ""
        settings = os.environ | {"PYTHONPATH": path, "OPENVINO_TELEMETRY_OPTOUT": "1"}
        command = [VENV / "bin/python", *arguments]
        result = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def with_cases(folder, name):
    """Export it, and store what today's onnxruntime gives, which `export` compares with PyTorch."""
    file = OnnxFile(KINDS[name](folder).read_bytes(), name)
    for count in (1, 4):  # which also give an image of any size two different ones
        images = example_images(file.preprocessing, count, file.takes_whole_images).numpy()
        if images.dtype == np.float32:
            images[0, 2, 3] = np.nan
        np.savez(folder / f"{count}.npz", images=images, **file.run(images))


@pytest.mark.parametrize(
    ("name", "runtime"),
    [(n, r) for n in KINDS for r in RUNTIMES if n in EVERYWHERE or "opencv" not in r],
)
def test_a_file_gives_the_same_values(made_once, run_in, tmp_path, name, runtime):
    folder = made_once(f"portable {name}", lambda folder: with_cases(folder, name))
    run_in(runtime, SCRIPT, runtime.removeprefix("last_"), folder / "model.onnx")
    for count in (1, 4):
        expected, found = (dict(np.load(each / f"{count}.npz")) for each in (folder, tmp_path))
        assert found.keys() == expected.keys() - {"images"}
        if "boxes" in found:
            assert_same_boxes(found, expected)
            continue
        for output, values in found.items():
            if output == "masks":
                assert values.shape == expected[output].shape
                assert (values == expected[output]).mean() > 0.995
            else:
                values = values.ravel() if output == "novelty" else values
                # A file that resizes may round a few pixels the other way.
                limit = 5e-3 if output == "logits" else 1e-3
                assert relative_error(values, expected[output]) < limit, output


def assert_same_boxes(found, expected):
    """Boxes of nearly the same score may change places."""
    for image, scores in enumerate(expected["scores"]):
        ours, theirs = (
            np.c_[each["boxes"][image] / 100, each["scores"][image], each["labels"][image]]
            for each in (expected, found)
        )
        distances = np.abs(ours[scores > 0, None] - theirs).max(2).min(1)
        assert len(distances) > 3 and (distances < 2e-3).mean() > 0.98
        assert (found["scores"][image] > 0).sum() == pytest.approx(len(distances), rel=0.02)


IN_INT8 = {
    **{name: kind(student, name, {"size": 64}) for name in (*STUDENTS, "vit_tiny_patch16_224")},
    **{name: KINDS[name] for name in ("resnet18 classifier", "bilinear segmenter", "detector")},
    "dinov2 backbone": KINDS["dinov2 backbone"],
}
INT8_NOT_IN_OPENCV = ("vit_tiny_patch16_224", "dinov2 backbone", "detector")


def quantised(folder, name):
    """Write the fastest and the safest int8 file, and the float file's outputs."""
    file = OnnxFile(IN_INT8[name](folder).read_bytes(), name)
    images = example_images(file.preprocessing, 20, file.takes_whole_images).numpy()
    quantiser = Quantiser(file.content, np.split(images[4:], 2))
    (folder / "fastest.onnx").write_bytes(next(quantiser.faster()).content)
    (folder / "safest.onnx").write_bytes(quantiser.safest().content)
    np.savez(folder / "4.npz", images=images[:4], **file.run(images[:4]))


@pytest.mark.parametrize(
    ("name", "runtime"),
    [(n, r) for n in IN_INT8 for r in RUNTIMES if n not in INT8_NOT_IN_OPENCV or "opencv" not in r],
)
def test_an_int8_file_is_as_near_to_the_float_one(made_once, run_in, tmp_path, name, runtime):
    """Runtimes round differently, so each is held to the error of today's onnxruntime.

    That error is large here, since deep networks with random weights magnify every rounding.
    """
    folder = made_once(f"portable int8 {name}", lambda folder: quantised(folder, name))
    expected = dict(np.load(folder / "4.npz"))
    for file in (folder / "fastest.onnx", folder / "safest.onnx"):
        run_in(runtime, SCRIPT, runtime.removeprefix("last_"), file)
        found = np.load(tmp_path / "4.npz")
        today = OnnxFile(file.read_bytes(), name).run(expected["images"])
        for output in today.keys() - {"masks", "boxes", "labels"}:  # which follow from the others
            usual = relative_error(today[output], expected[output])
            error = relative_error(found[output].reshape(today[output].shape), expected[output])
            assert error < 1.1 * usual + 0.01 < 0.7, (file.stem, output)


@pytest.mark.parametrize("runtime", ["opencv", "last_opencv"])
def test_the_documented_program_for_opencv(made_once, run_in, tmp_path, runtime):
    sorter, photo = classifier(tmp_path, size=96), tmp_path / "photo.jpg"
    Image.fromarray(patches(0, (130, 170))[0]).save(photo, quality=95, subsampling=0)
    uota.export(sorter, "onnx", tmp_path / "sorter.onnx")
    (tmp_path / "roads.onnx").symlink_to(exported(made_once, SEGMENTER))
    printed = run_in(runtime, "-c", OPENCV + "cv2.imwrite('mask.png', mask)")
    (number, confidence), (row,) = printed.split(), uota.predict(sorter, photo)
    assert "abc"[int(number)] == row["label"]
    assert float(confidence) == pytest.approx(row["confidence"], abs=0.01)
    mask = uota.predict(SEGMENTER, photo)[0]["mask"]
    assert mask.min() < mask.max()
    assert (np.array(Image.open(tmp_path / "mask.png")) == mask).mean() > 0.995


def test_the_documented_program_for_openvino(run_in, tmp_path):
    model, photo = detector(tmp_path), tmp_path / "photo.jpg"
    Image.fromarray(patches(0, (50, 70))[0]).save(photo, quality=95, subsampling=0)
    uota.export(model, "onnx", tmp_path / "cars.onnx")
    label, score, *box = map(float, re.findall(r"[\d.]+", run_in("openvino", "-c", OPENVINO)))
    (row,) = uota.predict(model, photo, threshold=0)
    assert ("red", "green")[int(label)] == row["labels"][0]
    assert score == pytest.approx(row["scores"][0], abs=0.01)
    assert box == pytest.approx(row["boxes"][0], abs=0.5)
