"""What the manual and examples/ show must run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from tests.support import ROOT, TWO_RANKS, assert_same_run, final_state, planned, succeed, tiny
from vissl_uota.runs import epochs


@pytest.fixture
def own_method(scenes, tmp_path):
    """`own_method(name)`: arguments for the method of docs/method.md, in files of a user's."""
    page = (ROOT / "docs/method.md").read_text().partition("## Adding a method")[2]
    for language, suffix in (("python", "py"), ("yaml", "yaml")):
        block = re.search(f"(?s)```{language}\n(.*?)```", page)[1]
        (tmp_path / f"own_method.{suffix}").write_text(block)
    return lambda name: tiny("swav", scenes, tmp_path / name, f"config={tmp_path}/own_method.yaml")


def test_the_manuals_method_trains_with_a_teacher_that_follows(own_method, tmp_path):
    succeed(*own_method("copy"), "config.LOSS.match_loss.momentum=0")
    succeed(*own_method("lagging"))
    succeed(*own_method("still"), "config.LOSS.match_loss.momentum=1")
    distance = {}
    for name in ("copy", "lagging", "still"):
        state = final_state(tmp_path / name)
        student = next(key for key in state if key.startswith("trunk.") and state[key].ndim == 4)
        distance[name] = torch.dist(state[student], state[f"loss.encoder.{student}"])
    assert distance["copy"] < 1e-6 < distance["lagging"] < distance["still"]
    lines = epochs.read(tmp_path / "lagging")
    assert lines[1]["loss"] < lines[0]["loss"] and lines[-1]["weight_ess"] < 0.999


@pytest.mark.slow
def test_the_manuals_method_resumes_on_two_ranks(own_method, tmp_path):
    succeed(*own_method("whole"), *TWO_RANKS)
    succeed(*own_method("parts"), *TWO_RANKS, "config.CHECKPOINT.STOP_AFTER_EPOCHS=3")
    succeed(*own_method("parts"), *TWO_RANKS)
    assert_same_run(tmp_path / "parts", tmp_path / "whole")


def test_the_example_recipe_draws_no_warning(many, tmp_path, capsys):
    recipe = f"config={ROOT}/examples/own_recipe.yaml"
    settings = planned(recipe, f"data={many}", f"output={tmp_path}").recipe.settings
    assert settings.data.train.transforms[0].size_crops == [64, 32]
    assert settings.uota.estimator == "robust" and capsys.readouterr().err == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [(sys.executable, "python_api.py"), ("bash", "command_line.sh")]
)
def test_an_example_ends_with_a_report_and_an_export(scenes, tmp_path, command):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    script = [command[0], ROOT / "examples" / command[1], scenes, tmp_path]
    subprocess.run(script, env={**os.environ, "PATH": path}, check=True)
    assert (tmp_path / "report.html").exists() and (tmp_path / "backbone.safetensors").exists()


def test_the_manuals_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page, file, anchor)
