"""A segmenter on a GPU. dev/gpu_check runs this."""

import pytest
import torch

import vissl_uota as uota
from tests.support import needs_cuda
from tests.tasks.segmentation.patches import read_as, write_masked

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


def test_it_is_fitted_on_the_gpu(backbone, masked, tmp_path):
    model = uota.fit_segmenter(backbone, masked, tmp_path / "m.safetensors", size=48, epochs=200)
    assert uota.evaluate(model, write_masked(tmp_path / "new", range(10, 14)))["miou"] > 70


@pytest.mark.parametrize("convert", [True, False])
def test_models_that_were_scored_on_the_gpu_are_timed_on_the_cpu(segmenter, masked, convert):
    pytest.importorskip("onnxruntime")
    rows = uota.evaluate([segmenter, segmenter], masked, convert=convert)
    assert {row["latency_runtime"] for row in rows} == {"onnxruntime" if convert else "pytorch"}
