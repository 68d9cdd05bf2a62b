"""A segmenter on a GPU. dev/gpu_check runs this."""

import pytest
import torch

import vissl_uota as uota
from tests.support import needs_cuda
from tests.tasks.segmentation.patches import read_as

pytestmark = [needs_cuda, pytest.mark.cuda]


@pytest.mark.parametrize("tile", [None, 32])
def test_it_gives_the_cpus_masks_and_score(segmenter, masked, tmp_path, monkeypatch, tile):
    model = read_as(segmenter, tmp_path / "model.safetensors", tile=tile)
    on_gpu, score = uota.predict(model, masked / "images"), uota.evaluate(model, masked)["miou"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    for theirs, ours in zip(on_gpu, uota.predict(model, masked / "images"), strict=True):
        assert (theirs["mask"] == ours["mask"]).mean() > 0.99
    assert score == pytest.approx(uota.evaluate(model, masked)["miou"], abs=0.5)
