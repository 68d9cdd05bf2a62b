import json
import shutil

import pytest
import torch
import yaml

from tests.data import forms
from tests.support import ROOT, succeed, tiny
from vissl_uota.data.reading import Reading
from vissl_uota.errors import UsageError
from vissl_uota.launch.plan import plan_run
from vissl_uota.study.design import design_study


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
    assert plan_run(study.jobs([1])[0].recipe).recipe.settings.data.reading == Reading.stored(text)


@pytest.mark.slow
def test_a_teacher_that_is_now_read_otherwise_stops_only_new_runs(scenes, teacher, tmp_path):
    settings = tiny("distil", scenes, tmp_path, f"teacher={teacher}")[1:]
    succeed("study", *settings, "--arms", "baseline", "--seeds", "0")
    for file in tmp_path.glob("seed0/*/model_*.torch"):
        content = torch.load(file)
        content["config"]["DATA"]["READING"] = "{}"
        content["config"]["TEACHER"]["DIGEST"] = "0ld"
        torch.save(content, file)
    ledger = yaml.safe_load((tmp_path / "results.yaml").read_bytes())
    ledger["shared"]["teacher"] = "the weights with digest 0ld"
    (tmp_path / "results.yaml").write_text(yaml.safe_dump(ledger))

    study = design_study(settings, {"baseline": []}, 0, None)
    assert study.jobs([0]) == []
    with pytest.raises(UsageError, match=r"now fed and pooled .* seed1/warmup, seed1/baseline"):
        study.jobs([0, 1])
