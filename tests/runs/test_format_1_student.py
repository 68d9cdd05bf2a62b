"""Distillations of format 1 keep their student, their teacher's size and their weighting."""

import shutil

import pytest
import torch

from tests.support import ROOT, planned
from vissl_uota.runs.migrations import first_command

DISTIL, RESNET = ROOT / "tests/fixtures/format_1/distil", "timm/resnet18.a1_in1k"


def test_a_run_that_named_no_model_resumes_with_resnet18(tmp_path):
    run = shutil.copytree(DISTIL / "run", tmp_path / "run")
    content = torch.load(run / "model_phase1.torch")
    content["config"]["START"]["MODEL"] = RESNET
    torch.save(content, run / "model_phase1.torch")
    arguments = [f"config={DISTIL}/recipe.yaml", f"data={DISTIL}/images", f"output={run}"]
    recipe = planned(*arguments, f"teacher={DISTIL}/teacher", "size=32").recipe
    assert (recipe["START.MODEL"], recipe["TEACHER.SIZE_LIMIT"]) == (RESNET, 224)
    assert (recipe["UOTA.COVARIANCE"], recipe["UOTA.COVARIANCE_MOMENTUM"]) == ("identity", 0)


@pytest.mark.parametrize(
    ("shared", "explicit", "expected"),
    [
        ({"LOSS.name": "distil_uota_loss"}, [], [RESNET, 224]),
        ({"LOSS.name": "distil_uota_loss"}, ["START.MODEL"], ["today", 224]),
        ({}, [], ["today", 168]),  # a new study
    ],
)
def test_a_study_goes_on_with_what_it_began_with(shared, explicit, expected):
    settings = {"START.MODEL": "today", "TEACHER.SIZE_LIMIT": 168}
    now = {"recipe": "pretrain/distil_uota", "settings": settings, "explicit": explicit}
    command = first_command({"shared": shared, "command": {}}, now, [])
    assert list(command["settings"].values()) == expected
