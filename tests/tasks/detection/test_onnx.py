"""A detector's ONNX file gives the boxes of `predict`."""

import json

import numpy as np
import pytest
import torch
from PIL import Image

import vissl_uota as uota
from tests.tasks.detection.rectangles import rectangles, write_detector
from vissl_uota.export.onnx_boxes import box_error
from vissl_uota.tasks.detection.suppression import best_of_tiles

onnxruntime = pytest.importorskip("onnxruntime")
DEEP_GREY = {"channels": 1, "ranges": ((1000.0, 5000.0),), "raw_channels": 1}


@pytest.mark.slow
@pytest.mark.parametrize("reading", [DEEP_GREY, {"tile": 32}], ids=["deep grey", "tiles"])
def test_images_of_any_size_get_the_same_boxes(backbone, tmp_path, reading):
    model = write_detector(backbone, tmp_path / "model.safetensors", **reading)
    session = onnxruntime.InferenceSession(uota.export(model, "onnx", tmp_path / "model.onnx"))
    facts = session.get_modelmeta().custom_metadata_map
    names = json.loads(facts["classes"])
    assert (names, facts["category_ids"], facts["threshold"]) == (["red", "green"], "[3, 7]", "0.8")
    for shape in ((20, 27), (32, 48), (33, 150), (90, 71)):
        pixels = np.random.default_rng(0).integers(256, size=(2, *shape, 3), dtype=np.uint8)
        if "ranges" in reading:
            pixels = 1000 + 15 * pixels[..., :1].astype(np.uint16)
        batch = pixels.astype(np.float32 if "ranges" in reading else np.uint8)
        outputs = session.run(["boxes", "scores", "labels"], {"images": batch})
        for image, boxes, scores, labels in zip(pixels, *outputs, strict=True):
            Image.fromarray(image.squeeze()).save(tmp_path / "image.png")
            (row,) = uota.predict(model, tmp_path / "image.png", threshold=0)
            assert len(row["boxes"]) > 3 and not boxes[scores == 0].any()
            assert (scores > 0).sum() == pytest.approx(len(row["boxes"]), rel=0.1)
            # The file rounds a few resized pixels differently, and the weights are random.
            same = np.abs(np.array(row["boxes"])[:, None] - boxes).max(2) < 0.5
            same &= np.abs(np.array(row["scores"])[:, None] - scores) < 0.02
            same &= np.array(row["labels"])[:, None] == np.array(names)[labels]
            assert same.any(1).mean() >= (1 if "tile" in reading else 0.9)


@pytest.mark.slow
def test_tiles_are_merged_and_an_empty_image_has_no_box(detector, tmp_path, stand_in):
    session = onnxruntime.InferenceSession(uota.export(detector, "onnx", tmp_path / "model.onnx"))
    pixels, true, _ = rectangles(0, (91, 131))
    boxes, scores, _ = session.run(None, {"images": np.stack([0 * pixels, pixels])})
    assert sorted(boxes[1, scores[1] > 0].tolist()) == sorted(true.tolist())
    assert not scores[0].any()
    assert not session.run(["scores"], {"images": 0 * pixels[None]})[0].any()


def test_the_check_allows_for_ties_and_for_nothing_else():
    torch.manual_seed(0)
    starts, scores = 30 * torch.rand(2, 200, 2), torch.rand(2, 200, 2).round(decimals=1)
    boxes = torch.cat([starts, starts + 15], 2)
    found = best_of_tiles(boxes, scores + 1e-6 * torch.rand(2, 200, 2))
    assert box_error(found, boxes, scores) < 1e-5
    faults = [
        found._replace(boxes=found.boxes + 0.1),
        found._replace(labels=1 - found.labels),
        found._replace(scores=0 * found.scores),
        found._replace(boxes=found.boxes * torch.nan),
        type(found)(*(each.repeat_interleave(2, 1) for each in found)),
    ]
    assert not any(box_error(each, boxes, scores) < 1e-3 for each in faults)
