"""A detector on a GPU. dev/gpu_check runs this."""

import pytest
import torch

import vissl_uota as uota
from tests.support import needs_cuda
from tests.tasks.detection.shapes import write_scenes

pytestmark = [needs_cuda, pytest.mark.cuda]


@pytest.mark.parametrize("tile", [None, 48])
def test_it_is_fitted_there_and_scores_as_on_the_cpu(backbone, tmp_path, monkeypatch, tile):
    data, new = write_scenes(tmp_path / "a", range(16)), write_scenes(tmp_path / "b", range(20, 26))
    model = uota.fit_detector(backbone, data, tmp_path / "m", size=64, tile=tile, epochs=150)
    score = uota.evaluate(model, new)["ap50"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert score > 80 and score == pytest.approx(uota.evaluate(model, new)["ap50"], abs=2)
