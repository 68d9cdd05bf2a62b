"""Half-done runs of the first checkpoint format, which every later release must open whole."""

import json
import shutil

import pytest
import torch

from tests.support import ROOT, succeed
from vissl_uota import load_backbone
from vissl_uota.runs import epochs


@pytest.fixture(params=["swav", "moco", "byol"])
def stored(request):
    return ROOT / "tests/fixtures/format_1" / request.param


@pytest.fixture
def expected(stored):
    """What the release that wrote the run went on to do."""
    return json.loads((stored / "expected.json").read_text())


def test_gives_the_features_that_it_gave(stored, expected):
    image = torch.linspace(-2, 2, 3 * 32 * 32).view(1, 3, 32, 32)
    features = load_backbone(stored / "run")(image)[0]
    assert features.tolist() == pytest.approx(expected["features"], abs=1e-5)


@pytest.mark.slow
def test_has_a_report(stored, scenes, tmp_path):
    run = shutil.copytree(stored / "run", tmp_path / "run")
    succeed("report", run, "--data", scenes)
    assert "Views ranked by weight" in (run / "report.html").read_text()


def test_resumes_as_it_would_have(stored, expected, scenes, tmp_path):
    run = shutil.copytree(stored / "run", tmp_path / "run")
    arguments = [f"config={stored}/recipe.yaml", f"data={scenes}/train", f"output={run}"]
    assert "resuming from model_iteration10.torch" in succeed("train", *arguments).out
    for key in ("lr", "loss", "weight_ess"):
        assert [line[key] for line in epochs.read(run)] == pytest.approx(expected[key], rel=5e-3)
