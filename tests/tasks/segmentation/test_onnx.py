"""A segmenter's ONNX file gives the masks of `predict`."""

import json

import numpy as np
import pytest
from PIL import Image

import vissl_uota as uota
from tests.tasks.segmentation.patches import CLASSES, patches, read_as

onnxruntime = pytest.importorskip("onnxruntime")
DEEP = {"ranges": ((1000.0, 5000.0),), "raw_channels": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    "reading",
    [{"tile": 43}, DEEP | {"own_shares": (0.5,), "tile": 32}],
    ids=str,
)
def test_images_of_any_size_get_the_same_masks(segmenter, tmp_path, reading):
    model = read_as(segmenter, tmp_path / "model.safetensors", **reading)
    session = onnxruntime.InferenceSession(uota.export(model, "onnx", tmp_path / "model.onnx"))
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == list(CLASSES)
    for shape in ((20, 27), (32, 48), (33, 300), (170, 131)):
        pixels = patches(0, shape)[0]
        if "ranges" in reading:
            pixels = 1000 + 15 * pixels[..., :1].astype(np.uint16)
        Image.fromarray(pixels.squeeze()).save(tmp_path / "image.png")
        batch = pixels[None].astype(np.float32 if "ranges" in reading else np.uint8)
        masks, logits = session.run(["masks", "logits"], {"images": batch})
        assert logits.shape == (1, len(CLASSES), *shape) and masks.dtype == np.uint8
        assert (masks[0] == uota.predict(model, tmp_path / "image.png")[0]["mask"]).mean() > 0.995
