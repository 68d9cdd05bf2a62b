"""`eval` and `predict` of a tiled or grey segmenter's or detector's file, in float and in int8."""

import json
from dataclasses import replace

import numpy as np
import pytest

import vissl_uota as uota
from tests.export.shipped import SEGMENTER
from tests.generated_models import write_model
from tests.support import said
from tests.tasks.detection.rectangles import write_detector
from tests.tasks.segmentation.patches import saved, write_masked
from vissl_uota.data.collection import Collection
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.task_model import TaskModel

pytest.importorskip("onnxruntime")
pytest.importorskip("onnx")
READINGS = [{"tile": 48, "channels": 1}, {"tile": 48}, {"channels": 1}]
for_each_reading = pytest.mark.parametrize(
    "reading",
    [READINGS[0], *(pytest.param(each, marks=pytest.mark.slow) for each in READINGS[1:])],
    ids=" ".join,
)


def with_its_files(source, data):
    """A task model, its float file, and its fastest int8 file."""
    from vissl_uota.export.int8.images import calibration_batches
    from vissl_uota.export.int8.quantiser import Quantiser

    floats = uota.export(source, "onnx", source.with_name("float.onnx"))
    file, int8 = OnnxFile(floats.read_bytes(), "float"), source.with_name("int8.onnx")
    quantiser = Quantiser(file.content, calibration_batches(file, Collection(data).images()))
    int8.write_bytes(next(quantiser.faster()).content)
    return source, floats, int8


@for_each_reading
def test_a_segmenter(reading, tmp_path, capsys):
    data = write_masked(tmp_path / "data", range(200, 206))
    model = TaskModel.stored_in(open_model(SEGMENTER).with_channels(reading.get("channels", 3)))
    preprocessing = replace(model.pretrained.preprocessing, **reading)
    model.pretrained = replace(model.pretrained, preprocessing=preprocessing)
    models = with_its_files(saved(model, tmp_path / "model.safetensors"), data / "images")
    printed = said(capsys)
    expected, floats, int8 = (
        np.hstack([row["mask"].ravel() for row in uota.predict(each, data / "images")])
        for each in models
    )
    assert np.bincount(expected).max() < 0.9 * len(expected)
    assert (floats == expected).mean() > 0.995 and (int8 == expected).mean() > 0.95
    expected, floats, int8 = uota.evaluate(models, data, convert=False)
    assert floats["iou"] == pytest.approx(expected["iou"], abs=0.5)
    assert int8["iou"] == pytest.approx(expected["iou"], abs=3)
    assert f"Its classes, in order: {json.dumps(list(expected['iou']))}" in printed


@for_each_reading
def test_a_detector(reading, tmp_path):
    """Its weights are random, so its own likely boxes stand for the true ones."""
    data = write_masked(tmp_path / "data", range(200, 204)) / "images"
    source = write_detector(write_model(tmp_path / "b", 0), tmp_path / "m.safetensors", **reading)
    models = with_its_files(source, data)
    expected, floats, int8 = (uota.predict(each, data, threshold=0.06) for each in models)
    for rows, within in ((floats, 0.03), (int8, 0.15)):
        for row, wanted in zip(rows, expected, strict=True):
            assert sum(row["scores"]) == pytest.approx(sum(wanted["scores"]), rel=within)
    truth = data / "truth.json"
    uota.predict(source, data, truth, threshold=0.5)
    expected, floats, int8 = uota.evaluate(models, truth, convert=False)
    assert min(expected["ap50"], floats["ap50"]) > 95 and int8["ap50"] > 90
