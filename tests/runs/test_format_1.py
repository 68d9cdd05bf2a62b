"""Half-done runs of the first checkpoint format, which every later release must open whole."""

import json
import shutil

import pytest
import torch

from tests.support import ROOT, assert_same_run, refusal, succeed, tiny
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


FORMER = {
    "moco": ["[[mlp,{dims:[null,512,64],use_bn:true,use_relu:true}]]", "queue_size=2048"],
    "byol": ["[[byol_head,{dims:[null,512,64],predictor_hidden:512}]]"],
}


@pytest.mark.slow
@pytest.mark.parametrize("method", FORMER)
def test_a_run_from_before_its_recipe_was_retuned_goes_on_as_it_began(method, scenes, tmp_path):
    heads, *own = FORMER[method]
    former = [f"config.LOSS.{method}_uota_loss.{each}" for each in [*own, "momentum=0.99"]]
    former += [f"config.MODEL.HEAD.PARAMS={heads}", "config.CHECKPOINT.RETUNED=[]"]
    scaling = "config.OPTIMIZER.param_schedulers.lr.auto_lr_scaling"
    former += [f"{scaling}.base_value=0.004", f"{scaling}.base_lr_batch_size=128"]
    succeed(*tiny(method, scenes, tmp_path / "whole", *former))
    plain, stop = tiny(method, scenes, tmp_path / "run"), "config.CHECKPOINT.STOP_AFTER_EPOCHS"
    succeed(*plain, *former, f"{stop}=1")
    assert "momentum: was 0.99" in refusal(*plain, f"config.LOSS.{method}_uota_loss.momentum=0.5")
    succeed(*plain, f"{stop}=3")
    succeed(*plain)
    assert_same_run(tmp_path / "run", tmp_path / "whole")
