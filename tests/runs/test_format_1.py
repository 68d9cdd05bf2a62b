"""Half-done runs of the first checkpoint format, which every later release must open whole."""

import json
import shutil

import pytest
import torch

from tests.support import ROOT, losses, succeed
from vissl_uota import load_backbone
from vissl_uota.runs import checkpoints, epochs
from vissl_uota.runs.manifest import Manifest
from vissl_uota.runs.run import Run

# A run knows its images by their files' checksums, which depend on the PNG encoder.
IMAGES = ROOT / "tests/fixtures/format_1/distil/images"


@pytest.fixture(params=["swav", "moco", "byol", "own_maps"])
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


@pytest.mark.slow
def test_resumes_as_it_would_have(stored, expected, tmp_path):
    run = shutil.copytree(stored / "run", tmp_path / "run")
    arguments = [f"config={stored}/recipe.yaml", f"data={IMAGES}/train", f"output={run}"]
    assert f"resuming from {Run(run).checkpoint.name}" in succeed("train", *arguments).out
    for key in ("lr", "loss", "weight_ess"):
        assert [line[key] for line in epochs.read(run)] == pytest.approx(expected[key], rel=5e-3)


@pytest.mark.slow
@pytest.mark.parametrize("stored", [ROOT / "tests/fixtures/format_1/own_maps"])
def test_a_run_that_has_not_made_its_own_maps_finishes_unsteered(stored, expected, tmp_path):
    later = shutil.ignore_patterns("model_phase2.torch", "subject_maps.npy")
    run = shutil.copytree(stored / "run", tmp_path / "run", ignore=later)
    arguments = [f"config={stored}/recipe.yaml", f"data={IMAGES}/train", f"output={run}"]
    for more in (["config.CHECKPOINT.STOP_AFTER_EPOCHS=3"], []):
        assert "It goes on without steering" in succeed("train", *arguments, *more).err
    assert losses(run) == pytest.approx(expected["unsteered_loss"], rel=5e-3)
    succeed("report", run, "--images", 8)


def test_opening_a_run_leaves_it_as_it_is(stored, tmp_path):
    run = shutil.copytree(stored / "run", tmp_path / "run")
    files = {file: file.read_bytes() for file in run.iterdir()}
    content = checkpoints.read(Run(run).checkpoint)
    assert Manifest(**content["manifest"]).global_batch == 12
    assert "IMAGE_LIST" not in content["config"]["DATA"]["TRAIN"]
    load_backbone(run)
    assert files == {file: file.read_bytes() for file in run.iterdir()}
