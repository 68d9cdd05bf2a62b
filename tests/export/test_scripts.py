"""The ONNX scripts of examples/ agree with `predict`, and `predict` imports only what it needs."""

import numpy as np
import pytest
from PIL import ExifTags, Image

import vissl_uota as uota
from tests.export.shipped import DETECTOR, OLD, SEGMENTER, exported, run_without
from tests.runs.frozen_images import write_deep
from tests.support import ROOT
from tests.tasks.detection.shapes import scene
from tests.tasks.segmentation.patches import patches, read_as

pytest.importorskip("onnxruntime")
COMMAND = ROOT / "vissl_uota/__main__.py"
NEVER_TO_PREDICT = "sklearn scipy transformers vissl classy_vision hydra pandas pyarrow"
ONLY_FOR_PYTORCH = "torch torchvision timm safetensors huggingface_hub onnx onnxscript"


def example(name, *arguments, **options):
    script = ROOT / f"examples/onnx_{name}.py"
    return run_without("torch vissl_uota cv2 onnx", script, *arguments, **options)


def lines(result):
    return [line.split("\t") for line in result.stdout.splitlines()]


def lying_on_its_side(image, file):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(file, exif=exif)
    return file


@pytest.mark.parametrize(
    "name", ["classifier", pytest.param("deep_classifier", marks=pytest.mark.slow)]
)
def test_the_classifiers_script(name, scenes, tmp_path):
    model = read_as(OLD / f"{name}.safetensors", tmp_path / "whole.safetensors", crop_share=None)
    data = write_deep(scenes / "val", tmp_path / "deep") if "deep" in name else scenes / "val"
    photos = [
        lying_on_its_side(Image.open(path).crop((0, 0, 64, 50)), tmp_path / f"{path.stem}.png")
        for path in sorted(data.glob("*/*"))[::3]
    ]
    printed = lines(example("classifier", uota.export(model, "onnx", tmp_path / "m.onnx"), *photos))
    rows = {row["path"]: row for row in uota.predict(model, photos)}
    assert len(printed) == len(photos) and len({label for _, label, _ in printed}) > 2
    for path, label, confidence in printed:
        assert label == rows[path]["label"]
        assert float(confidence) == pytest.approx(rows[path]["confidence"], abs=5e-3)
    refused = example("classifier", OLD / "tiled_classifier.onnx", photos[0], check=False)
    assert refused.returncode == 1 and "takes tiles" in refused.stderr


@pytest.mark.slow
def test_the_segmenters_script(made_once, tmp_path):
    photo = lying_on_its_side(Image.fromarray(patches(7, (50, 70))[0]), tmp_path / "photo.png")
    printed = lines(example("segmenter", exported(made_once, SEGMENTER), photo, tmp_path / "m.png"))
    (row,) = uota.predict(SEGMENTER, photo, tmp_path / "masks")
    mask, expected = Image.open(tmp_path / "m.png"), Image.open(row["mask_file"])
    assert mask.size == (70, 50) and len(printed) == 3
    assert np.equal(mask.convert("RGB"), expected.convert("RGB")).mean() > 0.99


@pytest.mark.slow
def test_the_detectors_script(made_once, tmp_path):
    photo = lying_on_its_side(scene(20)[0], tmp_path / "photo.png")
    printed = lines(example("detector", exported(made_once, DETECTOR), photo))
    (row,) = uota.predict(DETECTOR, photo)
    assert [line[1] for line in printed] == row["labels"] and len(printed) == 2
    assert [float(line[2]) for line in printed] == pytest.approx(row["scores"], abs=5e-3)
    assert np.float64([line[3:] for line in printed]) == pytest.approx(
        np.array(row["boxes"]), abs=0.2
    )


@pytest.mark.parametrize(
    ("suffix", "unneeded"),
    [
        ("onnx", ONLY_FOR_PYTORCH),
        pytest.param("safetensors", "onnxruntime", marks=pytest.mark.slow),
    ],
)
def test_a_classifier_predicts_without_libraries_that_it_does_not_need(suffix, unneeded, scenes):
    photo = min((scenes / "val/checks").iterdir())
    command = "predict", OLD / f"classifier.{suffix}", "--data", photo
    result = run_without(f"{NEVER_TO_PREDICT} {unneeded} matplotlib pycocotools", COMMAND, *command)
    assert result.stdout.splitlines()[1].startswith(f"{photo},")


@pytest.mark.slow
@pytest.mark.parametrize("model", [SEGMENTER, DETECTOR], ids=["masks", "boxes"])
def test_masks_and_boxes_are_written_and_drawn_without_pytorch(model, made_once, scenes, tmp_path):
    command = "predict", exported(made_once, model), "--data", scenes / "val/checks"
    outputs = "-o", tmp_path / "found", "--draw", tmp_path / "drawn"
    run_without(f"{NEVER_TO_PREDICT} {ONLY_FOR_PYTORCH}", COMMAND, *command, *outputs)
    assert (tmp_path / "found").exists() and len(list(tmp_path.glob("drawn/*.jpg"))) == 6
