"""Half-done distillations of the second format, which every later release must open."""

import json
import shutil

import pytest
import torch

from tests.support import ROOT, succeed
from vissl_uota import load_backbone
from vissl_uota.models.loading import open_model
from vissl_uota.runs import epochs

STORED = ROOT / "tests/fixtures/format_2/distil"
EXPECTED = json.loads((STORED / "expected.json").read_text())
DENSE = STORED.with_name("dense")
DENSE_EXPECTED = json.loads((DENSE / "expected.json").read_text())


def test_a_lone_checkpoint_gives_the_features_that_it_gave(tmp_path):
    file = shutil.copy(STORED / "run/model_phase1.torch", tmp_path)
    features = load_backbone(file)(torch.linspace(-2, 2, 3 * 32 * 32).view(1, 3, 32, 32))[0]
    assert features.tolist() == pytest.approx(EXPECTED["features"], abs=1e-5)


@pytest.mark.slow
def test_resumes_without_its_overrides_or_its_models(tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    arguments = [f"data={ROOT}/tests/fixtures/format_1/distil/images", f"output={run}"]
    out = succeed(
        "train", "config=pretrain/distil_uota", *arguments, "config.MACHINE.DEVICE=cpu"
    ).out
    assert "resuming from model_phase1.torch" in out and "kNN accuracy went from" in out
    for key in ("lr", "loss", "weight_ess"):
        assert [line[key] for line in epochs.read(run)] == pytest.approx(EXPECTED[key], rel=5e-3)
    succeed("report", run, "--images", 8)


def test_a_dense_checkpoint_gives_the_map_that_it_gave():
    model = open_model(DENSE / "run/model_phase1.torch")
    maps = model.backbone.features(torch.linspace(-2, 2, 3 * 32 * 32).view(1, 3, 32, 32)).maps
    cell = model.pyramid(maps, (32, 32))[0, :8, 1, 2]
    assert cell.tolist() == pytest.approx(DENSE_EXPECTED["cell"], abs=1e-4)


@pytest.mark.slow
def test_a_dense_run_resumes_from_its_stored_patches(tmp_path):
    run = shutil.copytree(DENSE / "run", tmp_path / "run")
    arguments = [f"data={ROOT}/tests/fixtures/format_1/distil/images", f"output={run}"]
    arguments += ["config=pretrain/distil_dense_uota", "config.MACHINE.DEVICE=cpu"]
    assert "The teacher saw" not in succeed("train", *arguments).out
    for key in ("lr", "loss", "weight_ess"):
        found = [line[key] for line in epochs.read(run)]
        assert found == pytest.approx(DENSE_EXPECTED[key], rel=5e-3)
