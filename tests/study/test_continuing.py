"""Studies that are continued, also those of an earlier release."""

import json
import shutil
from dataclasses import replace

import pytest
import torch
import yaml

from tests.data import forms
from tests.generated_models import distillation
from tests.support import ROOT, losses, succeed, tiny
from vissl_uota.config.recipe_files import read_recipe
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import open_model
from vissl_uota.planning.plan import plan_run
from vissl_uota.runs.migrations import upgrade_preprocessing
from vissl_uota.study.design import design_study
from vissl_uota.study.results import Key, add_result, read_results
from vissl_uota.study.summary import summarize

FROZEN = ROOT / "tests/fixtures/format_1/study"
RATE = "OPTIMIZER.param_schedulers.lr.start_value"


@pytest.mark.slow
@pytest.mark.parametrize("ranges", [[[7810, 7900]], []])
def test_a_new_seed_reads_images_as_the_older_seeds_did(scenes, tmp_path, ranges):
    data = forms.as_measurements(scenes, tmp_path / "data", forms.thermal) if ranges else scenes
    old = shutil.copytree(ROOT / "tests/fixtures/format_1/swav/run", tmp_path / "s/seed0/warmup")
    text = json.dumps({"ranges": ranges, "raw_channels": len(ranges)})
    for file in old.glob("*.torch"):
        content = torch.load(file)
        content["config"]["DATA"]["READING"] = text
        torch.save(content, file)
    study = design_study(tiny("swav", data, tmp_path / "s")[1:], {"baseline": []}, 0, None)
    found = plan_run(study.jobs([1])[0].recipe).recipe.preprocessing
    assert replace(found, size=224) == upgrade_preprocessing(text)


@pytest.mark.slow
def test_a_teacher_that_is_now_read_otherwise_stops_only_new_runs(scenes, teacher, tmp_path):
    settings = tiny("distil", scenes, tmp_path, f"teacher={teacher}")[1:]
    succeed("study", *settings, "--arms", "baseline", "--seeds", "0")
    for file in tmp_path.glob("seed0/*/model_*.torch"):
        content = torch.load(file)
        content["manifest"]["preprocessing"]["plain_decoding"] = True
        content["manifest"]["teacher"]["digest"] = "0ld"
        torch.save(content, file)
    ledger = yaml.safe_load((tmp_path / "results.yaml").read_bytes())
    ledger["shared"]["teacher"] = "the weights with digest 0ld"
    (tmp_path / "results.yaml").write_text(yaml.safe_dump(ledger))

    study = design_study(settings, {"baseline": []}, 0, None)
    assert study.jobs([0]) == []
    with pytest.raises(UsageError, match=r"now fed and pooled .* seed1/warmup, seed1/baseline"):
        study.jobs([0, 1])


@pytest.fixture
def half_done(tmp_path):
    """A copy of the frozen study, and the arguments that it was begun with."""
    folder = shutil.copytree(FROZEN / "study", tmp_path / "study")
    start, images = (FROZEN.parent / "distil" / name for name in ("start.safetensors", "images"))
    settings = [f"config={FROZEN}/recipe.yaml", f"data={images}", f"model={start}"]
    return folder, [*settings, f"output={folder}"]


def test_a_study_of_format_1_opens_whole(half_done, capsys):
    folder, settings = half_done
    summarize(folder / "results.csv")
    assert "uota 1 25.81 25.81 0.93" in " ".join(capsys.readouterr().out.split())
    for _ in range(2):  # before its ledger is upgraded, and after
        jobs = design_study(settings, {"uota": [], "baseline": []}, 0.0, None).jobs([0, 1])
        assert [job.title for job in jobs] == ["seed1/uota", "seed1/baseline"]
    assert not capsys.readouterr().err.count("Warning")
    with pytest.raises(UsageError, match="num_epochs: was 4, is now 6"):
        design_study([*settings, "epochs=6"], {"uota": []}, 0.0, None)


@pytest.mark.slow
def test_a_study_of_format_1_finishes_and_takes_a_new_seed_as_it_would_have(half_done):
    folder, settings = half_done
    succeed("study", *settings, "--arms", "uota,baseline", "--seeds", "0,1,2")
    assert "resuming from model_iteration13.torch" in (folder / "seed1/uota.txt").read_text()
    for run, expected in json.loads((FROZEN / "expected_losses.json").read_text()).items():
        assert losses(folder / run) == pytest.approx(expected, rel=5e-3), run
    assert read_results(folder / "results.csv") == read_results(FROZEN / "expected.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{format_version: 99, runs: []}", "format version 99.*Upgrade"),
        ("{format_version: 1, notes: mine}", "not a study's record"),
        ("{shared: [], arms: {}, figures: {}}", "not a study's record"),
        ("just words", "not a study's record"),
    ],
)
def test_a_later_or_foreign_ledger_is_refused_and_left_alone(half_done, text, cause):
    folder, settings = half_done
    (folder / "results.yaml").write_text(text)
    with pytest.raises(UsageError, match=cause):
        design_study(settings, {"uota": []}, 0.0, None)
    assert (folder / "results.yaml").read_text() == text


@pytest.mark.slow
def test_new_seeds_and_arms_keep_the_settings_although_the_shipped_recipe_changed(
    scenes, tmp_path, monkeypatch
):
    def designed(output, *settings, arms=("control",)):
        given = ["config=pretrain/swav_uota_small", f"data={scenes}", f"output={tmp_path / output}"]
        study = design_study([*given, *settings], dict.fromkeys(arms, ()), 0.0, None)
        add_result(study.csv, Key("control", 0, 0.0), {"knn_top1": 1.0, "linear_top1": 1.0})
        return study

    def retuned(*arguments):
        assignments, *names = read_recipe(*arguments)
        key = "config.OPTIMIZER.weight_decay"
        return [a._replace(value=0.3) if a.key == key else a for a in assignments], *names

    designed("old", "batch=12", "config.UOTA.TAU=9", f"config.{RATE}=0.01")
    monkeypatch.setattr("vissl_uota.config.compose.read_recipe", retuned)
    assert designed("new", "batch=12").recipes["control"]["OPTIMIZER.weight_decay"] == 0.3
    warmup, *_, arm = designed("old", arms=["control", "uota"]).jobs([1])
    run = plan_run(warmup.recipe).recipe
    assert (run["OPTIMIZER.weight_decay"], run.settings.global_batch) == (0.05, 12)
    assert (run[RATE], arm.recipe["UOTA.TAU"]) == (0.01, 9)
    with pytest.raises(UsageError, match=r"weight_decay: was 0.05, is now 0.3"):
        designed("old", "config.OPTIMIZER.weight_decay=0.3")
    with pytest.raises(UsageError, match=r"LOSS.name: was swav_uota_loss"):
        designed("old", "config=pretrain/simclr_uota_small")


def test_an_arm_may_undo_what_the_study_did_to_the_views(scenes, tmp_path):
    settings = tiny("swav", scenes, tmp_path, "config.DATA.ANY_WAY_UP=true")[1:]
    study = design_study(settings, {"upright": ["config.DATA.ANY_WAY_UP=false"]}, 0.0, None)
    flips = ["Vertical" in str(each["DATA.TRAIN.TRANSFORMS"]) for each in study.recipes.values()]
    assert flips == [True, False]


def test_each_model_is_opened_once_for_all_arms(scenes, teacher, tmp_path, monkeypatch):
    opened, start = [], FROZEN.parent / "distil/start.safetensors"
    counting = lambda name: opened.append(str(name)) or open_model(name)  # noqa: E731
    monkeypatch.setattr("vissl_uota.planning.named_models.open_model", counting)
    settings = distillation(scenes, tmp_path, start, teacher, "size=32", "batch=12")[1:]
    design_study(settings, {"baseline": [], "control": [], "uota": []}, 0.0, None)
    assert opened == [str(start), str(teacher)]
