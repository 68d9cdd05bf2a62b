"""From a folder of masks, through `segment`, to an ONNX file."""

import json

import numpy as np
import pytest
from PIL import Image

from tests.support import refusal, succeed
from tests.tasks.segmentation.patches import CLASSES, write_masked

onnxruntime = pytest.importorskip("onnxruntime")


@pytest.mark.slow
def test_the_onnx_files_masks_agree_with_those_of_predict(backbone, tmp_path):
    train, new = write_masked(tmp_path / "train", range(6)), write_masked(tmp_path / "new", [7, 8])
    model, exported, found = (tmp_path / name for name in ("m.safetensors", "m.onnx", "found"))
    succeed("segment", backbone, "--data", train, "-o", model, "--size", 48, "--epochs", 2)
    assert not list(tmp_path.glob("*.progress"))
    assert "has learnt from" in refusal("eval", model, "--data", train)
    succeed("predict", model, "--data", new / "images", "-o", found)
    succeed("export", model, "--format", "onnx", "-o", exported)
    session = onnxruntime.InferenceSession(exported)
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == list(CLASSES)
    for name in ("7.png", "8.png"):
        pixels = np.asarray(Image.open(new / "images" / name))
        (masks,) = session.run(["masks"], {"images": pixels[None]})
        assert len(np.unique(masks)) > 1
        assert (masks[0] == np.asarray(Image.open(found / name))).mean() > 0.99
